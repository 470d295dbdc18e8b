package iam

import (
	"fmt"

	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/internal/role"
	"chatlake/infra/policy"
	"chatlake/provider/sdk"
)

// readers is a group of people who query the lake, in a workgroup of their own.
type readers struct {
	group        assets.Readers
	name         string
	description  string
	workgroupARN pulumi.StringInput
	resultsURI   pulumi.StringInput
}

// newPolicy returns the ARN of the group's policy, which is empty if the group has no workgroup.
func (r readers) newPolicy(ctx *pulumi.Context, name string, args Args, parent pulumi.Resource) (pulumi.StringOutput, error) {
	if r.workgroupARN == nil {
		return pulumi.String("").ToStringOutput(), nil
	}
	document := pulumi.StringArray{args.Database, args.WarehouseURI, r.workgroupARN, r.resultsURI}.
		ToStringArrayOutput().ApplyT(func(v []string) (string, error) {
		scope := readerScope{database: v[0], warehouse: v[1], workgroupARN: v[2], results: v[3]}
		statements := grants{args.Account}.reader(scope, assets.ReadableBy(r.group))
		return policy.Document(append(statements, policy.UseKey("UseLakeKey", args.KMSKeyARN)...)...)
	})
	made, err := awsiam.NewPolicy(ctx, name+"-"+r.name, &awsiam.PolicyArgs{
		NamePrefix:  pulumi.String(args.Prefix + "-" + r.name + "-"),
		Path:        pulumi.String(role.Path),
		Description: pulumi.String(r.description),
		Policy:      document,
	}, pulumi.Parent(parent),
		// A new prefix or description would replace the policy, and take it from all who have it attached.
		pulumi.IgnoreChanges([]string{"namePrefix", "description"}))
	if err != nil {
		return pulumi.StringOutput{}, fmt.Errorf("creating the %s policy: %w", r.name, err)
	}
	_, err = sdk.NewPolicyDetachment(ctx, name+"-"+r.name, &sdk.PolicyDetachmentArgs{PolicyARN: made.Arn}, pulumi.Parent(parent))
	return made.Arn, err
}

type readerScope struct{ database, warehouse, workgroupARN, results string }

func (g grants) reader(s readerScope, tables []string) []policy.Statement {
	var folders []string
	for _, table := range tables {
		folders = append(folders, s.warehouse+"/"+table)
	}
	return []policy.Statement{
		// Athena's console and drivers need these on every resource. Glue still limits which tables show.
		allow("Browse", []string{"*"},
			"athena:ListWorkGroups", "athena:ListEngineVersions", "athena:ListDataCatalogs", "athena:ListDatabases",
			"athena:GetDatabase", "athena:ListTableMetadata", "athena:GetTableMetadata"),
		allow("Query", []string{s.workgroupARN},
			"athena:GetWorkGroup", "athena:StartQueryExecution", "athena:StopQueryExecution", "athena:GetQueryExecution",
			"athena:BatchGetQueryExecution", "athena:ListQueryExecutions", "athena:GetQueryResults", "athena:GetQueryResultsStream",
			"athena:ListNamedQueries", "athena:GetNamedQuery", "athena:BatchGetNamedQuery"),
		// A JDBC driver makes these, for tools such as Metabase.
		allow("PrepareStatements", []string{s.workgroupARN},
			"athena:CreatePreparedStatement", "athena:GetPreparedStatement", "athena:DeletePreparedStatement"),
		allow("FindCatalog", []string{g.ARN("athena", "datacatalog/AwsDataCatalog")}, "athena:GetDataCatalog"),
		allow("FindTables", g.tables(s.database, tables...),
			"glue:GetDatabase", "glue:GetDatabases", "glue:GetTable", "glue:GetTables", "glue:GetPartitions"),
		allow("LocateBuckets", g.buckets(s.warehouse, s.results), "s3:GetBucketLocation"),
		g.list("ListTables", folders...),
		allow("ReadTables", g.objects(folders...), "s3:GetObject"),
		g.list("ListResults", s.results),
		allow("KeepResults", g.objects(s.results),
			"s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"),
	}
}
