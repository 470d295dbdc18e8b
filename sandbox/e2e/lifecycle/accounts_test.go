package lifecycle_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// TestAnotherAccountAndRegion deploys through a profile and an assumed role, onto the lake's own empty prefix.
func TestAnotherAccountAndRegion(t *testing.T) {
	const (
		account = "222222222222"
		region  = "eu-west-1"
		role    = "arn:aws:iam::" + account + ":role/"
	)
	l := newLake(t)
	l.aws.WriteAWSConfig(t, "[profile laptop]\naws_access_key_id = LAPTOP\naws_secret_access_key = x\n")
	l.Unset(t, "rawDir")
	l.Pulumi(t, "config", "set-all", "--path", "--plaintext", "aws:region="+region,
		"--plaintext", "aws:profile=laptop", "--plaintext", "aws:assumeRole.roleArn="+role+"developer")
	upload := func(t *testing.T, name string) {
		l.As(l.aws.AssumeRole(role+"uploader")).Run(t, "aws", "s3", "cp", "--region", region,
			"assets/sample/users.csv", l.Output(t, "rawUri")+"/"+name)
	}

	l.step(t, "an empty prefix runs no job and says where the files go", func(t *testing.T, l *lake) {
		output := l.Pulumi(t, "up", "--yes")
		outputs := l.Outputs(t)
		require.Contains(t, output, "No job runs until there is data in "+outputs["rawUri"].(string))
		require.Empty(t, outputs["jobRunId"])
		l.requireNewRuns(t)
	})

	l.step(t, "new data starts the job where the stack is", func(t *testing.T, l *lake) {
		upload(t, "users.csv")
		require.Contains(t, l.Up(t), "The job runs because the data changed.")
		l.requireNewRuns(t, "SUCCESS")
		require.Equal(t, account, l.lastRun().Account)
		require.Equal(t, region, l.lastRun().Region)
		require.Equal(t, role+"developer", l.aws.Calls("StartJobRun")[0].RoleARN)
	})

	l.step(t, "another profile and role rerun and stop nothing", func(t *testing.T, l *lake) {
		l.Unset(t, "aws:profile")
		l.aws.WriteAWSConfig(t, "")
		l.Pulumi(t, "config", "set", "--path", "aws:assumeRole.roleArn", role+"ci")
		l.Up(t)
		l.requireNewRuns(t)
		require.Empty(t, l.aws.Calls("StopApplication"))
		lists := l.aws.Calls("ListJobRuns")
		require.Equal(t, role+"ci", lists[len(lists)-1].RoleARN)
	})

	l.step(t, "destroy right after a job", func(t *testing.T, l *lake) {
		l.destroyAll(t)
		require.Len(t, l.aws.Calls("StopApplication"), 1)
	})
}
