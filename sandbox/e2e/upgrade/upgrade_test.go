// Package upgrade has this code take over a stack and a lake that the released version made.
package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const (
	released = "87f1e38"

	// The released job counts an accent that is typed as two characters as another word.
	composed, decomposed = "caf\u00e9", "cafe\u0301"
	accentedChat         = `id,created_at,organization_id,conversation
accents,2020-02-02T10:00:00Z,org_accents,"[{""role"": ""user"", ""content"": ""` + composed + " " + decomposed + `""}]"
`
)

var tables = []string{
	"organizations", "users", "chat_conversations", "word_counts_global", "word_counts_by_org_role", "word_counts_by_day",
}

type row = map[string]any

// A snapshot is a table as the released job left it.
type snapshot struct {
	id, columns string
	rows        []string
}

func TestAReleasedStackIsTakenOver(t *testing.T) {
	sandbox := stacktest.Start(t)
	old := sandbox.NewStackAt(t, released, "prod")
	old.Run(t, "cp", "-R", "assets/sample", "exports")
	old.WriteFile(t, "exports/chat_conversations/accents.csv", accentedChat)
	old.Pulumi(t, "config", "set-all", "--plaintext", "rawDir="+filepath.Join(old.Dir, "exports"),
		"--plaintext", "schedule=03:30", "--plaintext", "alertEmail=ops@example.com")
	old.Up(t)
	outputs, resources := old.Outputs(t), sandbox.Leftovers(t)
	before := map[string]snapshot{}
	for _, table := range tables {
		before[table] = takeSnapshot(t, old, table)
	}

	stack := old.Upgrade(t)
	stack.Pulumi(t, "config", "set-all", "--plaintext", "topics=false", "--plaintext", "lineageListener=false")
	withoutKey := requireNothingIsLost(t, stack)
	key := strings.TrimSpace(stack.Run(t, "aws", "kms", "create-key", "--query=KeyMetadata.Arn", "--output=text"))
	stack.Set(t, "kmsKeyArn", key)
	require.ElementsMatch(t, withoutKey, requireNothingIsLost(t, stack), "the key replaces nothing")
	stack.Up(t)
	require.Len(t, sandbox.Runs(), 2)

	t.Run("what it writes from now on is under the new key", func(t *testing.T) {
		file := query(t, stack, `SELECT "$path" AS uri FROM messages LIMIT 1`)[0]["uri"].(string)
		bucket, path, _ := strings.Cut(strings.TrimPrefix(file, "s3://"), "/")
		assert.Contains(t, stack.Run(t, "aws", "s3api", "head-object", "--bucket", bucket, "--key", path), key)
	})

	t.Run("without topics there are no gaps, and their queries run", func(t *testing.T) {
		assert.Empty(t, query(t, stack, "gaps"))
		assert.Empty(t, query(t, stack, "gap-questions"))
		assert.JSONEq(t, "[]", stack.Pulumi(t, "stack", "output", "topGaps", "--json", "--show-secrets"))
	})

	t.Run("the same resources serve it", func(t *testing.T) {
		delete(outputs, "jobRunId")
		delete(outputs, "summary")
		assert.Subset(t, stack.Outputs(t), outputs)
		assert.Subset(t, sandbox.Leftovers(t), resources)
		assert.Contains(t, stack.Output(t, "idleCost"), "36.60 USD", "the network and the alarm")
		stack.ExpectNoChanges(t)
		assert.Contains(t, stack.TryPulumi(t, "destroy", "--yes").Output, "protect")
	})

	t.Run("only the corrected counts differ, and the old snapshots can be read", func(t *testing.T) {
		accents := func(row string) bool { return strings.Contains(row, composed) || strings.Contains(row, decomposed) }
		for table, was := range before {
			selectAll := fmt.Sprintf("SELECT %s FROM %s", was.columns, table)
			assert.Equal(t, was.rows, lines(query(t, stack, selectAll+" FOR VERSION AS OF "+was.id)), table)
			now := lines(query(t, stack, selectAll))
			if strings.HasPrefix(table, "word_counts_") {
				was.rows, now = slices.DeleteFunc(was.rows, accents), slices.DeleteFunc(now, accents)
			}
			assert.Equal(t, was.rows, now, table)
		}

		const day = "SELECT word, count FROM word_counts_by_day %s WHERE day = DATE '2020-02-02'"
		assert.Len(t, query(t, stack, fmt.Sprintf(day, "FOR VERSION AS OF "+before["word_counts_by_day"].id)), 2)
		assert.Equal(t, []row{{"word": composed, "count": 2.0}}, query(t, stack, fmt.Sprintf(day, "")))
		assert.Len(t, query(t, stack, "SELECT DISTINCT chat_id FROM messages"),
			len(query(t, stack, "SELECT id FROM chat_conversations WHERE deleted_at IS NULL")))
	})
}

// requireNothingIsLost lets an update remove only old code and saved queries, which it puts back in their new form.
// It returns those.
func requireNothingIsLost(t *testing.T, stack *stacktest.Stack) (removed []string) {
	t.Helper()
	var preview struct {
		Steps       []struct{ Op, URN string }
		Diagnostics []struct{ Message string }
	}
	result := stack.TryPulumi(t, "preview", "--json")
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &preview), result.Stderr)
	require.Zero(t, result.ExitCode, "%v\n%s", preview.Diagnostics, result.Stderr)
	for _, step := range preview.Steps {
		if strings.Contains(step.Op, "delete") || strings.Contains(step.Op, "replace") {
			require.Regexp(t, `:BucketObjectv2::lake/code/|:NamedQuery::`, step.URN, step.Op)
			removed = append(removed, step.URN)
		}
	}
	return removed
}

func takeSnapshot(t *testing.T, stack *stacktest.Stack, table string) snapshot {
	t.Helper()
	rows := query(t, stack, "SELECT * FROM "+table)
	require.NotEmpty(t, rows, table)
	latest := query(t, stack, `SELECT CAST(snapshot_id AS varchar) AS id FROM "`+table+`$snapshots" ORDER BY committed_at DESC LIMIT 1`)
	return snapshot{id: latest[0]["id"].(string), columns: strings.Join(slices.Collect(maps.Keys(rows[0])), ", "), rows: lines(rows)}
}

func query(t *testing.T, stack *stacktest.Stack, sql string) (rows []row) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(stack.Run(t, "chatlake", "query", "--format", "json", sql)), &rows))
	return rows
}

func lines(rows []row) []string {
	var texts []string
	for _, r := range rows {
		texts = append(texts, fmt.Sprint(r))
	}
	slices.Sort(texts)
	return texts
}
