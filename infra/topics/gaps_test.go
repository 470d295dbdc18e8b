package topics_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/topics"
)

func linesOf(t *testing.T, summary map[string]any) any {
	t.Helper()
	result, err := internals.UnsafeAwaitOutput(t.Context(), topics.Gaps(pulumi.ToMap(summary).ToMapOutput()))
	require.NoError(t, err)
	return result.Value
}

func TestTheOpenGapsAreInTheJobsWords(t *testing.T) {
	assert.Equal(t, []string{"Refunds (new): 72% unanswered", "Fax (ongoing): 40% handed over"}, linesOf(t, map[string]any{
		"gaps":  []any{map[string]any{"text": "Refunds (new): 72% unanswered"}, map[string]any{"text": "Fax (ongoing): 40% handed over"}},
		"fixed": []any{map[string]any{"text": "Invoices (fixed): 3% unanswered"}},
	}))
}

func TestASummaryThatAnEarlierJobLeftInTheStateGivesNoLines(t *testing.T) {
	assert.Equal(t, []string{}, linesOf(t, map[string]any{
		"gaps": []any{map[string]any{"topicId": 3.0, "label": "Refunds", "chats": 80.0, "unanswered": 57.0}},
	}))
	assert.Equal(t, []string{}, linesOf(t, map[string]any{}))
}
