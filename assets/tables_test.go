package assets

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachGroupReadsItsOwnTablesAndThoseOfLessTrustedGroups(t *testing.T) {
	analysts, chatReaders, owners := ReadableBy(Analysts), ReadableBy(ChatReaders), ReadableBy(Owners)
	assert.Contains(t, analysts, "word_counts_global")
	assert.NotContains(t, analysts, "chat_conversations")
	assert.Subset(t, chatReaders, append(analysts, "chat_conversations"))
	assert.NotContains(t, chatReaders, "users")
	assert.Subset(t, owners, append(chatReaders, "users"))
	assert.NotContains(t, owners, "state_source_rows")
	assert.Len(t, ReadableBy(Job), len(Tables()), "a table has readers that are no group")
}
