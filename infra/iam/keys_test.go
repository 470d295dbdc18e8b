package iam_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"

	"chatlake/infra/iam"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/policy"
)

func TestKeysAreUsedOnlyThroughS3AndTheRawOneOnlyByTheJob(t *testing.T) {
	given := args("s3://exports/chats")
	given.KMSKeyARN, given.RawKMSKeyARN = "arn:aws:kms:us-east-2:111122223333:key/1a", "arn:aws:kms:us-east-2:444455556666:key/2b"
	stack := mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := iam.New(ctx, "access", given)
		return err
	})
	onKeys := func(r mocks.Resource) map[string][]string {
		found := map[string][]string{}
		for _, s := range r.Statements(t, "policy") {
			if s.Action[0] == "kms:Decrypt" {
				found[s.Resource[0]] = s.Action
				assert.Equal(t, policy.Condition{"StringEquals": {"kms:ViaService": {"s3.us-east-2.amazonaws.com"}}}, s.Condition)
			}
		}
		return found
	}

	both := []string{"kms:Decrypt", "kms:GenerateDataKey"}
	assert.Equal(t, map[string][]string{given.KMSKeyARN: both, given.RawKMSKeyARN: {"kms:Decrypt"}}, onKeys(stack.One(t, ":RolePolicy")))
	readers := stack.All("policy:Policy")
	assert.NotEmpty(t, readers)
	for _, reader := range readers {
		assert.Equal(t, map[string][]string{given.KMSKeyARN: both}, onKeys(reader), reader.Name)
	}
}

func TestKeysAndTheBoundaryAreCheckedAsSettingsAre(t *testing.T) {
	given, stack := args("s3://exports/chats"), &mocks.Stack{}
	given.KMSKeyARN, given.RawKMSKeyARN, given.PermissionsBoundary = "*", "alias/raw", "boundary"
	err := stack.Run(func(ctx *pulumi.Context) error {
		_, err := iam.New(ctx, "access", given)
		return err
	})
	assert.Regexp(t, `(?s)setting kmsKeyArn .*setting permissionsBoundary .*setting rawKmsKeyArn `, err)
	assert.Empty(t, stack.All(""))
}
