// Package job runs a PySpark program on an EMR Serverless application: whenever its code, settings or data
// change, and on a schedule.
package job

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/lake"
	"chatlake/infra/upload"
)

// Args configures a Job. Its URIs name s3:// folders, without a final slash.
type Args struct {
	Account account.Account
	// Name starts the names of the runs, and is that of the schedule and the alert.
	Name string
	// Tags go on each run. The AWS provider tags the rest.
	Tags map[string]string
	// PermissionsBoundary is the ARN of a policy that caps the schedule's role, or empty.
	PermissionsBoundary string

	Program Program
	// Settings give the timeout, the run id, the schedule and the alert.
	Settings config.Job
	// Shown are the stack's settings by name. A preview lists those that change, in place of the program's flags.
	Shown map[string]string

	Application      emr.Target
	ExecutionRoleARN pulumi.StringInput
	// CodeFolder takes the program's files. The role must be able to read it.
	CodeFolder upload.Folder
	// Raw reaches the program as --raw, and its manifest as --manifest.
	Raw lake.Raw
	// SummaryURI is where the program writes the JSON file that --summary names.
	SummaryURI pulumi.StringInput
	LogsURI    pulumi.StringInput

	// FormerParent is the component that held the run, the schedule and the alert before, or nil.
	FormerParent pulumi.Resource
}

// Job is a program in S3 and its latest run, with a schedule and an alert if they are set.
type Job struct {
	pulumi.ResourceState

	// JobRunID is empty while there is no data.
	JobRunID pulumi.StringOutput
	// Summary is the JSON object that the run wrote. It is a secret, since it may come from the data.
	Summary pulumi.MapOutput
}

// New uploads the program and runs it. It needs the chatlake provider among its options.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Job, error) {
	err := args.check()
	if err != nil {
		return nil, fmt.Errorf("job %s: %w", name, err)
	}
	j := &Job{}
	if err := ctx.RegisterComponentResource("chatlake:job:Job", name, j, opts...); err != nil {
		return nil, fmt.Errorf("registering job %s: %w", name, err)
	}
	child := pulumi.ResourceOption(pulumi.Parent(j))
	if args.Program, err = args.Program.Store(ctx, args.CodeFolder.Sub(name), child); err != nil {
		return nil, fmt.Errorf("uploading job %s: %w", name, err)
	}

	if args.FormerParent != nil {
		child = pulumi.Composite(child, pulumi.Aliases([]pulumi.Alias{{Parent: args.FormerParent}}))
	}
	// Optional parts come and go in a protected stack too. The run depends on them, which keeps them from `destroy`.
	optional := pulumi.Composite(child, pulumi.Protect(false))
	request := describeRun(args)
	alert, err := newAlert(ctx, name+"-alert", args, optional)
	if err != nil {
		return nil, fmt.Errorf("setting up the alert: %w", err)
	}
	schedule, err := newSchedule(ctx, name+"-schedule", args, request, alert, optional)
	if err != nil {
		return nil, fmt.Errorf("scheduling the job: %w", err)
	}
	run, err := runOnChange(ctx, name, args, request, child, pulumi.DependsOn(append(schedule, alert.parts...)))
	if err != nil {
		return nil, err
	}

	j.JobRunID, j.Summary = run.JobRunID, run.Summary
	return j, ctx.RegisterResourceOutputs(j, pulumi.Map{"jobRunId": j.JobRunID})
}

func (a Args) check() error {
	faults := []error{config.CheckBoundary(a.PermissionsBoundary)}
	if _, err := config.ScheduleExpression(a.Settings.Schedule); a.Settings.Schedule != "" && err != nil {
		faults = append(faults, fmt.Errorf("its schedule is %q, but must be %w", a.Settings.Schedule, err))
	}
	if script := a.Program.Script; script.Path == "" && script.URI == nil {
		faults = append(faults, errors.New("its Program has no Script"))
	}
	return errors.Join(faults...)
}
