package emr

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/job"
	"chatlake/infra/upload"
)

// runCode serves programs that have the lake upload chatlake's job, and the application run it.
func (a *Application) runCode(ctx *pulumi.Context, name string, args Args) error {
	program, err := job.Chatlake("", args.Database, args.Job)
	if err != nil {
		return err
	}
	program.Script = upload.File{URI: args.Code.EntryPointURI, Hash: args.Code.Hash}
	program.Package = upload.File{URI: args.Code.PackageURI}
	program.Files = []job.File{{File: upload.File{URI: args.Code.StopwordsURI}, Flag: "--stopwords"}}

	run, err := job.New(ctx, name, job.Args{
		Account: args.Account, Name: args.Name, Tags: args.Tags, PermissionsBoundary: args.PermissionsBoundary,
		Program: job.WithRawDir(program, args.Raw), Settings: args.Job, Application: a.Target, ExecutionRoleARN: args.ExecutionRoleARN,
		Raw: args.Raw, SummaryURI: args.SummaryURI, SummaryName: "summary.json", LogsURI: args.LogsURI, FormerParent: a,
	}, pulumi.Parent(a))
	if err != nil {
		return err
	}
	a.JobRunID, a.Summary = run.JobRunID, run.Summary
	return nil
}
