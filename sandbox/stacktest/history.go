package stacktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/box"
)

// NewStackAt is NewStack for the project as it was at a commit.
func (s *Sandbox) NewStackAt(t testing.TB, commit, name string) *Stack {
	t.Helper()
	archive, root := filepath.Join(t.TempDir(), "project.tar"), t.TempDir()
	output, err := exec.Command("git", "-C", s.box.Tools.Project, "archive", "--output="+archive, commit).CombinedOutput()
	require.NoError(t, err, "this test needs a clone with its whole history (git fetch --unshallow): %s", output)
	output, err = exec.Command("tar", "-xf", archive, "-C", root).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return s.newStack(t, root, ".", name)
}

// Upgrade selects the stack, with its settings, in a copy of the project as it is now.
func (s *Stack) Upgrade(t testing.TB) *Stack {
	t.Helper()
	other := *s
	other.root = s.sandbox.copyProject(t, s.sandbox.box.Tools.Project)
	other.Dir = other.root
	settings, err := os.ReadFile(box.SettingsFile(s.Dir, s.Name))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(box.SettingsFile(other.Dir, s.Name), settings, 0o600))
	other.Pulumi(t, "stack", "select", s.Name)
	return &other
}
