package lake_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/lake"
)

func TestAKeyEncryptsEveryBucket(t *testing.T) {
	withKey := func(arn string) (*mocks.Stack, error) {
		stack := &mocks.Stack{}
		return stack, stack.Run(func(ctx *pulumi.Context) error {
			_, err := lake.New(ctx, "lake", lake.Args{Account: account.Account{Region: "us-east-2"}, Prefix: "chatlake-test", KMSKeyARN: arn})
			return err
		})
	}
	const key = "arn:aws:kms:us-east-2:111122223333:key/1a"
	stack, err := withKey(key)
	require.NoError(t, err)
	rules := stack.All(":BucketServerSideEncryptionConfigurationV2")
	require.Len(t, rules, len(stack.All(":BucketV2")))
	for _, rule := range rules {
		assert.Equal(t, map[string]any{"sseAlgorithm": "aws:kms", "kmsMasterKeyId": key}, rule.Get("rules[0].applyServerSideEncryptionByDefault"))
	}

	_, err = withKey("arn:aws:kms:eu-west-1:111122223333:key/1a")
	require.ErrorContains(t, err, "the stack's region")
	_, err = withKey("arn:aws:kms:us-east-2:111122223333:alias/lake")
	assert.ErrorContains(t, err, "not of an alias")
}
