package server_test

import (
	"context"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/bedrock/types"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/stretchr/testify/require"
)

const (
	loggingURN = "urn:pulumi:dev::chatlake::chatlake:index:BedrockLogging::logging"
	lakeKey    = "arn:aws:kms:us-east-2:123456789012:key/1a"
)

type (
	bedrockOption = func(*bedrock.Options)
	loggingReply  = bedrock.GetModelInvocationLoggingConfigurationOutput
	putReply      = bedrock.PutModelInvocationLoggingConfigurationOutput
	deleteReply   = bedrock.DeleteModelInvocationLoggingConfigurationOutput
)

var errCannotWrite = &types.ValidationException{Message: new("Failed to validate permissions for bucket: lake.")}

func (c client) GetModelInvocationLoggingConfiguration(
	ctx context.Context, _ *bedrock.GetModelInvocationLoggingConfigurationInput, _ ...bedrockOption,
) (*loggingReply, error) {
	return call(ctx, c, "GetLogging", func() (*loggingReply, error) { return &loggingReply{LoggingConfig: c.logging}, nil })
}

func (c client) PutModelInvocationLoggingConfiguration(
	ctx context.Context, in *bedrock.PutModelInvocationLoggingConfigurationInput, _ ...bedrockOption,
) (*putReply, error) {
	return call(ctx, c, "PutLogging", func() (*putReply, error) {
		c.logging = in.LoggingConfig
		return &putReply{}, nil
	})
}

func (c client) DeleteModelInvocationLoggingConfiguration(
	ctx context.Context, _ *bedrock.DeleteModelInvocationLoggingConfigurationInput, _ ...bedrockOption,
) (*deleteReply, error) {
	return call(ctx, c, "DeleteLogging", func() (*deleteReply, error) {
		c.logging = nil
		return &deleteReply{}, nil
	})
}

// logger is a stack that has only the logging.
type logger struct {
	*stack
	inputs map[string]any
	state  stored
}

func loggingScenario(t *testing.T, name string, test func(*testing.T, *logger)) {
	scenario(t, name, func(t *testing.T, s *stack) {
		test(t, &logger{stack: s, inputs: map[string]any{"bucket": "lake", "prefix": "raw"}})
	})
}

func (l *logger) up() error {
	return l.command(func() error { return l.deploy(loggingURN, &l.state, props(l.inputs)) })
}

func (l *logger) refresh() error {
	return l.command(func() error { return l.read(loggingURN, &l.state) })
}

func (l *logger) destroy() error {
	return l.command(func() error { return l.delete(loggingURN, &l.state) })
}

func (l *logger) firstPreview() error {
	return l.command(func() error {
		_, err := l.provider.Create(p.CreateRequest{Urn: loggingURN, Properties: props(l.inputs), DryRun: true})
		return err
	})
}

func inS3(bucket, prefix string) *types.S3Config {
	return &types.S3Config{BucketName: &bucket, KeyPrefix: &prefix}
}

func TestBedrockLoggingOfItsOwn(t *testing.T) {
	loggingScenario(t, "is turned on once, for text, and off again", func(t *testing.T, l *logger) {
		require.NoError(t, l.firstPreview())
		require.Nil(t, l.logging)
		require.NoError(t, l.up())
		require.Equal(t, inS3("lake", "raw"), l.logging.S3Config)
		require.True(t, *l.logging.TextDataDeliveryEnabled)
		require.False(t, *l.logging.ImageDataDeliveryEnabled)
		require.NoError(t, l.refresh())
		require.NoError(t, l.up())
		require.Equal(t, 1, l.count("PutLogging"))
		require.NoError(t, l.destroy())
		require.Nil(t, l.logging)
	})

	loggingScenario(t, "is adopted after a killed update or a lost reply", func(t *testing.T, l *logger) {
		l.loseReply("PutLogging")
		require.NoError(t, l.up())
		l.state = stored{}
		require.NoError(t, l.up())
		require.NoError(t, l.destroy())
		require.Nil(t, l.logging)
	})

	loggingScenario(t, "comes back after somebody turned it off, and follows a new bucket", func(t *testing.T, l *logger) {
		require.NoError(t, l.up())
		l.logging = nil
		require.NoError(t, l.up())
		require.Equal(t, inS3("lake", "raw"), l.logging.S3Config)
		l.inputs["bucket"] = "new-lake"
		require.NoError(t, l.up())
		require.Equal(t, inS3("new-lake", "raw"), l.logging.S3Config)
	})

	loggingScenario(t, "waits for a new bucket policy, and blames a new key", func(t *testing.T, l *logger) {
		l.fail("PutLogging", 5, errCannotWrite)
		require.NoError(t, l.up())
		l.inputs["kmsKeyArn"] = lakeKey
		l.fail("PutLogging", 1000, errCannotWrite)
		require.ErrorContains(t, l.up(), "the policy of the key "+lakeKey)
	})
}

func TestBedrockLoggingOfSomebodyElse(t *testing.T) {
	logGroup := &types.CloudWatchConfig{LogGroupName: new("audit"), RoleArn: new("arn:aws:iam::123456789012:role/audit")}
	for advice, theirs := range map[string]*types.LoggingConfig{
		"set rawUri to s3://audit/AWSLogs":       {S3Config: inS3("audit", "")},
		"set rawUri to s3://lake/theirs/AWSLogs": {S3Config: inS3("lake", "theirs/")},
		"to the CloudWatch log group audit":      {CloudWatchConfig: logGroup},
	} {
		loggingScenario(t, "is refused: "+advice, func(t *testing.T, l *logger) {
			l.logging = theirs
			require.ErrorContains(t, l.up(), advice)
			l.inputs["bucket"] = unknown
			require.ErrorContains(t, l.firstPreview(), advice)
			require.Same(t, theirs, l.logging)
		})

		loggingScenario(t, "stays once it has replaced ours: "+advice, func(t *testing.T, l *logger) {
			require.NoError(t, l.up())
			l.logging = theirs
			require.ErrorContains(t, l.up(), advice)
			deployed := l.state
			require.NoError(t, l.refresh())
			require.Empty(t, l.state.id)
			l.state = deployed
			require.NoError(t, l.destroy())
			require.Contains(t, l.log.text, "WARN Bedrock's invocation logging stays on")
			require.Same(t, theirs, l.logging)
		})
	}

	loggingScenario(t, "stays if it arrives while ours is waiting", func(t *testing.T, l *logger) {
		l.fail("PutLogging", 1, errCannotWrite)
		l.before["PutLogging"] = func() { l.logging = &types.LoggingConfig{CloudWatchConfig: logGroup} }
		require.ErrorContains(t, l.up(), "never replaces")
		require.Nil(t, l.logging.S3Config)
	})

	loggingScenario(t, "stays if it was added to ours", func(t *testing.T, l *logger) {
		require.NoError(t, l.up())
		l.logging.CloudWatchConfig = logGroup
		l.inputs["kmsKeyArn"] = lakeKey
		require.NoError(t, l.up())
		l.fail("PutLogging", 1, &types.AccessDeniedException{})
		require.ErrorContains(t, l.destroy(), "Remove that in Bedrock's settings")
		require.NoError(t, l.destroy())
		require.Nil(t, l.logging.S3Config)
		require.Same(t, logGroup, l.logging.CloudWatchConfig)
	})
}
