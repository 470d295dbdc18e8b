// Package jobrun is the JobRun resource: a Spark job that runs once for each change to its inputs.
//
// A killed `pulumi up` stores nothing, so the state is only a hint. What ran is read from AWS, where each
// run's name carries a fingerprint of the inputs that it was started for.
package jobrun

import "time"

// Args are the resource's inputs. They are stored in stacks: a new field must be optional.
// A change to one runs the job, unless package runcause exempts it.
type Args struct {
	ApplicationID         string            `pulumi:"applicationId"`
	SettingsID            string            `pulumi:"settingsId,optional"`
	ExecutionRoleARN      string            `pulumi:"executionRoleArn"`
	Name                  string            `pulumi:"name"`
	EntryPoint            string            `pulumi:"entryPoint"`
	Arguments             []string          `pulumi:"arguments,optional"`
	SparkSubmitParameters string            `pulumi:"sparkSubmitParameters,optional"`
	Triggers              map[string]string `pulumi:"triggers,optional"`
	DataURI               *string           `pulumi:"dataUri,optional"`
	DataSkips             string            `pulumi:"dataSkips,optional"`
	DataAdvice            string            `pulumi:"dataAdvice,optional"`
	Settings              map[string]string `pulumi:"settings,optional"`
	LogURI                string            `pulumi:"logUri"`
	SummaryURI            string            `pulumi:"summaryUri,optional"`
	TimeoutMinutes        int               `pulumi:"timeoutMinutes"`
	Tags                  map[string]string `pulumi:"tags,optional"`
}

// State is the inputs and the last run that an update saw.
type State struct {
	Args
	// JobRunID is empty while there is no data.
	JobRunID string `pulumi:"jobRunId"`
	// CreatedAt is when AWS accepted the run, in RFC 3339. Older runs need no second look.
	CreatedAt string `pulumi:"createdAt,optional"`
	// Failure is empty if the run was seen to succeed.
	Failure string         `pulumi:"failure,optional"`
	Summary map[string]any `pulumi:"summary,optional"`
}

// created is zero if the state holds no run.
func (s State) created() time.Time {
	created, _ := time.Parse(time.RFC3339Nano, s.CreatedAt)
	return created
}
