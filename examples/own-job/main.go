// Command own-job is a second pipeline built from chatlake's components. It runs a script of its own
// on support tickets, and Athena can query the table that the script writes.
//
// In a module of your own, point Go at a checkout of chatlake:
//
//	go mod edit -require chatlake@v0.0.0 -replace chatlake=../chatlake
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/athena"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/glue"
	"chatlake/infra/iam"
	"chatlake/infra/job"
	"chatlake/infra/lake"
	"chatlake/infra/quiet"
	"chatlake/infra/upload"
)

const name = "tickets"

func main() { quiet.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	acct, providers, err := account.Connect(ctx, map[string]string{"team": "support"})
	if err != nil {
		return err
	}
	store, err := lake.New(ctx, name, lake.Args{
		Account: acct, Prefix: name, Data: config.Data{Dir: "tickets"}, Disposable: true,
	}, providers)
	if err != nil {
		return err
	}
	catalog, err := glue.New(ctx, name, glue.Args{Database: name, WarehouseURI: store.WarehouseURI}, providers)
	if err != nil {
		return err
	}
	queries, err := athena.New(ctx, name, athena.Args{
		Name: name, Database: catalog.Database, ResultsURI: store.ResultsURI, ScanLimitBytes: 1 << 30, NoSavedQueries: true,
	}, providers)
	if err != nil {
		return err
	}
	access, err := iam.New(ctx, name, iam.Args{
		Account: acct, Prefix: name, Database: catalog.Database, RawURI: store.Raw.URI, CodeURI: store.CodeURI,
		WarehouseURI: store.WarehouseURI, SummaryURI: store.SummaryURI, LogsURI: store.LogsURI,
	}, providers)
	if err != nil {
		return err
	}
	// With no subnets the application has no network, and costs nothing while it is idle.
	spark, err := emr.New(ctx, name, emr.Args{
		Account: acct, Name: name, Compute: config.Compute{MaxExecutors: 1}, Lineage: config.Lineage{NoListener: true},
		WarehouseURI: store.WarehouseURI, LogsURI: store.LogsURI, After: []pulumi.Resource{catalog, access},
	}, providers)
	if err != nil {
		return err
	}
	run, err := job.New(ctx, name, job.Args{
		Account: acct, Name: name, Application: spark.Target, ExecutionRoleARN: access.ExecutionRoleARN,
		Program: job.Program{
			Script:    upload.File{Path: "tickets_by_queue.py"},
			Arguments: pulumi.StringArray{pulumi.Sprintf("--table=%s.tickets_by_queue", catalog.Database)},
		},
		CodeFolder: store.CodeFolder, Raw: store.Raw, SummaryURI: store.SummaryURI, LogsURI: store.LogsURI,
	}, providers)
	if err != nil {
		return err
	}

	// With these outputs, the chatlake command works on this stack too.
	for key, value := range (pulumi.Map{
		"region": pulumi.String(acct.Region), "database": catalog.Database, "workgroup": queries.Name,
		"applicationId": spark.ApplicationID, "logsUri": store.LogsURI, "summary": run.Counts(),
	}) {
		ctx.Export(key, value)
	}
	return nil
}
