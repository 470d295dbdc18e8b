// Package runcause says why a change to a JobRun runs its job. The provider decides by it, and a pull
// request's comment reports by it.
package runcause

import (
	"slices"
	"strings"
)

// IsCause reports whether a change to an input, or to a path inside one, calls for a new run.
func IsCause(path string) bool {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		path = path[:end]
	}
	// These do not change what a run computes.
	return !slices.Contains([]string{"logUri", "summaryUri", "timeoutMinutes", "tags", "dataSkips", "dataAdvice", "settings"}, path)
}

const settingsChanged = "the settings changed"

var reasons = []struct{ path, text string }{
	{"jobRunId", "its last run failed or was interrupted"},
	{"applicationId", "the application is new"},
	{"settingsId", "the application is new"},
	{"triggers.code", "the code changed"},
	{"triggers.data", "the data changed"},
	{"triggers.runId", "`runId` changed"},
	{"triggers.settings", settingsChanged},
}

// Explain turns the paths of a diff into the reasons for a run, or into none if there will be no run.
// New code or data also changes the request that names its files, which is then no reason of its own.
func Explain(paths []string) []string {
	var found []string
	for _, reason := range reasons {
		if slices.Contains(paths, reason.path) {
			found = append(found, reason.text)
		}
	}
	if len(found) == 0 && slices.ContainsFunc(paths, IsCause) {
		return []string{settingsChanged}
	}
	return slices.Compact(found)
}
