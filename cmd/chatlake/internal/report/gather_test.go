package report_test

import (
	"context"
	"regexp"
	"testing"

	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/assets"
	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/cmd/chatlake/internal/report"
)

type option = func(*awsathena.Options)

// emptyLake answers each query with no rows, but fails those that read certain tables. A query's id is its SQL.
type emptyLake struct {
	athena.API
	tables, failure string
}

func (emptyLake) StartQueryExecution(_ context.Context, in *awsathena.StartQueryExecutionInput, _ ...option) (*awsathena.StartQueryExecutionOutput, error) {
	return &awsathena.StartQueryExecutionOutput{QueryExecutionId: in.QueryString}, nil
}

func (l emptyLake) GetQueryExecution(_ context.Context, in *awsathena.GetQueryExecutionInput, _ ...option) (*awsathena.GetQueryExecutionOutput, error) {
	status := &types.QueryExecutionStatus{State: types.QueryExecutionStateSucceeded}
	if regexp.MustCompile(`FROM (` + l.tables + `)\b`).MatchString(*in.QueryExecutionId) {
		status = &types.QueryExecutionStatus{State: types.QueryExecutionStateFailed, StateChangeReason: &l.failure}
	}
	return &awsathena.GetQueryExecutionOutput{QueryExecution: &types.QueryExecution{Status: status}}, nil
}

func (emptyLake) GetQueryResults(context.Context, *awsathena.GetQueryResultsInput, ...option) (*awsathena.GetQueryResultsOutput, error) {
	return &awsathena.GetQueryResultsOutput{ResultSet: &types.ResultSet{}}, nil
}

func (emptyLake) StopQueryExecution(context.Context, *awsathena.StopQueryExecutionInput, ...option) (*awsathena.StopQueryExecutionOutput, error) {
	return &awsathena.StopQueryExecutionOutput{}, nil
}

// quotingLake gives a row of people's text to each query that asks for a question or a reason.
type quotingLake struct{ emptyLake }

func (quotingLake) GetQueryResults(_ context.Context, in *awsathena.GetQueryResultsInput, _ ...option) (*awsathena.GetQueryResultsOutput, error) {
	set := &types.ResultSet{}
	if column := regexp.MustCompile(`\b(question|reason)\b`).FindString(*in.QueryExecutionId); column != "" {
		set.ResultSetMetadata = &types.ResultSetMetadata{ColumnInfo: []types.ColumnInfo{{Name: &column, Type: new("varchar")}}}
		set.Rows = []types.Row{{Data: []types.Datum{{VarCharValue: new("my words")}}}}
	}
	return &awsathena.GetQueryResultsOutput{ResultSet: set}, nil
}

func TestWithoutExamplesNoRejectedRowQuotesAChat(t *testing.T) {
	for withExamples, want := range map[bool]report.Row{true: {"reason": "my words"}, false: {}} {
		client := athena.Client{API: quotingLake{emptyLake{tables: "nothing"}}, Readers: assets.Owners}
		results, err := report.Gather(t.Context(), client, withExamples)
		require.NoError(t, err)
		assert.Equal(t, []report.Row{want}, results["rejected-rows"].Rows)
	}
}

func TestWithoutExamplesNoWordOrKeptFieldIsAskedFor(t *testing.T) {
	client := athena.Client{API: emptyLake{tables: "nothing"}, Readers: assets.Owners}
	results, err := report.Gather(t.Context(), client, false)
	require.NoError(t, err)
	for _, name := range []string{"role-words", "organization-words", "saved:rising-words", "breakdown"} {
		assert.Contains(t, results[name].Missing, "--no-examples", name)
	}
}

func TestAGapsQuestionIsThereOnlyWithTheExamples(t *testing.T) {
	question := func(withExamples bool, deniedTable string) any {
		client := athena.Client{API: quotingLake{emptyLake{tables: deniedTable, failure: "Access Denied"}}, Readers: assets.Owners}
		results, err := report.Gather(t.Context(), client, withExamples)
		require.NoError(t, err)
		for _, row := range results["gap-questions"].Rows {
			return row["question"]
		}
		return nil
	}
	assert.Equal(t, "my words", question(true, "nothing"))
	assert.Nil(t, question(false, "nothing"))
	assert.Nil(t, question(true, "messages"))
}

func gather(t *testing.T, readers assets.Readers, tables, failure string) (map[string]report.Result, error) {
	t.Helper()
	return report.Gather(t.Context(), athena.Client{API: emptyLake{tables: tables, failure: failure}, Readers: readers}, true)
}

func TestTheAnalystsWorkgroupNeverRunsAQueryOnChats(t *testing.T) {
	results, err := gather(t, assets.Analysts, `chat_\w+|gap_questions|messages|users|organizations|rejected_rows`, "this must not run")
	require.NoError(t, err)
	assert.Contains(t, results["examples"].Missing, "does not allow reading")
	assert.Contains(t, results["breakdown"].Missing, "does not allow reading")
	assert.Empty(t, results["counts"].Missing)
	assert.Empty(t, results["gaps"].Missing)
}

func TestAReportDoesWithoutChatsThatAreDeniedAndTablesThatAreAbsent(t *testing.T) {
	results, err := gather(t, assets.Owners, "messages", "PERMISSION_DENIED: Access Denied")
	require.NoError(t, err)
	assert.Contains(t, results["examples"].Missing, "may not read conversations")

	for _, failure := range []string{"TABLE_NOT_FOUND: line 1:15", "COLUMN_NOT_FOUND: line 1:8"} {
		results, err = gather(t, assets.Owners, "topics_by_day|gaps", failure)
		require.NoError(t, err)
		assert.Contains(t, results["counts"].Missing, "has not yet run")
		assert.Contains(t, results["gaps"].Missing, "has not yet run")
		assert.Empty(t, results["saved:rising-words"].Missing)
	}
}

func TestAnyOtherFailureIsAnError(t *testing.T) {
	_, err := gather(t, assets.Owners, "topics_by_day", "Access Denied")
	require.ErrorContains(t, err, "querying counts")
	_, err = gather(t, assets.Owners, "messages", "Bytes scanned limit was exceeded")
	assert.ErrorContains(t, err, "--no-examples")
}
