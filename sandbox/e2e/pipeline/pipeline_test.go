// Package pipeline runs the whole path once, with the real job: up, queries, a second run, destroy.
package pipeline

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const (
	lineageKey = "marker-4f9c1e7b"

	// One more chat beside the sample's, which the second run no longer finds.
	extraFile = "assets/sample/chat_conversations/extra.csv"
	extraChat = `id,created_at,organization_id,conversation
007,2020-02-02T10:00:00Z,org_extra,"[{""role"": ""user"", ""content"": ""Quokka, quokka and the wombat""}]"
`
)

var tables = []string{
	"organizations", "users", "chat_conversations",
	"word_counts_global", "word_counts_by_org_role", "word_counts_by_day",
}

// lake is a deployed stack.
type lake struct {
	*stacktest.Stack
	sandbox *stacktest.Sandbox
	// upOutput is what the first `pulumi up` printed.
	upOutput string
}

type row = map[string]any

func (l lake) query(t *testing.T, args ...string) (rows []row) {
	t.Helper()
	output := l.Run(t, "chatlake", append([]string{"query", "--format", "json"}, args...)...)
	require.NoError(t, json.Unmarshal([]byte(output), &rows))
	return rows
}

// jobRuns leaves out the build of the topic runtime.
func (l lake) jobRuns() []stacktest.JobRun {
	return slices.DeleteFunc(l.sandbox.Runs(), func(run stacktest.JobRun) bool { return strings.Contains(run.Name, "-build-") })
}

func TestTheWholePath(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	l := lake{Stack: sandbox.NewStack(t, "dev"), sandbox: sandbox}
	l.WriteFile(t, extraFile, extraChat)
	l.WriteFile(t, ownTableFile, ownTableQuery)
	l.WriteFile(t, "tables/"+renamedTable+".sql", "SELECT count(*) AS chats FROM chat_conversations")
	l.Set(t, "digestEmail", reader)
	l.Set(t, "tablesDir", filepath.Dir(ownTableFile))
	l.Set(t, "lineageUrl", sandbox.LineageURL()+"/")
	l.SetSecret(t, "lineageApiKey", lineageKey)
	sandbox.ExpectLineageKey(lineageKey)

	l.Pulumi(t, "preview")
	require.Empty(t, sandbox.Leftovers(t), "a preview creates nothing")
	l.upOutput = l.Up(t)
	require.Len(t, l.jobRuns(), 1)

	t.Run("Athena agrees with the summary", l.athenaAgreesWithTheSummary)
	t.Run("the sample has gaps in each state", l.theSampleHasGapsInEachState)
	t.Run("the first three gaps are a secret output", l.theFirstThreeGapsAreASecretOutput)
	t.Run("a digest arrives", l.aDigestArrives)
	t.Run("every saved query runs", l.everySavedQueryRuns)
	t.Run("the command shows the run", l.theCommandShowsTheRun)
	t.Run("lineage names every table", l.lineageNamesEveryTable)
	t.Run("only the job says where columns come from", l.onlyTheJobSaysWhereColumnsComeFrom)
	t.Run("the key shows nowhere", l.theKeyShowsNowhere)
	t.Run("analysts read only the counts", l.analystsReadOnlyTheCounts)
	t.Run("nothing is left to change", func(t *testing.T) { l.ExpectNoChanges(t) })
	t.Run("an own table is there, and a preview shows its edit", l.anOwnTableIsThereAndAPreviewShowsItsEdit)

	l.turnOnTheLanguageModel(t)
	l.query(t, "ALTER TABLE "+renamedTable+" RENAME TO kept")
	t.Run("a second run keeps the history", l.aSecondRunKeepsTheHistory)
	t.Run("the own table has followed", l.theOwnTableHasFollowed)
	t.Run("a renamed table keeps its folder", l.aRenamedTableKeepsItsFolder)
	t.Run("the model has named, briefed and judged", l.theModelHasNamedBriefedAndJudged)
	t.Run("the digest is not repeated", l.aDigestArrives)
	t.Run("the policies pass parliament", l.thePoliciesPassParliament)
	t.Run("the job uses what it is granted", l.theJobUsesWhatItIsGranted)
	t.Run("only the build writes the runtime", l.onlyTheBuildWritesTheRuntime)
	t.Run("the job fails without a grant", l.theJobFailsWithoutAGrant)

	assert.Contains(t, l.Destroy(t), "Detached the policy from the role analyst")
	l.Run(t, "aws", "iam", "delete-role", "--role-name=analyst")
	assert.Empty(t, sandbox.Leftovers(t))
}

func (l lake) athenaAgreesWithTheSummary(t *testing.T) {
	summary := l.Outputs(t)["summary"].(row)
	counted := row{}
	for _, count := range l.query(t, "row-counts") {
		counted[count["table_name"].(string)] = count["row_count"]
	}
	assert.Subset(t, summary["rowCounts"], counted)
	for _, table := range tables {
		assert.Positive(t, counted[table], table)
	}

	assert.Equal(t, []row{
		{"role": "user", "word": "quokka", "count": 2.0}, {"role": "user", "word": "wombat", "count": 1.0},
	}, l.query(t, "org-words", "--org", "org_extra"))
}

func (l lake) everySavedQueryRuns(t *testing.T) {
	snapshot := l.query(t, "snapshots")[0]
	values := map[string][]string{
		"org-words":      {"--org", "org_extra"},
		"topic-chats":    {"--topic", fmt.Sprint(l.query(t, "topics")[0]["topic_id"])},
		"chat":           {"--chat", l.query(t, "search", "--text", "quokka")[0]["chat_id"].(string)},
		"search":         {"--text", "quokka"},
		"day-words":      {"--day", "2020-02-02"},
		"as-of-time":     {"--time", snapshot["committed_at"].(string)},
		"as-of-snapshot": {"--snapshot", snapshot["snapshot_id"].(string)},
	}
	saved := l.query(t)
	require.NotEmpty(t, saved)
	for _, query := range saved {
		name := query["name"].(string)
		rows := l.query(t, append([]string{name}, values[name]...)...)
		// Nothing need be rising, and there is no model yet. The package queries checks these on tables with known answers.
		if !strings.HasPrefix(name, "rising-") && name != "gap-briefs" {
			assert.NotEmpty(t, rows, name)
		}
	}
}

func (l lake) theCommandShowsTheRun(t *testing.T) {
	assert.Regexp(t, l.Output(t, "jobRunId")+`.*SUCCESS`, l.Run(t, "chatlake", "runs"))
	output := l.Run(t, "chatlake", "logs")
	assert.Contains(t, output, "chat_conversations")
	assert.NotContains(t, output, "WARNING:")
	assert.Contains(t, l.Run(t, "chatlake", "logs", "--stderr"), "SparkContext")

	path := filepath.Join(t.TempDir(), "report.html")
	l.Run(t, "chatlake", "report", "--out", path)
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Regexp(t, "(?i)quickbooks", string(page))
	assert.Contains(t, string(page), ">messages</text>", "a box of the lineage graph")
}

func (l lake) aSecondRunKeepsTheHistory(t *testing.T) {
	first := l.query(t, "snapshots")[0]
	require.NoError(t, os.Remove(filepath.Join(l.Dir, extraFile)))
	// The listener hides a failed delivery, so this also shows the job's own warning.
	l.sandbox.ExpectLineageKey("another key")
	output := l.Up(t)
	assert.Regexp(t, `(?is)warning.*lineage.*401`, output)
	assert.NotContains(t, output, lineageKey)
	assert.Contains(t, output, "any region of the geography us")
	_, diagnostics, _ := strings.Cut(output, "Diagnostics:")
	assert.Equal(t, 1, strings.Count(diagnostics, "calls failed, mostly with a refusal or an unusable reply"), diagnostics)

	hasExtraChat := func(rows []row) bool {
		for _, chat := range rows {
			if chat["id"] == "007" {
				return true
			}
		}
		return false
	}
	assert.False(t, hasExtraChat(l.query(t, "SELECT id FROM chat_conversations")), "its file is gone")
	assert.Empty(t, l.query(t, "day-words", "--day", "2020-02-02"))
	assert.True(t, hasExtraChat(l.query(t, "as-of-time", "--time", first["committed_at"].(string))))
	assert.True(t, hasExtraChat(l.query(t, "as-of-snapshot", "--snapshot", first["snapshot_id"].(string))))

	summaries := l.Run(t, "chatlake", "query", "--format", "json", `SELECT summary FROM "chat_conversations$snapshots"`)
	require.Len(t, l.jobRuns(), 2)
	assert.Len(t, l.sandbox.Runs(), 3, "the runtime is built once")
	for _, run := range l.jobRuns() {
		assert.Contains(t, summaries, run.ID, "a snapshot carries its run's id")
	}
}
