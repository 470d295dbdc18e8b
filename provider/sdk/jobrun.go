package sdk

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// RunIDPlaceholder in SummaryURI gives each run a summary of its own. The job replaces it by its run's id.
const RunIDPlaceholder = "{runId}"

// JobRunArgs describe a Spark job, and what should make it run again.
type JobRunArgs struct {
	ApplicationID pulumi.StringInput `pulumi:"applicationId"`
	// SettingsID is the ID of the application's settings. It tells this stack's runs from those of an
	// earlier one whose destroy left the application behind.
	SettingsID       pulumi.StringInput `pulumi:"settingsId"`
	ExecutionRoleARN pulumi.StringInput `pulumi:"executionRoleArn"`
	// Name starts the name of each run in AWS.
	Name                  pulumi.StringInput      `pulumi:"name"`
	EntryPoint            pulumi.StringInput      `pulumi:"entryPoint"`
	Arguments             pulumi.StringArrayInput `pulumi:"arguments"`
	SparkSubmitParameters pulumi.StringInput      `pulumi:"sparkSubmitParameters"`
	// LogURI is the S3 prefix that the application writes logs to. A failure is explained from there.
	LogURI pulumi.StringInput `pulumi:"logUri"`
	// SummaryURI is the JSON file that the job writes last, if it writes one.
	SummaryURI     pulumi.StringInput    `pulumi:"summaryUri"`
	TimeoutMinutes pulumi.IntInput       `pulumi:"timeoutMinutes"`
	Tags           pulumi.StringMapInput `pulumi:"tags"`
	// Triggers hold hashes under the keys code, settings, data and runId. A change to one runs the job,
	// and a preview names it.
	Triggers pulumi.StringMapInput `pulumi:"triggers"`
	// DataURI is an S3 prefix whose listing stands in for the data trigger. While it is empty, no job runs.
	DataURI pulumi.StringPtrInput `pulumi:"dataUri"`
	// DataSkips is a regular expression for the paths there that do not count, and DataAdvice says how to get data.
	DataSkips  pulumi.StringInput `pulumi:"dataSkips"`
	DataAdvice pulumi.StringInput `pulumi:"dataAdvice"`
	// Settings are only shown. When one changes, a diff names it and leaves out Arguments.
	Settings pulumi.StringMapInput `pulumi:"settings"`
}

// JobRun runs a job whenever its inputs change, and waits for it.
type JobRun struct {
	pulumi.CustomResourceState
	// JobRunID is empty while there is no data.
	JobRunID pulumi.StringOutput `pulumi:"jobRunId"`
	// Summary is the JSON object that the job wrote, as a secret.
	Summary pulumi.MapOutput `pulumi:"summary"`
}

// NewJobRun registers a job.
func NewJobRun(ctx *pulumi.Context, name string, args *JobRunArgs, opts ...pulumi.ResourceOption) (*JobRun, error) {
	run := &JobRun{}
	opts = append([]pulumi.ResourceOption{pulumi.AdditionalSecretOutputs([]string{"summary"})}, opts...)
	if err := ctx.RegisterResource("chatlake:index:JobRun", name, inputsOf(args), run, opts...); err != nil {
		return nil, fmt.Errorf("registering job run %s: %w", name, err)
	}
	return run, nil
}
