package emr_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/glue"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/lake"
)

const receiver = "spark.openlineage.transport.transports.receiver."

func deploy(t *testing.T, change func(*emr.Args)) *mocks.Stack {
	t.Helper()
	return mocks.Run(t, func(ctx *pulumi.Context) error {
		database, err := glue.NewCatalogDatabase(ctx, "db", nil)
		require.NoError(t, err)
		args := emr.Args{
			Account: account.Account{Partition: "aws", Region: "us-east-2", ID: "111122223333"}, Name: "chatlake-test",
			Compute: config.Defaults().Compute, Job: config.Defaults().Job,
			SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}), SecurityGroupID: pulumi.String("sg-a"),
			ExecutionRoleARN: pulumi.String("job-role-arn"), Database: pulumi.String("db"),
			Code: lake.Code{
				EntryPointURI: pulumi.String("s3://lake/code/main.py"), PackageURI: pulumi.String("s3://lake/code/job.zip"),
				StopwordsURI: pulumi.String("s3://lake/code/stopwords.txt"), Hash: "code-1",
			},
			Raw:          lake.Raw{URI: pulumi.String("s3://lake/raw").ToStringOutput()},
			WarehouseURI: pulumi.String("s3://lake/warehouse"), SummaryURI: pulumi.String("s3://lake/summary"),
			LogsURI: pulumi.String("s3://logs/emr"), After: []pulumi.Resource{database},
		}
		change(&args)
		_, err = emr.New(ctx, "spark", args)
		return err
	})
}

func unchanged(*emr.Args) {}

func defaults(t *testing.T, stack *mocks.Stack) map[string]any {
	t.Helper()
	return stack.One(t, ":ApplicationSettings").Get("sparkDefaults").(map[string]any)
}

func TestIcebergAndLineageAreTheApplicationsDefaults(t *testing.T) {
	stack := deploy(t, unchanged)
	assert.Subset(t, defaults(t, stack), map[string]any{
		"spark.executorEnv.AWS_REGION":                    "us-east-2",
		"spark.jars":                                      "/usr/share/aws/iceberg/lib/iceberg-spark3-runtime.jar",
		"spark.sql.catalog.glue.warehouse":                "s3://lake/warehouse",
		"spark.executor.memory":                           "6g",
		"spark.executor.memoryOverhead":                   "2g",
		"spark.dynamicAllocation.maxExecutors":            "3",
		"spark.extraListeners":                            "io.openlineage.spark.agent.OpenLineageSparkListener",
		"spark.openlineage.transport.transports.log.type": "console",
		"spark.emr-serverless.driverEnv.AWS_REGION":       "us-east-2",
		"spark.glue.accountId":                            "111122223333",
	})
	assert.NotContains(t, defaults(t, stack), receiver+"url")
	assert.Equal(t, "--py-files s3://lake/code/job.zip", stack.One(t, ":JobRun").Get("sparkSubmitParameters"))
	assert.Len(t, stack.All(""), 7, "the database, two components, the application, its settings, its cleanup and the run")
}

func TestWithoutCodeThereIsOnlyTheApplication(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) { args.Code = lake.Code{} })
	assert.Empty(t, stack.All(":JobRun"))
}

func TestDiskAndSparkConfReachTheDefaults(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) {
		args.Compute.DiskGB = 100
		args.Compute.SparkConf = map[string]string{"spark.sql.shuffle.partitions": "64", "spark.driver.extraJavaOptions": "-Xss4m"}
	})
	assert.Subset(t, defaults(t, stack), map[string]any{
		"spark.emr-serverless.driver.disk": "100G", "spark.emr-serverless.executor.disk": "100G",
		"spark.sql.shuffle.partitions": "64", "spark.driver.extraJavaOptions": "-Xss4m",
	})
	assert.EqualValues(t, 1600, stack.One(t, ":ApplicationSettings").Get("maxDiskGb"))
}

func TestWithoutTheListenerAJobStillKnowsTheReceiver(t *testing.T) {
	conf := defaults(t, deploy(t, func(args *emr.Args) {
		args.Lineage = config.Lineage{URL: &url.URL{Scheme: "https", Host: "example.com"}, NoListener: true}
	}))
	assert.NotContains(t, conf, "spark.extraListeners")
	assert.NotContains(t, conf, "spark.jars.packages")
	assert.Subset(t, conf, map[string]any{
		receiver + "url": "https://example.com", receiver + "endpoint": "/api/v1/lineage", receiver + "timeoutInMillis": "2000",
		"spark.openlineage.namespace": "chatlake-test", "spark.glue.accountId": "111122223333",
	})
}

func TestTheBenchmarkHasTheWorkersJavaOptions(t *testing.T) {
	local, err := os.ReadFile("../../tools/job/spark-defaults.conf")
	require.NoError(t, err)
	conf := defaults(t, deploy(t, unchanged))
	for _, worker := range []string{"driver", "executor"} {
		assert.Contains(t, string(local), fmt.Sprintf(" %s\n", conf["spark."+worker+".extraJavaOptions"]))
	}
}

func TestTheSettingsOwnTheApplicationAndGoBeforeWhatRunsUse(t *testing.T) {
	stack := deploy(t, unchanged)
	application, settings := stack.One(t, "application:Application"), stack.One(t, ":ApplicationSettings")
	database := stack.One(t, ":CatalogDatabase")
	assert.Subset(t, application.IgnoreChanges, []string{"releaseLabel", "architecture", "maximumCapacity"})
	assert.False(t, application.Needs(database), "the application's fixed wait should overlap with other work")
	assert.True(t, settings.Needs(database))
	assert.True(t, stack.One(t, ":JobRun").Needs(settings))
}

func TestWithoutANetworkNoJarIsDownloaded(t *testing.T) {
	offline := func(args *emr.Args) { args.SubnetIDs, args.SecurityGroupID = nil, nil }
	stack := deploy(t, offline)
	assert.Nil(t, stack.One(t, "application:Application").Get("networkConfiguration"))
	assert.NotContains(t, defaults(t, stack), "spark.jars.packages")
	assert.NotContains(t, defaults(t, stack), "spark.extraListeners")

	withJar := defaults(t, deploy(t, func(args *emr.Args) {
		offline(args)
		args.Code.ListenerURI = pulumi.String("s3://lake/code/listener.jar")
	}))
	assert.NotContains(t, withJar, "spark.jars.packages")
	assert.Contains(t, withJar, "spark.extraListeners")
	assert.Contains(t, withJar["spark.jars"], ".jar,s3://lake/code/listener.jar")
}

func TestTheLineageKeyReachesSparkByReference(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) {
		args.Lineage = config.Lineage{
			URL:    &url.URL{Scheme: "https", Host: "example.com", Path: "/api/v1/lineage"},
			APIKey: pulumi.ToSecret(pulumi.String("MARKER")).(pulumi.StringOutput),
		}
	})
	conf := defaults(t, stack)
	assert.Subset(t, conf, map[string]any{
		receiver + "url": "https://example.com", receiver + "endpoint": "/api/v1/lineage",
		receiver + "auth.apiKey": "EMR.secret@spark-lineage-name",
	})
	assert.Regexp(t, conf["spark.redaction.regex"], receiver+"auth.apiKey")

	version, secretPolicy := stack.One(t, ":SecretVersion"), stack.One(t, ":SecretPolicy")
	assert.True(t, version.Inputs["secretString"].IsSecret())
	for _, other := range stack.All("") {
		if other.Type != version.Type {
			assert.NotContains(t, fmt.Sprint(other.Inputs), "MARKER")
		}
	}
	assert.Equal(t, "spark-lineage-arn", stack.One(t, ":Secret").Get("kmsKeyId"))
	assert.EqualValues(t, 0, stack.One(t, ":Secret").Get("recoveryWindowInDays"))
	assert.Equal(t, []string{"spark-arn"}, secretPolicy.Statements(t, "policy")[0].Condition["ArnEquals"]["aws:SourceArn"])
	assert.True(t, stack.One(t, ":ApplicationSettings").Needs(version))
	assert.True(t, stack.One(t, ":ApplicationSettings").Needs(secretPolicy))
}

func TestEachChangeMovesItsOwnTrigger(t *testing.T) {
	triggers := func(change func(*emr.Args)) map[string]any {
		return deploy(t, change).One(t, ":JobRun").Get("triggers").(map[string]any)
	}
	before := triggers(unchanged)
	for _, c := range []struct {
		change func(*emr.Args)
		want   []string
	}{
		{func(a *emr.Args) { a.Code.Hash = "code-2" }, []string{"code"}},
		{func(a *emr.Args) { a.Raw.Hash = "data-1" }, []string{"data"}},
		{func(a *emr.Args) { a.Job.RunID = "again" }, []string{"runId"}},
		{func(a *emr.Args) { a.Job.MaxBadRows = 3 }, []string{"settings"}},
		{func(a *emr.Args) { a.Compute.Executor.MemoryGB = 12 }, []string{"settings"}},
		{func(a *emr.Args) { a.Compute.ReleaseLabel = "emr-7.13.0" }, []string{"settings"}},
		{func(a *emr.Args) { a.Job.Schedule, a.Job.AlertEmail = "rate(1 day)", "ops@example.com" }, nil},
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
	run := deploy(t, func(args *emr.Args) {
		args.Job.TimestampFormat, args.Job.AllowEmpty, args.Job.ExtraStopwords = "dd/MM/yyyy HH:mm", true, []string{"don't"}
	}).One(t, ":JobRun")
	assert.Subset(t, run.Get("arguments"), []any{
		"--raw=s3://lake/raw", "--encoding=UTF-8", "--timestamp-format=dd/MM/yyyy HH:mm", "--allow-empty", "--extra-stopword=don't",
	})
	assert.Equal(t, "s3://lake/raw", run.Get("dataUri"))
}

func TestTheScheduleStartsTheSameJob(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) { args.Job.Schedule = "rate(1 day)" })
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
	stack := deploy(t, func(args *emr.Args) { args.Job.AlertEmail = "ops@example.com" })
	assert.JSONEq(t, `{
		"source": ["aws.emr-serverless"], "detail-type": ["EMR Serverless Job Run State Change"],
		"detail": {"applicationId": ["spark-id"], "state": ["FAILED", "CANCELLED"]}
	}`, stack.One(t, ":EventRule").Get("eventPattern").(string))
	assert.Equal(t, "ops@example.com", stack.One(t, ":TopicSubscription").Get("endpoint"))
	assert.True(t, stack.One(t, ":JobRun").Needs(stack.One(t, ":EventTarget")), "or the first failure would go unheard")
}

func TestTheAlertHearsOfAScheduledStartThatIsRefused(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) { args.Job.Schedule, args.Job.AlertEmail = "03:30", "ops@example.com" })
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
