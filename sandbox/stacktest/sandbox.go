// Package stacktest runs the literal pulumi commands against a sandbox, for end-to-end tests.
// Run such tests through `make e2e`, which installs the tools.
//
//	func TestUp(t *testing.T) {
//		t.Parallel()
//		sandbox := stacktest.Start(t)
//		stack := sandbox.NewStack(t, "dev")
//		stack.SetJob(t, `print("hello")`)
//		stack.Up(t)
//		require.Len(t, sandbox.Runs(), 1)
//		stack.Destroy(t)
//		require.Empty(t, sandbox.Leftovers(t))
//	}
//
// Each sandbox is an AWS of its own, so tests that start one each can run in parallel. Methods
// take the test that they should fail, which lets tests and subtests share a sandbox or a stack.
package stacktest

import (
	"context"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/box"
)

// The identity and region of every command, unless a test gives it others.
const (
	Account   = access.DefaultAccount
	Region    = access.DefaultRegion
	AccessKey = box.AccessKey
)

// Sandbox is a running moto and gateway, with a Pulumi backend of its own.
type Sandbox struct {
	box *box.Box
}

// Start starts a sandbox that stops when the test ends.
func Start(t testing.TB) *Sandbox {
	t.Helper()
	sandbox, err := Launch()
	require.NoError(t, err)
	t.Cleanup(sandbox.Close)
	return sandbox
}

// Launch starts a sandbox for a whole package. Call it from TestMain, and Close after m.Run.
func Launch() (*Sandbox, error) {
	started, err := box.Start(context.Background())
	if err != nil {
		return nil, err
	}
	return &Sandbox{box: started}, nil
}

// Close stops the sandbox and removes its stacks' folders. A stack needs no destroy before it.
func (s *Sandbox) Close() { s.box.Close() }

// Endpoint is the URL that serves every AWS API.
func (s *Sandbox) Endpoint() string { return s.box.Gateway.URL }

// Env is the environment of the sandbox's commands, as KEY=value.
func (s *Sandbox) Env() []string { return s.box.Env() }

// AWS configures SDK clients for the sandbox. Set Region on the result for another region.
func (s *Sandbox) AWS() aws.Config {
	return s.AWSAs(aws.Credentials{AccessKeyID: AccessKey, SecretAccessKey: box.SecretKey})
}

// AWSAs is AWS with other credentials, such as those of AssumeRole.
func (s *Sandbox) AWSAs(keys aws.Credentials) aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: aws.String(s.Endpoint()),
		Credentials:  credentials.StaticCredentialsProvider{Value: keys},
	}
}

// WriteAWSConfig replaces the AWS config file that the sandbox's commands read, to define
// profiles. Any access key is accepted as an administrator of Account.
func (s *Sandbox) WriteAWSConfig(t testing.TB, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(s.box.AWSConfigFile(), []byte(text), 0o600))
}

// CreateRole makes a role that Account may assume, attaches the policies and returns its ARN.
// Under the path "/chatlake/" the gateway enforces them; under any other the role may do anything.
func (s *Sandbox) CreateRole(t testing.TB, path, name string, policyARNs ...string) string {
	t.Helper()
	arn, err := s.box.Moto.CreateRole(t.Context(), box.Home, path, name, policyARNs)
	require.NoError(t, err)
	return arn
}

// AssumeRole gives credentials of a role, whatever its trust policy says. STS, in contrast, checks
// the trust of roles in Account. A role of another account need not exist.
func (s *Sandbox) AssumeRole(roleARN string) aws.Credentials {
	return s.box.Gateway.Access.Issue(roleARN)
}

// DeliverBedrockLog writes records, each a line of JSON, as Bedrock would: in one gzipped file, to the
// destination of the account's invocation logging, and only if the bucket and its key let Bedrock in.
func (s *Sandbox) DeliverBedrockLog(t testing.TB, records ...string) {
	t.Helper()
	require.NoError(t, s.box.Gateway.DeliverBedrockLog(t.Context(), box.Home, records...))
}

// Leftovers lists all that exists, in every account and region that was called, as sorted lines
// such as "bucket chatlake-dev-lake-1a2b3c4". It covers buckets, VPCs and their parts, roles,
// policies, OIDC providers, databases, tables, applications, workgroups, secrets, keys, topics,
// queues, alarms, schedules, rules and Bedrock's logging.
// It omits what a new account has, and KMS keys that are pending deletion.
func (s *Sandbox) Leftovers(t testing.TB) []string {
	t.Helper()
	found, err := s.box.Gateway.Inventory(context.Background())
	require.NoError(t, err)
	return found
}
