package sdk_test

import (
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"chatlake/provider/internal/bedrocklogs"
	"chatlake/provider/internal/detachment"
	"chatlake/provider/internal/jobrun"
	"chatlake/provider/internal/settings"
	"chatlake/provider/sdk"
)

// recorder keeps each resource's inputs by its type.
type recorder struct {
	pulumi.MockResourceMonitor
	inputs sync.Map
}

func (r *recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	r.inputs.Store(args.TypeToken, args.Inputs)
	return args.Name, args.Inputs, nil
}

func (r *recorder) of(token string) resource.PropertyMap {
	inputs, _ := r.inputs.Load(token)
	return inputs.(resource.PropertyMap)
}

func providerInputs(config map[string]string, secretKeys ...string) (resource.PropertyMap, error) {
	mocks := &recorder{}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		args, err := sdk.ProviderArgsFromStack(ctx)
		if err == nil {
			_, err = sdk.NewProvider(ctx, "chatlake", args)
		}
		return err
	}, pulumi.WithMocks("chatlake", "dev", mocks), func(info *pulumi.RunInfo) {
		info.Config, info.ConfigSecretKeys = config, secretKeys
	})
	if err != nil {
		return nil, err
	}
	return mocks.of("pulumi:providers:chatlake"), nil
}

func TestProviderGetsTheStacksAWSSettings(t *testing.T) {
	inputs, err := providerInputs(map[string]string{
		"aws:region": "eu-west-1", "aws:profile": "work", "aws:s3UsePathStyle": "true", "aws:maxRetries": "3",
		"aws:assumeRole":        `{"roleArn": "arn:role", "externalId": 12345678901234567890, "policyArns": ["arn:policy"]}`,
		"aws:endpoints":         `[{"s3": "http://127.0.0.1:1"}]`,
		"aws:sharedConfigFiles": `["~/config"]`,
	})
	require.NoError(t, err)
	require.Equal(t, map[string]any{
		"region": "eu-west-1", "profile": "work", "s3UsePathStyle": true,
		"assumeRole":        map[string]any{"roleArn": "arn:role", "externalId": "12345678901234567890", "policyArns": []any{"arn:policy"}},
		"endpoints":         []any{map[string]any{"s3": "http://127.0.0.1:1"}},
		"sharedConfigFiles": []any{"~/config"},
	}, inputs.Mappable())
}

func TestKeysAndSecretSettingsStaySecret(t *testing.T) {
	inputs, err := providerInputs(map[string]string{
		"aws:accessKey": "a", "aws:secretKey": "b", "aws:token": "c", "aws:assumeRole": `{"externalId": "d"}`,
	}, "aws:assumeRole")
	require.NoError(t, err)
	for _, key := range []resource.PropertyKey{"accessKey", "secretKey", "token", "assumeRole"} {
		require.True(t, inputs[key].IsSecret(), key)
	}
}

func TestSettingsThatWouldBeIgnoredAreRefused(t *testing.T) {
	for key, message := range map[string]string{
		"aws:assumeRoleWithWebIdentity":  "use AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE instead",
		"aws:ec2MetadataServiceEndpoint": "is not supported",
		"aws:httpsProxy":                 "use HTTPS_PROXY instead",
		"aws:assumeRole":                 "must be an object with a roleArn",
		"aws:endpoints":                  "must be a list of objects",
		"aws:useFipsEndpoint":            "must be true or false",
	} {
		_, err := providerInputs(map[string]string{key: "hunter2"})
		require.ErrorContains(t, err, key)
		require.ErrorContains(t, err, message)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

// The SDK is written by hand, so nothing else keeps it in step with the provider.
func TestEveryInputOfTheProviderIsSent(t *testing.T) {
	mocks := &recorder{}
	require.NoError(t, pulumi.RunErr(func(ctx *pulumi.Context) error {
		if _, err := sdk.NewApplicationSettings(ctx, "settings", filled[sdk.ApplicationSettingsArgs]()); err != nil {
			return err
		}
		if _, err := sdk.NewApplicationCleanup(ctx, "cleanup", filled[sdk.ApplicationCleanupArgs]()); err != nil {
			return err
		}
		if _, err := sdk.NewBedrockLogging(ctx, "logging", filled[sdk.BedrockLoggingArgs]()); err != nil {
			return err
		}
		if _, err := sdk.NewPolicyDetachment(ctx, "detachment", filled[sdk.PolicyDetachmentArgs]()); err != nil {
			return err
		}
		_, err := sdk.NewJobRun(ctx, "job", filled[sdk.JobRunArgs]())
		return err
	}, pulumi.WithMocks("chatlake", "dev", mocks)))

	for token, args := range map[string]reflect.Type{
		"chatlake:index:ApplicationSettings": reflect.TypeFor[settings.Args](),
		"chatlake:index:ApplicationCleanup":  reflect.TypeFor[settings.CleanupArgs](),
		"chatlake:index:BedrockLogging":      reflect.TypeFor[bedrocklogs.Args](),
		"chatlake:index:PolicyDetachment":    reflect.TypeFor[detachment.Args](),
		"chatlake:index:JobRun":              reflect.TypeFor[jobrun.Args](),
	} {
		sent := mocks.of(token).Mappable()
		require.Len(t, sent, args.NumField())
		for field := range args.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("pulumi"), ",")
			require.Contains(t, sent, name)
			if text, isText := sent[name].(string); isText {
				require.Equal(t, field.Name, text)
			}
		}
	}
}

// filled sets every field, each text to the field's own name.
func filled[T any]() *T {
	args := new(T)
	for field, target := range reflect.ValueOf(args).Elem().Fields() {
		for _, value := range []any{
			pulumi.String(field.Name), pulumi.Int(1), pulumi.ToStringArray([]string{"a"}), pulumi.ToStringMap(map[string]string{"a": "b"}),
		} {
			if reflect.TypeOf(value).Implements(field.Type) {
				target.Set(reflect.ValueOf(value))
			}
		}
	}
	return args
}
