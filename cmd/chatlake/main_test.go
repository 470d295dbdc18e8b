package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/internal/savedquery"
)

// chatlake runs the command with no pulumi to be found, so that no test here can reach a stack.
func chatlake(t *testing.T, args ...string) (string, error) {
	t.Helper()
	t.Setenv("PATH", t.TempDir())
	var out strings.Builder
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestQueryListsTheSavedQueriesWithoutAStack(t *testing.T) {
	out, err := chatlake(t, "query", "--format", "json")
	require.NoError(t, err)
	var listed []struct{ Name, Values string }
	require.NoError(t, json.Unmarshal([]byte(out), &listed))
	assert.Len(t, listed, len(savedquery.All))
	assert.Contains(t, listed, struct{ Name, Values string }{"as-of-time", "--time [--table]"})
}

func TestMistakesAreNamedBeforeTheStackIsRead(t *testing.T) {
	for want, args := range map[string][]string{
		`takes values is named "org_words"`:        {"query", "org_words", "--org", "x"},
		"need --workgroup and --database together": {"query", "gaps", "--database", "db"},
		"only for query and report":                {"runs", "--workgroup", "w", "--database", "db"},
		"either with --stack":                      {"report", "--stack", "dev", "--workgroup", "w", "--database", "db"},
		"put SQL in quotes":                        {"query", "SELECT", "1"},
		"the query is empty":                       {"query", " "},
		"org-words needs --org":                    {"query", "org-words"},
		"only a saved query takes values":          {"query", "SELECT 1", "--day", "2025-03-04"},
		"choose one of table, csv, json":           {"query", "top-words", "--format", "xml"},
		"is a folder":                              {"report", "--out", t.TempDir()},
		"say what to erase":                        {"erase", "--yes"},
		`--chat needs an id, but got ""`:           {"erase", "--user", "u", "--chat", ""},
		"pulumi is not on PATH":                    {"runs"},
	} {
		_, err := chatlake(t, args...)
		assert.ErrorContains(t, err, want)
	}
}

func TestSQLFromAFileMayHaveAByteOrderMark(t *testing.T) {
	asked, err := requestFor("-", nil, strings.NewReader("\ufeff-- mine\r\nSELECT 1\r\n"))
	require.NoError(t, err)
	statement, err := asked(t.Context(), athena.Client{})
	require.NoError(t, err)
	assert.Equal(t, "-- mine\r\nSELECT 1", statement.SQL)
}

func TestTheShellCompletesSavedNames(t *testing.T) {
	out, err := chatlake(t, "__complete", "query", "")
	require.NoError(t, err)
	assert.Contains(t, out, "rising-words\t")
}

func TestVersionComesFromTheLinker(t *testing.T) {
	version = "1.2.3"
	t.Cleanup(func() { version = "" })
	out, err := chatlake(t, "--version")
	require.NoError(t, err)
	assert.Equal(t, "chatlake version 1.2.3\n", out)
}
