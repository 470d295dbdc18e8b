package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"chatlake/internal/emrruns"
)

// Job is the stack's job, as the last update started it.
type Job struct {
	emrruns.Request
	// SummaryURI is where each run writes its summary, as emrruns.SummaryURI takes it.
	SummaryURI string
	// WarehouseURI and ErasuresURI are the s3:// folders of the tables and of the list of erased ids.
	WarehouseURI, ErasuresURI string
}

// Job reads the state, since EMR does not say which of its runs has the present code and settings.
func (s Selector) Job(ctx context.Context) (Job, error) {
	var state struct {
		Deployment struct {
			Resources []struct {
				URN, Type string
				Outputs   json.RawMessage
			}
		}
	}
	if err := s.pulumi(ctx, &state, "stack", "export"); err != nil {
		return Job{}, err
	}
	var job Job
	for _, resource := range state.Deployment.Resources {
		isRun := resource.Type == "chatlake:index:JobRun" && strings.HasSuffix(resource.URN, "::spark")
		if len(resource.Outputs) > 0 && (isRun || resource.Type == "chatlake:lake:Lake") {
			if err := json.Unmarshal(resource.Outputs, &job); err != nil {
				return Job{}, fmt.Errorf("reading %s in the stack's state: %w", resource.URN, err)
			}
		}
	}
	if job.WarehouseURI == "" || !slices.Contains(job.Arguments, "--erasures="+job.ErasuresURI) {
		return Job{}, errors.New("the stack's job does not read a list of erased ids yet: run pulumi up with this release first")
	}
	return job, nil
}
