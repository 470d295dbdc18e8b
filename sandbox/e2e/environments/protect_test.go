// Package environments tests the stack's settings through the real engine, with a short script as the job.
package environments

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

func TestProdIsProtectedUntilThatIsUnset(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	prod := sandbox.NewStack(t, "prod")
	prod.SetJob(t, `print("first")`)
	prod.Set(t, "schedule", "03:30")
	prod.Set(t, "alertEmail", "ops@example.com")
	prod.Set(t, "lineageUrl", sandbox.LineageURL())
	prod.SetSecret(t, "lineageApiKey", "first-key")

	output := prod.Up(t)
	rawURI, bucket := prod.Output(t, "rawUri"), prod.Output(t, "lakeBucket")
	objects := func() string {
		return prod.Run(t, "aws", "s3api", "list-object-versions", "--bucket", bucket, "--query=Versions[].Key")
	}
	assert.Equal(t, "s3://"+bucket+"/raw", rawURI)
	assert.Regexp(t, rawURI+`.*Upload`, output, "it says where the files go")
	assert.Empty(t, sandbox.Runs())
	assert.NotContains(t, objects(), ".csv", "prod never gets the sample")

	t.Run("everyday changes go through", func(t *testing.T) {
		prod.Run(t, "aws", "s3", "cp", "assets/sample/users.csv", rawURI+"/")
		prod.SetJob(t, `print("second")`)
		prod.SetSecret(t, "lineageApiKey", "second-key")
		prod.Set(t, "alertEmail", "team@example.com")
		prod.Up(t)
		require.Len(t, sandbox.Runs(), 1)
		prod.ExpectNoChanges(t)
	})

	t.Run("the schedule's stored input starts the same job", func(t *testing.T) {
		startAsScheduled(t, prod, "chatlake-prod")
		scheduled, deployed := sandbox.WaitForRun(t, 2, "SUCCESS", "FAILED"), sandbox.Runs()[0]
		assert.Equal(t, "SUCCESS", scheduled.State, scheduled.StateDetails)
		assert.Equal(t, deployed.Arguments, scheduled.Arguments)
		assert.Equal(t, "prod", scheduled.Tags["chatlake:stack"])
		assert.Contains(t, scheduled.Stdout, "second")
	})

	t.Run("destroy and replacement are refused, and remove nothing", func(t *testing.T) {
		resources, all, files := urns(t, prod), sandbox.Leftovers(t), objects()
		for _, command := range [][]string{
			{"destroy", "--yes"},
			{"destroy", "--yes", "--skip-preview"},
			{"destroy", "--yes", "--skip-preview", "--continue-on-error"},
			{"up", "--yes", "--skip-preview", "--replace", "**aws:s3/bucketV2:BucketV2::lake"},
		} {
			result := prod.TryPulumi(t, command...)
			assert.NotZero(t, result.ExitCode, command)
			assert.Contains(t, result.Output, "protect", command)
			require.ElementsMatch(t, resources, urns(t, prod), command)
		}
		assert.Equal(t, all, sandbox.Leftovers(t))
		assert.Equal(t, files, objects())
	})

	prod.Unset(t, "protect")
	prod.Up(t)
	prod.Destroy(t)
	assert.Empty(t, sandbox.Leftovers(t))
}

// urns leaves out default providers, which are the engine's own bookkeeping.
func urns(t *testing.T, stack *stacktest.Stack) (all []string) {
	t.Helper()
	for _, r := range state(t, stack) {
		if !strings.Contains(r.URN, "::default") {
			all = append(all, r.URN)
		}
	}
	return all
}
