package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheJobReadsExportsByNameAndOtherSourcesBySuffix(t *testing.T) {
	exports, chats := Job{}, Job{Source: "chats"}
	for _, path := range []string{"USERS.CSV.GZ", "users.snappy.parquet", "chat_conversations.jsonl.gz", "users/a=1/000", "users_0000_part_00"} {
		assert.True(t, exports.Reads(path), path)
	}
	for _, path := range []string{"users.old.csv", "users2.csv", "2025/03/day.json"} {
		assert.False(t, exports.Reads(path), path)
		assert.True(t, chats.Reads(path), path)
	}
	assert.False(t, chats.Reads("users/notes.txt"))
}

func TestKeepHistoryGivesAFlagOnlyWhenItIsSet(t *testing.T) {
	for text, want := range map[string][]string{"true": {"--keep-history"}, "false": {"--no-keep-history"}} {
		var field *bool
		all := settings{"keepHistory": optionalBoolean(&field).flag("--keep-history")}
		assert.Empty(t, all.flags())
		require.NoError(t, all.set("keepHistory", text))
		assert.Equal(t, want, all.flags())
	}
}
