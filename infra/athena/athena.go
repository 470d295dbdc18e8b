// Package athena provides the workgroup that queries the lake, with its saved queries.
package athena

import (
	"cmp"
	"fmt"

	awsathena "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/athena"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/config"
	"chatlake/internal/savedquery"
)

const minScanLimit = 10 << 20

// Args configures a Workgroup.
type Args struct {
	// Name is the workgroup's name in AWS.
	Name string
	// Database is the Glue database that the saved queries read.
	Database pulumi.StringInput
	// ResultsURI is the s3:// folder that takes every query's result.
	ResultsURI pulumi.StringInput
	// KMSKeyARN is the key that encrypts the results, or empty for S3's own.
	KMSKeyARN string
	// ScanLimitBytes cancels a query that scans more. The least allowed is 10 MiB.
	ScanLimitBytes int
	// Readers is the group that uses the workgroup, by default the owners. It gets the queries that it can run.
	Readers assets.Readers
	// NoSavedQueries leaves out chatlake's queries, for a database that holds other tables.
	NoSavedQueries bool
	// QueriesDir is a local folder whose .sql files are saved too, or empty.
	QueriesDir string
}

// Workgroup is an Athena workgroup whose settings no client can override, and its saved queries.
type Workgroup struct {
	pulumi.ResourceState

	Name pulumi.StringOutput
	ARN  pulumi.StringOutput
}

// New creates the workgroup and saves the queries in it.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Workgroup, error) {
	if args.ScanLimitBytes < minScanLimit {
		return nil, fmt.Errorf("workgroup %s: its ScanLimitBytes is %d, but must be at least %d", name, args.ScanLimitBytes, minScanLimit)
	}
	if err := config.CheckKey("kmsKeyArn", args.KMSKeyARN); err != nil {
		return nil, fmt.Errorf("workgroup %s: %w", name, err)
	}
	queries, err := savedQueries(args)
	if err != nil {
		return nil, fmt.Errorf("reading the queries to save: %w", err)
	}
	w := &Workgroup{}
	if err := ctx.RegisterComponentResource("chatlake:athena:Workgroup", name, w, opts...); err != nil {
		return nil, fmt.Errorf("registering workgroup %s: %w", name, err)
	}

	workgroup, err := awsathena.NewWorkgroup(ctx, name, &awsathena.WorkgroupArgs{
		Name:          pulumi.String(args.Name),
		Description:   pulumi.String("Queries on chatlake's tables"),
		Configuration: configuration(args),
		// Athena refuses to delete a workgroup that has run a query.
		ForceDestroy: pulumi.Bool(true),
	}, pulumi.Parent(w))
	if err != nil {
		return nil, fmt.Errorf("creating workgroup %s: %w", args.Name, err)
	}

	for _, query := range queries {
		// The provider changes a saved query by replacing it, which a protected stack must allow too.
		_, err := awsathena.NewNamedQuery(ctx, name+"-"+query.Name, &awsathena.NamedQueryArgs{
			Name:        pulumi.String(query.Name),
			Description: pulumi.String(query.Description),
			Query:       pulumi.String(query.ConsoleSQL()),
			Database:    args.Database,
			Workgroup:   workgroup.Name,
		}, pulumi.Parent(w), pulumi.Protect(false))
		if err != nil {
			return nil, fmt.Errorf("saving query %s: %w", query.Name, err)
		}
	}

	w.Name, w.ARN = workgroup.Name, workgroup.Arn
	return w, ctx.RegisterResourceOutputs(w, pulumi.Map{"name": w.Name, "arn": w.ARN})
}

func savedQueries(args Args) (queries []savedquery.Query, err error) {
	if args.QueriesDir != "" {
		queries, err = savedquery.FromFolder(args.QueriesDir)
	}
	if !args.NoSavedQueries {
		queries = append(queries, savedquery.For(cmp.Or(args.Readers, assets.Owners))...)
	}
	return queries, err
}

func configuration(args Args) *awsathena.WorkgroupConfigurationArgs {
	return &awsathena.WorkgroupConfigurationArgs{
		EnforceWorkgroupConfiguration: pulumi.Bool(true),
		BytesScannedCutoffPerQuery:    pulumi.Int(args.ScanLimitBytes),
		EngineVersion: &awsathena.WorkgroupConfigurationEngineVersionArgs{
			SelectedEngineVersion: pulumi.String("Athena engine version 3"),
		},
		ResultConfiguration: &awsathena.WorkgroupConfigurationResultConfigurationArgs{
			OutputLocation:          args.ResultsURI,
			EncryptionConfiguration: encryption(args.KMSKeyARN),
		},
	}
}

// encryption must name the key itself, since Athena's choice outranks the bucket's default.
func encryption(keyARN string) *awsathena.WorkgroupConfigurationResultConfigurationEncryptionConfigurationArgs {
	chosen := &awsathena.WorkgroupConfigurationResultConfigurationEncryptionConfigurationArgs{EncryptionOption: pulumi.String("SSE_S3")}
	if keyARN != "" {
		chosen.EncryptionOption, chosen.KmsKeyArn = pulumi.String("SSE_KMS"), pulumi.String(keyARN)
	}
	return chosen
}
