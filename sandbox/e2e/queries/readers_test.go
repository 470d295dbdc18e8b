package queries_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const denied = `(?i)denied|not authorized`

// outsider has one policy, the command from one stack output, and no access to Pulumi's state.
type outsider struct {
	*stacktest.Stack
	keys aws.Credentials
	// flags are those of the command.
	flags []string
}

func (l lake) outsider(t *testing.T, group string) outsider {
	t.Helper()
	outputs := l.Outputs(t)
	keys := l.sandbox.AssumeRole(l.sandbox.CreateRole(t, "/chatlake/", group, outputs[group+"PolicyArn"].(string)))
	command := strings.Fields(outputs[group+"Command"].(string))
	require.Equal(t, []string{"chatlake", "report"}, command[:2])
	shell := l.As(keys).WithEnv("PULUMI_BACKEND_URL=file://"+t.TempDir(), "PULUMI_CONFIG_PASSPHRASE=", "AWS_REGION=eu-west-1")
	shell.Dir = t.TempDir()
	return outsider{shell, keys, command[2:]}
}

func (o outsider) chatlake(t *testing.T, args ...string) stacktest.Result {
	t.Helper()
	return o.Try(t, "chatlake", slices.Concat(args[:1], o.flags, args[1:])...)
}

func (o outsider) cannotRead(t *testing.T, tables ...string) {
	t.Helper()
	for _, table := range tables {
		assert.Regexp(t, denied, o.chatlake(t, "query", "SELECT * FROM "+table).Stderr, table)
	}
}

func (l lake) analysts(t *testing.T) {
	analyst := l.outsider(t, "analyst")
	assert.Contains(t, analyst.chatlake(t, "query", "gaps", "--org", "<script>").Stdout, "Single sign-on")
	assert.Contains(t, analyst.chatlake(t, "query", "search", "--text", "x").Stderr, "search reads messages, which the policy")
	analyst.cannotRead(t, "messages", "gap_questions", "chat_insights", "word_counts_global", "users", "organizations")

	// What the console and the drivers call before any query.
	client, workgroup := athena.NewFromConfig(l.sandbox.AWSAs(analyst.keys)), l.Output(t, "analystWorkgroup")
	_, err := client.ListWorkGroups(t.Context(), &athena.ListWorkGroupsInput{})
	require.NoError(t, err)
	_, err = client.ListQueryExecutions(t.Context(), &athena.ListQueryExecutionsInput{WorkGroup: &workgroup})
	require.NoError(t, err)

	result := analyst.chatlake(t, "report")
	require.Zero(t, result.ExitCode, result.Output)
	assert.Regexp(t, "(?s)no examples.*does not allow reading chat_insights or .*no lineage", result.Stderr)
	path := filepath.Join(analyst.Dir, "report.html")
	assert.NotRegexp(t, "sso-34|Okta", readFile(t, path))
	page := openReport(t, path)
	assert.Contains(t, page.Text("#overview"), "2,411 chats")
	assert.Contains(t, page.Text("#lineage"), "only the stack's owners can read")
	page.Click("#gaps a", "Refunds")
	assert.Regexp(t, "no examples. It was written in the workgroup .* O'Neil & Sons", page.Text("#detail"))
}

func (l lake) chatReaders(t *testing.T) {
	reader := l.outsider(t, "chatReader")
	assert.Contains(t, reader.chatlake(t, "query", "gap-questions").Stdout, "Okta")
	reader.cannotRead(t, "chat_conversations", "users", "organizations", "rejected_rows")
	// Or analysts could read the chats in the result.
	assert.Regexp(t, denied, reader.chatlake(t, "query", "SELECT 1", "--workgroup", l.Output(t, "analystWorkgroup")).Stderr)

	path := filepath.Join(reader.Dir, "report.html")
	assert.Contains(t, reader.chatlake(t, "report").Stderr, "quotes people's questions")
	assert.Contains(t, readFile(t, path), "sso-34-1")
	assert.Contains(t, reader.chatlake(t, "report", "--no-examples").Stderr, "no examples")
	assert.NotRegexp(t, "sso-34|Okta", readFile(t, path))
}
