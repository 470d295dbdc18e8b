package jobrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	p "github.com/pulumi/pulumi-go-provider"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
	"chatlake/provider/internal/display"
)

const (
	maxCancelWait = 10 * time.Minute
	// maxInterruptWait is short, since somebody is waiting at the terminal.
	maxInterruptWait = 2 * time.Minute
)

// await follows a run to its end. The state holds the run even when there is an error.
func (r *Resource) await(ctx context.Context, args Args, id string) (State, error) {
	state := State{Args: args, JobRunID: id, Summary: map[string]any{}}
	run, err := r.watch(ctx, args, id)

	// When Pulumi itself dies the run is left alone, for the next update to find.
	stopping := err != nil && (r.Interrupted() || errors.Is(ctx.Err(), context.DeadlineExceeded))
	if stopping {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), maxInterruptWait)
		defer cancel()
		p.GetLogger(ctx).Infof("Cancelling job run %s.", id)
		if err = r.AWS.CancelRun(ctx, args.ApplicationID, id); err == nil {
			run, err = r.watch(ctx, args, id)
		}
	}
	if err != nil {
		return state, fmt.Errorf("job run %s may still be going, and the next `pulumi up` will find it: %w", id, err)
	}

	state.CreatedAt = aws.ToTime(run.CreatedAt).UTC().Format(time.RFC3339Nano)
	switch {
	case run.State == types.JobRunStateSuccess:
		state.Summary, err = r.readSummary(ctx, args, id)
		return state, err
	case stopping && run.State == types.JobRunStateCancelled:
		return state, fmt.Errorf("job run %s was cancelled, because the update was interrupted", id)
	}
	return state, r.explainFailure(ctx, args, run)
}

// watch shows a run's progress until it ends.
func (r *Resource) watch(ctx context.Context, args Args, id string) (*types.JobRun, error) {
	var (
		status display.Status
		told   bool
	)
	return emrruns.Wait(ctx, r.AWS.EMR, args.ApplicationID, id, func(run *types.JobRun) {
		if run.State == types.JobRunStateQueued && !told {
			told = r.tellWhoIsAhead(ctx, args, id)
		}
		status.Show(ctx, fmt.Sprintf("job run %s: %s", id, run.State), aws.ToTime(run.CreatedAt))
	})
}

// tellWhoIsAhead names the run that ours waits for, if it can.
func (r *Resource) tellWhoIsAhead(ctx context.Context, args Args, id string) bool {
	runs, err := r.AWS.ActiveRuns(ctx, args.ApplicationID)
	if err != nil || len(runs) == 0 || runs[0].ID == id {
		return false
	}
	p.GetLogger(ctx).Infof("Job run %s is queued behind %s: the application runs one job at a time.", id, runs[0])
	return true
}

// cancelOwnRuns ends the active runs that this resource started, and no others.
func (r *Resource) cancelOwnRuns(ctx context.Context, args Args, why string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, maxCancelWait,
		fmt.Errorf("an earlier job run was still not cancelled after %s", maxCancelWait))
	defer cancel()

	var (
		named  []string
		status display.Status
	)
	began := time.Now()
	return awsretry.Poll(ctx, func() (bool, error) {
		runs, err := r.AWS.ActiveRuns(ctx, args.ApplicationID)
		if err != nil {
			return false, err
		}
		runs = args.own(runs)
		for _, run := range runs {
			status.Show(ctx, fmt.Sprintf("waiting for job run %s to end", run.ID), began)
			if !slices.Contains(named, run.ID) {
				named = append(named, run.ID)
				p.GetLogger(ctx).Infof("Cancelling job run %s, which an earlier update left going: %s.", run.ID, why)
			}
		}
		return len(runs) == 0, r.AWS.CancelRuns(ctx, args.ApplicationID, runs)
	})
}
