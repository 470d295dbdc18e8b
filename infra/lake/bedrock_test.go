package lake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/config"
	"chatlake/infra/lake"
)

func TestBedrockLogsOnlyOnceTheLakeIsReadyForIt(t *testing.T) {
	stack, _ := newLake(t, lake.Args{})
	require.Empty(t, stack.All(":BedrockLogging"))

	stack, _ = newLake(t, lake.Args{Data: config.Data{BedrockLogging: true}})
	logging := stack.One(t, ":BedrockLogging")
	assert.Equal(t, "lake-bucket", logging.Get("bucket"))
	assert.Equal(t, new(false), logging.Protect)
	for _, first := range []string{":BucketPolicy", ":BucketServerSideEncryptionConfigurationV2", ":BucketVersioningV2"} {
		assert.True(t, logging.Needs(stack.Named(t, first, "lake")), first)
	}
	for bucket, statements := range map[string]int{"lake": 2, "lake-logs": 1, "lake-results": 1} {
		assert.Len(t, stack.Named(t, ":BucketPolicy", bucket).Statements(t, "policy"), statements, bucket)
	}
}
