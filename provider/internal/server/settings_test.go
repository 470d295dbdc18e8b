package server_test

import (
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/require"
)

func TestSettings(t *testing.T) {
	for input, value := range map[string]any{
		"releaseLabel": "emr-7.11.0", "architecture": "ARM64", "logUri": "s3://logs/other", "maxCpu": 8, "maxMemoryGb": 32,
		"maxDiskGb": 100, "idleTimeoutMinutes": 1, "sparkDefaults": map[string]any{"spark.driver.cores": "2"},
	} {
		scenario(t, input+" changes right after a job", func(t *testing.T, s *stack) {
			s.up()
			s.settingsInputs[input] = value
			require.NotEmpty(t, s.changes())
			s.up()
			require.NoError(t, s.refresh())
			require.True(t, s.wantedSettings().Equals(s.settings.inputs), "the application holds %v", s.settings.inputs)
		})
	}

	scenario(t, "no log goes to storage that AWS manages", func(t *testing.T, s *stack) {
		s.up()
		require.False(t, *s.applications[s.application].MonitoringConfiguration.ManagedPersistenceMonitoringConfiguration.Enabled)
	})

	scenario(t, "a change waits for runs, and kills or repeats none", func(t *testing.T, s *stack) {
		s.killedUp()
		s.submit(s.application, "by hand", job{duration: time.Hour})
		s.settingsInputs["maxCpu"] = 8
		s.up()
		require.Contains(t, s.log.text, "The settings change once job run run2 (by hand) has ended.")
		require.Equal(t, states{success, success}, s.states())
		require.Equal(t, "run1", s.output("jobRunId"))
	})

	scenario(t, "but not for ever", func(t *testing.T, s *stack) {
		s.up()
		s.submit(s.application, "stream", job{duration: 100 * time.Hour})
		s.settingsInputs["maxCpu"] = 8
		require.ErrorContains(t, s.tryUp(), "was still busy after 2h0m0s")
		require.Equal(t, states{success, running}, s.states())
	})

	for _, operation := range []string{"StopApplication", "UpdateApplication"} {
		scenario(t, "a scheduled run starts just before "+operation, func(t *testing.T, s *stack) {
			s.up()
			s.before[operation] = func() { s.submit(s.application, "scheduled", job{}) }
			s.settingsInputs["maxCpu"] = 8
			s.up()
			require.Equal(t, "8 vCPU", *s.applications[s.application].MaximumCapacity.Cpu)
			require.Equal(t, states{success, success}, s.states())
		})
	}

	scenario(t, "a value that AWS refuses fails soon", func(t *testing.T, s *stack) {
		s.fail("UpdateApplication", 100, invalid("no such release"))
		require.ErrorContains(t, s.tryUp(), "no such release")
		require.Equal(t, 3, s.count("UpdateApplication"))
	})

	scenario(t, "a refresh finds edits, and up undoes only those to its own settings", func(t *testing.T, s *stack) {
		s.up()
		app := s.applications[s.application]
		theirs := types.Configuration{Classification: aws.String("spark-driver-log4j2")}
		app.SchedulerConfiguration = &types.SchedulerConfiguration{MaxConcurrentRuns: aws.Int32(15)}
		app.RuntimeConfiguration = []types.Configuration{theirs}
		app.MaximumCapacity.Cpu = aws.String("16vCPU")
		require.NoError(t, s.refresh())
		require.Equal(t, []string{"maxConcurrentRuns", `sparkDefaults["spark.sql.defaultCatalog"]`}, s.changes())

		s.up()
		require.NoError(t, s.refresh())
		require.Empty(t, s.changes())
		require.Contains(t, app.RuntimeConfiguration, theirs)
		require.Len(t, s.runs, 1)
	})

	scenario(t, "a secret default stays secret", func(t *testing.T, s *stack) {
		s.settingsInputs["sparkDefaults"] = map[string]any{"url": &resource.Secret{Element: resource.NewProperty("hidden")}}
		s.up()
		require.True(t, s.settings.outputs.Get("sparkDefaults").HasSecrets())
		require.NoError(t, s.refresh())
		require.True(t, s.settings.outputs.Get("sparkDefaults").HasSecrets())
		require.True(t, s.settings.inputs.Get("sparkDefaults").HasSecrets())
	})

	scenario(t, "a new application replaces them, deleting first and letting runs finish", func(t *testing.T, s *stack) {
		s.up()
		s.submit(s.application, "by hand", job{duration: time.Hour})
		s.settingsInputs["applicationId"] = unknown
		require.NoError(t, s.command(func() error {
			_, diff, err := s.plan(settingsURN, s.settings, s.wantedSettings())
			require.NoError(t, err)
			require.Equal(t, p.UpdateReplace, diff.DetailedDiff["applicationId"].Kind)
			require.True(t, diff.DeleteBeforeReplace)
			return s.delete(settingsURN, &s.settings)
		}))
		require.Equal(t, states{success, success}, s.states())
		require.True(t, s.applications[s.application].stopped())
	})
}

func TestDestroy(t *testing.T) {
	for name, prepare := range map[string]func(*stack){
		"right after a job": (*stack).up,
		"after a killed up": (*stack).killedUp,
		"after a failed up": func(s *stack) {
			s.jobs = []job{{state: failed}}
			require.Error(s.t, s.tryUp())
		},
		"after the application was deleted": func(s *stack) {
			s.up()
			delete(s.applications, s.application)
		},
		"when a deleted application's runs may not be listed": func(s *stack) {
			s.up()
			delete(s.applications, s.application)
			s.fail("ListJobRuns", 1, errors.New("AccessDeniedException"))
		},
		"with an application that the state does not know": func(s *stack) {
			s.up()
			s.submit(s.createApplication(s.cleanup.id), "stray", job{duration: time.Hour})
		},
		"when AWS refuses a cancellation at first": func(s *stack) {
			s.jobs = []job{{duration: time.Hour}}
			s.killedUp()
			s.fail("CancelJobRun", 2, &types.ConflictException{})
		},
		"when a run starts meanwhile": func(s *stack) {
			s.up()
			s.before["StopApplication"] = func() { s.submit(s.application, "late", job{duration: time.Hour}) }
		},
	} {
		scenario(t, name, func(t *testing.T, s *stack) {
			prepare(s)
			require.NoError(t, s.destroy())
			require.Empty(t, s.applications)
			require.Empty(t, s.unfinished(""))

			earlier := len(s.runs)
			s.up()
			require.Len(t, s.runs, earlier+1)
		})
	}

	scenario(t, "leaves another stack's application of the same name, and a terminated one", func(t *testing.T, s *stack) {
		s.up()
		s.applications[s.application].State = types.ApplicationStateTerminated
		s.submit(s.createApplication("another"), "theirs", job{duration: time.Hour})
		require.NoError(t, s.destroy())
		require.Zero(t, s.count("DeleteApplication"))
		require.Equal(t, states{success, running}, s.states())
	})

	scenario(t, "a new network keeps the cleanup", func(t *testing.T, s *stack) {
		s.up()
		_, diff, err := s.plan(cleanupURN, s.cleanup, props(map[string]any{"name": "chatlake-dev", "subnetIds": []any{"subnet-1"}}))
		require.NoError(t, err)
		require.Equal(t, p.Add, diff.DetailedDiff["subnetIds"].Kind)
	})

	scenario(t, "names the runs that it cancels", func(t *testing.T, s *stack) {
		s.up()
		s.submit(s.application, "first", job{})
		s.submit(s.application, "second", job{})
		require.NoError(t, s.destroy())
		require.Contains(t, s.log.text, "WARN Cancelling job run run2 (first)")
		require.Equal(t, states{success, cancelled, cancelled}, s.states())
	})

	scenario(t, "an up on a deleted application says what to do", func(t *testing.T, s *stack) {
		s.up()
		delete(s.applications, s.application)
		s.triggers["code"] = "B"
		require.ErrorContains(t, s.tryUp(), "pulumi up --refresh")
		require.NoError(t, s.refresh())
		s.up()
		require.Equal(t, "app2", *s.runs[1].ApplicationId)
	})
}
