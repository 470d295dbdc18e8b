// Package iam says who may do what with the lake: the job, the analysts and the chat readers.
package iam

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/account"
	"chatlake/infra/bedrock"
	"chatlake/infra/config"
	"chatlake/infra/internal/role"
	"chatlake/infra/policy"
)

// Args configures an Access. Its URIs name s3:// folders, without a final slash.
type Args struct {
	Account account.Account
	// Prefix starts the names of the role and the policies.
	Prefix string
	// PermissionsBoundary is the ARN of a policy that caps the role, or empty.
	PermissionsBoundary string
	// KMSKeyARN is the key of the lake, the logs and the results, and RawKMSKeyARN that of RawURI. Each may be empty.
	KMSKeyARN    string
	RawKMSKeyARN string

	Database     pulumi.StringInput
	RawURI       pulumi.StringInput
	CodeURI      pulumi.StringInput
	WarehouseURI pulumi.StringInput
	SummaryURI   pulumi.StringInput
	LogsURI      pulumi.StringInput
	// ErasuresURI is the list of erased ids, in the warehouse's bucket. It may be nil.
	ErasuresURI pulumi.StringInput
	// The job may publish to DigestTopicARN and invoke LanguageModel. Each may be unset.
	DigestTopicARN pulumi.StringInput
	LanguageModel  bedrock.Model

	// A group without a workgroup gets no policy.
	AnalystWorkgroupARN    pulumi.StringInput
	AnalystResultsURI      pulumi.StringInput
	ChatReaderWorkgroupARN pulumi.StringInput
	ChatReaderResultsURI   pulumi.StringInput
}

// Access is the job's execution role, and the policies to attach to analysts and to chat readers.
type Access struct {
	pulumi.ResourceState

	// ExecutionRoleARN resolves once the role has its policy.
	ExecutionRoleARN    pulumi.StringOutput
	AnalystPolicyARN    pulumi.StringOutput
	ChatReaderPolicyARN pulumi.StringOutput
}

// New creates the role and the policies. With a workgroup, it needs the chatlake provider among its options.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Access, error) {
	err := errors.Join(config.CheckKey("kmsKeyArn", args.KMSKeyARN), config.CheckBoundary(args.PermissionsBoundary),
		config.CheckKey("rawKmsKeyArn", args.RawKMSKeyARN))
	if err != nil {
		return nil, fmt.Errorf("access %s: %w", name, err)
	}
	a := &Access{}
	if err := ctx.RegisterComponentResource("chatlake:iam:Access", name, a, opts...); err != nil {
		return nil, fmt.Errorf("registering access %s: %w", name, err)
	}
	grant := grants{args.Account}

	none := pulumi.StringInput(pulumi.String(""))
	jobPolicy := pulumi.StringArray{
		args.Database, args.RawURI, args.CodeURI, args.WarehouseURI, args.SummaryURI, args.LogsURI,
		cmp.Or(args.ErasuresURI, none), cmp.Or(args.DigestTopicARN, none),
	}.ToStringArrayOutput().ApplyT(func(v []string) (string, error) {
		return policy.Document(grant.job(jobScope{
			database: v[0], raw: v[1], code: v[2], warehouse: v[3], summary: v[4], logs: v[5], erasures: v[6], digest: v[7],
			lakeKey: args.KMSKeyARN, rawKey: args.RawKMSKeyARN, model: args.LanguageModel,
		})...)
	}).(pulumi.StringOutput)
	a.ExecutionRoleARN, err = role.New(ctx, name+"-job", role.Args{
		Prefix:              args.Prefix + "-job-",
		Description:         "Runs the chatlake job",
		Trust:               policy.TrustService("emr-serverless.amazonaws.com", args.Account.ID),
		Policy:              jobPolicy,
		PermissionsBoundary: args.PermissionsBoundary,
	}, pulumi.Parent(a))
	if err != nil {
		return nil, err
	}

	analysts := readers{
		group: assets.Analysts, name: "analyst", description: "Queries chatlake's topics and counts, and reads no conversation",
		workgroupARN: args.AnalystWorkgroupARN, resultsURI: args.AnalystResultsURI,
	}
	if a.AnalystPolicyARN, err = analysts.newPolicy(ctx, name, args, a); err != nil {
		return nil, err
	}
	chatReaders := readers{
		group: assets.ChatReaders, name: "chat-reader", description: "Queries chatlake's topics, counts and conversations",
		workgroupARN: args.ChatReaderWorkgroupARN, resultsURI: args.ChatReaderResultsURI,
	}
	if a.ChatReaderPolicyARN, err = chatReaders.newPolicy(ctx, name, args, a); err != nil {
		return nil, err
	}

	return a, ctx.RegisterResourceOutputs(a, pulumi.Map{
		"executionRoleArn": a.ExecutionRoleARN, "analystPolicyArn": a.AnalystPolicyARN, "chatReaderPolicyArn": a.ChatReaderPolicyARN,
	})
}
