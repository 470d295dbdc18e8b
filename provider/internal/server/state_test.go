package server_test

import (
	"encoding/json"
	"os"
	"testing"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/stretchr/testify/require"
)

// Stacks hold state as testdata/state-1.0.0.json does. Never edit that file: add another for a new form.
func TestReleasedStateStaysReadable(t *testing.T) {
	text, err := os.ReadFile("testdata/state-1.0.0.json")
	require.NoError(t, err)
	var state struct{ Cleanup, Settings, Job map[string]any }
	require.NoError(t, json.Unmarshal(text, &state))

	scenario(t, "and causes no run", func(t *testing.T, s *stack) {
		s.application = s.createApplication("abc")
		s.cleanup = stored{id: "abc", outputs: props(state.Cleanup)}
		s.settings = stored{id: "app1-abcdefgh", outputs: props(state.Settings)}
		s.job = stored{id: "chatlake-dev", outputs: props(state.Job)}
		s.jobInputs["summaryUri"] = state.Job["summaryUri"]
		require.Equal(t, []string{"managedLogsOff"}, s.changes())
		require.NoError(t, s.refresh())
		for name, value := range props(state.Job).All {
			require.Equal(t, value, s.job.outputs.Get(name), name)
		}
		require.NoError(t, s.destroy())
		require.Empty(t, s.applications)
	})

	// A newer release must find the run that a killed update of an older one left.
	scenario(t, "and runs keep their names", func(t *testing.T, s *stack) {
		s.jobInputs["settingsId"], s.jobInputs["summaryUri"] = "app1-abcdefgh", state.Job["summaryUri"]
		s.up()
		require.Equal(t, "chatlake-dev-up-c7ad40684582edde", *s.runs[0].Name)
	})

	scenario(t, "and the schema names the resources", func(t *testing.T, s *stack) {
		require.NoError(t, s.command(func() error {
			schema, err := s.provider.GetSchema(p.GetSchemaRequest{})
			require.Contains(t, schema.Schema, `"chatlake:index:ApplicationSettings"`)
			require.Contains(t, schema.Schema, `"chatlake:index:JobRun"`)
			require.Contains(t, schema.Schema, `"chatlake:index:ApplicationCleanup"`)
			return err
		}))
	})
}
