package main

import (
	"strings"

	"chatlake/internal/runcause"
)

const (
	jobRunType = "chatlake:index:JobRun"
	// unknown is how Pulumi writes a value that only the update will tell.
	unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

// jobVerdict says whether the job will run, and why.
func jobVerdict(p preview) string {
	for _, s := range p.steps {
		switch {
		case s.token() != jobRunType || buildsRuntime(s) || len(reasonsToRun(s)) == 0:
		case lacksData(s):
			return "**The job will not run**: there are no exports to read yet."
		default:
			return "**The job will run**: " + strings.Join(reasonsToRun(s), "; ") + "."
		}
	}
	return "**The job will not run**: its code, settings and data are unchanged."
}

func buildsRuntime(s step) bool { return strings.Contains(s.URN, "chatlake:topics:Runtime$") }

func runsJob(s step) bool { return len(reasonsToRun(s)) > 0 && !lacksData(s) }

// lacksData reports an empty raw prefix. One whose URI is unknown is in a bucket yet to be made.
func lacksData(s step) bool {
	triggers, _ := s.NewState.Inputs["triggers"].(map[string]any)
	return triggers["data"] == "none" || s.NewState.text("dataUri") == unknown
}

func reasonsToRun(s step) []string {
	switch s.Op {
	case "create":
		return []string{"this is the stack's first run"}
	case "replace":
		return []string{"its resource is replaced"}
	case "update":
		return runcause.Explain(s.paths())
	}
	return nil
}
