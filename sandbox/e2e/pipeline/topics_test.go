package pipeline

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (l lake) upShowsTheFirstThreeGaps(t *testing.T) {
	outputs := l.Outputs(t)
	require.Len(t, outputs["topGaps"], 3)
	for i, item := range outputs["summary"].(row)["gaps"].([]any) {
		gap := item.(row)
		counted := l.query(t, fmt.Sprintf(`SELECT label, sum(chats) AS chats, sum(unanswered) AS unanswered
			FROM topics_by_day JOIN topics USING (topic_id) WHERE topic_id = %.0f GROUP BY label`, gap["topicId"]))[0]
		line := fmt.Sprintf("%s: %.0f of %.0f chats unanswered", counted["label"], counted["unanswered"], counted["chats"])
		assert.Equal(t, line, outputs["topGaps"].([]any)[i])
		assert.Regexp(t, `(?s)topWords.*`+regexp.QuoteMeta(line), l.upOutput, "below the long summary")
	}
}

func (l lake) onlyTheBuildWritesTheRuntime(t *testing.T) {
	build, job := l.sandbox.Runs()[0], l.jobRuns()[0]
	require.NotEqual(t, build.RoleARN, job.RoleARN)
	archive := regexp.MustCompile(`spark.archives=(\S+)#`).FindStringSubmatch(job.Parameters)
	require.NotNil(t, archive, job.Parameters)
	assert.Contains(t, build.Stdout, archive[1])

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
