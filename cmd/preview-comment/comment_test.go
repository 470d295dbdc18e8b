package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

// change builds a step as Pulumi prints it. Both states have the inputs.
func change(op, token, name string, inputs object, paths ...string) object {
	diff := object{}
	for _, path := range paths {
		diff[path] = object{"kind": "update"}
	}
	return object{
		"op": op, "urn": "urn:pulumi:dev::chatlake::chatlake:lake:Lake$" + token + "::" + name, "detailedDiff": diff,
		"oldState": object{"id": name + "-id", "inputs": inputs}, "newState": object{"inputs": inputs},
	}
}

func with(step object, state, key string, value any) object {
	step[state].(object)[key] = value
	return step
}

func save(t *testing.T, stack, status, stdout, stderr string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), stack)
	require.NoError(t, os.Mkdir(folder, 0o755))
	for name, content := range map[string]string{"status": status + "\n", "stdout": stdout, "stderr": stderr} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return folder
}

func asJSON(t *testing.T, digest object) string {
	t.Helper()
	text, err := json.Marshal(digest)
	require.NoError(t, err)
	return string(text)
}

func previewed(t *testing.T, stack string, steps ...object) string {
	t.Helper()
	return save(t, stack, "0", asJSON(t, object{"steps": steps}), "")
}

func commentOn(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, run(args, &out))
	return out.String()
}

func TestWholeComment(t *testing.T) {
	dev := previewed(t, "dev",
		change("update", jobRunType, "job", nil, "triggers.data", "triggers.code"),
		change("delete", objectType, "users", object{"key": "raw-dir/users.csv"}),
		change("create", "aws:sns/topic:Topic", "alerts", nil))
	bucket := change("replace", bucketType, "lake", nil, "bucketPrefix", "tags.a")
	bucket["replaceReasons"] = []string{"bucketPrefix"}
	prod := previewed(t, "prod", bucket)

	assert.Equal(t, strings.ReplaceAll(`<!-- chatlake-preview -->

## ⚠️ This change puts data at risk

- ~prod~ **replaces** the bucket ~lake-id~: its files are lost
- ~dev~ **deletes** the export ~raw-dir/users.csv~

### ~dev~

**The job will run**: the code changed; the data changed.

<details><summary>Resources: 1 to delete, 1 to update, 1 to create</summary>

- delete ~aws:s3/bucketObjectv2:BucketObjectv2 users~
- update ~chatlake:index:JobRun job~: ~triggers.code~, ~triggers.data~
- create ~aws:sns/topic:Topic alerts~

</details>

### ~prod~

**The job will not run**: its code, settings and data are unchanged.

<details><summary>Resources: 1 to replace</summary>

- replace ~aws:s3/bucketV2:BucketV2 lake~: ~bucketPrefix~

</details>

---

Previewed at ~1a2b3c~. [Workflow log](<https://example.com/runs/1>)
`, "~", "`"), commentOn(t, "-commit", "1a2b3c", "-log", "https://example.com/runs/1", dev, prod))
}

func TestWhatPutsDataAtRisk(t *testing.T) {
	export, bucket := object{"key": "raw-dir/a.csv"}, object{"bucket": "lake"}
	for want, step := range map[string]object{
		"**deletes** the bucket `logs-id`":             change("delete", bucketType, "logs", nil),
		"**replaces** the database `db`":               change("replace", databaseType, "d", object{"name": "db"}),
		"**deletes** the workgroup `w-id`":             change("delete", workgroupType, "w", nil),
		"**overwrites** the export `raw-dir/a.csv`":    change("update", objectType, "a", export, "source"),
		"**replaces** the export `raw-dir/a.csv`":      change("replace", objectType, "a", export),
		"**changes when files expire** in `lake`":      change("update", lifecycleType, "l", bucket, "rules[0]"),
		"**changes whether old versions are kept** in": change("delete", versioningType, "v", bucket),
		"**rebuilds** the tables":                      change("update", jobRunType, "j", object{"arguments": []string{"--rebuild"}}, "arguments"),
		"**removes protection**":                       with(change("same", bucketType, "lake", nil), "oldState", "protect", true),
	} {
		assert.Contains(t, commentOn(t, previewed(t, "dev", step)),
			marker+"\n\n## ⚠️ This change puts data at risk\n\n- `dev` "+want)
	}
}

func TestWhatDoesNot(t *testing.T) {
	for name, step := range map[string]object{
		"a new bucket":     change("create", bucketType, "lake", nil),
		"a bucket's tags":  change("update", bucketType, "lake", nil, "tags.a"),
		"a kept bucket":    with(change("delete", bucketType, "lake", nil), "oldState", "retainOnDelete", true),
		"an export's tags": change("update", objectType, "a", object{"key": "raw-dir/a.csv"}, "tags.a"),
		"new code":         change("update", objectType, "a", object{"key": "code/job.py"}, "source"),
		"a role":           change("replace", "aws:iam/role:Role", "job::"+bucketType, nil),
		"more protection":  with(change("same", bucketType, "lake", nil), "newState", "protect", true),
		"an idle rebuild":  change("update", jobRunType, "j", object{"arguments": []string{"--rebuild"}}, "tags.a"),
	} {
		assert.Contains(t, commentOn(t, previewed(t, "dev", step)), marker+"\n\n## No data is deleted or replaced\n", name)
	}
}

func TestWhetherTheJobRuns(t *testing.T) {
	update := func(paths ...string) object { return change("update", jobRunType, "job", nil, paths...) }
	empty := object{"triggers": object{"data": "none"}}
	for _, c := range []struct {
		step object
		want string
	}{
		{change("create", jobRunType, "job", nil), "will run**: this is the stack's first run."},
		{change("replace", jobRunType, "job", nil), "will run**: its resource is replaced."},
		{update("triggers.code", "tags.a"), "will run**: the code changed."},
		{update("triggers.settings", "arguments"), "will run**: the settings changed."},
		{update("executionRoleArn"), "will run**: the settings changed."},
		{update("triggers.data"), "will run**: the data changed."},
		{update("triggers.runId"), "will run**: `runId` changed."},
		{update("jobRunId"), "will run**: its last run failed or was interrupted."},
		{update("applicationId", "settingsId"), "will run**: the application is new."},
		{update(`tags["a:b"]`, "timeoutMinutes", "logUri", "summaryUri"), "will not run**: its code, settings and data are unchanged."},
		{change("same", jobRunType, "job", nil), "will not run**: its code"},
		{change("create", "chatlake:topics:Runtime$"+jobRunType, "build", nil), "will not run**: its code"},
		{change("create", jobRunType, "job", empty), "will not run**: there are no exports"},
		{change("update", jobRunType, "job", empty, "triggers.code"), "will not run**: there are no exports"},
		{change("create", jobRunType, "job", object{"dataUri": unknown}), "will not run**: there are no exports"},
	} {
		assert.Contains(t, commentOn(t, previewed(t, "dev", c.step)), "**The job "+c.want, c.step)
	}
}

func TestFailedPreviewGivesNoAllClear(t *testing.T) {
	refused := asJSON(t, object{"diagnostics": []object{{"severity": "error", "message": "error: bad setting\n"}}})
	for want, folder := range map[string]string{
		"error: bad setting":       save(t, "prod", "1", refused, ""),
		"no stack named prod":      save(t, "prod", "255", "", "error: no stack named prod\n"),
		"output is not a preview":  save(t, "prod", "0", `{"steps": [`, ""),
		"did not start, or did no": filepath.Join(t.TempDir(), "prod"),
		"so it is not known":       save(t, "prod", "137", "{}", ""),
	} {
		body := commentOn(t, previewed(t, "dev"), folder)

		assert.Contains(t, body, marker+"\n\n## ❌ The preview failed for `prod`\n")
		assert.NotContains(t, body, "No data is deleted")
		_, prod, _ := strings.Cut(body, "### `prod`")
		assert.Contains(t, prod, want)
		assert.NotContains(t, prod, "**The job will")
	}
}

func TestFailedPreviewStillLeadsWithTheData(t *testing.T) {
	digest := asJSON(t, object{"steps": []object{change("replace", bucketType, "lake", nil)}})

	assert.Regexp(t, `(?s)^\S+ \S+ -->\s+## ⚠️.*replaces.*## ❌`, commentOn(t, save(t, "prod", "1", digest, "")))
}

func TestHugePreviewFitsAndKeepsWhatMatters(t *testing.T) {
	var steps, diagnostics []object
	for i := range 2000 {
		name := fmt.Sprint("raw-dir/", strings.Repeat("語", 300), i)
		steps = append(steps, change("delete", objectType, name, object{"key": name}))
		diagnostics = append(diagnostics, object{"severity": "warning", "message": strings.Repeat(name, 6)})
	}
	dev := save(t, "dev", "0", asJSON(t, object{"steps": steps, "diagnostics": diagnostics}), "")
	prod := previewed(t, "prod", change("delete", bucketType, "lake", nil), change("create", jobRunType, "job", nil))

	body := commentOn(t, dev, prod)

	assert.LessOrEqual(t, len(body), 65536)
	assert.Contains(t, body, "at risk\n\n- `prod` **deletes** the bucket")
	assert.Contains(t, body, "Resources: 2000 to delete")
	assert.Regexp(t, `- and 19\d\d more`, body)
	assert.Contains(t, body, "**The job will run**")
}

func TestBadArguments(t *testing.T) {
	require.ErrorContains(t, run(nil, nil), "name the folder")
	require.ErrorContains(t, run([]string{"-log", "javascript:alert(1)", "dev"}, nil), "not an https URL")
}
