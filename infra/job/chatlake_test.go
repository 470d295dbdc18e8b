package job_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/job"
	"chatlake/infra/lake"
	"chatlake/infra/upload"
)

type setup struct {
	config.Settings
	raw       lake.Raw
	stopwords string
}

func unchanged(*setup) {}

// deployChatlake runs chatlake's own program on an application.
func deployChatlake(t *testing.T, change func(*setup)) *mocks.Stack {
	t.Helper()
	given := setup{Settings: config.Defaults(), raw: lake.Raw{URI: pulumi.String("s3://lake/raw").ToStringOutput()}}
	change(&given)
	program, err := job.Chatlake("../../assets", pulumi.String("db"), given.Job)
	require.NoError(t, err)
	program.Files[0].Path = filepath.Join(t.TempDir(), "stopwords.txt")
	require.NoError(t, os.WriteFile(program.Files[0].Path, []byte(given.stopwords), 0o600))
	return mocks.Run(t, func(ctx *pulumi.Context) error {
		acct, logs := account.Account{Partition: "aws", Region: "us-east-2", ID: "111122223333"}, pulumi.String("s3://logs/emr")
		spark, err := emr.New(ctx, "spark", emr.Args{
			Account: acct, Name: "chatlake-test", Compute: given.Compute, WarehouseURI: pulumi.String("s3://lake/warehouse"), LogsURI: logs,
		})
		require.NoError(t, err)
		_, err = job.New(ctx, "spark", job.Args{
			Account: acct, Name: "chatlake-test", Program: program, Settings: given.Job, Application: spark.Target,
			ExecutionRoleARN: pulumi.String("job-role-arn"), CodeFolder: upload.Folder{Bucket: pulumi.String("lake"), Path: "code"},
			Raw: given.raw, SummaryURI: pulumi.String("s3://lake/summary"), LogsURI: logs,
		})
		return err
	})
}

func TestEachChangeMovesItsOwnTrigger(t *testing.T) {
	triggers := func(change func(*setup)) map[string]any {
		return deployChatlake(t, change).One(t, ":JobRun").Get("triggers").(map[string]any)
	}
	before := triggers(unchanged)
	for _, c := range []struct {
		change func(*setup)
		want   []string
	}{
		{func(a *setup) { a.stopwords = "other" }, []string{"code"}},
		{func(a *setup) { a.raw.Hash = "data-1" }, []string{"data"}},
		{func(a *setup) { a.Job.RunID = "again" }, []string{"runId"}},
		{func(a *setup) { a.Job.MaxBadRows = 3 }, []string{"settings"}},
		{func(a *setup) { a.Compute.Executor.MemoryGB = 12 }, []string{"settings"}},
		{func(a *setup) { a.Compute.ReleaseLabel = "emr-7.13.0" }, []string{"settings"}},
		{func(a *setup) { a.Job.Schedule, a.Job.AlertEmail = "rate(1 day)", "ops@example.com" }, nil},
	} {
		var moved []string
		for key, value := range triggers(c.change) {
			if before[key] != value {
				moved = append(moved, key)
			}
		}
		assert.Equal(t, c.want, moved)
	}
}

func TestOptionsBecomeFlags(t *testing.T) {
	run := deployChatlake(t, func(args *setup) {
		args.Job.TimestampFormat, args.Job.AllowEmpty, args.Job.ExtraStopwords = "dd/MM/yyyy HH:mm", true, []string{"don't"}
	}).One(t, ":JobRun")
	assert.Subset(t, run.Get("arguments"), []any{
		"--raw=s3://lake/raw", "--encoding=UTF-8", "--timestamp-format=dd/MM/yyyy HH:mm", "--allow-empty", "--extra-stopword=don't",
	})
	assert.Equal(t, "s3://lake/raw", run.Get("dataUri"))
	assert.Regexp(t, run.Get("dataSkips"), "AWSLogs/1/amazon-bedrock-logs-permission-check")
}

func TestTheScheduleStartsTheSameJob(t *testing.T) {
	stack := deployChatlake(t, func(args *setup) { args.Job.Schedule = "rate(1 day)" })
	schedule, run := stack.One(t, ":Schedule"), stack.One(t, ":JobRun")
	input := schedule.Get("target.input").(string)
	assert.Contains(t, input, `"ClientToken":"<aws.scheduler.execution-id>"`)

	var request struct {
		JobDriver struct{ SparkSubmit map[string]any }
	}
	require.NoError(t, json.Unmarshal([]byte(input), &request))
	assert.Equal(t, map[string]any{
		"EntryPoint": run.Get("entryPoint"), "EntryPointArguments": run.Get("arguments"),
		"SparkSubmitParameters": run.Get("sparkSubmitParameters"),
	}, request.JobDriver.SparkSubmit)

	rights := stack.One(t, ":RolePolicy").Statements(t, "policy")
	assert.Equal(t, []string{"spark-arn"}, rights[0].Resource)
	assert.Equal(t, []string{"job-role-arn"}, rights[2].Resource)
	assert.True(t, schedule.Needs(stack.One(t, ":ApplicationSettings")), "or it could start a run during a destroy")
	assert.True(t, run.Needs(schedule))
}

func TestTheAlertHearsOfFailuresAndTimeoutsOfThisApplication(t *testing.T) {
	stack := deployChatlake(t, func(args *setup) { args.Job.AlertEmail = "ops@example.com" })
	assert.JSONEq(t, `{
		"source": ["aws.emr-serverless"], "detail-type": ["EMR Serverless Job Run State Change"],
		"detail": {"applicationId": ["spark-id"], "state": ["FAILED", "CANCELLED"]}
	}`, stack.One(t, ":EventRule").Get("eventPattern").(string))
	assert.Equal(t, "ops@example.com", stack.One(t, ":TopicSubscription").Get("endpoint"))
	assert.True(t, stack.One(t, ":JobRun").Needs(stack.One(t, ":EventTarget")), "or the first failure would go unheard")
}

func TestTheAlertHearsOfAScheduledStartThatIsRefused(t *testing.T) {
	stack := deployChatlake(t, func(args *setup) { args.Job.Schedule, args.Job.AlertEmail = "03:30", "ops@example.com" })
	schedule, alarm := stack.One(t, ":Schedule"), stack.One(t, ":MetricAlarm")
	const queueARN = "spark-schedule-refusals-arn"
	assert.Equal(t, queueARN, schedule.Get("target.deadLetterConfig.arn"))
	assert.Equal(t, []string{queueARN}, stack.One(t, ":RolePolicy").Statements(t, "policy")[3].Resource)
	assert.Equal(t, stack.One(t, ":Queue").Get("name"), alarm.Get("dimensions.QueueName"))
	assert.Equal(t, []any{"spark-alert-arn"}, alarm.Get("alarmActions"))
	assert.Equal(t, []string{"arn:aws:cloudwatch:us-east-2:111122223333:alarm:" + alarm.Get("name").(string)},
		stack.One(t, ":TopicPolicy").Statements(t, "policy")[1].Condition["ArnLike"]["aws:SourceArn"])
	assert.True(t, schedule.Needs(alarm), "or a refused destroy could remove the alarm")
}
