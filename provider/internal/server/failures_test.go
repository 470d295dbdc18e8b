package server_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/stretchr/testify/require"
)

const (
	roleDetails  = "Could not assume runtime role arn:aws:iam::123456789012:role/job because it doesn't exist."
	quotaDetails = "Job failed as account has reached the service limit on the maximum vCPU it can use concurrently."
)

func TestFailedRun(t *testing.T) {
	const noise = "java.lang.IllegalStateException: class loader is closed\n\tat org.Example.run(Example.java:1)\n"
	const logs = "\nLogs: s3://logs/emr/applications/app1/jobs/run1/SPARK_DRIVER/"
	scenario(t, "gives the job's last words, without what they quote", func(t *testing.T, s *stack) {
		s.jobs = []job{{
			state: failed, details: "ExitCode: 1. Last few exceptions: ValueError: secret", stderr: noise,
			stdout: "Top words: secret\nRefused: the job's \x1b[2J<{%fg 1%}>record 9 has \"a \\\"secret\\\"\" in it.\r\n" +
				"a.sql: The value 'users' secret' is no number\n" + `b.csv: "` + strings.Repeat("secret ", 900) + "\"\n",
		}}
		require.EqualError(t, s.tryUp(), "job run run1 ended FAILED: ExitCode: 1.\n"+
			"\nRefused: the job's <{ %fg 1%}>record 9 has \"…\" in it.\na.sql: The value \"…\" is no number\nb.csv: \"…\"\n"+
			"\nFor the whole text, run: chatlake logs run1"+logs)
	})

	scenario(t, "or else the end of its output", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed, stdout: strings.Repeat("early\n", 100) + "\x1b]0;title\alate\n", stderr: noise}}
		require.EqualError(t, s.tryUp(), "job run run1 ended FAILED\n\nThe driver's stdout ends:\n"+strings.Repeat("  early\n", 39)+"  late\n"+logs)
	})

	scenario(t, "or else why it never started", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed, stderr: noise + strings.Repeat("26/01/01 10:00:00 INFO ConsoleTransport: "+strings.Repeat("x", 9000)+"\n", 50)}}
		require.EqualError(t, s.tryUp(), "job run run1 ended FAILED\n\nThe driver's stderr ends:\n  java.lang.IllegalStateException: class loader is closed\n"+logs)
	})

	scenario(t, "keeps a Java exception's message above its frames", func(t *testing.T, s *stack) {
		frames := strings.Repeat("\tat java.base/java.lang.Thread.run(Thread.java:840)\n", 90) + "\t... 12 more\n"
		s.jobs = []job{{state: failed, stdout: "  at least this stays\n: AccessDenied: glue:GetTable\n" + frames + "Caused by: why\n" + frames}}
		require.ErrorContains(t, s.tryUp(), "ends:\n    at least this stays\n  : AccessDenied: glue:GetTable\n  Caused by: why\n\nLogs")
	})

	scenario(t, "survives a refresh and runs again", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed, stdout: "Refused: why"}, {state: failed}}
		require.Error(t, s.tryUp())
		require.NoError(t, s.refresh())
		require.Contains(t, s.job.initErrors[0], "Refused: why")
		require.Equal(t, []string{"jobRunId"}, s.changes())

		require.ErrorContains(t, s.tryUp(), "job run run2 ended FAILED")
		s.up()
		require.Equal(t, states{failed, failed, success}, s.states())
		require.NoError(t, s.refresh())
		require.Empty(t, s.job.initErrors)
		require.Empty(t, s.changes())
	})

	scenario(t, "is not undone by going back to inputs that once succeeded", func(t *testing.T, s *stack) {
		s.up()
		s.triggers["code"], s.jobs = "B", []job{{state: failed}}
		require.Error(t, s.tryUp())
		s.triggers["code"] = "A"
		s.up()
		require.Equal(t, states{success, failed, success}, s.states())
	})

	scenario(t, "names the timeout", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: cancelled, duration: 30 * time.Minute, stdout: "reading chats"}}
		require.Regexp(t, `(?s)ended CANCELLED.*timed out: timeoutMinutes is 30.*reading chats.*Logs: s3://`, s.tryUp().Error())
	})

	scenario(t, "says so when the logs cannot be read", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed}}
		s.fail("GetObject", 2, invalid("denied"))
		require.Regexp(t, `(?s)ended FAILED.*stdout could not be read.*denied.*Logs: s3://`, s.tryUp().Error())
	})

	for name, exceed := range map[string]func(*stack){
		"as a failed run": func(s *stack) { s.jobs = []job{{state: failed, details: quotaDetails}} },
		"as a refusal":    func(s *stack) { s.fail("StartJobRun", 1, &types.ServiceQuotaExceededException{}) },
	} {
		scenario(t, "names the quota "+name, func(t *testing.T, s *stack) {
			exceed(s)
			require.Regexp(t, `"Max concurrent vCPUs per account".*Lower maxExecutors, executorCores or driverCores`, s.tryUp().Error())
			require.Equal(t, 1, s.count("StartJobRun"))
		})
	}
}

func TestRetries(t *testing.T) {
	scenario(t, "a new role gets time, and each try a new token", func(t *testing.T, s *stack) {
		s.fail("StartJobRun", 2, invalid(roleDetails))
		s.jobs = slices.Repeat([]job{{state: failed, details: roleDetails, duration: time.Second}}, 2)
		s.up()
		require.Equal(t, states{failed, failed, success}, s.states())
	})

	scenario(t, "a role that stays wrong fails", func(t *testing.T, s *stack) {
		s.fail("StartJobRun", 100, invalid(roleDetails))
		require.ErrorContains(t, s.tryUp(), "trusts emr-serverless.amazonaws.com")
		require.Equal(t, 6, s.count("StartJobRun"))
	})

	scenario(t, "a job that only mentions a role is not run again", func(t *testing.T, s *stack) {
		s.jobs = []job{{state: failed, details: "ExitCode: 1. Last few exceptions: " + roleDetails}}
		require.Error(t, s.tryUp())
		require.Len(t, s.runs, 1)
	})

	scenario(t, "a start that meets a stopping application waits for it", func(t *testing.T, s *stack) {
		s.before["StartJobRun"] = func() {
			app := s.applications["app1"]
			app.State, app.stopsAt = types.ApplicationStateStopping, time.Now().Add(time.Minute)
		}
		s.up()
		require.Equal(t, states{success}, s.states())
		require.Equal(t, 2, s.count("StartJobRun"))
	})

	scenario(t, "a short outage does not end the wait", func(t *testing.T, s *stack) {
		s.fail("GetJobRun", 2, &types.ResourceNotFoundException{})
		s.fail("GetJobRun", 30, errOutage)
		s.up()
		require.Equal(t, states{success}, s.states())
	})

	scenario(t, "a long one does, and loses nothing", func(t *testing.T, s *stack) {
		s.fail("GetJobRun", 1000, errOutage)
		began := time.Now()
		require.ErrorContains(t, s.tryUp(), "job run run1 may still be going")
		require.Less(t, time.Since(began), 6*time.Minute)
		s.faults = nil
		s.up()
		require.Equal(t, states{success}, s.states())
	})
}

func TestSummary(t *testing.T) {
	scenario(t, "warnings are shown as plain text", func(t *testing.T, s *stack) {
		s.jobs = []job{{summary: `{"runId": %q, "warnings": ["2 rows \u001b[31mrejected\u202e: 100%%s"]}`}}
		s.up()
		require.Contains(t, s.log.text, "WARN 2 rows rejected: 100%s\n")
	})

	for name, summary := range map[string]string{
		"missing":      "-",
		"not JSON":     "%s{",
		"another form": `[%q]`,
		"too large":    `{"runId": %q}` + strings.Repeat(" ", 1<<20),
	} {
		scenario(t, name+" is a warning", func(t *testing.T, s *stack) {
			s.jobs = []job{{summary: summary}}
			s.up()
			require.Contains(t, s.log.text, "WARN Job run run1 succeeded, but has no summary")
			require.Empty(t, s.output("summary"))
		})
	}

	scenario(t, "an earlier run's is not passed off as this one's", func(t *testing.T, s *stack) {
		s.up()
		s.objects["s3://lake/summary/run2.json"] = s.objects["s3://lake/summary/run1.json"]
		s.triggers["code"], s.jobs = "B", []job{{summary: "-"}}
		s.up()
		require.Contains(t, s.log.text, `the file is from another run, "run1"`)
		require.Empty(t, s.output("summary"))
	})

	scenario(t, "one that could not be fetched is fetched by the next up", func(t *testing.T, s *stack) {
		s.fail("GetObject", 1, errOutage)
		require.ErrorContains(t, s.tryUp(), "job run run1 succeeded")
		s.up()
		require.Len(t, s.runs, 1)
		require.NotEmpty(t, s.output("summary"))
	})
}
