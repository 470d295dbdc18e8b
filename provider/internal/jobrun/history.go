package jobrun

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"chatlake/internal/runcause"
	"chatlake/provider/internal/cloud"
)

const fingerprintLength = 16

// digest hashes texts so that no two lists give the same bytes.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func digestMap(m map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		parts = append(parts, key, m[key])
	}
	return digest(parts...)
}

func (a Args) runNamePrefix() string { return a.Name + "-up-" }

// runName is the name of every run for these inputs. A name, unlike a tag, comes with AWS's list of runs
// and can never be edited.
func (a Args) runName() string {
	var parts []string
	for _, input := range a.inputs() {
		if runcause.IsCause(input.name) && input.name != "name" {
			parts = append(parts, input.text())
		}
	}
	return a.runNamePrefix() + digest(parts...)[:fingerprintLength]
}

// own keeps the runs that this resource started, for whatever inputs.
func (a Args) own(runs []cloud.Run) []cloud.Run {
	return slices.DeleteFunc(runs, func(run cloud.Run) bool {
		fingerprint, found := strings.CutPrefix(run.Name, a.runNamePrefix())
		return !found || len(fingerprint) != fingerprintLength
	})
}

// latestRun is the last run that this resource started, at or after a time. It is zero if there is none.
// Only that one counts: the tables hold its results, whatever succeeded before it.
func (r *Resource) latestRun(ctx context.Context, args Args, since time.Time) (cloud.Run, error) {
	runs, err := r.AWS.RunsSince(ctx, args.ApplicationID, since)
	if runs = args.own(runs); len(runs) == 0 {
		return cloud.Run{}, err
	}
	return runs[len(runs)-1], nil
}

// isCurrent reports whether the state's run succeeded and is still this resource's last.
func (r *Resource) isCurrent(ctx context.Context, state State) (bool, error) {
	if state.Failure != "" || state.JobRunID == "" {
		return state.Failure == "", nil
	}
	latest, err := r.latestRun(ctx, state.Args, state.created())
	return latest.ID == "" || latest.ID == state.JobRunID, err
}
