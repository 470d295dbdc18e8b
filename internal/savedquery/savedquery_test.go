package savedquery

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/assets"
)

var examples = map[string]string{
	"topic": "7", "chat": "c1", "text": "refund", "org": "org_1", "day": "2025-03-04", "time": "2025-03-04 10:00",
	"snapshot": "4215837902153847710", "table": "users", "from": "2025-03-01", "to": "2025-03-09", "outcome": "no reply",
}

func bind(t *testing.T, name string, values map[string]string) (Statement, error) {
	t.Helper()
	query, ok := Find(name)
	require.True(t, ok)
	return query.Bind(values)
}

func TestEveryFileIsAQueryWhoseValuesFillIt(t *testing.T) {
	names, err := fs.Glob(files, "sql/*")
	require.NoError(t, err)
	require.Len(t, All, len(names)-1, "signals.sql is a part of others")

	for _, query := range All {
		values := map[string]string{}
		for _, value := range query.Values {
			values[value.Name] = examples[value.Name]
		}
		statement, err := query.Bind(values)
		require.NoError(t, err)
		assert.Len(t, statement.Parameters, strings.Count(statement.SQL, "?"), query.Name)
		assert.NotContains(t, statement.SQL+query.ConsoleSQL(), "{{", query.Name)
		// Trino takes a parameter anywhere, so no test on it would notice.
		for line := range strings.Lines(statement.SQL) {
			if strings.Contains(line, "?") {
				assert.True(t, strings.HasPrefix(strings.TrimSpace(line), "WHERE "), "Athena allows a parameter in WHERE alone: %s", line)
			}
		}
	}
}

func TestAnOrganizationIsAQuotedParameter(t *testing.T) {
	statement, err := bind(t, "org-words", map[string]string{"org": "x' OR '1'='1"})
	require.NoError(t, err)
	assert.Equal(t, []string{"'x'' OR ''1''=''1'"}, statement.Parameters)
	assert.NotContains(t, statement.SQL, "x'")
}

func TestATimeMayBeWrittenInManyWays(t *testing.T) {
	for typed, want := range map[string]string{
		"2025-03-04":                     "2025-03-04 00:00:00.000",
		" 2025-03-04 10:30 ":             "2025-03-04 10:30:00.000",
		"2025-03-04T10:30:15Z":           "2025-03-04 10:30:15.000",
		"2025-03-04t10:30:15z":           "2025-03-04 10:30:15.000",
		"2025-03-04 10:30:15.123 UTC":    "2025-03-04 10:30:15.123",
		"2025-03-04 10:30:15.123999 UTC": "2025-03-04 10:30:15.123",
		"2025-03-04T10:30:15+02:00":      "2025-03-04 08:30:15.000",
		"2025-03-04 10:30:15 +0530":      "2025-03-04 05:00:15.000",
		"2025-03-04 23:30-02":            "2025-03-05 01:30:00.000",
	} {
		statement, err := bind(t, "as-of-time", map[string]string{"time": typed})
		require.NoError(t, err)
		assert.Contains(t, statement.SQL, `FROM "chat_conversations" FOR TIMESTAMP AS OF TIMESTAMP '`+want+` UTC'`, typed)
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		query  string
		values map[string]string
		want   string
	}{
		{"org-words", nil, "org-words needs --org"},
		{"org-words", map[string]string{"org": strings.Repeat("'", 512)}, "too long"},
		{"search", map[string]string{"text": " "}, "it is empty"},
		{"top-words", map[string]string{"day": "2025-03-04"}, "top-words takes no --day"},
		{"day-words", map[string]string{"day": "03/04/2025"}, "YYYY-MM-DD"},
		{"day-words", map[string]string{"day": "2025-02-30"}, "not a day"},
		{"as-of-time", map[string]string{"time": "2025-03-04 10:00' --"}, "not a time"},
		{"as-of-time", map[string]string{"time": "2025-03-04-10"}, "not a time"},
		{"as-of-snapshot", map[string]string{"snapshot": "1 UNION SELECT 1"}, "not a snapshot id"},
		{"as-of-snapshot", map[string]string{"snapshot": "9223372036854775808"}, "not a snapshot id"},
		{"as-of-snapshot", map[string]string{"snapshot": "1"}, "not a snapshot id"},
		{"snapshots", map[string]string{"table": `users" --`}, "not a table's name"},
	} {
		_, err := bind(t, c.query, c.values)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestTextInASlotStaysText(t *testing.T) {
	statement, err := bind(t, "gaps", map[string]string{"org": "x' OR '{{org}}"})
	require.NoError(t, err)
	assert.Contains(t, statement.SQL, "WHERE organization_id = 'x'' OR ''{{org}}'\n")

	statement, err = bind(t, "gaps", nil)
	require.NoError(t, err)
	assert.Contains(t, statement.SQL, "WHERE true\n")
}

func TestAValueThatLooksLikeASlotStaysText(t *testing.T) {
	query, _ := Find("topic-chats")
	statement, err := query.Bind(map[string]string{"topic": "1", "org": "{{to}}", "to": "2025-03-04", "outcome": "Thumbs-down"})
	require.NoError(t, err)
	assert.Contains(t, statement.SQL, "organization_id = '{{to}}' AND true AND day <= DATE '2025-03-04'")
	assert.Contains(t, statement.SQL, "contains(signals, 'thumbs down')")
	_, err = query.Bind(map[string]string{"topic": "1", "outcome": "' OR true"})
	assert.ErrorContains(t, err, "not an outcome")
}

func TestEachGroupGetsTheQueriesWhoseTablesItMayRead(t *testing.T) {
	names := func(group assets.Readers) (found []string) {
		for _, query := range For(group) {
			found = append(found, query.Name)
		}
		return found
	}
	counts := []string{"gaps", "topics", "rising-topics"}
	assert.ElementsMatch(t, counts, names(assets.Analysts))
	assert.ElementsMatch(t, append(counts, "gap-questions", "gap-breakdown", "gap-briefs", "topic-chats", "chat", "topic-models", "search",
		"top-words", "org-words", "day-words", "rising-words"), names(assets.ChatReaders))
	assert.Len(t, For(assets.Owners), len(All))
}

func TestANameMustMeanOneID(t *testing.T) {
	namesakes := []string{"org_1", "org_2", "acme"}
	id, err := organizationLookup.Choose("acme", namesakes)
	require.NoError(t, err)
	assert.Equal(t, "acme", id)

	id, err = organizationLookup.Choose(" acme", namesakes[:1])
	require.NoError(t, err)
	assert.Equal(t, "org_1", id)

	_, err = organizationLookup.Choose("Acme", namesakes[:2])
	require.EqualError(t, err, `2 organizations are named "Acme"; give one of their ids: org_1, org_2`)
	_, err = organizationLookup.Choose("Acne", nil)
	assert.ErrorContains(t, err, `no organization has the id or name "Acne"`)
}

func folderOf(t *testing.T, contents map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range contents {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestAFolderOfQueriesAsEditorsSaveThem(t *testing.T) {
	queries, err := FromFolder(folderOf(t, map[string]string{
		"by-plan.SQL": "\ufeff-- Chats by plan\r\nSELECT 1\r\n", "plain.sql": "SELECT 2", "README.md": "", "._plain.sql": "\x00",
	}))
	require.NoError(t, err)
	assert.Equal(t, []Query{
		{Name: "by-plan", Description: "Chats by plan", sql: "-- Chats by plan\nSELECT 1"},
		{Name: "plain", Description: "From plain.sql", sql: "SELECT 2"},
	}, queries)
}

func TestEveryBadFileOfAFolderIsNamed(t *testing.T) {
	_, err := FromFolder(folderOf(t, map[string]string{
		"gaps.sql": "SELECT 1", "my query.sql": "SELECT 1", "empty.sql": "\n", "wide.sql": "\xff\xfeS\x00",
		"long.sql": strings.Repeat("x", maxSQLBytes+1),
	}))
	for _, want := range []string{
		"gaps.sql: there is already a saved query named gaps", "my query.sql: a query's name may have only",
		"empty.sql: the file is empty", "wide.sql: the file is not UTF-8", "long.sql: the file has 262145 bytes",
	} {
		assert.ErrorContains(t, err, want)
	}
}
