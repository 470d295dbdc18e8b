package stack

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"chatlake/assets"
	"chatlake/infra/names"
)

// Outputs are those of the stack's outputs that the command uses.
type Outputs struct {
	Region        string `json:"region"`
	Database      string `json:"database"`
	Workgroup     string `json:"workgroup"`
	ApplicationID string `json:"applicationId"`
	JobRunID      string `json:"jobRunId"`
	LogsURI       string `json:"logsUri"`
	WarehouseURI  string `json:"warehouseUri"`
	RawURI        string `json:"rawUri"`
}

func (o Outputs) complete() bool { return o.Workgroup != "" && o.ApplicationID != "" }

func (s Selector) outputs(ctx context.Context) (Outputs, error) {
	var outputs Outputs
	err := s.pulumi(ctx, &outputs, "stack", "output", "--json")
	if err == nil && !outputs.complete() {
		outputs, err = s.outputsFromState(ctx)
	}
	if err == nil && !outputs.complete() {
		err = errors.New("the stack is not deployed, or is not chatlake's: run pulumi up, or choose another with --stack or --cwd")
	}
	return outputs, err
}

// OpenRuns is Open for a command that asks about runs. It takes the application from the state, because an
// update that replaces the application and then fails leaves the old one in the outputs.
func (s Selector) OpenRuns(ctx context.Context) (*Stack, error) {
	stack, err := s.Open(ctx)
	if err != nil {
		return nil, err
	}
	current, err := s.outputsFromState(ctx)
	stack.ApplicationID = cmp.Or(current.ApplicationID, stack.ApplicationID)
	return stack, err
}

// outputsFromState serves a stack whose first job is running or has failed. Pulumi records no
// outputs until an update succeeds, yet that is when the log is wanted most.
func (s Selector) outputsFromState(ctx context.Context) (Outputs, error) {
	var state struct {
		Deployment struct {
			Resources []struct {
				Type    string
				Outputs map[string]any
			}
		}
	}
	err := s.pulumi(ctx, &state, "stack", "export")

	var o Outputs
	for _, resource := range state.Deployment.Resources {
		output := func(name string) string {
			text, _ := resource.Outputs[name].(string)
			return text
		}
		switch resource.Type {
		case "chatlake:lake:Lake":
			o.RawURI = output("rawUri")
		case "chatlake:glue:Catalog":
			o.Database = output("database")
		case "chatlake:index:ApplicationSettings":
			o.ApplicationID, o.LogsURI = output("applicationId"), output("logUri")
		case "chatlake:athena:Workgroup":
			if parsed, err := arn.Parse(output("arn")); err == nil && names.ReadersOf(output("name")) == assets.Owners {
				o.Workgroup, o.Region = output("name"), parsed.Region
			}
		}
	}
	return o, err
}
