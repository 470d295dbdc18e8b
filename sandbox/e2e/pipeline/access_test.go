package pipeline

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/policy"
)

// unusedHere are the grants that a small, healthy run does not need.
var unusedHere = []string{
	"WriteOutput s3:AbortMultipartUpload", "ProbeDefaultDatabase glue:GetDatabase", "ProbeRawFolder s3:GetObject",
	"DescribeCatalog glue:GetCatalog", "ProbeErasures s3:GetObject",
}

func (l lake) jobRole(t *testing.T) string {
	t.Helper()
	return "--role-name=" + path.Base(l.Output(t, "executionRoleArn"))
}

func (l lake) jobPolicy(t *testing.T) string {
	t.Helper()
	return l.Run(t, "aws", "iam", "get-role-policy", l.jobRole(t), "--policy-name=chatlake", "--query=PolicyDocument")
}

func statements(t *testing.T, document string) []policy.Statement {
	t.Helper()
	var parsed struct{ Statement []policy.Statement }
	require.NoError(t, json.Unmarshal([]byte(document), &parsed))
	return parsed.Statement
}

func (l lake) thePoliciesPassParliament(t *testing.T) {
	// parliament matches only the types of resource that an action requires, and InvokeModel requires none.
	assert.Regexp(t, `^(MEDIUM - No resources match [^\n]*'bedrock:InvokeModel'[^\n]*\n){2}$`, l.Try(t, "parliament", "--string", l.jobPolicy(t)).Stdout)
	for _, output := range []string{"analystPolicyArn", "chatReaderPolicyArn"} {
		document := l.Run(t, "aws", "iam", "get-policy-version", "--policy-arn", l.Output(t, output),
			"--version-id=v1", "--query=PolicyVersion.Document")
		// Athena's guide grants these four on *, for the console.
		assert.Regexp(t, `^LOW - Unnecessary use of Resource \* .*`+
			`\['athena:GetDatabase', 'athena:GetTableMetadata', 'athena:ListDatabases', 'athena:ListTableMetadata'\].*\n$`,
			l.Try(t, "parliament", "--string", document).Stdout)
	}
}

func (l lake) theJobUsesWhatItIsGranted(t *testing.T) {
	role, granted := l.Output(t, "executionRoleArn"), statements(t, l.jobPolicy(t))
	var used []string
	for _, decision := range l.sandbox.Decisions() {
		if decision.RoleARN != role {
			continue
		}
		assert.True(t, decision.Allowed, "%+v", decision)
		for _, statement := range granted {
			// Every Glue call names the catalog, so the catalog does not tell which statement was needed.
			if !strings.HasSuffix(decision.Resource, ":catalog") && covers(statement, decision.Resource) {
				used = append(used, statement.Sid+" "+decision.Action)
			}
		}
	}
	var unused []string
	for _, statement := range granted {
		for _, action := range statement.Action {
			if grant := statement.Sid + " " + action; !slices.Contains(used, grant) {
				unused = append(unused, grant)
			}
		}
	}
	assert.ElementsMatch(t, unusedHere, unused)
}

func covers(statement policy.Statement, resource string) bool {
	return slices.ContainsFunc(statement.Resource, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(resource)
	})
}

func (l lake) theJobFailsWithoutAGrant(t *testing.T) {
	granted := statements(t, l.jobPolicy(t))
	for i := range granted {
		granted[i].Action = slices.DeleteFunc(granted[i].Action, func(action string) bool { return action == "glue:GetTable" })
	}
	narrower, err := policy.Document(granted...)
	require.NoError(t, err)
	l.Run(t, "aws", "iam", "put-role-policy", l.jobRole(t), "--policy-name=chatlake", "--policy-document", narrower)

	l.Set(t, "runId", "without-a-grant")
	result := l.TryPulumi(t, "up", "--yes", "--skip-preview")
	assert.NotZero(t, result.ExitCode)
	assert.Contains(t, result.Output, "glue:GetTable")
}

// It leaves the policy attached, which must not hold up a destroy.
func (l lake) analystsReadOnlyTheCounts(t *testing.T) {
	outputs := l.Outputs(t)
	role := l.sandbox.CreateRole(t, "/chatlake/", "analyst", outputs["analystPolicyArn"].(string))
	analyst := l.As(l.sandbox.AssumeRole(role))
	ask := func(workgroup any, table string) (allowed bool) {
		result := analyst.Try(t, "chatlake", "query", "--workgroup", workgroup.(string), "SELECT * FROM "+table+" LIMIT 1")
		if result.ExitCode != 0 {
			assert.Regexp(t, `(?i)denied|not authorized`, result.Output)
		}
		return result.ExitCode == 0
	}
	assert.True(t, ask(outputs["analystWorkgroup"], "gaps"))
	for _, table := range tables {
		assert.False(t, ask(outputs["analystWorkgroup"], table), table)
	}
	assert.False(t, ask(outputs["analystWorkgroup"], ownTable), "an own table may hold any text")
	assert.False(t, ask(outputs["workgroup"], "gaps"), "the main workgroup holds others' results")

	lakeURI := "s3://" + outputs["lakeBucket"].(string)
	for _, command := range [][]string{
		{"s3", "cp", outputs["rawUri"].(string) + "/users.csv", "-"},
		{"s3", "ls", lakeURI + "/warehouse/users/"},
	} {
		assert.Regexp(t, `403|AccessDenied`, analyst.Try(t, "aws", command...).Stderr, command)
	}
}
