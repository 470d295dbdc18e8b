package server_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/require"
)

const (
	success   = types.JobRunStateSuccess
	failed    = types.JobRunStateFailed
	cancelled = types.JobRunStateCancelled
	running   = types.JobRunStateRunning
)

type states = []types.JobRunState

var unknown = resource.Computed{Element: resource.NewProperty("")}

func TestFirstRun(t *testing.T) {
	scenario(t, "submits the job and waits for its summary", func(t *testing.T, s *stack) {
		s.up()

		request := s.runs[0].request
		driver := request.JobDriver.(*types.JobDriverMemberSparkSubmit).Value
		require.Equal(t, "s3://lake/code/job.py", *driver.EntryPoint)
		require.Equal(t, []string{"--database=chatlake_dev"}, driver.EntryPointArguments)
		require.Equal(t, "--py-files s3://lake/code/job.zip", *driver.SparkSubmitParameters)
		require.Equal(t, "arn:aws:iam::123456789012:role/job", *request.ExecutionRoleArn)
		require.EqualValues(t, 30, *request.ExecutionTimeoutMinutes)
		require.Equal(t, map[string]string{"chatlake:stack": "dev"}, request.Tags)
		require.Regexp(t, `^[A-Za-z0-9._-]{1,64}$`, *request.ClientToken)
		require.Nil(t, request.ConfigurationOverrides, "a run's spark-defaults would replace the application's")

		require.Equal(t, states{success}, s.states())
		require.Equal(t, "run1", s.output("jobRunId"))
		require.Equal(t, map[string]any{
			"rowCounts": map[string]any{"chats": 3.0},
			"runId":     "run1",
			"topWords":  []any{map[string]any{"word": "lake", "count": 9.0}},
		}, s.output("summary"))
	})

	scenario(t, "shows the state and the time so far", func(t *testing.T, s *stack) {
		s.up()
		require.Regexp(t, `(?s)job run run1: RUNNING, 0s so far.*RUNNING, \d\ds so far.*SUCCESS, 1m\ds so far`, s.log.text)
	})

	scenario(t, "a preview calls nothing", func(t *testing.T, s *stack) {
		s.jobInputs["applicationId"], s.jobInputs["dataUri"], s.jobInputs["arguments"] = unknown, unknown, unknown
		_, outputs := s.preview()
		require.Empty(t, s.calls)
		require.True(t, outputs.Get("jobRunId").IsComputed())
		require.True(t, outputs.Get("summary").IsComputed())
	})
}

func TestChanges(t *testing.T) {
	scenario(t, "none", func(t *testing.T, s *stack) {
		s.up()
		before := s.job.outputs
		s.fail("GetObject", 100, invalid("a preview's role cannot read objects"))
		require.NoError(t, s.refresh())
		require.Empty(t, s.changes())
		s.up()
		require.Len(t, s.runs, 1)
		require.Equal(t, before, s.job.outputs)
		require.Zero(t, s.count("StopApplication"))
	})

	for _, trigger := range []string{"code", "settings", "data", "runId"} {
		scenario(t, trigger, func(t *testing.T, s *stack) {
			s.up()
			s.triggers[trigger] = "B"
			paths, outputs := s.preview()
			require.Equal(t, []string{"triggers." + trigger}, paths)
			require.Regexp(t, "The job runs because (the |`)"+trigger+"`? changed.", s.log.text)
			require.True(t, outputs.Get("jobRunId").IsComputed())
			require.Len(t, s.runs, 1)

			s.up()
			require.Equal(t, states{success, success}, s.states())
			require.Equal(t, "run2", s.output("jobRunId"))
		})
	}

	for input, value := range map[string]any{
		"executionRoleArn": "other", "name": "other", "entryPoint": "other", "sparkSubmitParameters": "other",
		"settingsId": "other", "arguments": []any{"other"},
	} {
		scenario(t, input, func(t *testing.T, s *stack) {
			s.up()
			s.jobInputs[input] = value
			require.Equal(t, []string{input}, s.changes())
			s.up()
			require.Len(t, s.runs, 2)
		})
	}

	scenario(t, "settings show by name, in place of the arguments", func(t *testing.T, s *stack) {
		s.jobInputs["settings"] = map[string]any{"minUsers": "5"}
		s.up()
		s.jobInputs["settings"], s.jobInputs["arguments"] = map[string]any{"minUsers": "1"}, []any{"--min-users=1"}
		require.Equal(t, []string{"settings.minUsers"}, s.changes())
		s.up()
		require.Contains(t, s.log.text, "(minUsers)")
		require.Len(t, s.runs, 2)
	})

	scenario(t, "tags and the timeout cause no run", func(t *testing.T, s *stack) {
		s.up()
		s.jobInputs["timeoutMinutes"], s.jobInputs["tags"] = 60, map[string]any{}
		paths, outputs := s.preview()
		require.Equal(t, []string{`tags["chatlake:stack"]`, "timeoutMinutes"}, paths)
		require.Equal(t, "run1", outputs.Get("jobRunId").AsString())
		s.up()
		require.Len(t, s.runs, 1)
		require.Empty(t, s.changes())
	})

	scenario(t, "going back to earlier inputs runs again", func(t *testing.T, s *stack) {
		for _, code := range []string{"A", "B", "A", "B"} {
			s.triggers["code"] = code
			s.up()
		}
		require.Equal(t, states{success, success, success, success}, s.states())
	})
}

func TestListedData(t *testing.T) {
	listed := func(s *stack, uri string) {
		delete(s.triggers, "data")
		s.jobInputs["dataUri"], s.jobInputs["dataSkips"], s.jobInputs["dataAdvice"] = uri, `(^|/)[._]`, "Upload some."
	}

	scenario(t, "an empty prefix runs nothing and says where the files go", func(t *testing.T, s *stack) {
		listed(s, "s3://lake/raw")
		for _, key := range []string{"raw/", "raw/chats/", "raw/_SUCCESS", "raw/.DS_Store", "raw/chats/_tmp/1.csv", "raw-old/chats.csv"} {
			s.objects["s3://lake/"+key] = ""
		}
		for range 2 {
			s.up()
			require.Contains(t, s.log.text, "WARN No job runs until there is data in s3://lake/raw/. Upload some. Then run")
			require.Empty(t, s.runs)
			require.Empty(t, s.output("jobRunId"))
		}
		require.Empty(t, s.changes())

		s.objects["s3://lake/raw/chats.csv"] = "id"
		s.up()
		require.Equal(t, "run1", s.output("jobRunId"))
		require.NotContains(t, s.log.text, "WARN")

		delete(s.objects, "s3://lake/raw/chats.csv")
		s.up()
		require.Contains(t, s.log.text, "WARN The data is gone, but what the job made from it stays.")
		require.Len(t, s.runs, 1)
		require.Empty(t, s.output("jobRunId"))
	})

	scenario(t, "a trigger of an older form costs one run", func(t *testing.T, s *stack) {
		s.triggers["data"] = "0a1b:1:2c3d"
		s.up()
		listed(s, "s3://lake/raw/")
		s.objects["s3://lake/raw/1.csv"] = "1"
		s.up()
		require.Empty(t, s.changes())
		require.Equal(t, states{success, success}, s.states())
	})

	scenario(t, "the listing is the data's hash", func(t *testing.T, s *stack) {
		const folder = "s3://theirs/_exports/#1/"
		listed(s, folder)
		for _, name := range []string{"a.csv", "b.csv", "chats/1.csv"} {
			s.objects[folder+name] = "1"
		}
		s.up()
		s.objects[folder+"chats/_SUCCESS"] = ""
		require.Empty(t, s.changes())

		for _, edit := range []func(){
			func() { s.objects[folder+"chats/1.csv"] = "2" },
			func() { s.objects[folder+"chats/2.csv"] = "2" },
			func() { delete(s.objects, folder+"a.csv") },
		} {
			edit()
			reads := s.count("GetObject")
			require.Equal(t, []string{"triggers.data"}, s.changes())
			require.Equal(t, reads, s.count("GetObject"))
			s.up()
		}
		require.Len(t, s.runs, 4)
	})

	scenario(t, "only the stack's own bucket may be missing", func(t *testing.T, s *stack) {
		s.fail("ListObjectsV2", 2, &s3types.NoSuchBucket{})
		listed(s, "s3://lake/raw/")
		s.preview()
		listed(s, "s3://typo/raw/")
		require.ErrorContains(t, s.command(func() error {
			_, err := s.provider.Check(p.CheckRequest{Urn: jobURN, Inputs: s.wantedJob()})
			return err
		}), "listing the data in s3://typo/raw/: NoSuchBucket")
	})
}
