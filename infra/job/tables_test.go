package job_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/config"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/job"
)

func withTables(t *testing.T, files map[string]string) (job.Program, error) {
	t.Helper()
	dir := t.TempDir()
	for name, sql := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(sql), 0o600))
	}
	return job.Chatlake("../../assets", pulumi.String("db"), config.Job{TablesDir: dir})
}

func TestAnEditedTableIsTheOnlyNewFileAndRunsTheJob(t *testing.T) {
	deployWith := func(edited string) *mocks.Stack {
		program, err := withTables(t, map[string]string{
			"edited.sql": edited, "marts/same.SQL": "SELECT 1 AS n", "_draft.sql": "", "README.md": "",
		})
		require.NoError(t, err)
		require.Len(t, program.Separate, 2)
		stack, err := deploy(program, config.Job{})
		require.NoError(t, err)
		return stack
	}
	before, after := deployWith("SELECT 1 AS n"), deployWith("SELECT 2 AS n")
	for _, name := range []string{"same.SQL", "spark-with-iceberg.py"} {
		assert.Equal(t, before.Object(t, name).Name, after.Object(t, name).Name)
	}
	run, edited := after.One(t, ":JobRun"), after.Object(t, "edited.sql")
	assert.NotEqual(t, before.Object(t, "edited.sql").Name, edited.Name)
	assert.NotEqual(t, before.One(t, ":JobRun").Get("triggers.code"), run.Get("triggers.code"))
	assert.Contains(t, run.Get("arguments"), "--tables=s3://lake/"+edited.Name)
	assert.True(t, run.Needs(edited))
}

func TestAnEditedConverterRunsTheJob(t *testing.T) {
	deployWith := func(code string) *mocks.Stack {
		file := filepath.Join(t.TempDir(), "mine.py")
		require.NoError(t, os.WriteFile(file, []byte(code), 0o600))
		program, err := job.Chatlake("../../assets", pulumi.String("db"), config.Job{Converter: file})
		require.NoError(t, err)
		stack, err := deploy(program, config.Job{})
		require.NoError(t, err)
		return stack
	}
	before, after := deployWith("def convert(r): return [r]"), deployWith("def convert(r): return []")
	run := after.One(t, ":JobRun")
	assert.NotEqual(t, before.One(t, ":JobRun").Get("triggers.code"), run.Get("triggers.code"))
	assert.Contains(t, run.Get("arguments"), "--converter=s3://lake/"+after.Object(t, "mine.py").Name)
}

func TestEveryBadTableFileIsNamed(t *testing.T) {
	const sql = "SELECT 1 AS n"
	_, err := withTables(t, map[string]string{
		"My-Table.sql": sql, "messages.sql": sql, "state_mine.sql": sql, "a/twice.sql": sql, "b/twice.sql": sql,
		"latin.sql": "SELECT 'caf\xe9'", "blank.sql": "\ufeff\r\n", "good.sql": sql,
	})
	for _, fault := range []string{
		"My-Table.sql: a table's name", "messages.sql: the name messages is reserved", "state_mine.sql: the name",
		"b/twice.sql: another file", "latin.sql: the file is not UTF-8", "blank.sql: the file is empty",
	} {
		require.ErrorContains(t, err, fault)
	}
	assert.NotContains(t, err.Error(), "good.sql")
}
