// Package lifecycle_test follows job runs and teardown through the real Pulumi engine, with a short script as the job.
package lifecycle_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

var up = []string{"up", "--yes", "--skip-preview"}

// lake is a stack without a network, in a sandbox of its own.
type lake struct {
	*stacktest.Stack
	aws *stacktest.Sandbox
	// earlier is how many runs there were before the current step.
	earlier int
}

func newLake(t *testing.T) *lake {
	t.Parallel()
	sandbox := stacktest.Start(t)
	l := &lake{Stack: sandbox.NewStack(t, "dev"), aws: sandbox}
	l.Set(t, "network", "none")
	l.SetJob(t, "")
	return l
}

// step runs a scenario on the stack as the last one left it, so a failure ends the test.
func (l *lake) step(t *testing.T, name string, scenario func(*testing.T, *lake)) {
	l.earlier = len(l.aws.Runs())
	if !t.Run(name, func(t *testing.T) { scenario(t, l) }) {
		t.FailNow()
	}
}

func (l *lake) newRuns() []stacktest.JobRun { return l.aws.Runs()[l.earlier:] }

func (l *lake) requireNewRuns(t *testing.T, want ...string) {
	t.Helper()
	var states []string
	for _, run := range l.newRuns() {
		states = append(states, run.State)
	}
	require.Equal(t, want, states)
}

// waitForRun counts from 1 among the step's runs.
func (l *lake) waitForRun(t *testing.T, n int, state string) stacktest.JobRun {
	return l.aws.WaitForRun(t, l.earlier+n, state)
}

// changeCode sets a job that succeeds, and that no other step has set.
func (l *lake) changeCode(t *testing.T) { l.SetJob(t, "# "+t.Name()) }

// holdJob sets a job that keeps running until it is released.
func (l *lake) holdJob(t *testing.T) (release func()) {
	gate := filepath.Join(t.TempDir(), "gate")
	l.SetJob(t, fmt.Sprintf("wait_for(%q)", gate))
	return func() { require.NoError(t, os.WriteFile(gate, nil, 0o600)) }
}

// startUp starts an update and waits until it shows its job running.
func (l *lake) startUp(t *testing.T) *stacktest.Process {
	pulumi := l.StartPulumi(t, up...)
	pulumi.WaitForOutput(t, ": RUNNING")
	return pulumi
}

func (l *lake) killUp(t *testing.T) {
	pulumi := l.startUp(t)
	pulumi.Kill()
	pulumi.Wait(t)
	l.Pulumi(t, "cancel", "--yes")
}

func (l *lake) failedUp(t *testing.T) string {
	t.Helper()
	result := l.TryPulumi(t, up...)
	require.NotZero(t, result.ExitCode, result.Output)
	require.NotContains(t, result.Output, "resource monitor shut down", "it would hide the cause")
	return result.Output
}

func (l *lake) destroyAll(t *testing.T) string {
	t.Helper()
	output := l.Destroy(t)
	require.Empty(t, l.aws.Leftovers(t))
	for _, run := range l.aws.Runs() {
		require.True(t, run.Ended(), "run %s is %s", run.ID, run.State)
	}
	return output
}

// preview returns the paths that a preview shows as changed on the job, and what it says about them.
func (l *lake) preview(t *testing.T) (paths []string, messages string) {
	var preview struct {
		Steps []struct {
			URN          string
			DetailedDiff map[string]any
		}
		Diagnostics []struct{ Message string }
	}
	require.NoError(t, json.Unmarshal([]byte(l.Pulumi(t, "preview", "--json")), &preview))
	for _, step := range preview.Steps {
		if strings.Contains(step.URN, "chatlake:index:JobRun") {
			paths = slices.Sorted(maps.Keys(step.DetailedDiff))
		}
	}
	return paths, fmt.Sprint(preview.Diagnostics)
}

func (l *lake) emr() *emrserverless.Client { return emrserverless.NewFromConfig(l.aws.AWS()) }

func (l *lake) lastRun() stacktest.JobRun {
	runs := l.aws.Runs()
	return runs[len(runs)-1]
}

// application is the one that the last run was on.
func (l *lake) application(t *testing.T) *types.Application {
	reply, err := l.emr().GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: new(l.lastRun().ApplicationID)})
	require.NoError(t, err)
	return reply.Application
}

// startByHand starts somebody else's run on the application, which keeps going until it is released.
func (l *lake) startByHand(t *testing.T) (release func()) {
	folder, last := t.TempDir(), l.lastRun()
	gate, script := filepath.Join(folder, "gate"), strings.Replace(last.EntryPoint, ".py", "-by-hand.py", 1)
	l.upload(t, script, stacktest.ShortJob(fmt.Sprintf("wait_for(%q)", gate)))
	_, err := l.emr().StartJobRun(t.Context(), &emrserverless.StartJobRunInput{
		ApplicationId: &last.ApplicationID, ExecutionRoleArn: &last.RoleARN, Name: new("by-hand"),
		JobDriver: &types.JobDriverMemberSparkSubmit{Value: types.SparkSubmit{EntryPoint: &script}},
	})
	require.NoError(t, err)
	l.aws.WaitForRun(t, len(l.aws.Runs()), "RUNNING")
	return func() { require.NoError(t, os.WriteFile(gate, nil, 0o600)) }
}

func (l *lake) upload(t *testing.T, uri, content string) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(uri, "s3://"), "/")
	_, err := s3.NewFromConfig(l.aws.AWS()).PutObject(t.Context(),
		&s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content)})
	require.NoError(t, err)
}
