package account_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/internal/mocks"
)

func connect(t *testing.T, settings map[string]string, secrets ...string) (*mocks.Stack, account.Account, error) {
	t.Helper()
	mocks.SetConfig(t, settings, secrets...)
	answer := func(key, value string) func(resource.PropertyMap) map[string]any {
		return func(resource.PropertyMap) map[string]any { return map[string]any{key: value} }
	}
	stack := &mocks.Stack{Functions: mocks.Functions{
		"aws:index/getCallerIdentity:getCallerIdentity": answer("accountId", "111122223333"),
		"aws:index/getRegion:getRegion":                 answer("name", "eu-west-1"),
		"aws:index/getPartition:getPartition":           answer("partition", "aws"),
	}}
	var found account.Account
	err := stack.Run(func(ctx *pulumi.Context) (err error) {
		found, _, err = account.Connect(ctx, map[string]string{"chatlake:stack": "test"})
		return err
	})
	return stack, found, err
}

func TestBothProvidersGetTheStacksIdentity(t *testing.T) {
	stack, found, err := connect(t, map[string]string{
		"aws:profile":           "data",
		"aws:assumeRole":        `{"roleArn": "arn:aws:iam::111122223333:role/deploy"}`,
		"aws:allowedAccountIds": `["111122223333"]`,
		"aws:defaultTags":       `{"tags": {"team": "data", "chatlake:stack": "forged"}}`,
		"aws:endpoints":         `[{"s3": "http://localhost:1"}]`,
		"aws:maxRetries":        "3",
		"aws:s3UsePathStyle":    "true",
		"aws:secretKey":         "marker",
	}, "aws:secretKey")
	require.NoError(t, err)
	assert.Equal(t, "arn:aws:glue:eu-west-1:111122223333:catalog", found.ARN("glue", "catalog"))

	aws, own := stack.One(t, "providers:aws"), stack.One(t, "providers:chatlake")
	for _, provider := range []mocks.Resource{aws, own} {
		assert.Equal(t, "data", provider.Get("profile"))
		assert.Equal(t, "arn:aws:iam::111122223333:role/deploy", provider.Get("assumeRole.roleArn"))
		assert.Equal(t, "http://localhost:1", provider.Get("endpoints[0].s3"))
		assert.True(t, provider.Inputs["secretKey"].IsSecret())
	}
	assert.Equal(t, "eu-west-1", own.Get("region"), "the region that the profile gave the AWS provider")
	assert.Equal(t, []any{"111122223333"}, aws.Get("allowedAccountIds"))
	assert.Equal(t, map[string]any{"team": "data", "chatlake:stack": "test"}, aws.Get("defaultTags.tags"))
}

// `pulumi config set --path` stores what looks like a number or a boolean as one.
func TestNumbersInListsAndObjectsAreText(t *testing.T) {
	stack, _, err := connect(t, map[string]string{
		"aws:defaultTags":       `{"tags": {"CostCenter": 1234, "audited": true}}`,
		"aws:allowedAccountIds": `[111122223333]`,
		"aws:assumeRole":        `{"roleArn": "arn:role", "externalId": 12345678901234567890}`,
		"aws:s3UsePathStyle":    "True",
	})
	require.NoError(t, err)

	aws := stack.One(t, "providers:aws")
	assert.Equal(t, map[string]any{"CostCenter": "1234", "audited": "true", "chatlake:stack": "test"}, aws.Get("defaultTags.tags"))
	assert.Equal(t, []any{"111122223333"}, aws.Get("allowedAccountIds"))
	for _, provider := range []mocks.Resource{aws, stack.One(t, "providers:chatlake")} {
		assert.Equal(t, "12345678901234567890", provider.Get("assumeRole.externalId"))
		assert.Equal(t, true, provider.Get("s3UsePathStyle"))
	}
}

func TestAMalformedSettingIsNamedAndNotQuoted(t *testing.T) {
	for _, setting := range [][2]string{
		{"aws:assumeRole", "marker"},
		{"aws:assumeRole", `{"role": "marker"}`},
		{"aws:defaultTags", `{"team": "marker"}`},
		{"aws:allowedAccountIds", "marker"},
		{"aws:maxRetries", "marker"},
	} {
		_, _, err := connect(t, map[string]string{setting[0]: setting[1]})
		require.ErrorContains(t, err, setting[0]+" must be")
		assert.NotContains(t, err.Error(), "marker")
	}
}
