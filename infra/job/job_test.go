package job_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/job"
	"chatlake/infra/lake"
	"chatlake/infra/upload"
)

func deploy(program job.Program, settings config.Job) (*mocks.Stack, error) {
	stack := &mocks.Stack{}
	return stack, stack.Run(func(ctx *pulumi.Context) error {
		_, err := job.New(ctx, "own", job.Args{
			Name: "own", Program: program, Settings: settings, ExecutionRoleARN: pulumi.String("role-arn"),
			Application: emr.Target{ID: pulumi.String("app"), ARN: pulumi.String("app-arn"), Hash: pulumi.String("1")},
			CodeFolder:  upload.Folder{Bucket: pulumi.String("lake"), Path: "code"},
			Raw:         lake.Raw{URI: pulumi.String("s3://lake/raw").ToStringOutput(), Dir: "tickets"},
			SummaryURI:  pulumi.String("s3://lake/summary"),
		})
		return err
	})
}

func program(t *testing.T, words string) job.Program {
	t.Helper()
	file := func(name, content string) upload.File {
		local := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(local, []byte(content), 0o600))
		return upload.File{Path: local}
	}
	return job.Program{Script: file("main.py", "pass"), Files: []job.File{{File: file("words.txt", words)}}}
}

func TestEachVersionOfAProgramHasAFolderOfItsOwn(t *testing.T) {
	folder := func(words string) string {
		stack, err := deploy(program(t, words), config.Job{})
		require.NoError(t, err)
		stack.RequireAllUnder(t, "chatlake:job:Job")
		run, script, file := stack.One(t, ":JobRun"), stack.Object(t, "main.py"), stack.Object(t, "words.txt")
		assert.Equal(t, "s3://lake/"+script.Name, run.Get("entryPoint"))
		assert.Equal(t, path.Dir(script.Name), path.Dir(file.Name))
		assert.True(t, run.Needs(file), "the run needs a file that no flag names, too")
		return path.Dir(script.Name)
	}
	first := folder("a")
	assert.Equal(t, first, folder("a"))
	assert.NotEqual(t, first, folder("b"))
}

func TestAnotherProgramGetsNoneOfChatlakesFlags(t *testing.T) {
	stack, err := deploy(program(t, ""), config.Job{Schedule: "03:30"})
	require.NoError(t, err)
	assert.Equal(t, []any{"--raw=s3://lake/raw", "--summary=s3://lake/summary/{runId}.json"}, stack.One(t, ":JobRun").Get("arguments"))
	assert.Equal(t, "cron(30 3 * * ? *)", stack.One(t, ":Schedule").Get("scheduleExpression"))
	assert.NotContains(t, stack.One(t, ":Schedule").Get("target.input"), "SparkSubmitParameters")
}

func TestChatlakesProgramIsToldOfALocalFolder(t *testing.T) {
	assert.Empty(t, job.WithRawDir(job.Program{}, lake.Raw{}).Arguments)

	stack, err := deploy(job.WithRawDir(program(t, ""), lake.Raw{Dir: "./my chats/2025/"}), config.Job{Schedule: "03:30"})
	require.NoError(t, err)
	assert.Contains(t, stack.One(t, ":JobRun").Get("arguments"), "--raw-dir=my chats/2025")
	assert.Contains(t, stack.One(t, ":Schedule").Get("target.input"), "--raw-dir=my chats/2025")
}

func TestBadArgsAreRefusedBeforeAnythingIsRegistered(t *testing.T) {
	stack, err := deploy(job.Program{}, config.Job{Schedule: "daily"})
	assert.Regexp(t, `(?s)job own: its schedule is "daily".*no Script`, err)
	assert.Empty(t, stack.All(""))
}

func TestAPackagesZipDependsOnItsSourceAlone(t *testing.T) {
	zipped := func(names ...string) []byte {
		own := program(t, "")
		own.Package.Path = filepath.Join(t.TempDir(), "own")
		for _, name := range names {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(own.Package.Path, name)), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(own.Package.Path, name), nil, 0o600))
		}
		stack, err := deploy(own, config.Job{})
		require.NoError(t, err)
		content, err := base64.StdEncoding.DecodeString(stack.Object(t, "own.zip").Get("contentBase64").(string))
		require.NoError(t, err)
		return content
	}
	content := zipped("__init__.py")
	assert.Equal(t, content, zipped("__init__.py", "__pycache__/words.pyc", ".DS_Store"))
	reader, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	assert.Equal(t, "own/__init__.py", reader.File[0].Name)
}

func TestOnlyTheCountsOfASummaryAreNoSecret(t *testing.T) {
	gaps := []any{map[string]any{"text": "a"}, map[string]any{"label": "of an earlier release"}, map[string]any{"text": "c"}, map[string]any{"text": "d"}}
	summary := pulumi.ToMap(map[string]any{"rowCounts": map[string]any{"users": 1}, "topWords": []any{"word"}, "gaps": gaps})
	run := job.Job{Summary: pulumi.ToSecret(summary).(pulumi.MapOutput)}

	counts, err := internals.UnsafeAwaitOutput(t.Context(), run.Counts())
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"rowCounts": map[string]any{"users": 1}, "openGaps": 4}, counts.Value)
	top, err := internals.UnsafeAwaitOutput(t.Context(), run.TopGaps())
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "c"}, top.Value)
	assert.Equal(t, []bool{false, true}, []bool{counts.Secret, top.Secret})
}
