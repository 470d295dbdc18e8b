// Package queries_test runs the chatlake command, and every saved query, against a deployed stack.
// Its tables are made in Trino's SQL, so that every answer is known and Spark is not needed.
package queries_test

import (
	_ "embed"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

//go:embed tables.sql
var tablesSQL string

type lake struct {
	*stacktest.Stack
	sandbox *stacktest.Sandbox
}

func TestCommand(t *testing.T) {
	sandbox := stacktest.Start(t)
	l := lake{sandbox.NewStack(t, "dev"), sandbox}
	l.Set(t, "network", "none")
	l.WriteFile(t, "mine/big-topics.sql", "-- Labels\r\nSELECT label FROM topics WHERE topic_id = 1;\r\n")
	l.Set(t, "queriesDir", "mine")

	t.Run("before a deployment", l.beforeDeployment)

	l.SetJob(t, `print("Refused: users has no id", flush=True); sys.exit(1)`)
	require.NotZero(t, l.TryPulumi(t, "up", "--yes", "--skip-preview").ExitCode)
	t.Run("after a failed first run", l.afterFailedFirstRun)

	l.SetJob(t, `print("all is well")`)
	l.Up(t)
	t.Run("runs and logs", l.runsAndLogs)
	t.Run("report without tables", l.reportWithoutTables)

	l.createTables(t)
	t.Run("saved queries", l.savedQueries)
	t.Run("names for ids", l.namesForIDs)
	t.Run("own saved queries", l.ownQueries)
	t.Run("report", l.report)
	t.Run("analysts", l.analysts)
	t.Run("chat readers", l.chatReaders)
	t.Run("time travel", l.timeTravel)
	t.Run("saved queries in the console", l.console)
	t.Run("hostile values", l.hostileValues)
	t.Run("paging", l.paging)
	t.Run("failure", l.failure)
	t.Run("interrupt", l.interrupt)
	t.Run("an organization's gaps, by every signal", l.everySignal)
	t.Run("before the upgraded job has run", l.beforeTheUpgradedJobRuns)
	t.Run("the stack's account and region", l.accountAndRegion)
}

var tableHeading = regexp.MustCompile(`CREATE TABLE (\w+) \(.*?\)`)

// createTables puts each table where the job would, which is where the policies allow reading it.
func (l lake) createTables(t *testing.T) {
	t.Helper()
	located := tableHeading.ReplaceAllString(tablesSQL, "$0 WITH (location = 's3://"+l.Output(t, "lakeBucket")+"/warehouse/$1')")
	for statement := range strings.SplitSeq(strings.TrimSuffix(located, ";\n"), ";\n") {
		l.csv(t, "--", statement)
	}
}

// csv runs a query and returns its lines, the heading first.
func (l lake) csv(t *testing.T, args ...string) []string {
	t.Helper()
	out := l.Run(t, "chatlake", append([]string{"query", "--format", "csv"}, args...)...)
	return strings.Split(strings.TrimSuffix(out, "\n"), "\n")
}

// refusal runs chatlake, which must fail, and returns its message.
func (l lake) refusal(t *testing.T, args ...string) string {
	t.Helper()
	result := l.Try(t, "chatlake", args...)
	require.Equal(t, 1, result.ExitCode, result.Output)
	require.Empty(t, result.Stdout)
	return result.Stderr
}
