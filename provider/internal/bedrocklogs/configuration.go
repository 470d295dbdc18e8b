package bedrocklogs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/bedrock/types"

	"chatlake/internal/awsretry"
)

// policyDelay is how long a new bucket policy may take to let Bedrock's trial write through.
const policyDelay = time.Minute

// configuration is the account's logging. It is zero while that is off.
type configuration types.LoggingConfig

func (c configuration) bucket() string {
	if c.S3Config == nil {
		return ""
	}
	return aws.ToString(c.S3Config.BucketName)
}

func (c configuration) prefix() string {
	if c.S3Config == nil {
		return ""
	}
	return strings.TrimSuffix(aws.ToString(c.S3Config.KeyPrefix), "/")
}

func (c configuration) logGroup() string {
	if c.CloudWatchConfig == nil {
		return ""
	}
	return aws.ToString(c.CloudWatchConfig.LogGroupName)
}

func (c configuration) isOff() bool { return c.bucket() == "" && c.logGroup() == "" }

func (c configuration) deliversTo(args Args) bool {
	return c.bucket() != "" && c.bucket() == args.Bucket && c.prefix() == args.Prefix
}

// String names where the logs go.
func (c configuration) String() string {
	if c.bucket() == "" {
		return "the CloudWatch log group " + c.logGroup()
	}
	return strings.TrimSuffix("s3://"+c.bucket()+"/"+c.prefix(), "/")
}

func (r *Resource) current(ctx context.Context) (configuration, error) {
	reply, err := r.AWS.Bedrock.GetModelInvocationLoggingConfiguration(ctx, &bedrock.GetModelInvocationLoggingConfigurationInput{})
	switch {
	case err != nil:
		return configuration{}, fmt.Errorf("reading Bedrock's invocation logging: %w", err)
	case reply.LoggingConfig == nil:
		return configuration{}, nil
	}
	return configuration(*reply.LoggingConfig), nil
}

func (r *Resource) put(ctx context.Context, c configuration) error {
	_, err := r.AWS.Bedrock.PutModelInvocationLoggingConfiguration(ctx,
		&bedrock.PutModelInvocationLoggingConfigurationInput{LoggingConfig: new(types.LoggingConfig(c))})
	return err
}

// turnOn points the logs at wanted, if they are off or already this resource's. It keeps whatever
// somebody has added to them, such as a log group.
func (r *Resource) turnOn(ctx context.Context, before, wanted Args, dryRun bool) error {
	started := time.Now()
	return awsretry.Poll(ctx, func() (done bool, err error) {
		next, err := r.current(ctx)
		switch {
		case err != nil:
			return false, err
		case next.isOff():
			next = textOnly()
		case !next.deliversTo(before) && !next.deliversTo(wanted):
			return false, taken(next)
		}
		if dryRun {
			return true, nil
		}
		next.S3Config = &types.S3Config{BucketName: &wanted.Bucket, KeyPrefix: &wanted.Prefix}
		err = r.put(ctx, next)
		_, refused := errors.AsType[*types.ValidationException](err)
		switch {
		case err == nil:
			return true, nil
		case refused && time.Since(started) < policyDelay:
			return false, nil
		case refused && wanted.KMSKeyARN != "":
			// AWS blames the bucket's policy for this too.
			err = fmt.Errorf("%w\nThe likely cause is the policy of the key %s, which must allow kms:GenerateDataKey "+
				"to bedrock.amazonaws.com: see docs/your-data.md", err, wanted.KMSKeyARN)
		}
		return false, fmt.Errorf("turning on Bedrock's invocation logging: %w", err)
	})
}

// textOnly names every kind of data, since Bedrock delivers those that go unmentioned.
func textOnly() configuration {
	return configuration{
		TextDataDeliveryEnabled: new(true), ImageDataDeliveryEnabled: new(false), EmbeddingDataDeliveryEnabled: new(false),
		VideoDataDeliveryEnabled: new(false), AudioDataDeliveryEnabled: new(false),
	}
}

func taken(theirs configuration) error {
	advice := "have its owner add an S3 destination, and set rawUri to that"
	if theirs.bucket() != "" {
		advice = "set rawUri to " + theirs.String() + "/AWSLogs"
	}
	return fmt.Errorf("this account and region already log Bedrock's invocations to %s, and bedrockLogging never replaces that. "+
		"To read those logs, remove bedrockLogging, set source to bedrock, and %s. "+
		"If nobody needs them, turn them off with `aws bedrock delete-model-invocation-logging-configuration`", theirs, advice)
}

func (r *Resource) turnOff(ctx context.Context, current configuration) error {
	if current.logGroup() != "" {
		current.S3Config = nil
		if err := r.put(ctx, current); err != nil {
			return fmt.Errorf("somebody has added %s to Bedrock's invocation logging, so only its S3 destination may go. "+
				"Remove that in Bedrock's settings and try again, because it failed here: %w", current, err)
		}
		return nil
	}
	if _, err := r.AWS.Bedrock.DeleteModelInvocationLoggingConfiguration(ctx, &bedrock.DeleteModelInvocationLoggingConfigurationInput{}); err != nil {
		return fmt.Errorf("turning off Bedrock's invocation logging: %w", err)
	}
	return nil
}
