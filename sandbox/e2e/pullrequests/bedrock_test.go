//go:build slow

package pullrequests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// The second statement is that of docs/your-data.md.
	keyPolicy = `{"Version": "2012-10-17", "Statement": [
		{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Action": "kms:*", "Resource": "*"},
		{"Effect": "Allow", "Principal": {"Service": "bedrock.amazonaws.com"}, "Action": ["kms:GenerateDataKey", "kms:Decrypt"], "Resource": "*",
		 "Condition": {"StringEquals": {"aws:SourceAccount": "123456789012"},
		               "ArnLike": {"aws:SourceArn": "arn:aws:bedrock:us-east-2:123456789012:*"}}}]}`
	auditLogging = `{"cloudWatchConfig": {"logGroupName": "audit", "roleArn": "arn:aws:iam::123456789012:role/audit"}}`
)

// converse is the record of a call, whose messages alternate and end with the reply.
func converse(t *testing.T, second int, texts ...string) string {
	type object = map[string]any
	var messages []object
	for i, text := range texts {
		messages = append(messages, object{"role": []string{"user", "assistant"}[i%2], "content": []object{{"text": text}}})
	}
	last := len(messages) - 1
	record, err := json.Marshal(object{
		"schemaType": "ModelInvocationLog", "schemaVersion": "1.0", "operation": "Converse", "modelId": "example.model-v1",
		"timestamp": fmt.Sprintf("2025-03-04T10:00:%02dZ", second), "requestId": fmt.Sprint("r", second),
		"requestMetadata": object{"organization_id": "o1", "user_id": "u1", "chat_id": "c1"},
		"input":           object{"inputBodyJson": object{"messages": messages[:last]}},
		"output":          object{"outputBodyJson": object{"output": object{"message": messages[last]}, "stopReason": "end_turn"}},
	})
	require.NoError(t, err)
	return string(record)
}

func TestFromBedrockToRows(t *testing.T) {
	t.Parallel()
	tm := setUp(t, "bedrockLogging=true")
	stack, deployer := tm.stack, tm.stack.As(tm.deploy)
	key := strings.TrimSpace(stack.Pulumi(t, "config", "get", "kmsKeyArn"))
	stack.Run(t, "aws", "kms", "put-key-policy", "--key-id", key, "--policy-name=default", "--policy", keyPolicy)
	setAll(t, stack, "dev", "bedrockLogging=true", "rawDir=", "network=none", "topics=false")
	before := tm.sandbox.Leftovers(t)
	logging := func(verb string, args ...string) string {
		return stack.Run(t, "aws", append([]string{"bedrock", verb + "-model-invocation-logging-configuration"}, args...)...)
	}

	logging("put", "--logging-config", auditLogging)
	body, failures := tm.comment(t, "dev")
	assert.Equal(t, 1, failures)
	assert.Contains(t, body, "already log Bedrock's invocations to the CloudWatch log group audit")
	logging("delete")

	assert.Contains(t, deployer.Up(t), "No job runs until there is data")
	require.Empty(t, tm.sandbox.Runs())
	chat := []string{"Where is my invoice?", "Under Billing.", "Can I get a refund?", "Within thirty days."}
	tm.sandbox.DeliverBedrockLog(t, converse(t, 1, chat[:2]...), converse(t, 9, chat...))
	deployer.Up(t)
	assert.JSONEq(t, `[{"id": "c1", "organization_id": "o1", "user_id": "u1", "messages": 4}]`,
		stack.Run(t, "chatlake", "query", "--format=json",
			"SELECT id, organization_id, user_id, (SELECT count(*) FROM messages) AS messages FROM chat_conversations"))
	deployer.ExpectNoChanges(t)

	// Somebody replaces the logging, and the stack gives way.
	logging("put", "--logging-config", auditLogging)
	setAll(t, stack, "dev", "bedrockLogging=false", "source=bedrock")
	assert.Contains(t, deployer.Up(t), "invocation logging stays on")
	assert.Contains(t, logging("get"), "audit")
	logging("delete")

	setAll(t, stack, "dev", "bedrockLogging=true")
	deployer.Up(t)
	require.Contains(t, tm.sandbox.Leftovers(t), "bedrock-logging us-east-2")
	assert.Len(t, tm.sandbox.Runs(), 1)
	deployer.Destroy(t)
	assert.Equal(t, before, tm.sandbox.Leftovers(t))
}
