package jobruns

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/emrruns"
)

const (
	firstPoll   = 250 * time.Millisecond
	slowestPoll = 5 * time.Second
)

// Request describes a run. Its fields have the names of the resource JobRun's inputs.
type Request struct {
	Name                  string
	ExecutionRoleARN      string
	EntryPoint            string
	Arguments             []string
	SparkSubmitParameters string
	SummaryURI            string
	TimeoutMinutes        int64
	Tags                  map[string]string
}

// Has tells whether the script gets this argument.
func (r Request) Has(argument string) bool { return slices.Contains(r.Arguments, argument) }

// Start submits a run and returns its id. The application queues it behind any other.
func (a Application) Start(ctx context.Context, r Request) (string, error) {
	driver := types.SparkSubmit{EntryPoint: &r.EntryPoint, EntryPointArguments: r.Arguments}
	if r.SparkSubmitParameters != "" {
		driver.SparkSubmitParameters = &r.SparkSubmitParameters
	}
	started, err := a.EMR.StartJobRun(ctx, &emrserverless.StartJobRunInput{
		ApplicationId: &a.ID, Name: &r.Name, ExecutionRoleArn: &r.ExecutionRoleARN, Tags: r.Tags,
		JobDriver: &types.JobDriverMemberSparkSubmit{Value: driver}, ExecutionTimeoutMinutes: &r.TimeoutMinutes,
	})
	if err != nil {
		return "", fmt.Errorf("starting the job: %w", err)
	}
	return aws.ToString(started.JobRunId), nil
}

// Wait returns a run once it has ended, and tells watch of every state that it sees. Giving up leaves the run going.
func (a Application) Wait(ctx context.Context, id string, watch func(types.JobRunState)) (*types.JobRun, error) {
	for pause := firstPoll; ; pause = min(pause*3/2, slowestPoll) {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("run %s goes on: %w", id, context.Cause(ctx))
		case <-time.After(pause):
		}
		run, err := a.Run(ctx, id)
		if err != nil || emrruns.Ended(run.State) {
			return run, err
		}
		watch(run.State)
	}
}
