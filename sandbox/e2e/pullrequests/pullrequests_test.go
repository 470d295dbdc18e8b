// Package pullrequests tests what GitHub runs: the workflows' scripts, as the roles of bootstrap/.
package pullrequests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	infrapolicy "chatlake/infra/policy"
	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/policy"
)

const apiKey = "marker-lineage-key"

func TestFromBootstrapToComment(t *testing.T) {
	t.Parallel()
	tm := setUp(t)
	t.Run("parliament accepts the policies", tm.lintPolicies)
	t.Run("only main may deploy", tm.checkTrust)
	t.Run("the deploy role meets the conditions of AWS", tm.checkDeployRole)

	setAll(t, tm.stack, "dev", "network=none", "schedule=03:00", "alertEmail=team@example.com")
	tm.stack.SetJob(t, "")
	tm.stack.As(tm.deploy).Up(t)
	require.Len(t, tm.sandbox.Runs(), 1)

	t.Run("the boundary has room for the stack's roles", tm.checkBoundary)
	t.Run("the preview role can neither read data nor write", tm.checkPreviewRole)
	t.Run("a harmless change", tm.commentOnHarmlessChange)
	t.Run("a change to the data and the code", tm.commentOnLostData)
	t.Run("a move to another region", tm.commentOnReplacedBuckets)
	t.Run("a failed preview", tm.commentOnFailure)
	assert.Len(t, tm.sandbox.Runs(), 1, "a preview starts nothing")
}

var acceptedFindings = []string{
	// KMS tags a new key only for a caller who may tag every key.
	`Unnecessary use of Resource \* -  - \['kms:TagResource'\] -`,
	// KMS documents this key for every operation on a key; parliament's tables lack it.
	`Unknown condition kms:ResourceAliases for action kms:TagResource -`,
	`Unknown condition kms:ResourceAliases for action kms:PutKeyPolicy -`,
	`Unknown condition kms:ResourceAliases for action kms:EnableKeyRotation -`,
	// parliament reads one statement at a time. The group itself is in another, which requires the tag.
	`No resources match .* \[\{'action': 'ec2:CreateSecurityGroup', [^}]*:security-group/\*'\}\] -`,
	// Athena's tagging also takes two kinds of resource that the stack does not have.
	`No resources match .* \[(\{'action': 'athena:\w+', [^}]*:(capacity-reservation|datacatalog)/\*'\}(, )?)+\] -`,
}

func (tm team) lintPolicies(t *testing.T) {
	folder := t.TempDir()
	for name, document := range documents(t, tm.bootstrap, "aws:iam/policy:Policy") {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".json"), []byte(document), 0o644))
	}
	result := tm.bootstrap.Try(t, "parliament", "--directory", folder)

	findings := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	require.Len(t, findings, len(acceptedFindings), result.Output)
	for _, accepted := range acceptedFindings {
		assert.Regexp(t, accepted, result.Stdout)
	}
}

func (tm team) checkTrust(t *testing.T) {
	for _, subject := range []string{
		repository + ":pull_request", repository + ":ref:refs/heads/feature", "repo:fork@3/chatlake@4:ref:refs/heads/main",
	} {
		_, err := tm.signIn(t, tm.deployRole, subject)
		require.ErrorContains(t, err, "AccessDenied", subject)
	}
}

func (tm team) checkBoundary(t *testing.T) {
	boundary := documents(t, tm.bootstrap, "aws:iam/policy:Policy")["boundary"]
	context := map[string]string{
		"aws:ResourceTag/chatlake:project": "chatlake",
		"aws:RequestTag/chatlake:project":  "chatlake",
		"iam:PassedToService":              "emr-serverless.amazonaws.com",
		"kms:ViaService":                   "s3.us-east-2.amazonaws.com",
	}
	roles := documents(t, tm.stack, "aws:iam/rolePolicy:RolePolicy")
	require.Len(t, roles, 2)
	for _, document := range roles {
		var parsed struct{ Statement []infrapolicy.Statement }
		require.NoError(t, json.Unmarshal([]byte(document), &parsed))
		for _, s := range parsed.Statement {
			for _, action := range s.Action {
				for _, resource := range s.Resource {
					request := policy.Request{Action: action, Resource: resource, Context: context}
					assert.Empty(t, access.Objection("boundary", request, boundary), resource)
				}
			}
		}
	}
}

func (tm team) checkPreviewRole(t *testing.T) {
	outputs := tm.stack.Outputs(t)
	lake := outputs["lakeBucket"].(string)
	read := func(config aws.Config, bucket, key string) error {
		object, err := s3.NewFromConfig(config).GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: &key})
		if err != nil {
			return err
		}
		return object.Body.Close()
	}
	previewer := tm.sandbox.AWSAs(tm.preview)

	for _, file := range [][2]string{
		{lake, "raw-dir/" + filepath.Base(tm.exports(t)[0])},
		{lake, "summary/" + outputs["jobRunId"].(string) + ".json"},
		{stateBucket, ".pulumi/stacks/chatlake-bootstrap/test.json"},
	} {
		require.NoError(t, read(tm.sandbox.AWS(), file[0], file[1]))
		require.ErrorContains(t, read(previewer, file[0], file[1]), "AccessDenied", file)
	}
	for _, file := range [][2]string{{lake, "raw-dir/new.csv"}, {stateBucket, ".pulumi/stacks/chatlake/dev.json"}} {
		_, err := s3.NewFromConfig(previewer).PutObject(t.Context(), &s3.PutObjectInput{Bucket: &file[0], Key: &file[1]})
		require.ErrorContains(t, err, "AccessDenied", file)
	}
	_, err := athena.NewFromConfig(previewer).StartQueryExecution(t.Context(), &athena.StartQueryExecutionInput{
		QueryString: new("SELECT * FROM users"), WorkGroup: new(outputs["workgroup"].(string)),
	})
	require.ErrorContains(t, err, "AccessDenied")
}

func (tm team) commentOnHarmlessChange(t *testing.T) {
	setAll(t, tm.stack, "dev", "timeoutMinutes=99")
	setAll(t, tm.stack, "prod", "lineageUrl=https://lineage.example.com")
	tm.stack.Pulumi(t, "config", "set", "--stack", "prod", "--secret", "lineageApiKey", apiKey)

	body, failures := tm.comment(t, "dev", "prod")

	assert.Zero(t, failures)
	assert.Regexp(t, "^<!-- chatlake-preview -->\n\n## No data is deleted or replaced\n", body)
	dev, prod, _ := strings.Cut(body, "### `prod`")
	assert.Contains(t, dev, "**The job will not run**: its code, settings and data are unchanged.")
	assert.Regexp(t, "- update `chatlake:index:JobRun .*`: .*`timeoutMinutes`\n", dev)
	assert.Regexp(t, "- `timeoutMinutes` from `\\d+` to `99`\n", dev)
	assert.Contains(t, prod, "**The job will not run**: there are no exports to read yet.")
	assert.Contains(t, prod, "- create `aws:secretsmanager/secretVersion:SecretVersion ")
	assert.NotContains(t, body, apiKey)
}

func (tm team) commentOnLostData(t *testing.T) {
	exports := tm.exports(t)
	require.NoError(t, os.Remove(exports[0]))
	appendTo(t, exports[1], "\n")
	tm.stack.SetJob(t, "print('new')")
	setAll(t, tm.stack, "dev", "rebuild=true")

	body, failures := tm.comment(t, "dev")

	assert.Zero(t, failures)
	lead, rest, _ := strings.Cut(body, "### `dev`")
	assert.Contains(t, lead, "## ⚠️ This change puts data at risk\n\n- `dev` **rebuilds** the tables")
	assert.Contains(t, lead, "**deletes** the export `raw-dir/"+filepath.Base(exports[0])+"`")
	assert.Contains(t, lead, "**overwrites** the export `raw-dir/"+filepath.Base(exports[1])+"`")
	assert.NotContains(t, lead, "code/")
	assert.Contains(t, rest, "**The job will run**: the code changed; the data changed; the settings changed.")
	assert.Contains(t, rest, "- `rebuild` from `false` to `true`: a full run")
}

func (tm team) commentOnReplacedBuckets(t *testing.T) {
	lake := tm.stack.Output(t, "lakeBucket")
	setAll(t, tm.stack, "dev", "aws:region=eu-west-1", "kmsKeyArn=")

	body, failures := tm.comment(t, "dev")

	assert.Zero(t, failures)
	lead, _, _ := strings.Cut(body, "### `dev`")
	assert.Contains(t, lead, "- `dev` **replaces** the bucket `"+lake+"`")
	assert.Contains(t, lead, "- `dev` **replaces** the database `chatlake_dev`")
}

func (tm team) commentOnFailure(t *testing.T) {
	setAll(t, tm.stack, "dev", "network=@everyone")

	body, failures := tm.comment(t, "dev", "staging")

	assert.Equal(t, 2, failures)
	assert.Regexp(t, "^<!-- chatlake-preview -->\n\n## ❌ The preview failed for `dev`, `staging`\n", body)
	assert.Regexp(t, "```text\n[^`]*setting network is \"@everyone\"", body)
	assert.Regexp(t, "```text\n[^`]*no stack named 'staging'", body)
}
