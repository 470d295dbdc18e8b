package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheJobReadsExportsByNameAndOtherSourcesBySuffix(t *testing.T) {
	exports, chats := Job{}, Job{Source: "chats"}
	for _, path := range []string{
		"USERS.CSV.GZ", "users.snappy.parquet", "chat_conversations.jsonl.gz", "users/a=1/000", "users_0000_part_00",
		"users_2025-03-05.csv", "2025/03/05/users.csv", "export-20250305/users/a.csv",
	} {
		assert.True(t, exports.Reads(path), path)
	}
	for _, path := range []string{"users.old.csv", "users2.csv", "2025/03/day.json", "2025/03/11/17/chats-1-2025-03-11-17-00-01-0a1b"} {
		assert.False(t, exports.Reads(path), path)
		assert.True(t, chats.Reads(path), path)
	}
	for _, path := range []string{"users/notes.txt", "LICENSE", "AWSDynamoDB/0174-0a1b/manifest-files.json"} {
		assert.False(t, chats.Reads(path), path)
	}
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
