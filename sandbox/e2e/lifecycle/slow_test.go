//go:build slow

package lifecycle_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

func freshUp(t *testing.T, l *lake) {
	l.SetJob(t, "")
	l.Up(t)
	l.requireNewRuns(t, "SUCCESS")
}

// TestTeardown destroys one stack from each awkward state, and deploys it again each time.
func TestTeardown(t *testing.T) {
	l := newLake(t)
	l.step(t, "after a failed first up", func(t *testing.T, l *lake) {
		l.SetJob(t, `sys.exit("no")`)
		l.failedUp(t)
		l.destroyAll(t)
	})
	l.step(t, "a fresh up", freshUp)
	l.step(t, "after queries, during somebody else's job", func(t *testing.T, l *lake) {
		l.Run(t, "chatlake", "query", "SELECT 1")
		l.startByHand(t)
		require.Contains(t, l.destroyAll(t), "Cancelling job run "+l.lastRun().ID+" (by-hand)")
		l.requireNewRuns(t, "CANCELLED")
	})
	l.step(t, "the same job runs again in a fresh stack", freshUp)
	l.step(t, "after somebody deleted the application", func(t *testing.T, l *lake) {
		id := l.application(t).ApplicationId
		_, err := l.emr().StopApplication(t.Context(), &emrserverless.StopApplicationInput{ApplicationId: id})
		require.NoError(t, err)
		require.Eventually(t, func() bool {
			_, err := l.emr().DeleteApplication(t.Context(), &emrserverless.DeleteApplicationInput{ApplicationId: id})
			return err == nil
		}, time.Minute, 100*time.Millisecond)
		l.destroyAll(t)
	})
	l.step(t, "and a fresh up after that", freshUp)
}

// TestLostApplication kills an update while it creates the application, which the state then lacks.
func TestLostApplication(t *testing.T) {
	l := newLake(t)
	pulumi := l.StartPulumi(t, append(up, "--target=**:ApplicationCleanup::*", "--target=**:Application::*")...)
	pulumi.WaitForOutput(t, "aws:emrserverless:Application spark creating")
	require.Eventually(t, func() bool { return len(l.aws.Leftovers(t)) > 0 }, time.Minute, 100*time.Millisecond)
	pulumi.Kill()
	pulumi.Wait(t)
	l.Pulumi(t, "cancel", "--yes")
	l.destroyAll(t)
	require.Len(t, l.aws.Calls("DeleteApplication"), 1)
}

func TestSubnets(t *testing.T) {
	l := newLake(t)
	ec2 := func(t *testing.T, query string, args ...string) string {
		return strings.TrimSpace(l.Run(t, "aws", append([]string{"ec2", "--output=text", "--query=" + query}, args...)...))
	}
	subnets := strings.Fields(ec2(t, "Subnets[:2].SubnetId", "describe-subnets"))
	l.Set(t, "network", "existing")
	l.Set(t, "subnetIds", `["`+subnets[0]+`"]`)

	l.step(t, "destroy after a killed first up, with no job in the state", func(t *testing.T, l *lake) {
		l.holdJob(t)
		l.killUp(t)
		l.destroyAll(t)
		l.requireNewRuns(t, "CANCELLED")
	})
	l.step(t, "a fresh up", freshUp)
	l.step(t, "change right after a job, and let somebody else's finish", func(t *testing.T, l *lake) {
		before, release := l.application(t), l.startByHand(t)
		l.Set(t, "subnetIds", `["`+subnets[1]+`"]`)
		pulumi := l.StartPulumi(t, "up", "--yes")
		pulumi.WaitForOutput(t, "The settings change once job run "+l.lastRun().ID)
		release()
		require.Zero(t, pulumi.Wait(t).ExitCode, pulumi.Output())
		l.requireNewRuns(t, "SUCCESS", "SUCCESS")

		after := l.application(t)
		require.Equal(t, subnets[1:], after.NetworkConfiguration.SubnetIds)
		require.Equal(t, before.RuntimeConfiguration, after.RuntimeConfiguration)
		require.EqualValues(t, 1, *after.SchedulerConfiguration.MaxConcurrentRuns)
		l.ExpectNoChanges(t)
	})
	l.step(t, "logs follows a new application whose first run fails", func(t *testing.T, l *lake) {
		l.Set(t, "subnetIds", `["`+subnets[0]+`"]`)
		l.SetJob(t, `sys.exit("on the new application")`)
		l.failedUp(t)
		require.Contains(t, l.Run(t, "chatlake", "logs"), "on the new application")
		l.destroyAll(t)
	})
}

func TestRareFaults(t *testing.T) {
	const exports = "s3://their-exports/daily"
	l := newLake(t)
	l.Run(t, "aws", "s3", "mb", "s3://their-exports")
	l.upload(t, exports+"/users.csv", "id\n1\n")
	l.Unset(t, "rawDir")
	l.Set(t, "rawUri", exports)

	l.step(t, "a role that is refused at first", func(t *testing.T, l *lake) {
		l.aws.RefuseRole(2, stacktest.AsAPIError)
		l.Up(t)
		l.requireNewRuns(t, "SUCCESS")
	})
	l.step(t, "the listing of rawUri is the data", func(t *testing.T, l *lake) {
		l.upload(t, exports+"/_SUCCESS", "")
		l.ExpectNoChanges(t)
		l.upload(t, exports+"/users.csv", "id\n2\n")
		paths, _ := l.preview(t)
		require.Equal(t, []string{"triggers.data"}, paths)
		l.Up(t)
		l.requireNewRuns(t, "SUCCESS")
	})
	l.step(t, "runId alone forces a run, and every reply to its start is lost", func(t *testing.T, l *lake) {
		l.Set(t, "runId", "again")
		l.aws.Inject(stacktest.Fault{Operation: "StartJobRun", Kind: stacktest.LoseReply, Times: 1000})
		require.Contains(t, l.failedUp(t), "exceeded maximum number of attempts, 8")
		l.aws.ClearFaults()
		require.Contains(t, l.Up(t), "Adopting job run")
		l.requireNewRuns(t, "SUCCESS")
	})
	l.step(t, "a killed up is changed back", func(t *testing.T, l *lake) {
		l.holdJob(t)
		l.killUp(t)
		l.SetJob(t, "")
		paths, _ := l.preview(t)
		require.Equal(t, []string{"jobRunId"}, paths)
		l.Up(t)
		l.requireNewRuns(t, "CANCELLED", "SUCCESS")
		require.Equal(t, 1, l.aws.MostUnfinishedRuns())
	})
	l.step(t, "a change of settings waits for somebody else's run", func(t *testing.T, l *lake) {
		release := l.startByHand(t)
		l.Set(t, "maxMemoryGb", "200")
		pulumi := l.StartPulumi(t, up...)
		pulumi.WaitForOutput(t, "The settings change once job run "+l.lastRun().ID)
		release()
		require.Zero(t, pulumi.Wait(t).ExitCode, pulumi.Output())
		l.requireNewRuns(t, "SUCCESS")
		require.Equal(t, "200 GB", *l.application(t).MaximumCapacity.Memory)
	})
	l.step(t, "the quota refuses the start", func(t *testing.T, l *lake) {
		l.changeCode(t)
		l.aws.Inject(stacktest.Fault{Operation: "StartJobRun", Kind: stacktest.QuotaExceeded})
		require.Contains(t, l.failedUp(t), "Max concurrent vCPUs per account")
		l.requireNewRuns(t)
	})
}

// TestSparkFailure needs a real driver: only its JVM writes to stderr, and prints frames to stdout.
func TestSparkFailure(t *testing.T) {
	l := newLake(t)
	l.SetJob(t, `from pyspark.sql import SparkSession
SparkSession.builder.getOrCreate().sql("SELECT raise_error('the task ' || 'broke') FROM range(1)").collect()`)
	output := l.failedUp(t)
	require.Regexp(t, `(?s)stdout ends:.*the task broke.*Logs: s3://`, output)
	require.NotContains(t, output, " INFO ")
	require.NotContains(t, output, "at org.apache.spark")
}
