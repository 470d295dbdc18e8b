package lake

import (
	"path"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/policy"
	"chatlake/provider/sdk"
)

// A grant is a statement of a bucket's policy, given the bucket's name.
type grant func(bucket string) policy.Statement

// dataGrants let Bedrock write its logs and no other file, and only for this account and region.
func dataGrants(args Args) []grant {
	if !args.Data.BedrockLogging {
		return nil
	}
	return []grant{func(bucket string) policy.Statement { return bedrockWrites(args.Account, bucket) }}
}

func bedrockWrites(acct account.Account, bucket string) policy.Statement {
	return policy.Statement{
		Sid:       "BedrockWritesLogs",
		Effect:    policy.Allow,
		Principal: policy.Principal{"Service": "bedrock.amazonaws.com"},
		Action:    []string{"s3:PutObject"},
		Resource:  []string{acct.S3ARN(path.Join(bucket, rawFolder, "AWSLogs", acct.ID, "BedrockModelInvocationLogs", "*"))},
		Condition: policy.Condition{
			"StringEquals": {"aws:SourceAccount": {acct.ID}},
			"ArnLike":      {"aws:SourceArn": {acct.ARN("bedrock", "*")}},
		},
	}
}

// logBedrock has Bedrock deliver its invocation logs to the raw folder.
func logBedrock(ctx *pulumi.Context, b *bucket, args Args) (Raw, error) {
	// Logging comes and goes in a protected stack too. The job run depends on it, which keeps it from `destroy`.
	logging, err := sdk.NewBedrockLogging(ctx, b.name, &sdk.BedrockLoggingArgs{
		Bucket: b.Bucket, Prefix: pulumi.String(rawFolder), KMSKeyARN: pulumi.String(args.KMSKeyARN),
	}, pulumi.Parent(b.BucketV2), pulumi.DependsOn(append(slices.Clip(b.beforeUploads), b.policy)), pulumi.Protect(false))
	if err != nil {
		return Raw{}, err
	}
	return Raw{URI: pulumi.Sprintf("s3://%s/%s", logging.Bucket, rawFolder), Advice: "Call a model, and wait until Bedrock has delivered its log."}, nil
}
