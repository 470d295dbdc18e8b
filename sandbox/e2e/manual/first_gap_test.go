//go:build slow

// Package manual follows the manual's walk-through in a clone of the latest commit.
package manual

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var figures = regexp.MustCompile(`[\d. -]+`)

func TestTheWalkThroughEndsInAGap(t *testing.T) {
	clone := filepath.Join(t.TempDir(), "chatlake")
	run(t, ".", "git", "clone", "--quiet", os.Getenv("SANDBOX_PROJECT"), clone)
	page, err := os.ReadFile(filepath.Join(clone, "docs", "first-gap.md"))
	require.NoError(t, err)
	exportChats(t, clone, blocks(page, "json")[0])

	commands := blocks(page, "sh")
	require.Equal(t, "make sandbox\n", commands[0])
	// RUN takes the place of a reader who types into the shell.
	script := filepath.Join(t.TempDir(), "typed.sh")
	require.NoError(t, os.WriteFile(script, []byte(strings.Join(commands[1:], "")), 0o600))
	output := run(t, clone, "make", "sandbox", "RUN=bash -e '"+script+"'")
	t.Log(output)

	// The figures are left out, since the model's arithmetic may differ between processors.
	for line := range strings.Lines(blocks(page, "text")[0]) {
		assert.Regexp(t, figures.ReplaceAllString(strings.TrimSpace(line), `[\d. -]+`), output)
	}
	for word, state := range map[string]string{"customs|duties": "ongoing", "quickbooks": "ongoing", "apple": "new", "gift": "fixed"} {
		assert.Regexp(t, `(?i:`+word+`).*  `+state+`  `, output)
	}
	assert.Regexp(t, `chat_\d+ .*(?i:customs|dut)`, output, "a question behind the gap")
	assert.FileExists(t, filepath.Join(clone, "report.html"))
}

func blocks(page []byte, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// exportChats writes the page's example, and then the sample's chats in the same form.
func exportChats(t *testing.T, clone, example string) {
	t.Helper()
	sample, err := os.ReadFile(filepath.Join(clone, "assets", "sample", "chat_conversations.csv"))
	require.NoError(t, err)
	rows, err := csv.NewReader(bytes.NewReader(sample)).ReadAll()
	require.NoError(t, err)
	lines := bytes.NewBufferString(example)
	for _, row := range rows[1:] {
		chat := map[string]any{"thread": row[0], "started": row[1], "user": row[4], "messages": json.RawMessage(row[6])}
		require.NoError(t, json.NewEncoder(lines).Encode(chat))
	}
	folder := filepath.Join(clone, "..", "my-chats")
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "chats.jsonl"), lines.Bytes(), 0o600))
}

func run(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MAKEFLAGS=")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}
