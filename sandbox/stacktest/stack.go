package stacktest

import (
	_ "embed"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/box"
)

//go:embed short_job.py
var shortJob string

// Stack is a selected Pulumi stack in a private copy of the project.
type Stack struct {
	Name string
	// Dir holds the stack's Pulumi.yaml. Commands run there, and a test may change any file in it.
	Dir string

	sandbox     *Sandbox
	root        string
	env         []string
	hasShortJob bool
}

// NewStack copies the project and creates an empty stack in the copy. Its settings are the plain
// values of Pulumi.NAME.yaml if the project has that file, and otherwise those of Pulumi.dev.yaml.
func (s *Sandbox) NewStack(t testing.TB, name string) *Stack {
	t.Helper()
	return s.NewStackIn(t, ".", name)
}

// NewStackIn is NewStack for the Pulumi program in a folder of the project, such as "bootstrap".
func (s *Sandbox) NewStackIn(t testing.TB, folder, name string) *Stack {
	t.Helper()
	return s.newStack(t, s.copyProject(t, s.box.Tools.Project), folder, name)
}

func (s *Sandbox) newStack(t testing.TB, root, folder, name string) *Stack {
	t.Helper()
	stack := &Stack{Name: name, Dir: filepath.Join(root, folder), sandbox: s, root: root}
	require.NoError(t, box.CopySettings(stack.Dir, name, name))
	if _, err := os.Stat(box.SettingsFile(stack.Dir, name)); err != nil {
		require.NoError(t, box.CopySettings(stack.Dir, "dev", name))
	}
	stack.Pulumi(t, "stack", "init", name)
	return stack
}

// Checkout copies the stack's files as they are now to another path, and selects the stack there.
func (s *Stack) Checkout(t testing.TB) *Stack {
	t.Helper()
	other := *s
	other.root = s.sandbox.copyProject(t, s.root)
	other.Dir = other.root + strings.TrimPrefix(s.Dir, s.root)
	other.Pulumi(t, "stack", "select", s.Name)
	return &other
}

// WithEnv is the same stack with more variables, each KEY=value, for its commands.
func (s *Stack) WithEnv(variables ...string) *Stack {
	other := *s
	other.env = slices.Concat(s.env, variables)
	return &other
}

// As is the same stack with other AWS credentials for its commands.
func (s *Stack) As(keys aws.Credentials) *Stack {
	return s.WithEnv("AWS_ACCESS_KEY_ID="+keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY="+keys.SecretAccessKey,
		"AWS_SESSION_TOKEN="+keys.SessionToken)
}

// WriteFile writes a file, and its folders, at a path relative to Dir.
func (s *Stack) WriteFile(t testing.TB, path, content string) {
	t.Helper()
	path = filepath.Join(s.Dir, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

// SetJob replaces the job's entry point by ShortJob(python). The first call also turns topics off,
// so that the stack builds no runtime.
func (s *Stack) SetJob(t testing.TB, python string) {
	t.Helper()
	if !s.hasShortJob {
		s.hasShortJob = true
		s.Set(t, "topics", "false")
	}
	s.WriteFile(t, "assets/spark-with-iceberg.py", ShortJob(python))
}

// ShortJob is a script that runs the Python statements and then, like the real job, writes a
// summary to --summary. The statements can use os, sys and time, change the dict `summary`, call
// wait_for(path) to block until the test creates a local file, call s3(method, uri, body) as the
// execution role, and fail by sys.exit("message").
//
// A script that contains the word "spark", in any case, goes through spark-submit and waits for
// any other that does. Every other script starts at once.
func ShortJob(python string) string {
	return strings.Replace(shortJob, "# STATEMENTS", python, 1)
}

// Set runs `pulumi config set`. A key without a namespace is the project's.
func (s *Stack) Set(t testing.TB, key, value string) {
	t.Helper()
	s.Pulumi(t, "config", "set", "--plaintext", "--", key, value)
}

// SetSecret runs `pulumi config set --secret`.
func (s *Stack) SetSecret(t testing.TB, key, value string) {
	t.Helper()
	s.Pulumi(t, "config", "set", "--secret", "--", key, value)
}

// Unset runs `pulumi config rm`.
func (s *Stack) Unset(t testing.TB, key string) {
	t.Helper()
	s.Pulumi(t, "config", "rm", key)
}

// Up runs `pulumi up --yes --skip-preview`, which must succeed, and returns its output.
func (s *Stack) Up(t testing.TB) string {
	t.Helper()
	return s.Pulumi(t, "up", "--yes", "--skip-preview")
}

// Destroy runs `pulumi destroy --yes --skip-preview`, which must succeed, and returns its output.
func (s *Stack) Destroy(t testing.TB) string {
	t.Helper()
	return s.Pulumi(t, "destroy", "--yes", "--skip-preview")
}

// ExpectNoChanges runs `pulumi preview --refresh --expect-no-changes --diff`, which must succeed.
func (s *Stack) ExpectNoChanges(t testing.TB) {
	t.Helper()
	s.Pulumi(t, "preview", "--refresh", "--expect-no-changes", "--diff")
}

// Outputs are the stack's outputs, with secrets masked.
func (s *Stack) Outputs(t testing.TB) map[string]any {
	t.Helper()
	var outputs map[string]any
	require.NoError(t, json.Unmarshal([]byte(s.Pulumi(t, "stack", "output", "--json")), &outputs))
	return outputs
}

// Output is one output, which must exist and be a string.
func (s *Stack) Output(t testing.TB, name string) string {
	t.Helper()
	value, ok := s.Outputs(t)[name].(string)
	require.True(t, ok, "the stack has no string output %q", name)
	return value
}

func (s *Sandbox) copyProject(t testing.TB, from string) string {
	t.Helper()
	to, err := os.MkdirTemp(s.box.Dir, "project-") //nolint:usetesting // A stack may outlive its test.
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(to, programFiles{os.DirFS(from)}))
	return to
}

// programFiles hides what no Pulumi program of the project reads.
type programFiles struct{ fs.FS }

func (p programFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(p.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		unused := name == "." && slices.Contains([]string{"sandbox", "dist", "docs"}, entry.Name())
		// The files of a running `make sandbox` can vanish in the middle of a copy.
		passing := entry.Name() == "__pycache__" || strings.HasPrefix(entry.Name(), "Pulumi.sandbox")
		return unused || passing || strings.HasPrefix(entry.Name(), ".") || entry.Type() == fs.ModeSymlink
	}), err
}
