package emr_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/glue"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/upload"
)

const receiver = "spark.openlineage.transport.transports.receiver."

func deploy(t *testing.T, change func(*emr.Args)) *mocks.Stack {
	t.Helper()
	return mocks.Run(t, func(ctx *pulumi.Context) error {
		database, err := glue.NewCatalogDatabase(ctx, "db", nil)
		require.NoError(t, err)
		args := emr.Args{
			Account: account.Account{Partition: "aws", Region: "us-east-2", ID: "111122223333"}, Name: "chatlake-test",
			SubnetIDs: pulumi.ToStringArray([]string{"subnet-a"}), SecurityGroupID: pulumi.String("sg-a"),
			CodeFolder: upload.Folder{Bucket: pulumi.String("lake"), Path: "code"}, WarehouseURI: pulumi.String("s3://lake/warehouse"),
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
	assert.Len(t, stack.All(""), 5, "the database, the component, the application, its settings and its cleanup")
}

func TestDiskAndSparkConfReachTheDefaults(t *testing.T) {
	stack := deploy(t, func(args *emr.Args) {
		args.Compute.DiskGB = 100
		args.Compute.SparkConf = map[string]string{"spark.sql.files.maxPartitionBytes": "64m", "spark.driver.extraJavaOptions": "-Xss4m"}
	})
	assert.Subset(t, defaults(t, stack), map[string]any{
		"spark.emr-serverless.driver.disk": "100G", "spark.emr-serverless.executor.disk": "100G",
		"spark.sql.files.maxPartitionBytes": "64m", "spark.driver.extraJavaOptions": "-Xss4m",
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

func TestAReceiverWithoutAPathGetsTheUsualOne(t *testing.T) {
	for path, want := range map[string]string{"": "/api/v1/lineage", "/": "/api/v1/lineage", "/ol/events//": "/ol/events"} {
		stack := deploy(t, func(args *emr.Args) { args.Lineage.URL = &url.URL{Scheme: "https", Host: "example.com", Path: path} })
		assert.Equal(t, want, defaults(t, stack)[receiver+"endpoint"])
	}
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
}

func TestWithoutANetworkNoJarIsDownloaded(t *testing.T) {
	offline := func(args *emr.Args) { args.SubnetIDs, args.SecurityGroupID = nil, nil }
	stack := deploy(t, offline)
	assert.Nil(t, stack.One(t, "application:Application").Get("networkConfiguration"))
	assert.NotContains(t, defaults(t, stack), "spark.jars.packages")
	assert.NotContains(t, defaults(t, stack), "spark.extraListeners")

	withJar := defaults(t, deploy(t, func(args *emr.Args) {
		offline(args)
		args.Lineage.Jar = filepath.Join(t.TempDir(), "listener.jar")
		require.NoError(t, os.WriteFile(args.Lineage.Jar, nil, 0o600))
	}))
	assert.NotContains(t, withJar, "spark.jars.packages")
	assert.Contains(t, withJar, "spark.extraListeners")
	assert.Regexp(t, `\.jar,s3://lake/code/.*/listener\.jar$`, withJar["spark.jars"])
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
