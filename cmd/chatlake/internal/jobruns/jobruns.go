// Package jobruns reads an EMR Serverless application's runs and their driver logs.
package jobruns

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"chatlake/internal/emrruns"
)

// S3 is the part of S3's client that an Application uses.
type S3 interface {
	s3.ListObjectsV2APIClient
	emrruns.Objects
}

// Application is an EMR Serverless application and the s3:// folder of its logs.
type Application struct {
	EMR     emrruns.EMR
	S3      S3
	ID      string
	LogsURI string
}

// Runs lists the runs, newest first. With states, it lists only runs in one of them.
func (a Application) Runs(ctx context.Context, states ...types.JobRunState) ([]types.JobRunSummary, error) {
	runs, err := emrruns.List(ctx, a.EMR, emrserverless.ListJobRunsInput{ApplicationId: &a.ID, States: states})
	slices.Reverse(runs)
	return runs, err
}

// Run returns all that EMR knows of one run.
func (a Application) Run(ctx context.Context, id string) (*types.JobRun, error) {
	run, err := emrruns.Get(ctx, a.EMR, a.ID, id)
	if _, malformed := errors.AsType[*types.ValidationException](err); malformed || emrruns.NotFound(err) {
		return nil, fmt.Errorf("application %s has no run with the id %q; chatlake runs lists them", a.ID, id)
	}
	return run, err
}

// Describe gives a run's state and EMR's reason for it, which is all there is when no driver started.
func Describe(run *types.JobRun) string {
	if details := aws.ToString(run.StateDetails); details != "" {
		return fmt.Sprintf("%s (%s)", run.State, details)
	}
	return string(run.State)
}
