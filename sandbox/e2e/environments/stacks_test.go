package environments

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

type resource struct {
	URN     string
	Outputs map[string]any
}

func state(t *testing.T, stack *stacktest.Stack) []resource {
	t.Helper()
	var export struct {
		Deployment struct{ Resources []resource }
	}
	require.NoError(t, json.Unmarshal([]byte(stack.Pulumi(t, "stack", "export")), &export))
	return export.Deployment.Resources
}

// together runs one pulumi command on all the stacks at once, which overlaps their fixed waits.
func together(t *testing.T, stacks []*stacktest.Stack, command string) {
	t.Helper()
	var running []*stacktest.Process
	for _, stack := range stacks {
		running = append(running, stack.StartPulumi(t, command, "--yes", "--skip-preview"))
	}
	for _, process := range running {
		result := process.Wait(t)
		require.Zero(t, result.ExitCode, result.Output)
	}
}

func TestDifferentStacksShareAnAccount(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	dev, demo, long := sandbox.NewStack(t, "dev"), sandbox.NewStack(t, "My-Demo.2"), sandbox.NewStack(t, strings.Repeat("long-name-", 6))
	stacks := []*stacktest.Stack{dev, demo, long}
	aws := func(args ...string) string {
		return strings.TrimSpace(dev.Run(t, "aws", append(args, "--output=text")...))
	}

	// What belongs to somebody else: a subnet, and a bucket of exports.
	vpc := aws("ec2", "create-vpc", "--cidr-block=10.9.0.0/16", "--query=Vpc.VpcId")
	subnet := aws("ec2", "create-subnet", "--vpc-id", vpc, "--cidr-block=10.9.1.0/24", "--query=Subnet.SubnetId")
	aws("s3", "mb", "s3://theirs")
	aws("s3", "cp", "assets/sample/users.csv", "s3://theirs/exports/")
	aws("s3", "cp", "assets/sample/users.csv", "s3://theirs/private/")
	theirs := sandbox.Leftovers(t)

	dev.SetJob(t, "")
	demo.SetJob(t, "")
	demo.Set(t, "network", "existing")
	demo.Set(t, "subnetIds", subnet)
	demo.Set(t, "lineageUrl", sandbox.LineageURL())
	demo.SetSecret(t, "lineageApiKey", "key")
	long.SetJob(t, `
s3("GET", "s3://theirs/exports/users.csv")
for method, key in [("GET", "private/users.csv"), ("PUT", "exports/new.csv"), ("DELETE", "exports/users.csv")]:
    try:
        s3(method, "s3://theirs/" + key)
    except urllib.error.HTTPError as refusal:
        print(method, refusal.code)
`)
	long.Set(t, "network", "none")
	long.Unset(t, "rawDir")
	long.Set(t, "rawUri", "s3://theirs/exports/")
	long.Set(t, "schedule", "rate(1 day)")
	long.Set(t, "alertEmail", "ops@example.com")
	together(t, stacks, "up")
	require.Len(t, sandbox.Runs(), len(stacks))

	t.Run("all that takes tags has them", func(t *testing.T) {
		for _, stack := range stacks {
			tagged := 0
			for _, r := range state(t, stack) {
				if tags, takesTags := r.Outputs["tagsAll"]; takesTags {
					tagged++
					assert.Subset(t, tags, map[string]any{"chatlake:project": "chatlake", "chatlake:stack": stack.Name}, r.URN)
				}
			}
			assert.Greater(t, tagged, 10)
		}
	})

	t.Run("each has the network that it asked for", func(t *testing.T) {
		subnets := func(stack *stacktest.Stack) []string {
			return strings.Fields(aws("emr-serverless", "get-application", "--application-id", stack.Output(t, "applicationId"),
				"--query=application.networkConfiguration.subnetIds || `[]`"))
		}
		assert.Len(t, subnets(dev), 2)
		assert.Equal(t, []string{subnet}, subnets(demo))
		assert.Empty(t, subnets(long))
	})

	t.Run("the job only reads its folder of another's bucket", func(t *testing.T) {
		assert.Contains(t, long.Run(t, "chatlake", "logs"), "GET 403\nPUT 403\nDELETE 403")
	})

	together(t, stacks, "destroy")
	assert.Equal(t, theirs, sandbox.Leftovers(t))
	assert.Contains(t, aws("s3", "ls", "s3://theirs/exports/"), "users.csv")

	t.Run("a destroyed stack's secret does not block the next up", func(t *testing.T) {
		demo.Up(t)
		assert.Len(t, sandbox.Runs(), len(stacks)+1)
	})
}

func TestABadSettingFailsThePreview(t *testing.T) {
	t.Parallel()
	stack := stacktest.Start(t).NewStack(t, "dev")
	for key, want := range map[string]string{
		"maxExecutors": "setting maxCpu is 16, but the driver and 20 executors need 42 vCPU",
		"maxExecutor":  "setting maxExecutor is unknown",
	} {
		stack.Set(t, key, "20")
		result := stack.TryPulumi(t, "preview")
		assert.NotZero(t, result.ExitCode)
		assert.Contains(t, result.Output, want)
		stack.Unset(t, key)
	}
}
