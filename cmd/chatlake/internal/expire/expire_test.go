package expire

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"chatlake/cmd/chatlake/internal/stack"
)

func TestOnlyAnUnprotectedStackPastItsLifetimeExpires(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	entry := func(kind string, hoursAgo time.Duration, lifetime string) update {
		return update{Kind: kind, StartTime: now.Add(-hoursAgo * time.Hour), Config: stack.Config{"chatlake:lifetime": {Value: lifetime}}}
	}
	old := entry("update", 49, "2d")

	for _, c := range []struct {
		history   []update
		resources []resource
		want      Verdict
	}{
		{[]update{old}, []resource{{}}, Verdict{true, "its lifetime ended at 2026-03-10 11:00 UTC"}},
		{[]update{entry("destroy", 1, ""), entry("refresh", 2, "2d"), old}, nil, Verdict{true, "its lifetime ended at 2026-03-10 11:00 UTC"}},
		{[]update{entry("update", 1, "12h"), old}, nil, Verdict{false, "its lifetime ends at 2026-03-10 23:00 UTC"}},
		{[]update{entry("update", 48, ""), old}, nil, Verdict{false, "its latest update set no valid lifetime"}},
		{[]update{old}, []resource{{}, {Protect: true}}, Verdict{false, "it is protected"}},
		{nil, nil, Verdict{false, "no update of it has ended"}},
	} {
		assert.Equal(t, c.want, judge(c.history, c.resources, now))
	}
}
