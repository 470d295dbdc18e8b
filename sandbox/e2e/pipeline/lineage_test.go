package pipeline

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	listenerProducer = regexp.MustCompile(`OpenLineage.*integration/spark`)
	falseFacets      = regexp.MustCompile(`(ColumnLineage|Schema)DatasetFacet`)
)

type field struct{ Namespace, Name, Field string }

type event struct {
	Producer string
	Inputs   []struct{ InputFacets map[string]any }
	Outputs  []struct {
		Namespace, Name string
		Facets          struct {
			Symlinks      struct{ Identifiers []struct{ Name string } }
			ColumnLineage struct {
				Fields map[string]struct{ InputFields []field }
			}
		}
		OutputFacets struct{ OutputStatistics struct{ RowCount float64 } }
	}
}

// The receiver keeps only the events that came with the key as their bearer token.
func (l lake) lineageNamesEveryTable(t *testing.T) {
	var byListener []string
	var own []event
	for _, raw := range l.sandbox.LineageEvents() {
		var e event
		require.NoError(t, json.Unmarshal(raw, &e))
		if !listenerProducer.MatchString(e.Producer) {
			own = append(own, e)
			continue
		}
		for _, output := range e.Outputs {
			byListener = append(byListener, output.Namespace+"/"+output.Name)
			for _, link := range output.Facets.Symlinks.Identifiers {
				byListener = append(byListener, link.Name)
			}
		}
	}
	require.Len(t, own, 1, "the job's own event")
	ownCounts := map[string]float64{}
	for _, output := range own[0].Outputs {
		ownCounts[output.Namespace+"/"+output.Name] = output.OutputFacets.OutputStatistics.RowCount
	}
	require.NotEmpty(t, own[0].Inputs)
	assert.Contains(t, own[0].Inputs[0].InputFacets, "dataQualityMetrics")

	outputs := l.Outputs(t)
	for _, table := range append([]string{ownTable}, tables...) {
		location := fmt.Sprintf("s3://%s/warehouse/%s", outputs["lakeBucket"], table)
		assert.Contains(t, byListener, location)
		assert.Contains(t, byListener, fmt.Sprintf("table/%s/%s", outputs["database"], table))
		assert.InDelta(t, outputs["summary"].(row)["rowCounts"].(row)[table], ownCounts[location], 0, table)
	}
}

func (l lake) onlyTheJobSaysWhereColumnsComeFrom(t *testing.T) {
	origins := map[field][]field{}
	for _, raw := range l.sandbox.LineageEvents() {
		var e event
		require.NoError(t, json.Unmarshal(raw, &e))
		if listenerProducer.MatchString(e.Producer) {
			assert.Empty(t, falseFacets.FindString(string(raw)), "the listener cannot see the true columns")
		}
		for _, output := range e.Outputs {
			for column, lineage := range output.Facets.ColumnLineage.Fields {
				origins[field{output.Namespace, output.Name, column}] = lineage.InputFields
			}
		}
	}
	bucket := "s3://" + l.Output(t, "lakeBucket")
	assert.Equal(t, []field{{bucket, "raw-dir/users.csv", "email"}}, origins[field{bucket, "warehouse/users", "email"}])
	assert.Equal(t, []field{{bucket, "warehouse/messages", "text"}}, origins[field{bucket, "warehouse/" + ownTable, "said"}])

	for _, table := range []string{"word_counts_global", "word_counts_by_org_role", "word_counts_by_day"} {
		at := field{bucket, "warehouse/" + table, "word"}
		for len(origins[at]) > 0 {
			at = origins[at][0]
		}
		assert.Regexp(t, `^raw-dir/chat_conversations\S* conversation$`, at.Name+" "+at.Field, table)
	}
}

func (l lake) theKeyShowsNowhere(t *testing.T) {
	run := l.jobRuns()[0]
	application := "--application-id=" + run.ApplicationID
	places := map[string]string{
		"the output of up": l.upOutput,
		"the state":        l.Pulumi(t, "stack", "export"),
		"the outputs":      l.Pulumi(t, "stack", "output", "--json", "--show-secrets"),
		"the settings":     l.Run(t, "cat", "Pulumi.dev.yaml"),
		"the driver's log": run.Stdout + run.Stderr,
		"the events":       fmt.Sprintf("%s", l.sandbox.LineageEvents()),
		"GetApplication":   l.Run(t, "aws", "emr-serverless", "get-application", application),
		"GetJobRun":        l.Run(t, "aws", "emr-serverless", "get-job-run", application, "--job-run-id="+run.ID),
	}
	for place, text := range places {
		assert.NotEmpty(t, text, place)
		assert.NotRegexp(t, lineageKey, text, place)
	}
	assert.Contains(t, places["GetApplication"], "EMR.secret@")
}
