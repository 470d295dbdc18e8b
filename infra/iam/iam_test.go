package iam_test

import (
	"slices"
	"strings"
	"testing"

	awsiam "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/assets"
	"chatlake/infra/account"
	"chatlake/infra/iam"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/policy"
)

const boundary = "arn:aws:iam::111122223333:policy/boundary"

func args(raw string) iam.Args {
	return iam.Args{
		Account: account.Account{Partition: "aws", Region: "us-east-2", ID: "111122223333"},
		Prefix:  "chatlake-test", PermissionsBoundary: boundary, Database: pulumi.String("db"),
		RawURI: pulumi.String(raw), CodeURI: pulumi.String("s3://lake/code"), WarehouseURI: pulumi.String("s3://lake/warehouse"),
		SummaryURI: pulumi.String("s3://lake/summary"), LogsURI: pulumi.String("s3://logs/emr"),
		AnalystWorkgroupARN: pulumi.String("workgroup-arn"), AnalystResultsURI: pulumi.String("s3://results/analysts"),
		ChatReaderWorkgroupARN: pulumi.String("readers-arn"), ChatReaderResultsURI: pulumi.String("s3://results/chat-readers"),
	}
}

func access(t *testing.T, raw string) *mocks.Stack {
	t.Helper()
	return mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := iam.New(ctx, "access", args(raw))
		return err
	})
}

// resources lists what an action is allowed on, without the part that all S3 ARNs share.
func resources(statements []policy.Statement, action string) (found []string) {
	for _, statement := range statements {
		if slices.Contains(statement.Action, action) {
			for _, arn := range statement.Resource {
				found = append(found, strings.TrimPrefix(arn, "arn:aws:s3:::"))
			}
		}
	}
	return found
}

func TestTheRoleTrustsEMRForThisAccountOnly(t *testing.T) {
	stack := access(t, "s3://lake/raw")
	stack.RequireAllUnder(t, "chatlake:iam:Access")
	role := stack.One(t, ":Role")
	assert.Equal(t, boundary, role.Get("permissionsBoundary"))
	assert.Equal(t, []policy.Statement{{
		Effect: policy.Allow, Principal: policy.Principal{"Service": "emr-serverless.amazonaws.com"},
		Action:    []string{"sts:AssumeRole"},
		Condition: policy.Condition{"StringEquals": {"aws:SourceAccount": {"111122223333"}}},
	}}, role.Statements(t, "assumeRolePolicy"))
}

func TestEveryActionIsExact(t *testing.T) {
	stack := access(t, "s3://lake/raw")
	for _, statement := range slices.Concat(stack.One(t, ":RolePolicy").Statements(t, "policy"), stack.Named(t, ":Policy", "access-chat-reader").Statements(t, "policy")) {
		assert.Equal(t, statement.Sid == "Browse", slices.Contains(statement.Resource, "*"), statement.Sid)
		for _, action := range statement.Action {
			assert.Regexp(t, `^\w+:\w+$`, action)
		}
	}
}

func TestTheJobWritesNeitherItsDataNorItsCode(t *testing.T) {
	job := access(t, "s3://lake/raw").One(t, ":RolePolicy").Statements(t, "policy")
	assert.ElementsMatch(t, []string{"lake/warehouse/*", "lake/summary/*", "logs/emr/*"}, resources(job, "s3:PutObject"))
	assert.ElementsMatch(t, []string{"lake/warehouse/*", "lake/summary/*"}, resources(job, "s3:DeleteObject"))
	assert.Empty(t, resources(job, "glue:DeleteTable"))
}

func TestTheJobPublishesAndInvokesOnlyWhatItIsGiven(t *testing.T) {
	plain := access(t, "s3://lake/raw").One(t, ":RolePolicy").Statements(t, "policy")
	assert.Empty(t, append(resources(plain, "sns:Publish"), resources(plain, "bedrock:InvokeModel")...))

	given := args("s3://lake/raw")
	given.DigestTopicARN, given.LanguageModel = pulumi.String("topic-arn"), "amazon.nova-micro-v1:0"
	job := mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := iam.New(ctx, "access", given)
		return err
	}).One(t, ":RolePolicy").Statements(t, "policy")
	assert.Equal(t, []string{"topic-arn"}, resources(job, "sns:Publish"))
	assert.Contains(t, resources(job, "bedrock:InvokeModel"), "arn:aws:bedrock:us-east-2::foundation-model/amazon.nova-micro-v1:0")
}

func TestTheJobReadsOnlyItsFolderOfAnotherBucket(t *testing.T) {
	for raw, want := range map[string][]string{
		"s3://theirs/exports": {"theirs/exports/*", "theirs/exports"},
		"s3://theirs":         {"theirs/*"},
	} {
		job := access(t, raw).One(t, ":RolePolicy").Statements(t, "policy")
		ours := func(path string) bool { return strings.HasPrefix(path, "lake/") }
		assert.ElementsMatch(t, want, slices.DeleteFunc(resources(job, "s3:GetObject"), ours))
		assert.ElementsMatch(t, []string{"theirs", "lake"}, resources(job, "s3:ListBucket"))
	}
}

func TestEachGroupReadsItsDeclaredTablesAndItsOwnResults(t *testing.T) {
	stack := access(t, "s3://lake/raw")
	for _, c := range []struct {
		group                    assets.Readers
		name, workgroup, results string
		never                    string
	}{
		{assets.Analysts, "access-analyst", "workgroup-arn", "results/analysts/*", `/(chat_\w+|word_\w+|gap_\w+|messages|users|organizations|rejected_rows|state_\w+)\b`},
		{assets.ChatReaders, "access-chat-reader", "readers-arn", "results/chat-readers/*", `/(chat_conversations|chat_records|users|organizations|rejected_rows|state_\w+)\b`},
	} {
		granted := stack.Named(t, ":Policy", c.name).Statements(t, "policy")
		want := []string{c.results}
		for _, table := range assets.ReadableBy(c.group) {
			want = append(want, "lake/warehouse/"+table+"/*")
		}
		assert.ElementsMatch(t, want, resources(granted, "s3:GetObject"))
		assert.NotRegexp(t, c.never, strings.Join(slices.Concat(want, resources(granted, "glue:GetTable")), " "))
		assert.Equal(t, []string{c.results}, resources(granted, "s3:PutObject"))
		for _, action := range []string{
			"GetQueryResults", "GetQueryResultsStream", "ListQueryExecutions", "BatchGetQueryExecution", "CreatePreparedStatement",
		} {
			assert.Equal(t, []string{c.workgroup}, resources(granted, "athena:"+action))
		}
	}
}

func TestTheLargerPolicyFitsIAMWithTheLongestNames(t *testing.T) {
	long := args("s3://lake/raw")
	long.KMSKeyARN = "arn:aws:kms:us-east-2:111122223333:key/" + strings.Repeat("k", 36)
	bucket := "s3://" + strings.Repeat("b", 63)
	long.Database, long.WarehouseURI = pulumi.String(strings.Repeat("d", 28)), pulumi.String(bucket+"/warehouse")
	long.ChatReaderResultsURI, long.ChatReaderWorkgroupARN = pulumi.String(bucket+"/chat-readers"), pulumi.String(strings.Repeat("w", 110))
	stack := mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := iam.New(ctx, "access", long)
		return err
	})
	assert.LessOrEqual(t, len(stack.Named(t, ":Policy", "access-chat-reader").Get("policy").(string)), 6144)
}

func TestUsersOfTheRoleWaitForItsPolicy(t *testing.T) {
	stack := mocks.Run(t, func(ctx *pulumi.Context) error {
		made, err := iam.New(ctx, "access", args("s3://lake/raw"))
		require.NoError(t, err)
		_, err = awsiam.NewUser(ctx, "user", &awsiam.UserArgs{Name: made.ExecutionRoleARN})
		return err
	})
	user := stack.One(t, ":User")
	assert.Equal(t, "access-job-arn", user.Get("name"))
	assert.True(t, user.Needs(stack.One(t, ":RolePolicy")))
}
