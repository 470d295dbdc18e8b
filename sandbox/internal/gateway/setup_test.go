package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/box"
	"chatlake/sandbox/internal/emr"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/stacktest"
)

const emrTrust = `{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "emr-serverless.amazonaws.com"}}`

// The tests share one sandbox and run in turn, since quotas and faults are the whole gateway's.
var sandbox *box.Box

func TestMain(m *testing.M) {
	var err error
	if sandbox, err = box.Start(context.Background()); err != nil {
		panic(err)
	}
	defer sandbox.Close()
	m.Run()
}

func as(keys aws.Credentials) aws.Config {
	return aws.Config{
		Region: box.Home.Region, BaseEndpoint: &sandbox.Gateway.URL, RetryMaxAttempts: 1,
		Credentials: credentials.StaticCredentialsProvider{Value: keys},
	}
}

func admin() aws.Config {
	return as(aws.Credentials{AccessKeyID: box.AccessKey, SecretAccessKey: box.SecretKey})
}

func refused(t *testing.T, err error, code, text string) {
	t.Helper()
	refusal, ok := errors.AsType[smithy.APIError](err)
	require.True(t, ok, "want %s, got %v", code, err)
	require.Equal(t, code, refusal.ErrorCode(), err)
	require.Contains(t, refusal.ErrorMessage(), text)
}

func query(t *testing.T, service, action string, parameters ...string) []byte {
	t.Helper()
	reply, err := sandbox.Moto.Query(t.Context(), box.Home, service, action, parameters...)
	require.NoError(t, err)
	return reply
}

// command runs the AWS CLI or Python in the sandbox's environment.
func command(name string, args ...string) (string, error) {
	output, err := sandbox.Command(name, args...).CombinedOutput()
	return string(output), err
}

func document(statements ...string) string {
	return `{"Version": "2012-10-17", "Statement": [` + strings.Join(statements, ",") + `]}`
}

// allow takes space-separated lists.
func allow(actions, resources string) string {
	list := func(words string) string { return `["` + strings.Join(strings.Fields(words), `","`) + `"]` }
	return fmt.Sprintf(`{"Effect": "Allow", "Action": %s, "Resource": %s}`, list(actions), list(resources))
}

func newRole(t *testing.T, path, trust string, statements ...string) string {
	t.Helper()
	name := awsapi.NewID()
	created := query(t, "iam", "CreateRole", "RoleName", name, "Path", path, "AssumeRolePolicyDocument", document(trust))
	if len(statements) > 0 {
		query(t, "iam", "PutRolePolicy", "RoleName", name, "PolicyName", "p", "PolicyDocument", document(statements...))
	}
	return moto.First(created, "Arn")
}

func newBucket(t *testing.T) string {
	t.Helper()
	name := awsapi.NewID()
	_, err := sandbox.Moto.S3(t.Context(), awsapi.Scope{Account: box.Home.Account, Region: "us-east-1"}, http.MethodPut, name, "", nil)
	require.NoError(t, err)
	return name
}

func put(t *testing.T, bucket, key, content string) string {
	t.Helper()
	_, err := sandbox.Moto.S3(t.Context(), box.Home, http.MethodPut, bucket, key, []byte(content))
	require.NoError(t, err)
	return "s3://" + bucket + "/" + key
}

// application is an application with small workers, a bucket and an unrestricted role.
type application struct {
	*emrserverless.Client
	id           *string
	bucket, role string
}

func newApplication(t *testing.T, changes ...func(*emrserverless.CreateApplicationInput)) application {
	t.Helper()
	a := application{Client: emrserverless.NewFromConfig(admin()), bucket: newBucket(t), role: newRole(t, "/", emrTrust)}
	input := &emrserverless.CreateApplicationInput{
		Name: new("test"), Type: new("spark"), ReleaseLabel: new("emr-7.12.0"),
		RuntimeConfiguration: sparkDefaults(map[string]string{
			"spark.driver.cores": "1", "spark.driver.memory": "2g", "spark.executor.cores": "1", "spark.executor.memory": "2g",
		}),
		MonitoringConfiguration: &types.MonitoringConfiguration{
			S3MonitoringConfiguration: &types.S3MonitoringConfiguration{LogUri: new("s3://" + a.bucket + "/logs/")},
		},
	}
	for _, change := range changes {
		change(input)
	}
	created, err := a.CreateApplication(t.Context(), input)
	require.NoError(t, err)
	a.id = created.ApplicationId
	a.reaches(t, "CREATED")
	return a
}

func sparkDefaults(properties map[string]string) []types.Configuration {
	return []types.Configuration{{Classification: new("spark-defaults"), Properties: properties}}
}

func (a application) reaches(t *testing.T, state types.ApplicationState) {
	t.Helper()
	require.Eventually(t, func() bool {
		got, err := a.GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: a.id})
		return err == nil && got.Application.State == state
	}, time.Minute, 20*time.Millisecond)
}

func (a application) input(t *testing.T, python string, parameters ...string) *emrserverless.StartJobRunInput {
	t.Helper()
	submit := types.SparkSubmit{EntryPoint: new(put(t, a.bucket, "code/"+awsapi.NewID()+".py", stacktest.ShortJob(python)))}
	if len(parameters) > 0 {
		submit.SparkSubmitParameters = new(strings.Join(parameters, " "))
	}
	return &emrserverless.StartJobRunInput{
		ApplicationId: a.id, ExecutionRoleArn: &a.role, ClientToken: new(awsapi.NewID()),
		JobDriver: &types.JobDriverMemberSparkSubmit{Value: submit},
	}
}

func (a application) start(t *testing.T, input *emrserverless.StartJobRunInput) *string {
	t.Helper()
	started, err := a.StartJobRun(t.Context(), input)
	require.NoError(t, err)
	return started.JobRunId
}

// run runs a short job to its end.
func (a application) run(t *testing.T, python string, parameters ...string) emr.RunInfo {
	t.Helper()
	return await(t, a.start(t, a.input(t, python, parameters...)), "")
}

// await waits for a state, or with "" for the end.
func await(t *testing.T, id *string, state string) (run emr.RunInfo) {
	t.Helper()
	require.Eventually(t, func() bool {
		runs := sandbox.Gateway.EMR.Runs()
		run = runs[slices.IndexFunc(runs, func(r emr.RunInfo) bool { return r.ID == *id })]
		return run.State == state || run.Ended()
	}, 10*time.Minute, 10*time.Millisecond)
	if state != "" {
		require.Equal(t, state, run.State, "%s\n%s", run.StateDetails, run.Stdout)
	}
	return run
}

// gate gives statements that block until a file exists, and its path.
func gate(t *testing.T) (python, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "open")
	return fmt.Sprintf("wait_for(%q)", path), path
}
