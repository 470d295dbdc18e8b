// Package athena runs a statement in a workgroup and reads its result.
package athena

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"chatlake/assets"
	"chatlake/internal/savedquery"
)

const (
	firstPoll   = 50 * time.Millisecond
	slowestPoll = time.Second
	// callTimeout bounds the calls that an interrupt must not cut short.
	callTimeout = 15 * time.Second
)

// API is the part of Athena's client that a Client uses.
type API interface {
	awsathena.GetQueryResultsAPIClient
	awsathena.ListNamedQueriesAPIClient
	BatchGetNamedQuery(context.Context, *awsathena.BatchGetNamedQueryInput, ...func(*awsathena.Options)) (*awsathena.BatchGetNamedQueryOutput, error)
	StartQueryExecution(context.Context, *awsathena.StartQueryExecutionInput, ...func(*awsathena.Options)) (*awsathena.StartQueryExecutionOutput, error)
	GetQueryExecution(context.Context, *awsathena.GetQueryExecutionInput, ...func(*awsathena.Options)) (*awsathena.GetQueryExecutionOutput, error)
	StopQueryExecution(context.Context, *awsathena.StopQueryExecutionInput, ...func(*awsathena.Options)) (*awsathena.StopQueryExecutionOutput, error)
}

// Client runs statements in one workgroup and database.
type Client struct {
	API       API
	Workgroup string
	Database  string
	// Readers is the group that can read the workgroup's results.
	Readers assets.Readers
	// Watch, if set, hears of every look at a query.
	Watch func(Progress)
}

// Progress is how far a query has come.
type Progress struct {
	State        string
	BytesScanned int64
}

// Run waits for the statement to finish. It stops the query when it gives up, as when ctx ends.
func (c Client) Run(ctx context.Context, statement savedquery.Statement) (*Result, error) {
	id, err := c.start(ctx, statement)
	if err != nil {
		return nil, err
	}
	execution, err := c.wait(ctx, id)
	if err != nil {
		return nil, c.stop(ctx, id, err)
	}
	if status := execution.Status; status.State != types.QueryExecutionStateSucceeded {
		return nil, fmt.Errorf("query %s ended as %s: %s", id, status.State, aws.ToString(status.StateChangeReason))
	}
	return c.result(ctx, id, execution)
}

func (c Client) start(ctx context.Context, statement savedquery.Statement) (string, error) {
	if err := context.Cause(ctx); err != nil {
		return "", err
	}
	// Without the answer there would be no id to stop the query by.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	started, err := c.API.StartQueryExecution(ctx, &awsathena.StartQueryExecutionInput{
		QueryString:           &statement.SQL,
		ExecutionParameters:   statement.Parameters,
		WorkGroup:             &c.Workgroup,
		QueryExecutionContext: &types.QueryExecutionContext{Database: &c.Database},
	})
	if refusal, ok := errors.AsType[*types.InvalidRequestException](err); ok {
		return "", fmt.Errorf("the query was refused: %s", refusal.ErrorMessage())
	}
	if err != nil {
		return "", fmt.Errorf("starting the query: %w", err)
	}
	return aws.ToString(started.QueryExecutionId), nil
}

func (c Client) wait(ctx context.Context, id string) (*types.QueryExecution, error) {
	for pause := firstPoll; ; pause = min(pause*3/2, slowestPoll) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		answer, err := c.API.GetQueryExecution(ctx, &awsathena.GetQueryExecutionInput{QueryExecutionId: &id})
		if err != nil {
			return nil, err
		}
		execution := answer.QueryExecution
		state := execution.Status.State
		if c.Watch != nil {
			c.Watch(Progress{State: string(state), BytesScanned: bytesScanned(execution)})
		}
		if state != types.QueryExecutionStateQueued && state != types.QueryExecutionStateRunning {
			return execution, nil
		}
	}
}

// stop ends a query that nobody waits for any more, and returns the error to show.
func (c Client) stop(ctx context.Context, id string, reason error) error {
	if cause := context.Cause(ctx); cause != nil {
		reason = cause
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	if _, err := c.API.StopQueryExecution(ctx, &awsathena.StopQueryExecutionInput{QueryExecutionId: &id}); err != nil {
		return fmt.Errorf("%w; query %s may still be running: %w", reason, id, err)
	}
	return fmt.Errorf("stopped query %s: %w", id, reason)
}

func bytesScanned(execution *types.QueryExecution) int64 {
	if execution.Statistics == nil {
		return 0
	}
	return aws.ToInt64(execution.Statistics.DataScannedInBytes)
}
