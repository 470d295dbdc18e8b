package main

import (
	"encoding/json"
	"maps"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/policy"
)

const (
	testKey      = "arn:aws:kms:us-east-2:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"
	providerType = "aws:iam/openIdConnectProvider:OpenIdConnectProvider"
	roleType     = "aws:iam/role:Role"
	policyType   = "aws:iam/policy:Policy"
)

// account keeps the inputs of what the program registers, by type and name.
type account struct {
	sync.Mutex
	inputs map[string]map[string]map[string]any
}

func (a *account) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	a.Lock()
	defer a.Unlock()
	if a.inputs[args.TypeToken] == nil {
		a.inputs[args.TypeToken] = map[string]map[string]any{}
	}
	a.inputs[args.TypeToken][args.Name] = args.Inputs.Mappable()
	outputs := args.Inputs.Copy()
	outputs["arn"] = resource.NewProperty(args.Name + "-arn")
	return args.Name, outputs, nil
}

func (*account) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.NewPropertyMapFromMap(map[string]any{
		"accountId": "111122223333", "partition": "aws", "arn": "existing-arn",
	}), nil
}

func bootstrap(overrides map[string]string) (*account, error) {
	values := map[string]string{"subjectPrefix": "repo:acme/lake", "stateBucket": "acme-state", "secretsKey": testKey}
	maps.Copy(values, overrides)
	a := &account{inputs: map[string]map[string]map[string]any{}}
	return a, pulumi.RunErr(program, pulumi.WithMocks("chatlake-bootstrap", "test", a), func(info *pulumi.RunInfo) {
		info.Config = map[string]string{}
		for key, value := range values {
			info.Config["chatlake-bootstrap:"+key] = value
		}
	})
}

func mustBootstrap(t *testing.T, overrides map[string]string) *account {
	t.Helper()
	a, err := bootstrap(overrides)
	require.NoError(t, err)
	return a
}

func statements(t *testing.T, document any) []policy.Statement {
	t.Helper()
	var parsed struct{ Statement []policy.Statement }
	require.NoError(t, json.Unmarshal([]byte(document.(string)), &parsed))
	return parsed.Statement
}

// policiesOf returns the statements of every policy that is attached to a role.
func (a *account) policiesOf(t *testing.T, role string) []policy.Statement {
	t.Helper()
	var all []policy.Statement
	for name, attachment := range a.inputs["aws:iam/rolePolicyAttachment:RolePolicyAttachment"] {
		if attachment["role"] == a.inputs[roleType][role]["name"] {
			require.Equal(t, name+"-arn", attachment["policyArn"])
			all = append(all, statements(t, a.inputs[policyType][name]["policy"])...)
		}
	}
	require.NotEmpty(t, all)
	return all
}

func trusting(provider string, subjects ...string) []policy.Statement {
	return []policy.Statement{{
		Effect: policy.Allow, Principal: policy.Principal{"Federated": provider},
		Action: []string{"sts:AssumeRoleWithWebIdentity"},
		Condition: policy.Condition{"StringEquals": {
			"token.actions.githubusercontent.com:aud": {"sts.amazonaws.com"},
			"token.actions.githubusercontent.com:sub": subjects,
		}},
	}}
}

func TestPullRequestsPreviewAndOnlyMainDeploys(t *testing.T) {
	a := mustBootstrap(t, nil)

	assert.Equal(t, "https://token.actions.githubusercontent.com", a.inputs[providerType]["github"]["url"])
	assert.Equal(t, trusting("github-arn", "repo:acme/lake:pull_request"),
		statements(t, a.inputs[roleType]["preview"]["assumeRolePolicy"]))
	assert.Equal(t, trusting("github-arn", "repo:acme/lake:ref:refs/heads/main"),
		statements(t, a.inputs[roleType]["deploy"]["assumeRolePolicy"]))
}

func TestExistingProviderAndOtherSubjects(t *testing.T) {
	for _, list := range []string{`["environment:dev","environment:prod"]`, " environment:dev, environment:prod\n"} {
		a := mustBootstrap(t, map[string]string{
			"existingProvider": "true", "subjectPrefix": "repo:acme@12/lake@34", "deployFrom": list,
		})

		assert.Empty(t, a.inputs[providerType])
		assert.Equal(t, trusting("existing-arn", "repo:acme@12/lake@34:environment:dev", "repo:acme@12/lake@34:environment:prod"),
			statements(t, a.inputs[roleType]["deploy"]["assumeRolePolicy"]))
	}
}

func TestBadSettingIsNamedAndNothingIsMade(t *testing.T) {
	for key, values := range map[string][]string{
		"subjectPrefix":    {"", "acme/lake", "repo:acme/*", "repo:acme@12/lake", "repo:acme/lake:pull_request"},
		"deployFrom":       {"pull_request", "ref:refs/heads/*", "ref:refs/pull/1/merge", "main"},
		"stateBucket":      {"", "s3://acme-state", "acme-*", "chatlake-state"},
		"secretsKey":       {"", "alias/pulumi", "arn:aws:kms:us-east-2:111122223333:key/*"},
		"rawBuckets":       {"*", "exports, s3://exports/chats"},
		"lakeKeys":         {"alias/lake"},
		"rawKeys":          {"*"},
		"existingProvider": {"maybe"},
	} {
		for _, value := range values {
			a, err := bootstrap(map[string]string{key: value})
			require.ErrorContains(t, err, "setting "+key+" ", value)
			assert.Empty(t, a.inputs)
		}
	}
}

func TestPoliciesFitTheLimitsOfIAM(t *testing.T) {
	a := mustBootstrap(t, map[string]string{"rawBuckets": "exports-one exports-two exports-three"})

	for name, inputs := range a.inputs[policyType] {
		assert.LessOrEqual(t, len(inputs["policy"].(string)), 6144, name)
	}
	assert.LessOrEqual(t, len(scope{}.deploy()), 10, "policies on one role")
}
