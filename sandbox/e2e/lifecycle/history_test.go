//go:build slow

package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"chatlake/sandbox/stacktest"
)

// TestFilesThatALifecycleRuleTakes runs the real job, on a whole bucket, since its listing of S3 differs from that of a disk.
func TestFilesThatALifecycleRuleTakes(t *testing.T) {
	t.Parallel()
	const folder = "s3://their-exports/chat_conversations/"
	stack := stacktest.Start(t).NewStack(t, "dev")
	upload := func(id, class string) {
		stack.WriteFile(t, "chat.csv", "id,created_at,conversation\n"+id+",2025-03-01,[]\n")
		stack.Run(t, "aws", "s3", "cp", "--storage-class", class, "chat.csv", folder+id+".csv")
	}
	chats := func() string {
		return stack.Run(t, "chatlake", "query", "--format=csv", "SELECT id FROM chat_conversations ORDER BY id")
	}
	stack.Run(t, "aws", "s3", "mb", "s3://their-exports")
	upload("first", "STANDARD")
	upload("second", "STANDARD")
	stack.Pulumi(t, "config", "set-all", "--plaintext=network=none", "--plaintext=topics=false",
		"--plaintext=rawDir=", "--plaintext=rawUri=s3://their-exports")
	stack.Up(t)

	upload("first", "GLACIER")
	stack.Set(t, "rebuild", "true")
	stack.Set(t, "keepHistory", "false")
	refused := stack.TryPulumi(t, "up", "--yes")
	assert.NotZero(t, refused.ExitCode)
	assert.Regexp(t, "archived in S3 Glacier.*keepHistory", refused.Output)

	stack.Run(t, "aws", "s3", "rm", folder+"first.csv")
	stack.Unset(t, "keepHistory")
	stack.Up(t)
	assert.Equal(t, "id\nfirst\nsecond\n", chats(), "in S3, a removed file keeps its rows by default")
}
