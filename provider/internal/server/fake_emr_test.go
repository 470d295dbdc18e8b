package server_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	emr "github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
)

type emrOption = func(*emr.Options)

func invalid(message string) error { return &types.ValidationException{Message: &message} }

// onApplication is a call that needs the application to exist.
func onApplication[T any](ctx context.Context, c client, operation string, id *string, do func(*application) (*T, error)) (*T, error) {
	return call(ctx, c, operation, func() (*T, error) {
		app := c.applications[*id]
		if app == nil {
			return nil, &types.ResourceNotFoundException{}
		}
		return do(app)
	})
}

func (c client) GetApplication(ctx context.Context, in *emr.GetApplicationInput, _ ...emrOption) (*emr.GetApplicationOutput, error) {
	return onApplication(ctx, c, "GetApplication", in.ApplicationId, func(app *application) (*emr.GetApplicationOutput, error) {
		snapshot := app.Application
		return &emr.GetApplicationOutput{Application: &snapshot}, nil
	})
}

func (c client) UpdateApplication(ctx context.Context, in *emr.UpdateApplicationInput, _ ...emrOption) (*emr.UpdateApplicationOutput, error) {
	return onApplication(ctx, c, "UpdateApplication", in.ApplicationId, func(app *application) (*emr.UpdateApplicationOutput, error) {
		if !app.stopped() {
			return nil, invalid("must be in one of [CREATED, STOPPED]")
		}
		app.ReleaseLabel, app.Architecture, app.MaximumCapacity = in.ReleaseLabel, in.Architecture, in.MaximumCapacity
		app.RuntimeConfiguration, app.MonitoringConfiguration = in.RuntimeConfiguration, in.MonitoringConfiguration
		app.AutoStopConfiguration, app.SchedulerConfiguration = in.AutoStopConfiguration, in.SchedulerConfiguration
		return &emr.UpdateApplicationOutput{}, nil
	})
}

func (c client) StopApplication(ctx context.Context, in *emr.StopApplicationInput, _ ...emrOption) (*emr.StopApplicationOutput, error) {
	return onApplication(ctx, c, "StopApplication", in.ApplicationId, func(app *application) (*emr.StopApplicationOutput, error) {
		if len(c.unfinished(*in.ApplicationId)) > 0 || app.State != types.ApplicationStateStarted {
			return nil, invalid("cannot be stopped now")
		}
		app.State, app.stopsAt = types.ApplicationStateStopping, time.Now().Add(transition)
		return &emr.StopApplicationOutput{}, nil
	})
}

func (c client) DeleteApplication(ctx context.Context, in *emr.DeleteApplicationInput, _ ...emrOption) (*emr.DeleteApplicationOutput, error) {
	return onApplication(ctx, c, "DeleteApplication", in.ApplicationId, func(app *application) (*emr.DeleteApplicationOutput, error) {
		if !app.stopped() {
			return nil, invalid("must be in one of [CREATED, STOPPED]")
		}
		delete(c.applications, *in.ApplicationId)
		return &emr.DeleteApplicationOutput{}, nil
	})
}

func (c client) ListApplications(ctx context.Context, _ *emr.ListApplicationsInput, _ ...emrOption) (*emr.ListApplicationsOutput, error) {
	return call(ctx, c, "ListApplications", func() (*emr.ListApplicationsOutput, error) {
		page := &emr.ListApplicationsOutput{}
		for _, id := range slices.Sorted(maps.Keys(c.applications)) {
			app := c.applications[id]
			page.Applications = append(page.Applications, types.ApplicationSummary{Id: &id, Name: app.Name, State: app.State})
		}
		return page, nil
	})
}

func (c client) StartJobRun(ctx context.Context, in *emr.StartJobRunInput, _ ...emrOption) (*emr.StartJobRunOutput, error) {
	return onApplication(ctx, c, "StartJobRun", in.ApplicationId, func(app *application) (*emr.StartJobRunOutput, error) {
		if app.State == types.ApplicationStateStopping {
			return nil, invalid("must be in one of [CREATED, STARTING, STARTED, STOPPED]")
		}
		for _, earlier := range c.runs {
			if earlier.request == nil || *earlier.request.ClientToken != *in.ClientToken {
				continue
			}
			if !reflect.DeepEqual(earlier.request, in) {
				return nil, &types.ConflictException{}
			}
			return &emr.StartJobRunOutput{JobRunId: earlier.JobRunId}, nil
		}
		started := c.submit(*in.ApplicationId, *in.Name, c.nextJob())
		started.request, started.ExecutionTimeoutMinutes = in, in.ExecutionTimeoutMinutes
		return &emr.StartJobRunOutput{JobRunId: started.JobRunId}, nil
	})
}

func (c client) GetJobRun(ctx context.Context, in *emr.GetJobRunInput, _ ...emrOption) (*emr.GetJobRunOutput, error) {
	return onApplication(ctx, c, "GetJobRun", in.ApplicationId, func(*application) (*emr.GetJobRunOutput, error) {
		found := c.run(*in.JobRunId)
		if found == nil {
			return nil, &types.ResourceNotFoundException{}
		}
		snapshot := found.JobRun
		return &emr.GetJobRunOutput{JobRun: &snapshot}, nil
	})
}

func (c client) CancelJobRun(ctx context.Context, in *emr.CancelJobRunInput, _ ...emrOption) (*emr.CancelJobRunOutput, error) {
	return onApplication(ctx, c, "CancelJobRun", in.ApplicationId, func(*application) (*emr.CancelJobRunOutput, error) {
		found := c.run(*in.JobRunId)
		if found.ended() {
			return nil, invalid(fmt.Sprintf("the run is %s", found.State))
		}
		if found.State != types.JobRunStateCancelling {
			found.State, found.endsAt = types.JobRunStateCancelling, time.Now().Add(transition)
			found.job = job{state: types.JobRunStateCancelled}
		}
		return &emr.CancelJobRunOutput{}, nil
	})
}

// ListJobRuns has tiny pages, newest first, and an exclusive time bound.
func (c client) ListJobRuns(ctx context.Context, in *emr.ListJobRunsInput, _ ...emrOption) (*emr.ListJobRunsOutput, error) {
	return onApplication(ctx, c, "ListJobRuns", in.ApplicationId, func(*application) (*emr.ListJobRunsOutput, error) {
		page := &emr.ListJobRunsOutput{}
		for i, r := range slices.Backward(c.runs) {
			if from, err := strconv.Atoi(aws.ToString(in.NextToken)); err == nil && i > from {
				continue
			}
			if r.unlisted || *r.ApplicationId != *in.ApplicationId || !r.CreatedAt.After(aws.ToTime(in.CreatedAtAfter)) ||
				(len(in.States) > 0 && !slices.Contains(in.States, r.State)) {
				continue
			}
			if len(page.JobRuns) == pageSize {
				page.NextToken = aws.String(strconv.Itoa(i))
				break
			}
			page.JobRuns = append(page.JobRuns,
				types.JobRunSummary{Id: r.JobRunId, Name: r.Name, State: r.State, CreatedAt: r.CreatedAt})
		}
		return page, nil
	})
}
