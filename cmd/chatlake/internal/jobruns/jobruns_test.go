package jobruns_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/internal/emrruns"
)

// objects maps BUCKET/KEY to a text, which it serves gzipped.
type objects map[string]string

func (o objects) ListObjectsV2(_ context.Context, in *s3.ListObjectsV2Input, _ ...func(*s3.Options)) (*s3.ListObjectsV2Output, error) {
	out := &s3.ListObjectsV2Output{}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if strings.HasPrefix(name, *in.Bucket+"/"+*in.Prefix) {
			out.Contents = append(out.Contents, s3types.Object{Key: new(strings.TrimPrefix(name, *in.Bucket+"/"))})
		}
	}
	return out, nil
}

func (o objects) GetObject(_ context.Context, in *s3.GetObjectInput, _ ...func(*s3.Options)) (*s3.GetObjectOutput, error) {
	text, ok := o[*in.Bucket+"/"+*in.Key]
	if !ok {
		return nil, &s3types.NoSuchKey{}
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(text))
	return &s3.GetObjectOutput{Body: io.NopCloser(&packed)}, packer.Close()
}

func logOf(t *testing.T, run types.JobRun, files objects) (string, error) {
	t.Helper()
	run.JobRunId = new("run")
	var out strings.Builder
	err := jobruns.Application{S3: files, ID: "app", LogsURI: "s3://logs/emr"}.CopyLog(t.Context(), &out, &run, jobruns.Stderr)
	return out.String(), err
}

func TestARotatedLogIsWholeAndInOrder(t *testing.T) {
	const driver = "logs/emr/applications/app/jobs/run/SPARK_DRIVER/"
	got, err := logOf(t, types.JobRun{}, objects{
		driver + "stderr.gz":             "newest",
		driver + "archived/stderr_10.gz": "ten ",
		driver + "archived/stderr_9.gz":  "nine ",
		driver + "archived/stdout_1.gz":  "other",
	})
	require.NoError(t, err)
	assert.Equal(t, "nine ten newest", got)
}

func TestARunWithRetriesAndItsOwnLogLocation(t *testing.T) {
	got, err := logOf(t, types.JobRun{
		RetryPolicy: &types.RetryPolicy{MaxAttempts: new(int32(3))},
		Attempt:     new(int32(2)),
		ConfigurationOverrides: &types.ConfigurationOverrides{MonitoringConfiguration: &types.MonitoringConfiguration{
			S3MonitoringConfiguration: &types.S3MonitoringConfiguration{LogUri: new("s3://mine/")},
		}},
	}, objects{"mine/applications/app/jobs/run/attempts/2/SPARK_DRIVER/stderr.gz": "second try"})
	require.NoError(t, err)
	assert.Equal(t, "second try", got)
}

func TestAMissingLogSaysWhereItWouldBe(t *testing.T) {
	_, err := logOf(t, types.JobRun{}, objects{})
	require.ErrorIs(t, err, jobruns.ErrNoLog)
	assert.ErrorContains(t, err, "s3://logs/emr/applications/app/jobs/run/SPARK_DRIVER/stderr.gz")
}

type twoPages struct{ emrruns.EMR }

func (twoPages) ListJobRuns(_ context.Context, in *emrserverless.ListJobRunsInput, _ ...func(*emrserverless.Options)) (*emrserverless.ListJobRunsOutput, error) {
	run := func(id string, second int64) types.JobRunSummary {
		return types.JobRunSummary{Id: &id, CreatedAt: new(time.Unix(second, 0))}
	}
	if in.NextToken == nil {
		return &emrserverless.ListJobRunsOutput{JobRuns: []types.JobRunSummary{run("b", 2), run("a", 1)}, NextToken: new("more")}, nil
	}
	return &emrserverless.ListJobRunsOutput{JobRuns: []types.JobRunSummary{run("c", 3)}}, nil
}

func TestRunsComeNewestFirstAcrossPages(t *testing.T) {
	runs, err := jobruns.Application{EMR: twoPages{}}.Runs(t.Context())
	require.NoError(t, err)
	var ids []string
	for _, run := range runs {
		ids = append(ids, *run.Id)
	}
	assert.Equal(t, []string{"c", "b", "a"}, ids)
}
