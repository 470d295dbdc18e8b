package pullrequests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

type job struct {
	If          string
	Permissions map[string]string
	Steps       []struct{ Uses, Run string }
}

// A workflow file, or with Runs a composite action.
type workflow struct {
	On          map[string]any
	Permissions map[string]string
	Jobs        map[string]job
	Runs        job
}

func inGitHub(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("../../../.github", path))
	require.NoError(t, err)
	return absolute
}

func load(t *testing.T, pattern string) map[string]workflow {
	t.Helper()
	files, err := filepath.Glob(inGitHub(t, pattern))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	all := map[string]workflow{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		var w workflow
		require.NoError(t, yaml.Unmarshal(text, &w))
		all[file] = w
	}
	return all
}

func TestActionsArePinnedAndNoExpressionReachesAShell(t *testing.T) {
	pinned := regexp.MustCompile(`^$|^\./|@[0-9a-f]{40}$`)
	for _, pattern := range []string{"workflows/*", "actions/*/action.y*ml"} {
		for file, w := range load(t, pattern) {
			steps := w.Runs.Steps
			for _, j := range w.Jobs {
				steps = append(steps, j.Steps...)
			}
			require.NotEmpty(t, steps, file)
			for _, step := range steps {
				assert.Regexp(t, pinned, step.Uses, file)
				assert.NotContains(t, step.Run, "${{", file)
			}
		}
	}
}

func TestForksGetNoCredentials(t *testing.T) {
	for file, w := range load(t, "workflows/*") {
		assert.Equal(t, map[string]string{}, w.Permissions, file)
		assert.Subset(t, []string{"push", "pull_request", "schedule", "workflow_dispatch"}, w.On, file)
		_, forPullRequests := w.On["pull_request"]
		for name, j := range w.Jobs {
			for _, access := range j.Permissions {
				if forPullRequests && access == "write" {
					assert.Contains(t, j.If, "head.repo.full_name == github.repository", "%s in %s", name, file)
				}
			}
		}
	}
}

func TestOnlyADemoStackCanBeDestroyed(t *testing.T) {
	for stack, want := range map[string]bool{
		"demo": true, "demo-My.Talk_2": true,
		"": false, "dev": false, "prod": false, "demolition": false, "demo-": false, "prod-demo": false,
		"demo\nprod": false, "demo-x/chatlake/prod": false, "demo --stack prod": false,
	} {
		guard := exec.CommandContext(t.Context(), inGitHub(t, "scripts/require-demo.sh"))
		guard.Env = append(os.Environ(), "STACK="+stack)
		output, err := guard.CombinedOutput()

		assert.Equal(t, want, err == nil, "%q", stack)
		assert.Equal(t, !want, strings.Contains(string(output), "Only a stack named demo"), "%q", stack)
	}

	var scripts string
	for _, step := range load(t, "workflows/destroy.yaml")[inGitHub(t, "workflows/destroy.yaml")].Jobs["destroy"].Steps {
		scripts += step.Run + "\n"
	}
	assert.Regexp(t, `(?s)require-demo\.sh.*pulumi destroy`, scripts)
}
