//go:build slow

package account

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

const readEncryptedFile = `
try:
    print(s3("GET", "s3://exports/chats/users.csv").decode())
except urllib.error.HTTPError as refusal:
    print(refusal.code)
`

func TestADemoStackGetsKeysAndThenExpires(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	stack := sandbox.NewStack(t, "demo-keys")
	keys := boto3(t, stack, `
raw_key = new_key()
new_bucket("exports")
s3.put_object(Bucket="exports", Key="chats/users.csv", Body=b"opened", ServerSideEncryption="aws:kms", SSEKMSKeyId=raw_key)
print(raw_key, new_key())`)
	rawKey, lakeKey, theirs := keys[0], keys[1], sandbox.Leftovers(t)
	set(t, stack, "network=none", "rawDir=", "rawUri=s3://exports/chats", "lifetime=2d")
	stack.Pulumi(t, "config", "set", "--path", "aws:defaultTags.tags.CostCenter", "1234")
	stack.SetJob(t, readEncryptedFile)
	stack.Up(t)
	assert.Equal(t, "403\n", sandbox.Runs()[0].Stdout)
	assert.Contains(t, stack.Run(t, "aws", "s3api", "get-bucket-tagging", "--bucket", stack.Output(t, "lakeBucket")), `"1234"`)
	assert.Regexp(t, `^demo-keys stays: its lifetime ends at 20`, stack.Run(t, "chatlake", "expire", "--destroy"))

	set(t, stack, "kmsKeyArn="+lakeKey, "rawKmsKeyArn="+rawKey, "runId=again", "lifetime=1m")
	var preview struct{ ChangeSummary map[string]int }
	require.NoError(t, json.Unmarshal([]byte(stack.Pulumi(t, "preview", "--json")), &preview))
	assert.Subset(t, []string{"same", "update"}, preview.ChangeSummary, "nothing is replaced")
	stack.SetJob(t, readEncryptedFile+"# New code is uploaded under the key.")
	stack.Up(t)
	expiry := time.Now().Add(time.Minute)
	run := sandbox.Runs()[1]
	assert.Equal(t, "opened\n", run.Stdout)

	outputs := stack.Outputs(t)
	used := boto3(t, stack, fmt.Sprintf(`
for uri in %q, %q:
    bucket = uri.split("/")[2]
    newest = max(s3.list_objects_v2(Bucket=bucket)["Contents"], key=lambda file: file["LastModified"])
    print(s3.head_object(Bucket=bucket, Key=newest["Key"])["SSEKMSKeyId"])
athena = boto3.client("athena")
for group in athena.list_work_groups()["WorkGroups"]:
    print(athena.get_work_group(WorkGroup=group["Name"])["WorkGroup"]["Configuration"]["ResultConfiguration"]["EncryptionConfiguration"]["KmsKey"])`,
		run.EntryPoint, outputs["logsUri"]))
	assert.Greater(t, len(used), 3)
	assert.Equal(t, strings.Repeat(lakeKey, len(used)), strings.Join(used, ""))
	stack.ExpectNoChanges(t)

	time.Sleep(time.Until(expiry))
	assert.Contains(t, stack.Run(t, "chatlake", "expire"), "demo-keys has expired")
	require.NotEqual(t, theirs, sandbox.Leftovers(t))
	stack.Run(t, "chatlake", "expire", "--destroy")
	assert.Equal(t, theirs, sandbox.Leftovers(t))
}

//go:embed testdata/stand_in.py
var standIn string

func TestVerifyTakesEveryStepAndFindsWhatIsLeft(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	stack := sandbox.NewStack(t, "prod")
	key := boto3(t, stack, "print(new_key())")[0]
	set(t, stack, "kmsKeyArn="+key, "network=none", "schedule=03:00")
	ready := filepath.Join(stack.Dir, "ready")
	stack.SetJob(t, fmt.Sprintf("wait_for(%q)\nsummary['rowCounts'] = {'chat_conversations': 1}", ready))

	verify := stack.Start(t, "chatlake", "verify", "--yes")
	run := sandbox.WaitForRun(t, 1, "RUNNING")
	name := run.Tags["chatlake:stack"]
	vpc := strings.TrimSpace(stack.Run(t, "python", "-c", standIn, run.ApplicationID, run.ID, name))
	stack.WriteFile(t, "ready", "")
	result := verify.Wait(t)

	t.Log(result.Stdout)
	assert.Equal(t, 1, result.ExitCode)
	require.Equal(t, 8, strings.Count(result.Stdout, "- [x] "), result.Output)
	stray := "chatlake-" + name + "-stray"
	assert.Regexp(t, `leftovers: \*\*FAILED.*\s+these buckets remain: `+stray+`\s+these VPCs remain: `+vpc+`\s+$`, result.Stdout)
	leftovers := slices.DeleteFunc(sandbox.Leftovers(t), func(line string) bool { return strings.HasPrefix(line, "route-table ") })
	assert.Equal(t, []string{"bucket " + stray, "key " + path.Base(key), "vpc " + vpc}, leftovers)
	assert.Len(t, sandbox.Runs(), 2)
	assert.Empty(t, sandbox.Calls("CreateSchedule"))
	assert.Regexp(t, `^NAME.*\nprod\* .*\n$`, stack.Pulumi(t, "stack", "ls"))
}

// The key is there for the build of the topic runtime, which no other test runs under one.
func TestVerifyPassesWithTheRealJob(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	stack := sandbox.NewStack(t, "dev")
	set(t, stack, "kmsKeyArn="+boto3(t, stack, "print(new_key())")[0])
	before := sandbox.Leftovers(t)

	verify := stack.Start(t, "chatlake", "verify", "--yes")
	sandbox.WaitForRun(t, 2, "SUCCESS")
	result := verify.Wait(t)

	t.Log(result.Stdout)
	require.Zero(t, result.ExitCode, result.Output)
	assert.Equal(t, 9, strings.Count(result.Stdout, "- [x] "))
	runs := sandbox.Runs()
	require.Len(t, runs, 3)
	assert.Contains(t, runs[0].Name, "-build-")
	assert.Equal(t, before, sandbox.Leftovers(t))
}
