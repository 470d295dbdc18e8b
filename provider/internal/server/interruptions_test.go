package server_test

import (
	"testing"
	"time"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/stretchr/testify/require"
)

func TestInterrupt(t *testing.T) {
	scenario(t, "cancels the run, which the next up repeats", func(t *testing.T, s *stack) {
		s.interruptAfter = jobTime / 2
		require.EqualError(t, s.tryUp(), "job run run1 was cancelled, because the update was interrupted")
		require.Equal(t, states{cancelled}, s.states())
		s.up()
		require.Equal(t, states{cancelled, success}, s.states())
	})

	scenario(t, "cancels a run that is just being submitted", func(t *testing.T, s *stack) {
		s.before["StartJobRun"] = func() { require.NoError(t, s.provider.Cancel()) }
		require.Error(t, s.tryUp())
		require.Equal(t, states{cancelled}, s.states())
	})

	scenario(t, "keeps a success that came first", func(t *testing.T, s *stack) {
		s.interruptAfter = jobTime / 2
		s.before["CancelJobRun"] = func() { time.Sleep(jobTime) }
		s.up()
		require.Equal(t, states{success}, s.states())
		require.NotEmpty(t, s.output("summary"))
	})

	scenario(t, "a custom timeout cancels too", func(t *testing.T, s *stack) {
		s.application = s.createApplication("")
		require.Error(t, s.command(func() error {
			_, err := s.provider.Create(p.CreateRequest{Urn: jobURN, Properties: s.wantedJob(), Timeout: 10})
			return err
		}))
		require.Equal(t, states{cancelled}, s.states())
	})

	scenario(t, "a provider that outlives its engine leaves the run going", func(t *testing.T, s *stack) {
		s.outlivesEngine = true
		s.killedUp()
		require.Equal(t, states{running}, s.states())
	})
}

func TestAfterAKill(t *testing.T) {
	scenario(t, "attaches", func(t *testing.T, s *stack) {
		s.killedUp()
		s.up()
		require.Contains(t, s.log.text, "Attaching to job run run1")
		require.Equal(t, states{success}, s.states())
	})

	scenario(t, "adopts a success, behind any number of scheduled runs", func(t *testing.T, s *stack) {
		s.up()
		s.triggers["code"] = "B"
		s.killedUp()
		for range 5 {
			time.Sleep(time.Hour)
			s.submit(s.application, "chatlake-dev", job{})
		}
		s.up()
		require.Contains(t, s.log.text, "Adopting job run run2")
		require.Equal(t, "run2", s.output("jobRunId"))
		require.Equal(t, "run2", s.output("summary").(map[string]any)["runId"])
		require.Len(t, s.runs, 7)
	})

	scenario(t, "finds a run whose reply was lost", func(t *testing.T, s *stack) {
		s.loseReply("StartJobRun")
		require.Error(t, s.tryUp())
		s.up()
		require.Equal(t, states{success}, s.states())
	})

	scenario(t, "gets the same run by its token while AWS does not list it yet", func(t *testing.T, s *stack) {
		s.killedUp()
		s.runs[0].unlisted = true
		s.up()
		require.Equal(t, 2, s.count("StartJobRun"))
		require.Equal(t, states{success}, s.states())
	})

	scenario(t, "does not adopt a failure", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed}}
		s.killedUp()
		time.Sleep(jobTime)
		s.up()
		require.Equal(t, states{failed, success}, s.states())
	})

	scenario(t, "replaces a run for other inputs", func(t *testing.T, s *stack) {
		s.killedUp()
		s.triggers["code"] = "B"
		s.up()
		require.Equal(t, states{cancelled, success}, s.states())
		require.Equal(t, 1, s.mostOwnAtOnce)
	})

	scenario(t, "runs again when the inputs go back to what the state says", func(t *testing.T, s *stack) {
		s.up()
		s.triggers["code"] = "B"
		s.killedUp()
		time.Sleep(jobTime)
		s.triggers["code"] = "A"
		require.Equal(t, []string{"jobRunId"}, s.changes())
		s.up()
		require.Equal(t, states{success, success, success}, s.states())
		require.Empty(t, s.changes())
	})

	scenario(t, "does not adopt from a stack whose destroy left the application", func(t *testing.T, s *stack) {
		s.up()
		require.NoError(t, s.command(s.deleteJobAndSettings))
		s.up()
		require.Equal(t, states{success, success}, s.states())
	})
}

func TestAnotherRun(t *testing.T) {
	scenario(t, "ours queues behind it and says so", func(t *testing.T, s *stack) {
		s.up()
		theirs := s.submit(s.application, "by \x1b[1mhand", job{duration: time.Hour})
		s.triggers["code"] = "B"
		s.up()
		require.Contains(t, s.log.text, "Job run run3 is queued behind run2 (by hand)")
		require.Equal(t, states{success, success, success}, s.states())
		require.True(t, s.runs[2].EndedAt.After(*theirs.EndedAt))
	})

	scenario(t, "Ctrl-C cancels only ours", func(t *testing.T, s *stack) {
		s.up()
		s.submit(s.application, "chatlake-dev-up-by-hand", job{duration: time.Hour})
		s.triggers["code"], s.interruptAfter = "B", time.Minute
		require.Error(t, s.tryUp())
		require.Equal(t, states{success, running, cancelled}, s.states())
	})
}
