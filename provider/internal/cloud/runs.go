package cloud

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/emrruns"
	"chatlake/provider/internal/display"
)

var activeStates = []types.JobRunState{
	types.JobRunStateSubmitted, types.JobRunStateQueued, types.JobRunStatePending,
	types.JobRunStateScheduled, types.JobRunStateRunning, types.JobRunStateCancelling,
}

// Run is a job run as AWS lists it.
type Run struct {
	ID      string
	Name    string
	State   types.JobRunState
	Created time.Time
}

func (r Run) String() string {
	if r.Name == "" {
		return r.ID
	}
	return fmt.Sprintf("%s (%s)", r.ID, display.Line(r.Name))
}

// ActiveRuns lists the runs that have not ended, oldest first.
func (c *Clients) ActiveRuns(ctx context.Context, application string) ([]Run, error) {
	return c.listRuns(ctx, &emrserverless.ListJobRunsInput{ApplicationId: &application, States: activeStates})
}

// RunsSince lists the runs created at or after a time, which may be zero, oldest first.
func (c *Clients) RunsSince(ctx context.Context, application string, since time.Time) ([]Run, error) {
	query := &emrserverless.ListJobRunsInput{ApplicationId: &application}
	if !since.IsZero() {
		// AWS does not say whether its bound is inclusive, or how finely it compares.
		query.CreatedAtAfter = aws.Time(since.Add(-time.Second))
	}
	runs, err := c.listRuns(ctx, query)
	return slices.DeleteFunc(runs, func(run Run) bool { return run.Created.Before(since) }), err
}

// listRuns finds no runs in an application that is gone.
func (c *Clients) listRuns(ctx context.Context, query *emrserverless.ListJobRunsInput) ([]Run, error) {
	listed, err := emrruns.List(ctx, c.EMR, *query)
	if c.isGone(ctx, *query.ApplicationId, err) {
		return nil, nil
	}
	var runs []Run
	for _, run := range listed {
		runs = append(runs, Run{aws.ToString(run.Id), aws.ToString(run.Name), run.State, aws.ToTime(run.CreatedAt)})
	}
	return runs, err
}

// CancelRuns goes from the back of the queue, so that cancelling one run does not start the next.
func (c *Clients) CancelRuns(ctx context.Context, application string, runs []Run) error {
	for _, run := range slices.Backward(runs) {
		if run.State == types.JobRunStateCancelling {
			continue
		}
		if err := c.CancelRun(ctx, application, run.ID); err != nil {
			return err
		}
	}
	return nil
}

// CancelRun asks AWS to cancel a run, and does not wait. A run that has just ended is no error.
func (c *Clients) CancelRun(ctx context.Context, application, id string) error {
	_, err := c.EMR.CancelJobRun(ctx, &emrserverless.CancelJobRunInput{ApplicationId: &application, JobRunId: &id})
	if err == nil || emrruns.NotFound(err) || emrruns.WrongState(err) {
		return nil
	}
	return fmt.Errorf("cancelling job run %s: %w", id, err)
}
