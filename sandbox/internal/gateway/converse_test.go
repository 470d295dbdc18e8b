package gateway_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const tryConverse = `
import boto3, botocore.config, botocore.exceptions
unchecked = botocore.config.Config(parameter_validation=False)
bedrock = boto3.client("bedrock-runtime", config=unchecked)
hello = [{"role": "user", "content": [{"text": "Hello"}]}]

for model, more in [
    ("us.amazon.nova-micro-v1:0", {}),
    ("us.amazon.nova-micro-v1:0", {"inferenceConfig": {"maxTokens": 0}}),
    ("us.amazon.nova-micro-v1:0", {"requestMetadata": {"tag": "<>"}}),
    ("anthropic.claude-haiku-5-5", {}),
]:
    try:
        print(bedrock.converse(modelId=model, messages=hello, **more)["stopReason"])
    except botocore.exceptions.ClientError as error:
        print(error.response["Error"]["Code"])
`

func TestConverseChecksRequestsAgainstTheServicesModel(t *testing.T) {
	output, err := command("python", "-c", tryConverse)
	require.NoError(t, err, output)
	require.Equal(t, "end_turn\nValidationException\nValidationException\nAccessDeniedException\n", output)
}
