package emrruns

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/awsretry"
)

const (
	maxStartWait = 2 * time.Minute
	maxStopWait  = 10 * time.Minute
	// visibilityDelay is how long AWS may take to know a run that it has just accepted.
	visibilityDelay = 30 * time.Second
)

// EMR is the part of EMR Serverless's client that starts and follows runs.
type EMR interface {
	emrserverless.ListJobRunsAPIClient
	GetApplication(context.Context, *emrserverless.GetApplicationInput, ...func(*emrserverless.Options)) (*emrserverless.GetApplicationOutput, error)
	StartJobRun(context.Context, *emrserverless.StartJobRunInput, ...func(*emrserverless.Options)) (*emrserverless.StartJobRunOutput, error)
	GetJobRun(context.Context, *emrserverless.GetJobRunInput, ...func(*emrserverless.Options)) (*emrserverless.GetJobRunOutput, error)
}

// Request describes a run. Its fields have the names of the resource JobRun's inputs.
type Request struct {
	Name                  string
	ExecutionRoleARN      string
	EntryPoint            string
	Arguments             []string
	SparkSubmitParameters string
	TimeoutMinutes        int
	Tags                  map[string]string
}

// NotFound reports whether EMR Serverless does not know the application or run.
func NotFound(err error) bool {
	_, found := errors.AsType[*types.ResourceNotFoundException](err)
	return found
}

// WrongState reports whether EMR Serverless may have refused a call because a state had just changed.
func WrongState(err error) bool {
	_, invalid := errors.AsType[*types.ValidationException](err)
	_, conflict := errors.AsType[*types.ConflictException](err)
	return invalid || conflict
}

// Start submits a run and returns its id. A token that was used before gives the run that it started then.
func Start(ctx context.Context, client EMR, applicationID, token string, r Request) (string, error) {
	driver := types.SparkSubmit{EntryPoint: &r.EntryPoint, EntryPointArguments: r.Arguments}
	if r.SparkSubmitParameters != "" {
		driver.SparkSubmitParameters = &r.SparkSubmitParameters
	}
	input := &emrserverless.StartJobRunInput{
		ApplicationId: &applicationID, ClientToken: &token, Name: &r.Name, ExecutionRoleArn: &r.ExecutionRoleARN, Tags: r.Tags,
		JobDriver: &types.JobDriverMemberSparkSubmit{Value: driver}, ExecutionTimeoutMinutes: new(int64(r.TimeoutMinutes)),
	}
	id, err := submit(ctx, client, input)
	if WrongState(err) && awaitStop(ctx, client, applicationID) {
		return submit(ctx, client, input)
	}
	return id, err
}

func submit(ctx context.Context, client EMR, input *emrserverless.StartJobRunInput) (string, error) {
	// Ctrl-C must not cut off the reply: without the run's id, it could not be cancelled.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxStartWait)
	defer cancel()
	reply, err := client.StartJobRun(ctx, input)
	if err != nil {
		return "", err
	}
	return aws.ToString(reply.JobRunId), nil
}

// awaitStop waits while an application stops, as an idle one does by itself, since it takes no run
// meanwhile. It reports whether that can have been why a start was refused.
func awaitStop(ctx context.Context, client EMR, id string) (explains bool) {
	ctx, cancel := context.WithTimeout(ctx, maxStopWait)
	defer cancel()
	err := awsretry.Poll(ctx, func() (bool, error) {
		reply, err := client.GetApplication(ctx, &emrserverless.GetApplicationInput{ApplicationId: &id})
		if err != nil {
			return false, err
		}
		stopping := reply.Application.State == types.ApplicationStateStopping
		explains = explains || stopping || reply.Application.State == types.ApplicationStateStopped
		return !stopping, nil
	})
	return explains && err == nil
}

// Get reads one run.
func Get(ctx context.Context, client EMR, applicationID, id string) (*types.JobRun, error) {
	reply, err := client.GetJobRun(ctx, &emrserverless.GetJobRunInput{ApplicationId: &applicationID, JobRunId: &id})
	if err != nil {
		return nil, fmt.Errorf("reading job run %s: %w", id, err)
	}
	return reply.JobRun, nil
}

// Wait returns a run once it has ended, and shows it to watch at every look. Giving up leaves the run going.
func Wait(ctx context.Context, client EMR, applicationID, id string, watch func(*types.JobRun)) (run *types.JobRun, err error) {
	began := time.Now()
	err = awsretry.Poll(ctx, func() (done bool, err error) {
		run, err = Get(ctx, client, applicationID, id)
		if NotFound(err) && time.Since(began) < visibilityDelay {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		watch(run)
		return Ended(run.State), nil
	})
	return run, err
}
