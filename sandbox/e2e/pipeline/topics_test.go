package pipeline

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (l lake) theSampleHasGapsInEachState(t *testing.T) {
	gaps, questions := l.query(t, "gaps"), l.query(t, "gap-questions")
	place := func(rows []row, word string) int {
		i := slices.IndexFunc(rows, func(r row) bool { return regexp.MustCompile("(?i)" + word).MatchString(r["label"].(string)) })
		require.GreaterOrEqual(t, i, 0, "no label has %s: %v", word, rows)
		return i
	}
	for word, state := range map[string]string{"customs|duties": "ongoing", "quickbooks": "ongoing", "apple": "new", "gift": "fixed"} {
		assert.Equal(t, state, gaps[place(gaps, word)]["state"], word)
		assert.NotEmpty(t, questions[place(questions, word)]["question"], word)
	}
	assert.Less(t, place(gaps, "customs|duties"), 3)
	assert.Equal(t, "fixed", gaps[len(gaps)-1]["state"])
}

func (l lake) theFirstThreeGapsAreASecretOutput(t *testing.T) {
	var lines []string
	require.NoError(t, json.Unmarshal([]byte(l.Pulumi(t, "stack", "output", "topGaps", "--json", "--show-secrets")), &lines))
	require.Len(t, lines, 3)
	plain := l.upOutput + l.Pulumi(t, "stack", "export")
	for i, gap := range l.query(t, "gaps")[:3] {
		assert.Contains(t, lines[i], gap["label"])
		assert.NotContains(t, plain, gap["label"])
	}
}

const reader = "support@example.com"

func (l lake) aDigestArrives(t *testing.T) {
	mails := l.sandbox.Mails()
	require.Len(t, mails, 1)
	t.Log(mails[0].Subject + "\n" + mails[0].Body)
	assert.Equal(t, reader, mails[0].To)
	assert.Regexp(t, `^Gaps in chatlake_dev: \d opened, 1 fixed$`, mails[0].Subject)
	assert.Regexp(t, `(?is)Opened:.*quickbooks.*Fixed:.*gift`, mails[0].Body)
	assert.NotContains(t, mails[0].Body, l.query(t, "gap-questions")[0]["question"])
	assert.Regexp(t, `:sns:.*-digest$`, l.Output(t, "digestTopicArn"))
}

func (l lake) onlyTheBuildWritesTheRuntime(t *testing.T) {
	build, job := l.sandbox.Runs()[0], l.jobRuns()[0]
	require.NotEqual(t, build.RoleARN, job.RoleARN)
	archive := regexp.MustCompile(`spark.archives=(\S+)#`).FindStringSubmatch(job.Parameters)
	require.NotNil(t, archive, job.Parameters)
	assert.Contains(t, build.Stdout, archive[1])
	for _, decision := range l.sandbox.Decisions() {
		// After a write, S3A tries to delete the markers of the folders above it, and ignores a denial.
		isMarker := decision.Action == "s3:DeleteObject" && strings.HasSuffix(decision.Resource, "/")
		assert.True(t, decision.Allowed || isMarker || decision.RoleARN != build.RoleARN, "%+v", decision)
	}

	for role, commands := range map[string][][]string{
		job.RoleARN:   {{"cp", "Pulumi.yaml", archive[1]}, {"rm", archive[1]}},
		build.RoleARN: {{"cp", l.Output(t, "rawUri") + "/users.csv", "-"}, {"cp", "Pulumi.yaml", job.EntryPoint}},
	} {
		for _, command := range commands {
			result := l.As(l.sandbox.AssumeRole(role)).Try(t, "aws", append([]string{"s3"}, command...)...)
			assert.Regexp(t, `403|AccessDenied`, result.Stderr, strings.Join(command, " "))
		}
	}
}
