package assets

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachGroupReadsItsOwnTablesAndThoseOfLessTrustedGroups(t *testing.T) {
	analysts, chatReaders, owners := ReadableBy(Analysts), ReadableBy(ChatReaders), ReadableBy(Owners)
	assert.ElementsMatch(t, []string{"organization_names", "topics", "topics_by_day", "gaps"}, analysts)
	assert.Subset(t, chatReaders, append(analysts, "messages", "word_counts_by_day"))
	assert.NotContains(t, chatReaders, "chat_conversations", "it has the deleted chats")
	assert.Subset(t, owners, append(chatReaders, "users", "chat_conversations"))
	assert.NotContains(t, owners, "state_source_rows")
	assert.Len(t, ReadableBy(Job), len(Tables()), "a table has readers that are no group")
}
