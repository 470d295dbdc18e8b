package pullrequests

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const (
	repository  = "repo:acme@1/chatlake@2"
	stateBucket = "acme-pulumi-state"
)

// A team has set up an account as docs/environments.md says.
type team struct {
	sandbox          *stacktest.Sandbox
	bootstrap, stack *stacktest.Stack // the second is the project's checkout, with dev and prod
	preview, deploy  aws.Credentials
	deployRole       string
	secrets          string // the secrets provider's URL
}

func setUp(t *testing.T, bootstrapSettings ...string) team {
	t.Helper()
	sandbox := stacktest.Start(t)
	_, err := s3.NewFromConfig(sandbox.AWS()).CreateBucket(t.Context(), &s3.CreateBucketInput{
		Bucket:                    new(stateBucket),
		CreateBucketConfiguration: &types.CreateBucketConfiguration{LocationConstraint: stacktest.Region},
	})
	require.NoError(t, err)
	backend := "PULUMI_BACKEND_URL=s3://" + stateBucket + "?region=" + stacktest.Region

	bootstrap := sandbox.NewStackIn(t, "bootstrap", "test").WithEnv(backend)
	newKey := func() string {
		return strings.TrimSpace(bootstrap.Run(t, "aws", "kms", "create-key", "--query", "KeyMetadata.Arn", "--output", "text"))
	}
	key, lakeKey := newKey(), newKey()
	secrets := "awskms:///" + key + "?region=" + stacktest.Region
	bootstrap.Pulumi(t, "stack", "init", "test", "--secrets-provider", secrets)
	setAll(t, bootstrap, "test",
		append(bootstrapSettings, "subjectPrefix="+repository, "stateBucket="+stateBucket, "secretsKey="+key, "lakeKeys="+lakeKey)...)
	bootstrap.Up(t)
	outputs := bootstrap.Outputs(t)

	tm := team{
		sandbox: sandbox, bootstrap: bootstrap, stack: sandbox.NewStack(t, "dev").WithEnv(backend),
		deployRole: outputs["deployRoleArn"].(string), secrets: secrets,
	}
	tm.preview, err = tm.signIn(t, outputs["previewRoleArn"].(string), repository+":pull_request")
	require.NoError(t, err)
	tm.deploy, err = tm.signIn(t, tm.deployRole, repository+":ref:refs/heads/main")
	require.NoError(t, err)
	for _, name := range []string{"prod", "dev"} {
		tm.stack.Pulumi(t, "stack", "init", name, "--secrets-provider", secrets)
		setAll(t, tm.stack, name, "permissionsBoundary="+outputs["permissionsBoundary"].(string), "kmsKeyArn="+lakeKey)
	}
	return tm
}

// signIn presents a token like GitHub's. The sandbox checks its claims, and no signature.
func (tm team) signIn(t *testing.T, role, subject string) (aws.Credentials, error) {
	t.Helper()
	claims, err := json.Marshal(map[string]string{
		"iss": "https://token.actions.githubusercontent.com", "aud": "sts.amazonaws.com", "sub": subject,
	})
	require.NoError(t, err)
	session, err := sts.NewFromConfig(tm.sandbox.AWS()).AssumeRoleWithWebIdentity(t.Context(), &sts.AssumeRoleWithWebIdentityInput{
		RoleArn: &role, RoleSessionName: new("GitHubActions"),
		WebIdentityToken: new("e30." + base64.RawURLEncoding.EncodeToString(claims) + "."),
	})
	if err != nil {
		return aws.Credentials{}, err
	}
	keys := session.Credentials
	return aws.Credentials{AccessKeyID: *keys.AccessKeyId, SecretAccessKey: *keys.SecretAccessKey, SessionToken: *keys.SessionToken}, nil
}

func setAll(t *testing.T, s *stacktest.Stack, name string, settings ...string) {
	t.Helper()
	args := []string{"config", "set-all", "--stack", name}
	for _, setting := range settings {
		args = append(args, "--plaintext", setting)
	}
	s.Pulumi(t, args...)
}

// comment does what the preview workflow does, and counts the previews that failed.
func (tm team) comment(t *testing.T, stacks ...string) (body string, failures int) {
	t.Helper()
	saved := t.TempDir()
	args := []string{"run", "./cmd/preview-comment"}
	for _, name := range stacks {
		if tm.stack.As(tm.preview).Try(t, inGitHub(t, "scripts/preview.sh"), name, saved).ExitCode != 0 {
			failures++
		}
		args = append(args, filepath.Join(saved, name))
	}
	body = tm.stack.Run(t, "go", args...)
	t.Log(body)
	return body, failures
}

// documents returns the policies of a stack's resources of one type, by the resource's name.
func documents(t *testing.T, s *stacktest.Stack, token string) map[string]string {
	t.Helper()
	var state struct {
		Deployment struct {
			Resources []struct {
				URN, Type string
				Inputs    struct{ Policy string }
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(s.Pulumi(t, "stack", "export")), &state))
	found := map[string]string{}
	for _, r := range state.Deployment.Resources {
		if r.Type == token {
			found[r.URN[strings.LastIndex(r.URN, ":")+1:]] = r.Inputs.Policy
		}
	}
	require.NotEmpty(t, found)
	return found
}

// exports lists the files that dev uploads.
func (tm team) exports(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(tm.stack.Dir, "assets/sample/*.csv"))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(files), 2)
	return files
}

func appendTo(t *testing.T, file, text string) {
	t.Helper()
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, append(content, text...), 0o644))
}
