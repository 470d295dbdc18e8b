//go:build slow

// Package erasure follows `chatlake erase` with the real job, and then searches all that S3 has kept.
package erasure

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const (
	// The marker sorts after the other ids, so that it is also the upper bound in the manifests.
	marker = "xyzzy"
	user   = marker + " o'Größe"

	chats = `id,created_at,organization_id,user_id,conversation
kept,2025-03-01,org,ann,"[{""role"": ""user"", ""content"": ""wombat""}]"
xyzzy-1,2025-03-01,org,` + user + `,"[{""role"": ""user"", ""content"": ""xyzzy""}]"
xyzzy-2,2025-03-02,org,` + user + `,"[{""role"": ""user"", ""content"": ""xyzzy""}, {""role"": ""assistant"", ""content"": ""xyzzy""}]"
xyzzy-3,2025-03-03,xyzzy-org,ann,"[{""role"": ""user"", ""content"": ""xyzzy""}]"
xyzzy-4,2025-03-04,org,ann,"[{""role"": ""user"", ""content"": ""xyzzy""}]"
`
)

func TestNoVersionOfAnyFileHoldsWhatWasErased(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	stack := sandbox.NewStack(t, "dev")
	stack.WriteFile(t, "mine/chat_conversations.csv", chats)
	stack.WriteFile(t, "mine/users.csv", "id\nann\n"+user+"\n")
	stack.WriteFile(t, "mine/organizations.csv", "id,name\norg,Acme\nxyzzy-org,xyzzy\n")
	stack.WriteFile(t, "tables/texts.sql", "SELECT chat_id, text FROM messages")
	stack.WriteFile(t, "tables/fragile.sql", "SELECT CAST(assert_true(count(*) > 0) AS string) AS nothing FROM messages")
	stack.WriteFile(t, "mine.py", `def convert(chat): yield chat | {"conversation": chat["conversation"].replace("wombat", "quokka")}`)
	for key, value := range map[string]string{"rawDir": "mine", "tablesDir": "tables", "converter": "mine.py", "network": "none", "topics": "false"} {
		stack.Set(t, key, value)
	}
	stack.Up(t)
	bucket := stack.Output(t, "lakeBucket")
	query := func(sql string) string { return stack.Run(t, "chatlake", "query", "--format=csv", sql) }

	stack.WriteFile(t, "note.txt", marker)
	stack.Run(t, "aws", "s3", "cp", "note.txt", "s3://"+bucket+"/warehouse/my_copy/note.txt")
	stack.WriteFile(t, "note.txt", "a later version")
	stack.Run(t, "aws", "s3", "cp", "note.txt", "s3://"+bucket+"/warehouse/my_copy/note.txt")
	assert.Contains(t, stack.Try(t, "chatlake", "query", "DELETE FROM users WHERE id = 'ann'").Stderr, "use chatlake erase")
	before := holders(t, sandbox, stack, bucket)
	for _, file := range []string{`messages/data/.*\.parquet`, `messages/metadata/.*\.avro`, `texts/data/.*\.parquet`, `my_copy/.*note\.txt`} {
		require.Regexp(t, file, before, "the search must find the marker while it is there")
	}

	erase := []string{"erase", "--user", user, "--organization=xyzzy-org", "--chat=xyzzy-4", "--chat=misspelt"}
	unanswered := stack.Try(t, "chatlake", erase...)
	assert.Equal(t, 1, unanswered.ExitCode)
	assert.Regexp(t, `user +`+user+` +1 +2 +3 +2025-03-01 +2025-03-02`, unanswered.Stdout)
	assert.Regexp(t, `chat +xyzzy-4 +0 +1 +1 `, unanswered.Stdout)
	assert.Regexp(t, `organization +xyzzy-org +1 +1 +1 `, unanswered.Stdout)
	assert.Contains(t, unanswered.Stdout, `The tables have no chat "misspelt"`)
	assert.Contains(t, unanswered.Stdout, "Someone else has changed users ")
	assert.Equal(t, 1, strings.Count(unanswered.Stdout, "Someone else"))
	assert.Contains(t, unanswered.Stderr, "nothing was erased")
	assert.Empty(t, stack.Try(t, "aws", "s3", "ls", "s3://"+bucket+"/erasures/").Stdout)
	require.Len(t, sandbox.Runs(), 1, unanswered.Output)

	done := stack.Try(t, "chatlake", append(erase, "--yes")...)
	run := sandbox.Runs()[len(sandbox.Runs())-1]
	require.Zero(t, done.ExitCode, "%s\n%s\n%s", done.Output, run.Stdout, run.Stderr)
	t.Log(done.Output)
	assert.Empty(t, holders(t, sandbox, stack, bucket))
	assert.Contains(t, done.Stderr, "someone else had changed users")
	assert.Regexp(t, `(?s)cannot reach:.*raw files.*logs.*queries.*reports.*warehouse/my_copy, `, done.Stdout)
	assert.Equal(t, 1, strings.Count(done.Stdout, "no table that the job maintains"))
	assert.NotContains(t, run.Stdout+run.Stderr, marker)
	assert.Equal(t, "chat_id,text\nkept,quokka\n", query("SELECT * FROM texts"))

	stack.Set(t, "rebuild", "true")
	stack.Up(t)
	require.Len(t, sandbox.Runs(), 3)
	assert.Equal(t, "id\nkept\n", query("SELECT id FROM chat_conversations"))
	assert.Empty(t, holders(t, sandbox, stack, bucket))

	// With the last chat gone, the query of fragile.sql fails.
	despiteMistake := stack.Try(t, "chatlake", "erase", "--chat=kept", "--yes")
	assert.Zero(t, despiteMistake.ExitCode, despiteMistake.Output)
	assert.Equal(t, "id\n", query("SELECT id FROM chat_conversations"))
	assert.Contains(t, despiteMistake.Stderr, "the erasure is done, but run")
	for _, decision := range sandbox.Decisions() {
		assert.True(t, decision.Allowed, "%+v", decision)
	}
}

// holders downloads every version of every object in the warehouse, and lists those that hold the marker.
func holders(t *testing.T, sandbox *stacktest.Sandbox, stack *stacktest.Stack, bucket string) string {
	t.Helper()
	folder, count := t.TempDir(), 0
	client := s3.NewFromConfig(sandbox.AWS(), func(o *s3.Options) { o.UsePathStyle = true })
	pages := s3.NewListObjectVersionsPaginator(client, &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: new("warehouse/")})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		require.NoError(t, err)
		for _, version := range page.Versions {
			object, err := client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: version.Key, VersionId: version.VersionId})
			require.NoError(t, err)
			content, err := io.ReadAll(object.Body)
			require.NoError(t, err)
			require.NoError(t, object.Body.Close())
			count++
			parent, name := path.Split(*version.Key)
			require.NoError(t, os.MkdirAll(filepath.Join(folder, parent), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(folder, parent, fmt.Sprint(count, "-", name)), content, 0o600))
		}
	}
	require.Positive(t, count)
	found := stack.Run(t, filepath.Join(os.Getenv("SANDBOX_SPARK_ENV"), "bin", "python"), "tests/search.py", folder, marker)
	t.Logf("%d of %d versions hold the marker", strings.Count(found, "\n"), count)
	return found
}
