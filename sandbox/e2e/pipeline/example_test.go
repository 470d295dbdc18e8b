package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"chatlake/sandbox/stacktest"
)

func TestTheExampleRunsItsOwnScript(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	l := lake{Stack: sandbox.NewStackIn(t, "examples/own-job", "dev"), sandbox: sandbox}
	l.Up(t)

	assert.Equal(t, row{"tickets_by_queue": 2.0}, l.Outputs(t)["summary"].(row)["rowCounts"])
	assert.Equal(t, []row{
		{"queue": "billing", "tickets": 2.0, "minutes_to_close": 21.0}, {"queue": "shipping", "tickets": 1.0, "minutes_to_close": 45.0},
	}, l.query(t, "SELECT * FROM tickets_by_queue ORDER BY queue"))
	assert.Empty(t, sandbox.Calls("CreateNamedQuery"))
	assert.NotContains(t, l.Pulumi(t, "stack", "--show-urns"), "chatlake_job")
}
