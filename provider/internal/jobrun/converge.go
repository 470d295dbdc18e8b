package jobrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
	"chatlake/provider/internal/cloud"
)

// A new role takes IAM some seconds to publish. The waits double, and add up to about a minute.
const (
	roleRetries   = 5
	firstRoleWait = 2 * time.Second
)

// converge leaves a successful run for args as the resource's last: by adopting one that a killed update
// left, by attaching to one, or by starting one.
func (r *Resource) converge(ctx context.Context, before State, args Args) (State, error) {
	if !args.hasData() {
		return State{Args: args, Summary: map[string]any{}}, r.cancelOwnRuns(ctx, args, "its data is gone")
	}
	if before.ApplicationID != args.ApplicationID {
		before = State{}
	}
	latest, err := r.latestRun(ctx, args, before.created())
	if err != nil {
		return State{}, err
	}

	previous := cmp.Or(latest.ID, before.JobRunID)
	id := reuse(ctx, args, latest)
	for attempt := 0; ; attempt++ {
		var state State
		if id == "" {
			id, err = r.start(ctx, args, previous, attempt)
		}
		if id != "" {
			state, err = r.await(ctx, args, id)
		}
		if !errors.Is(err, errRoleNotAssumable) || attempt == roleRetries {
			return recorded(state, err)
		}
		wait := firstRoleWait << attempt
		p.GetLogger(ctx).Infof("EMR Serverless cannot assume the job's role yet. Trying again in %s.", wait)
		if awsretry.Sleep(ctx, wait) != nil {
			return recorded(state, err)
		}
		previous, id = cmp.Or(id, previous), ""
	}
}

// reuse returns the latest run's id if it was started for these inputs and has not gone wrong.
func reuse(ctx context.Context, args Args, latest cloud.Run) string {
	switch {
	case latest.Name != args.runName():
	case latest.State == types.JobRunStateSuccess:
		p.GetLogger(ctx).Infof("Adopting job run %s, which has already succeeded with these inputs.", latest.ID)
		return latest.ID
	case !emrruns.Ended(latest.State) && latest.State != types.JobRunStateCancelling:
		p.GetLogger(ctx).Infof("Attaching to job run %s, which an earlier update started with these inputs.", latest.ID)
		return latest.ID
	}
	return ""
}

// recorded has Pulumi store a run that went wrong, and try again in the next update.
func recorded(state State, err error) (State, error) {
	if err == nil || state.JobRunID == "" {
		return state, err
	}
	state.Failure = err.Error()
	return state, infer.ResourceInitFailedError{Reasons: []string{state.Failure}}
}

// start submits the run that follows previous. Its token is the same for anyone who submits the same run
// from the same history, so a lost reply cannot double it, and is new after any other run, so that going
// back to old inputs does not return the old run.
func (r *Resource) start(ctx context.Context, args Args, previous string, attempt int) (string, error) {
	if err := r.cancelOwnRuns(ctx, args, "a new run replaces it"); err != nil {
		return "", err
	}
	token := digest(args.runName(), previous, strconv.Itoa(attempt), strconv.Itoa(args.TimeoutMinutes), digestMap(args.Tags))
	id, err := emrruns.Start(ctx, r.AWS.EMR, args.ApplicationID, token, emrruns.Request{
		Name: args.runName(), ExecutionRoleARN: args.ExecutionRoleARN, EntryPoint: args.EntryPoint, Arguments: args.Arguments,
		SparkSubmitParameters: args.SparkSubmitParameters, TimeoutMinutes: args.TimeoutMinutes, Tags: args.Tags,
	})
	if err != nil {
		return "", fmt.Errorf("starting the job: %w", explainRefusal(err))
	}
	return id, nil
}
