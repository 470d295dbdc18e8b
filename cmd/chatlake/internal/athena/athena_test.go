package athena_test

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/internal/savedquery"
)

type option = func(*awsathena.Options)

// fake has one query, whose result has the single column "word".
type fake struct {
	athena.API

	kind     types.StatementType
	pages    [][]string
	onStart  func()
	pollErr  error
	stopErr  error
	stopped  bool
	endState types.QueryExecutionState
}

func (f *fake) StartQueryExecution(ctx context.Context, _ *awsathena.StartQueryExecutionInput, _ ...option) (*awsathena.StartQueryExecutionOutput, error) {
	if f.onStart != nil {
		f.onStart()
	}
	return &awsathena.StartQueryExecutionOutput{QueryExecutionId: new("q1")}, ctx.Err()
}

func (f *fake) GetQueryExecution(context.Context, *awsathena.GetQueryExecutionInput, ...option) (*awsathena.GetQueryExecutionOutput, error) {
	return &awsathena.GetQueryExecutionOutput{QueryExecution: &types.QueryExecution{
		StatementType: f.kind,
		Status:        &types.QueryExecutionStatus{State: f.endState, StateChangeReason: new("Bytes scanned limit was exceeded")},
	}}, f.pollErr
}

func (f *fake) StopQueryExecution(ctx context.Context, _ *awsathena.StopQueryExecutionInput, _ ...option) (*awsathena.StopQueryExecutionOutput, error) {
	f.stopped = ctx.Err() == nil
	return nil, f.stopErr
}

func (f *fake) GetQueryResults(_ context.Context, in *awsathena.GetQueryResultsInput, _ ...option) (*awsathena.GetQueryResultsOutput, error) {
	page, _ := strconv.Atoi(aws.ToString(in.NextToken))
	out := &awsathena.GetQueryResultsOutput{ResultSet: &types.ResultSet{
		ResultSetMetadata: &types.ResultSetMetadata{ColumnInfo: []types.ColumnInfo{{Name: new("word"), Type: new("varchar")}}},
	}}
	for _, word := range f.pages[page] {
		out.ResultSet.Rows = append(out.ResultSet.Rows, types.Row{Data: []types.Datum{{VarCharValue: &word}}})
	}
	if page+1 < len(f.pages) {
		out.NextToken = new(strconv.Itoa(page + 1))
	}
	return out, nil
}

func run(ctx context.Context, api *fake) (*athena.Result, error) {
	return athena.Client{API: api}.Run(ctx, savedquery.Statement{SQL: "SELECT word FROM words"})
}

func TestOnlyTheFirstRowOfASelectIsAHeading(t *testing.T) {
	for kind, want := range map[types.StatementType][]string{
		types.StatementTypeDml:     {"word", "word", "last"},
		types.StatementTypeUtility: {"word", "word", "word", "last"},
	} {
		api := &fake{kind: kind, endState: "SUCCEEDED", pages: [][]string{{"word", "word"}, {"word", "last"}}}
		result, err := run(t.Context(), api)
		require.NoError(t, err)
		var got []string
		for row, err := range result.Rows {
			require.NoError(t, err)
			got = append(got, *row[0])
		}
		assert.Equal(t, want, got, kind)
	}
}

func TestAQueryThatAthenaCancelsGivesTheReason(t *testing.T) {
	_, err := run(t.Context(), &fake{endState: "CANCELLED"})
	assert.EqualError(t, err, "query q1 ended as CANCELLED: Bytes scanned limit was exceeded")
}

func TestAnInterruptDuringTheStartStillStopsTheQuery(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	api := &fake{endState: "RUNNING", onStart: interrupt}
	_, err := run(ctx, api)
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, api.stopped)
}

func TestAQueryThatCanBeNeitherWatchedNorStoppedIsNamed(t *testing.T) {
	_, err := run(t.Context(), &fake{pollErr: errors.New("offline"), stopErr: errors.New("still offline")})
	assert.EqualError(t, err, "offline; query q1 may still be running: still offline")
}
