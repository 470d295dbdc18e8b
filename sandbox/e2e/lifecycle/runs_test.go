package lifecycle_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

// TestRuns takes one stack through every way in which a run can start and end.
func TestRuns(t *testing.T) {
	l := newLake(t)
	l.step(t, "the up after a killed first one attaches", attaches)
	l.step(t, "nothing changed", nothingChanged)
	l.step(t, "code goes A, B, A", codeChanges)
	l.step(t, "the manual's command repeats the run", repeatedByHand)
	l.step(t, "a preview names data and runId", dataAndRunIDChange)
	l.step(t, "without a network, topics need a local archive", topicsWithoutANetwork)
	l.step(t, "the up after a killed one adopts its success", adopts)
	l.step(t, "a failure survives a refresh and runs again", fails)
	l.step(t, "a timeout", timesOut)
	l.step(t, "Ctrl-C", interrupted)
	l.step(t, "API faults and a lost reply", faults)
	l.step(t, "the vCPU quota", overQuota)
	require.Equal(t, 1, l.aws.MostUnfinishedRuns())

	l.step(t, "queues behind another run", queues)
	l.step(t, "capacity, release and defaults change right after a job", settingsChange)
	l.step(t, "destroy after a killed up, during its job", func(t *testing.T, l *lake) {
		l.holdJob(t)
		l.killUp(t)
		l.destroyAll(t)
		l.requireNewRuns(t, "CANCELLED")
	})
	require.Equal(t, 1, l.aws.MostActiveRuns())
}

func attaches(t *testing.T, l *lake) {
	release := l.holdJob(t)
	l.killUp(t)
	l.requireNewRuns(t, "RUNNING")

	pulumi := l.startUp(t)
	release()
	result := pulumi.Wait(t)
	require.Zero(t, result.ExitCode, result.Output)
	l.requireNewRuns(t, "SUCCESS")

	id := l.lastRun().ID
	require.Contains(t, result.Output, "Attaching to job run "+id)
	require.Regexp(t, "job run "+id+`: RUNNING, [\dms]+ so far`, result.Output)
	outputs := l.Outputs(t)
	require.Equal(t, id, outputs["jobRunId"])
	require.Equal(t, map[string]any{"rowCounts": map[string]any{"organizations": 1.0}}, outputs["summary"])
	require.NotContains(t, result.Output+l.Pulumi(t, "stack", "export"), "someone's-word")
}

func nothingChanged(t *testing.T, l *lake) {
	l.Checkout(t).Pulumi(t, append(up, "--refresh", "--expect-no-changes")...)
	l.requireNewRuns(t)
}

func codeChanges(t *testing.T, l *lake) {
	const a = `summary["warnings"] = ["2 rows were rejected"]`
	l.SetJob(t, a)
	paths, messages := l.preview(t)
	require.Equal(t, []string{"arguments", "entryPoint", "sparkSubmitParameters", "triggers.code"}, paths)
	require.Contains(t, messages, "The job runs because the code changed.")
	l.requireNewRuns(t)
	require.Contains(t, l.Up(t), "warning: 2 rows were rejected")

	l.changeCode(t)
	l.Up(t)
	l.SetJob(t, a)
	l.Up(t)
	l.requireNewRuns(t, "SUCCESS", "SUCCESS", "SUCCESS")
}

func repeatedByHand(t *testing.T, l *lake) {
	page, err := os.ReadFile("../../../docs/operations.md")
	require.NoError(t, err)
	command := regexp.MustCompile("(?s)## Starting a run by hand.*?```sh\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, command)
	last := l.lastRun()
	require.Contains(t, last.Arguments, "--raw-dir=assets/sample")
	l.Run(t, "sh", "-ec", string(command[1]))
	require.Equal(t, last.Arguments, l.waitForRun(t, 1, "SUCCESS").Arguments)
}

func dataAndRunIDChange(t *testing.T, l *lake) {
	l.WriteFile(t, "assets/sample/users.csv", "id\n")
	l.Set(t, "runId", "again")
	paths, _ := l.preview(t)
	require.Equal(t, []string{"settings.runId", "triggers.data", "triggers.runId"}, paths)
	l.Up(t)
	l.requireNewRuns(t, "SUCCESS")
}

func topicsWithoutANetwork(t *testing.T, l *lake) {
	l.Set(t, "topics", "true")
	require.Contains(t, l.Up(t), "Topics are off")
	l.requireNewRuns(t)

	l.WriteFile(t, "mine.tar.gz", "an archive")
	l.Set(t, "topicRuntime", "mine.tar.gz")
	l.SetJob(t, `summary["gaps"] = [{"label": f"gap {n}", "text": f"gap {n} (new): {n}0% unanswered", "rateBefore": None} for n in (9, 8, 7, 6)]`)
	require.NotContains(t, l.Up(t), "gap 9")
	l.requireNewRuns(t, "SUCCESS")
	require.Regexp(t, `spark.archives=s3://\S+/mine.tar.gz#topic-runtime`, l.lastRun().Parameters)
	require.Contains(t, l.lastRun().Arguments, "--topic-runtime=topic-runtime")
	output := l.Pulumi(t, "stack", "output", "topGaps", "--show-secrets")
	require.Regexp(t, `(?s)gap 9 \(new\): 90% unanswered.*gap 8 \(new\).*gap 7 \(new\)`, output)
	require.NotContains(t, output, "gap 6")
	l.ExpectNoChanges(t)
}

func adopts(t *testing.T, l *lake) {
	release := l.holdJob(t)
	l.killUp(t)
	release()
	run := l.waitForRun(t, 1, "SUCCESS")
	require.Contains(t, l.Up(t), "Adopting job run "+run.ID)
	l.requireNewRuns(t, "SUCCESS")
}

func fails(t *testing.T, l *lake) {
	l.SetJob(t, `print("a top word"); sys.exit('Refused: \x1b[2Jusers.csv has no <{%id%}> column in "my secret"')`)
	output := l.failedUp(t)
	run := l.lastRun()
	require.Contains(t, output, `users.csv has no <{ %id%}> column in "…"`)
	require.NotContains(t, output, "\x1b[2J")
	require.NotRegexp(t, "my secret|a top word", output)
	require.NotContains(t, output, "resource monitor")
	require.Regexp(t, fmt.Sprintf(`Logs: s3://\S+/emr/applications/%s/jobs/%s/SPARK_DRIVER/`, run.ApplicationID, run.ID), output)
	require.NotEmpty(t, l.Output(t, "lakeBucket"), "a failure must leave the stack's outputs")

	require.Contains(t, l.Pulumi(t, "refresh", "--yes", "--skip-preview"), "job run "+run.ID+" ended FAILED")
	l.failedUp(t)
	l.requireNewRuns(t, "FAILED", "FAILED")
}

func timesOut(t *testing.T, l *lake) {
	l.SetJob(t, `print("still reading", flush=True); time.sleep(600)`)
	pulumi := l.startUp(t)
	l.aws.SetMinute(50 * time.Millisecond)
	defer l.aws.SetMinute(time.Minute)
	result := pulumi.Wait(t)
	require.NotZero(t, result.ExitCode)
	require.Regexp(t, `(?s)ended CANCELLED.*timed out: timeoutMinutes is \d+.*still reading.*Logs: s3://`, result.Output)
}

func interrupted(t *testing.T, l *lake) {
	l.holdJob(t)
	pulumi := l.startUp(t)
	pulumi.Interrupt()
	result := pulumi.Wait(t)
	require.NotZero(t, result.ExitCode)
	require.Contains(t, result.Output, "was cancelled, because the update was interrupted")
	l.requireNewRuns(t, "CANCELLED")
}

func faults(t *testing.T, l *lake) {
	defer l.aws.ClearFaults()
	l.changeCode(t)
	l.aws.RefuseRole(1, stacktest.AsFailedRun)
	l.aws.Inject(stacktest.Fault{Operation: "ListJobRuns", Kind: stacktest.Throttle})
	l.aws.Inject(stacktest.Fault{Operation: "GetJobRun", Kind: stacktest.ServerError})
	l.aws.Inject(stacktest.Fault{Operation: "GetJobRun", Kind: stacktest.DropConnection, Skip: 2})
	l.aws.Inject(stacktest.Fault{Operation: "StartJobRun", Kind: stacktest.LoseReply, Skip: 1})
	before := len(l.aws.Calls("StartJobRun"))

	require.Contains(t, l.Up(t), "cannot assume the job's role yet")
	l.requireNewRuns(t, "FAILED", "SUCCESS")
	require.Len(t, l.aws.Calls("StartJobRun")[before:], 3, "the refused run, the lost reply and its repeat")
}

func overQuota(t *testing.T, l *lake) {
	l.aws.SetVCPUQuota(1)
	defer l.aws.SetVCPUQuota(16)
	l.changeCode(t)
	require.Regexp(t, `"Max concurrent vCPUs per account".*Lower maxExecutors`, l.failedUp(t))
	l.requireNewRuns(t, "FAILED")
}

func queues(t *testing.T, l *lake) {
	release := l.startByHand(t)
	pulumi := l.StartPulumi(t, up...)
	pulumi.WaitForOutput(t, "is queued behind "+l.newRuns()[0].ID+" (by-hand)")
	l.requireNewRuns(t, "RUNNING", "QUEUED")
	release()
	require.Zero(t, pulumi.Wait(t).ExitCode, pulumi.Output())
	l.requireNewRuns(t, "SUCCESS", "SUCCESS")
}

func settingsChange(t *testing.T, l *lake) {
	require.EqualValues(t, "STARTED", l.application(t).State)
	l.Pulumi(t, "config", "set-all", "--plaintext", "maxCpu=12", "--plaintext", "maxExecutors=1", "--plaintext", "releaseLabel=emr-7.13.0")
	paths, _ := l.preview(t)
	require.Equal(t, []string{"settings.maxCpu", "settings.maxExecutors", "settings.releaseLabel", "triggers.settings"}, paths)
	l.Up(t)
	l.requireNewRuns(t, "SUCCESS")

	application := l.application(t)
	require.Equal(t, "emr-7.13.0", *application.ReleaseLabel)
	require.Equal(t, "12 vCPU", *application.MaximumCapacity.Cpu)
	require.Subset(t, application.RuntimeConfiguration[0].Properties,
		map[string]string{"spark.dynamicAllocation.maxExecutors": "1", "spark.sql.defaultCatalog": "glue"})
	l.ExpectNoChanges(t)
}
