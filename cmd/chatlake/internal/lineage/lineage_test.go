package lineage_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/lineage"
)

func reference(name string) string {
	return fmt.Sprintf(`"namespace": "s3://lake", "name": %q`, name)
}

func output(name string, sources ...string) string {
	var fields []string
	for _, source := range sources {
		fields = append(fields, "{"+reference(source)+"}")
	}
	return fmt.Sprintf(`{%s, "facets": {"columnLineage": {"fields": {"c": {"inputFields": [%s]}}}}}`, reference(name), strings.Join(fields, ","))
}

func logLine(producer string, outputs ...string) string {
	return fmt.Sprintf(`25/03/04 10:00:00 INFO OpenLineage: {"producer": %q, "inputs": [{%s}], "outputs": [%s]}`,
		producer, reference("raw/chats.csv"), strings.Join(outputs, ","))
}

func TestTheGraphIsConnectedAndHasOnlyWhatAUserKnows(t *testing.T) {
	own := logLine("urn:chatlake:job",
		output("w/chat_conversations", "raw/chats.csv"),
		output("w/rejected_rows"),
		output("w/state_source_files", "raw/chats.csv"),
		// An event is far longer than a bufio.Scanner's line.
		strings.Repeat(" ", 1<<20)+output("w/messages", "w/chat_conversations", "w/messages"),
		output("w/state_word_totals", "w/messages"),
		output("w/word_counts_global", "w/state_word_totals"),
		output("w/word_counts_by_day", "w/messages", "w/chat_conversations"),
	)
	graph, err := lineage.Read(strings.NewReader(strings.Join([]string{logLine("listener", output("w/never", "raw/chats.csv")), own[:120], own}, "\n")))
	require.NoError(t, err)

	var names, edges []string
	for _, dataset := range graph.Datasets {
		names = append(names, dataset.Name)
		assert.Equal(t, dataset.IsTable, dataset.Description != "", dataset.Name)
	}
	for _, edge := range graph.Edges {
		edges = append(edges, path.Base(edge.From)+" > "+path.Base(edge.To))
	}
	assert.Equal(t, []string{"chats.csv", "chat_conversations", "messages", "word_counts_global", "word_counts_by_day"}, names)
	assert.Equal(t, []string{
		"chats.csv > chat_conversations", "chat_conversations > messages", "messages > word_counts_global", "messages > word_counts_by_day",
	}, edges)
}

func TestALogWithoutTheEventGivesNoGraph(t *testing.T) {
	graph, err := lineage.Read(strings.NewReader(logLine("listener", output("w/users", "raw/chats.csv"))))
	require.NoError(t, err)
	assert.Empty(t, graph.Edges)
}
