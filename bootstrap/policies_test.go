package main

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/names"
	"chatlake/infra/policy"
)

// lifecycle has the actions that create and delete each type of resource.
var lifecycle = map[string]string{
	"athena.NamedQuery":                 "athena:CreateNamedQuery athena:DeleteNamedQuery",
	"athena.Workgroup":                  "athena:CreateWorkGroup athena:DeleteWorkGroup",
	"cloudwatch.EventRule":              "events:PutRule events:DeleteRule",
	"cloudwatch.EventTarget":            "events:PutTargets events:RemoveTargets",
	"cloudwatch.MetricAlarm":            "cloudwatch:PutMetricAlarm cloudwatch:DeleteAlarms",
	"ec2.SecurityGroup":                 "ec2:CreateSecurityGroup ec2:DeleteSecurityGroup",
	"ec2.Vpc":                           "ec2:CreateVpc ec2:DeleteVpc ec2:CreateNatGateway ec2:DeleteNatGateway",
	"ec2.VpcEndpoint":                   "ec2:CreateVpcEndpoint ec2:DeleteVpcEndpoints",
	"emrserverless.Application":         "emr-serverless:CreateApplication emr-serverless:DeleteApplication iam:CreateServiceLinkedRole",
	"glue.CatalogDatabase":              "glue:CreateDatabase glue:DeleteDatabase",
	"iam.Policy":                        "iam:CreatePolicy iam:DeletePolicy",
	"iam.Role":                          "iam:CreateRole iam:DeleteRole",
	"iam.RolePolicy":                    "iam:PutRolePolicy iam:DeleteRolePolicy",
	"kms.Key":                           "kms:CreateKey kms:ScheduleKeyDeletion",
	"s3.BucketLifecycleConfigurationV2": "s3:PutLifecycleConfiguration",
	"s3.BucketObjectv2":                 "s3:PutObject s3:DeleteObject",
	"s3.BucketPolicy":                   "s3:PutBucketPolicy s3:DeleteBucketPolicy",
	"s3.BucketPublicAccessBlock":        "s3:PutBucketPublicAccessBlock",
	"s3.BucketServerSideEncryptionConfigurationV2": "s3:PutEncryptionConfiguration",
	"s3.BucketV2":                  "s3:CreateBucket s3:DeleteBucket",
	"s3.BucketVersioningV2":        "s3:PutBucketVersioning",
	"scheduler.Schedule":           "scheduler:CreateSchedule scheduler:DeleteSchedule",
	"secretsmanager.Secret":        "secretsmanager:CreateSecret secretsmanager:DeleteSecret",
	"secretsmanager.SecretPolicy":  "secretsmanager:PutResourcePolicy secretsmanager:DeleteResourcePolicy",
	"secretsmanager.SecretVersion": "secretsmanager:PutSecretValue",
	"sns.Topic":                    "sns:CreateTopic sns:DeleteTopic",
	"sns.TopicPolicy":              "sns:SetTopicAttributes",
	"sns.TopicSubscription":        "sns:Subscribe sns:Unsubscribe",
	"sqs.Queue":                    "sqs:CreateQueue sqs:DeleteQueue",
}

// stackTypes finds the pulumi-aws and awsx constructors that the stack's source calls.
func stackTypes(t *testing.T) []string {
	t.Helper()
	imports := regexp.MustCompile(`(\w*) ?"github.com/pulumi/pulumi-awsx?/sdk/v\d+/go/awsx?/(\w+)"`)
	found := map[string]bool{}
	infra := os.DirFS("../infra")
	require.NoError(t, fs.WalkDir(infra, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(infra, file)
		for _, match := range imports.FindAllStringSubmatch(string(source), -1) {
			alias, service := match[1], match[2]
			if alias == "" {
				alias = service
			}
			for _, call := range regexp.MustCompile(`\b`+alias+`\.New(\w+)\(`).FindAllStringSubmatch(string(source), -1) {
				found[service+"."+call[1]] = true
			}
		}
		return err
	}))
	return slices.Collect(maps.Keys(found))
}

func allowed(all []policy.Statement) (actions []string) {
	for _, s := range all {
		if s.Effect == policy.Allow {
			actions = append(actions, s.Action...)
		}
	}
	return actions
}

func services(actions []string) []string {
	found := map[string]bool{}
	for _, action := range actions {
		found[strings.Split(action, ":")[0]] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// reaches reports whether a statement with the effect has a resource pattern that matches the ARN.
func reaches(s policy.Statement, effect policy.Effect, arn string) bool {
	return s.Effect == effect && slices.ContainsFunc(s.Resource, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(arn)
	})
}

// actionsOn lists the actions of the ARN's service that are allowed on it, under any condition.
func actionsOn(all []policy.Statement, arn string) (actions []string) {
	service := strings.Split(arn, ":")[2] + ":"
	for _, s := range all {
		if reaches(s, policy.Deny, arn) && slices.Contains(s.Action, service+"*") {
			return nil
		}
		for _, action := range s.Action {
			if reaches(s, policy.Allow, arn) && strings.HasPrefix(action, service) {
				actions = append(actions, action)
			}
		}
	}
	return actions
}

func TestDeployRoleCoversTheStacksTypesAndNoOtherService(t *testing.T) {
	granted := allowed(mustBootstrap(t, nil).policiesOf(t, "deploy"))
	needed := strings.Fields(strings.Join(slices.Collect(maps.Values(lifecycle)), " "))

	assert.ElementsMatch(t, slices.Collect(maps.Keys(lifecycle)), stackTypes(t), "a new type needs a grant in deploy.go")
	assert.Subset(t, granted, needed)
	assert.Equal(t, services(needed), services(granted))
	assert.NotContains(t, strings.Join(granted, " "), "*")
}

func TestPatternsMatchTheStacksNames(t *testing.T) {
	assert.True(t, strings.HasPrefix(names.Prefix("My-Demo.2"), namePrefix))
	assert.True(t, strings.HasPrefix(names.Database("My-Demo.2"), databasePrefix))
	assert.Equal(t, project, names.Tags("chatlake", "dev")[projectTag])
}

func TestDeployRoleCannotReachWhatBootstrapMade(t *testing.T) {
	a := mustBootstrap(t, nil)
	deploy := a.policiesOf(t, "deploy")
	require.Contains(t, actionsOn(deploy, "arn:aws:iam::111122223333:role/chatlake/chatlake-dev-job"), "iam:PutRolePolicy")
	require.Contains(t, actionsOn(deploy, "arn:aws:s3:::acme-state/.pulumi/stacks/chatlake/dev.json"), "s3:PutObject")

	for kind, token := range map[string]string{"role": roleType, "policy": policyType} {
		for _, inputs := range a.inputs[token] {
			arn := "arn:aws:iam::111122223333:" + kind + inputs["path"].(string) + inputs["name"].(string)
			assert.Empty(t, actionsOn(deploy, arn), arn)
		}
	}
	assert.Empty(t, actionsOn(deploy, "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com"))
	assert.Empty(t, actionsOn(deploy, "arn:aws:s3:::acme-state/.pulumi/stacks/chatlake-bootstrap/test.json"))
}

func TestDeployRoleEmpowersOnlyBoundedRoles(t *testing.T) {
	a := mustBootstrap(t, nil)
	boundary := a.inputs[policyType]["boundary"]
	bounded := policy.Condition{"ArnEquals": {"iam:PermissionsBoundary": {
		"arn:aws:iam::111122223333:policy" + boundary["path"].(string) + boundary["name"].(string),
	}}}
	empowers := regexp.MustCompile(`^iam:(CreateRole|Attach.*|Put.*|DeleteRolePermissionsBoundary|.*(User|Group|AccessKey).*)$|^sts:`)

	var found []string
	for _, s := range a.policiesOf(t, "deploy") {
		for _, action := range allowed([]policy.Statement{s}) {
			if empowers.MatchString(action) && !strings.HasPrefix(action, "iam:Detach") {
				found = append(found, action)
				assert.Equal(t, bounded, s.Condition, action)
			}
		}
	}
	assert.ElementsMatch(t, []string{"iam:CreateRole", "iam:PutRolePolicy", "iam:PutRolePermissionsBoundary"}, found)

	capped := statements(t, boundary["policy"])
	assert.Equal(t, []string{"emr-serverless", "glue", "iam", "s3", "sns", "sqs"}, services(allowed(capped)))
	assert.Equal(t, []string{"iam:PassRole"}, actionsOn(capped, "arn:aws:iam::111122223333:role/chatlake/chatlake-dev-job"))
	assert.Empty(t, actionsOn(capped, "arn:aws:s3:::acme-state/.pulumi/stacks/chatlake/dev.json"))
}

func TestTheBoundaryAllowsTheNamedLanguageModelsAlone(t *testing.T) {
	a := mustBootstrap(t, map[string]string{"languageModels": "us.amazon.nova-micro-v1:0"})
	boundary := statements(t, a.inputs[policyType]["boundary"]["policy"])
	const models = "arn:aws:bedrock:us-west-2::foundation-model/"
	assert.Equal(t, []string{"bedrock:InvokeModel"}, actionsOn(boundary, models+"amazon.nova-micro-v1:0"))
	assert.Empty(t, actionsOn(boundary, models+"amazon.nova-pro-v1:0"))
}

func TestTheBoundaryAllowsAnUploadInParts(t *testing.T) {
	boundary := statements(t, mustBootstrap(t, nil).inputs[policyType]["boundary"]["policy"])
	assert.Subset(t, actionsOn(boundary, "arn:aws:s3:::chatlake-dev-lake-1/code/topic-runtime/built/1.tar.gz"),
		[]string{"s3:PutObject", "s3:ListMultipartUploadParts", "s3:AbortMultipartUpload"})
}

func TestPreviewRoleOnlyReadsAndNoFileButTheState(t *testing.T) {
	preview := mustBootstrap(t, map[string]string{"rawBuckets": "exports"}).policiesOf(t, "preview")

	for _, action := range allowed(preview) {
		assert.Regexp(t, `:(Get|List|Describe|Decrypt$)`, action)
	}
	assert.Equal(t, []string{"s3:GetObject"}, actionsOn(preview, "arn:aws:s3:::acme-state/.pulumi/stacks/chatlake/prod.json"))
	for _, bucket := range []string{"chatlake-prod-lake-1", "exports"} {
		assert.Equal(t, []string{"s3:ListBucket"}, actionsOn(preview, "arn:aws:s3:::"+bucket))
		assert.NotContains(t, actionsOn(preview, "arn:aws:s3:::"+bucket+"/raw/users.csv"), "s3:GetObject")
	}
}

func TestRawBucketsAreReadByTheJobAndWrittenByNoOne(t *testing.T) {
	a := mustBootstrap(t, map[string]string{"rawBuckets": "exports"})
	file := "arn:aws:s3:::exports/users.csv"

	assert.Equal(t, []string{"s3:GetObject"}, actionsOn(statements(t, a.inputs[policyType]["boundary"]["policy"]), file))
	assert.Empty(t, actionsOn(a.policiesOf(t, "deploy"), file))
	assert.Equal(t, []string{"s3:ListBucket"}, actionsOn(a.policiesOf(t, "deploy"), "arn:aws:s3:::exports"))
}

func TestTheRawKeyServesOnlyTheJob(t *testing.T) {
	const lakeKey, rawKey = "arn:aws:kms:us-east-2:444455556666:key/1a", "arn:aws:kms:us-east-2:444455556666:key/2b"
	a := mustBootstrap(t, map[string]string{"lakeKeys": lakeKey, "rawKeys": rawKey})
	boundary, deploy := statements(t, a.inputs[policyType]["boundary"]["policy"]), a.policiesOf(t, "deploy")

	assert.Equal(t, []string{"kms:Decrypt", "kms:GenerateDataKey"}, actionsOn(boundary, lakeKey))
	assert.Subset(t, actionsOn(deploy, lakeKey), actionsOn(boundary, lakeKey))
	assert.Equal(t, []string{"kms:Decrypt"}, actionsOn(boundary, rawKey))
	assert.NotContains(t, actionsOn(deploy, rawKey), "kms:Decrypt")
	assert.Empty(t, actionsOn(a.policiesOf(t, "preview"), lakeKey))
}

func TestBedrockLoggingIsGrantedOnlyOnRequest(t *testing.T) {
	const logging = "arn:aws:bedrock:us-east-2:111122223333:*"
	without, with := mustBootstrap(t, nil), mustBootstrap(t, map[string]string{"bedrockLogging": "true"})

	assert.Empty(t, actionsOn(without.policiesOf(t, "deploy"), logging))
	assert.Empty(t, actionsOn(without.policiesOf(t, "preview"), logging))
	assert.Len(t, actionsOn(with.policiesOf(t, "deploy"), logging), 3)
	assert.Equal(t, []string{"bedrock:GetModelInvocationLoggingConfiguration"}, actionsOn(with.policiesOf(t, "preview"), logging))
}
