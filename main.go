// Command chatlake is the Pulumi program of a lakehouse for assistant conversations:
//
//	CSV exports in S3 -> Spark on EMR Serverless -> Iceberg tables in Glue -> Athena
package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/account"
	"chatlake/infra/athena"
	"chatlake/infra/config"
	"chatlake/infra/digest"
	"chatlake/infra/emr"
	"chatlake/infra/glue"
	"chatlake/infra/iam"
	"chatlake/infra/job"
	"chatlake/infra/lake"
	"chatlake/infra/names"
	"chatlake/infra/quiet"
	"chatlake/infra/topics"
	"chatlake/infra/vpc"
)

const assetsDir = "assets"

func main() { quiet.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	set, err := config.Load(ctx)
	if err != nil {
		return err
	}
	prefix, tags := names.Prefix(ctx.Stack()), names.Tags(ctx.Project(), ctx.Stack())
	acct, providers, err := account.Connect(ctx, tags)
	if err != nil {
		return err
	}
	opts := pulumi.Composite(providers, pulumi.Protect(set.Protect))

	store, err := lake.New(ctx, "lake", lake.Args{
		Account: acct, Prefix: prefix, Disposable: !set.Protect, KMSKeyARN: set.KMSKeyARN, Data: set.Data, Reads: set.Job.Reads,
	}, opts)
	if err != nil {
		return err
	}
	network, err := vpc.New(ctx, "network", vpc.Args{
		Account: acct, Prefix: prefix, Network: set.Network, LineageURL: set.Lineage.URL,
	}, opts)
	if err != nil {
		return err
	}
	catalog, err := glue.New(ctx, "catalog", glue.Args{
		Database: names.Database(ctx.Stack()), WarehouseURI: store.WarehouseURI,
	}, opts)
	if err != nil {
		return err
	}
	queries, err := athena.New(ctx, "queries", athena.Args{
		Name: prefix, Database: catalog.Database, ResultsURI: store.ResultsURI, ScanLimitBytes: set.ScanLimitGB << 30,
		QueriesDir: set.QueriesDir, KMSKeyARN: set.KMSKeyARN,
	}, opts)
	if err != nil {
		return err
	}
	analysts, err := athena.New(ctx, "analysts", athena.Args{
		Name: names.Workgroup(prefix, assets.Analysts), Readers: assets.Analysts, KMSKeyARN: set.KMSKeyARN,
		Database: catalog.Database, ResultsURI: store.AnalystResultsURI, ScanLimitBytes: set.ScanLimitGB << 30,
	}, opts)
	if err != nil {
		return err
	}
	chatReaders, err := athena.New(ctx, "chat-readers", athena.Args{
		Name: names.Workgroup(prefix, assets.ChatReaders), Readers: assets.ChatReaders, KMSKeyARN: set.KMSKeyARN,
		Database: catalog.Database, ResultsURI: store.ChatReaderResultsURI, ScanLimitBytes: set.ScanLimitGB << 30,
	}, opts)
	if err != nil {
		return err
	}
	mail, err := digest.New(ctx, "digest", digest.Args{Prefix: prefix, Email: set.Job.DigestEmail}, opts)
	if err != nil {
		return err
	}
	access, err := iam.New(ctx, "access", iam.Args{
		Account: acct, Prefix: prefix, PermissionsBoundary: set.PermissionsBoundary, Database: catalog.Database,
		RawURI: store.Raw.URI, CodeURI: store.CodeURI, WarehouseURI: store.WarehouseURI,
		SummaryURI: store.SummaryURI, LogsURI: store.LogsURI, ErasuresURI: store.ErasuresURI,
		KMSKeyARN: set.KMSKeyARN, RawKMSKeyARN: set.Data.KMSKeyARN, DigestTopicARN: mail.TopicARN, LanguageModel: set.Job.LanguageModel,
		AnalystWorkgroupARN: analysts.ARN, AnalystResultsURI: store.AnalystResultsURI,
		ChatReaderWorkgroupARN: chatReaders.ARN, ChatReaderResultsURI: store.ChatReaderResultsURI,
	}, opts)
	if err != nil {
		return err
	}
	spark, err := emr.New(ctx, "spark", emr.Args{
		Account: acct, Name: prefix, Compute: set.Compute, Lineage: set.Lineage,
		SubnetIDs: network.SubnetIDs, SecurityGroupID: network.SecurityGroupID,
		CodeFolder: store.CodeFolder, WarehouseURI: store.WarehouseURI, LogsURI: store.LogsURI,
		After: []pulumi.Resource{network, catalog, access, queries, analysts, chatReaders},
	}, opts)
	if err != nil {
		return err
	}
	runtime, err := topics.New(ctx, "topic-runtime", topics.Args{
		Account: acct, Name: prefix, Tags: tags, PermissionsBoundary: set.PermissionsBoundary,
		KMSKeyARN: set.KMSKeyARN, Settings: set.Topics, AssetsDir: assetsDir, Application: spark.Target, Compute: set.Compute,
		HasNetwork: network.SubnetIDs != nil, CodeFolder: store.CodeFolder, LogsURI: store.LogsURI,
	}, opts)
	if err != nil {
		return err
	}
	program, err := job.Chatlake(assetsDir, catalog.Database, set.Job)
	if err != nil {
		return err
	}
	program = job.WithRawDir(program, store.Raw)
	program = job.WithErasures(program, store.ErasuresURI)
	program = job.WithDigest(program, mail.TopicARN)
	run, err := job.New(ctx, "spark", job.Args{
		Account: acct, Name: prefix, Tags: tags, PermissionsBoundary: set.PermissionsBoundary,
		Program: job.WithTopics(program, runtime.ArchiveURI), Settings: set.Job, Shown: set.Values(),
		Application: spark.Target, ExecutionRoleARN: access.ExecutionRoleARN,
		CodeFolder: store.CodeFolder, Raw: store.Raw, SummaryURI: store.SummaryURI, LogsURI: store.LogsURI,
		FormerParent: spark,
	}, opts)
	if err != nil {
		return err
	}

	if model := set.Job.LanguageModel; model != "" {
		_ = ctx.Log.Info(fmt.Sprintf("Masked questions and a sample of the chats go to %s in %s. If the account logs Bedrock's invocations, "+
			"they are in those logs too.", model, model.Destination(acct.Region)), &pulumi.LogArgs{Resource: run})
	}
	if mail.TopicARN != nil {
		ctx.Export("digestTopicArn", mail.TopicARN)
	}
	reportIn := func(workgroup *athena.Workgroup) pulumi.StringOutput {
		return pulumi.Sprintf("chatlake report --region %s --workgroup %s --database %s", acct.Region, workgroup.Name, catalog.Database)
	}
	for name, value := range (pulumi.Map{
		"region": pulumi.String(acct.Region), "lakeBucket": store.Bucket, "rawUri": store.Raw.URI, "logsUri": store.LogsURI,
		"database": catalog.Database, "workgroup": queries.Name, "analystWorkgroup": analysts.Name,
		"executionRoleArn": access.ExecutionRoleARN, "analystPolicyArn": access.AnalystPolicyARN,
		"chatReaderWorkgroup": chatReaders.Name, "chatReaderPolicyArn": access.ChatReaderPolicyARN,
		"analystCommand": reportIn(analysts), "chatReaderCommand": reportIn(chatReaders),
		"applicationId": spark.ApplicationID, "jobRunId": run.JobRunID, "warehouseUri": store.WarehouseURI,
		"summary": run.Counts(), "topGaps": run.TopGaps(), "idleCost": pulumi.String(set.IdleCost()),
	}) {
		ctx.Export(name, value)
	}
	return nil
}
