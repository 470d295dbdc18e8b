package jobrun

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/internal/runcause"
	"chatlake/provider/internal/cloud"
)

// Resource implements JobRun.
type Resource struct {
	AWS *cloud.Clients
	// Interrupted reports whether the user has pressed Ctrl-C.
	Interrupted func() bool
}

var (
	_ infer.CustomResource[Args, State]       = (*Resource)(nil)
	_ infer.CustomCheck[Args]                 = (*Resource)(nil)
	_ infer.CustomDiff[Args, State]           = (*Resource)(nil)
	_ infer.CustomRead[Args, State]           = (*Resource)(nil)
	_ infer.CustomUpdate[Args, State]         = (*Resource)(nil)
	_ infer.CustomDelete[State]               = (*Resource)(nil)
	_ infer.ExplicitDependencies[Args, State] = (*Resource)(nil)
)

// Annotate names the resource.
func (r *Resource) Annotate(a infer.Annotator) {
	a.SetToken("index", "JobRun")
	a.Describe(r, "A Spark job on EMR Serverless that runs, and is waited for, whenever its inputs change.")
}

// WireDependencies makes a preview show the run's results as unknown only if there will be a run.
func (*Resource) WireDependencies(f infer.FieldSelector, args *Args, state *State) {
	for _, result := range []any{&state.JobRunID, &state.CreatedAt, &state.Summary} {
		for _, input := range args.inputs() {
			if runcause.IsCause(input.name) {
				f.OutputField(result).DependsOn(f.InputField(input.field).Computed())
			}
		}
	}
}

// Check turns the listing of dataUri into the data trigger, so that new files show in a preview.
func (r *Resource) Check(ctx context.Context, req infer.CheckRequest) (infer.CheckResponse[Args], error) {
	args, failures, err := infer.DefaultCheck[Args](ctx, req.NewInputs)
	if err != nil || len(failures) > 0 || args.DataURI == nil {
		return infer.CheckResponse[Args]{Inputs: args, Failures: failures}, err
	}
	trigger, err := r.checkData(ctx, args)
	triggers := map[string]string{}
	maps.Copy(triggers, args.Triggers)
	triggers[dataTrigger] = trigger
	args.Triggers = triggers
	return infer.CheckResponse[Args]{Inputs: args}, err
}

// checkData gives the data trigger, which is empty while a preview cannot know the URI. It warns if there is no data.
func (r *Resource) checkData(ctx context.Context, args Args) (string, error) {
	if *args.DataURI == "" {
		return "", nil
	}
	hash, err := r.hashData(ctx, args)
	if err != nil || hash != "" {
		return hash, err
	}
	p.GetLogger(ctx).Warningf("No job runs until there is data in %s. %s Then run `pulumi up` again.", asFolder(*args.DataURI), args.DataAdvice)
	return noData, nil
}

// Diff names each changed input. It names jobRunId when the inputs are the same but the tables may not
// match them: the last run failed, or a killed update ran other inputs that were then changed back.
func (r *Resource) Diff(ctx context.Context, req infer.DiffRequest[Args, State]) (infer.DiffResponse, error) {
	set := changes(req.State.Args, req.Inputs)
	if len(changedSettings(req.State.Args, req.Inputs)) > 0 {
		// One more flag would show as a change to every later one.
		delete(set, "arguments")
	}
	if len(causes(req.State.Args, req.Inputs)) == 0 {
		current, err := r.isCurrent(ctx, req.State)
		if err != nil {
			return infer.DiffResponse{}, err
		}
		if !current {
			set["jobRunId"] = p.PropertyDiff{Kind: p.Update}
		}
	}
	return set.Response(), nil
}

// Create runs the job, unless a killed update already has.
func (r *Resource) Create(ctx context.Context, req infer.CreateRequest[Args]) (infer.CreateResponse[State], error) {
	if req.DryRun {
		return infer.CreateResponse[State]{Output: State{Args: req.Inputs, Summary: map[string]any{}}}, nil
	}
	state, err := r.converge(ctx, State{}, req.Inputs)
	return infer.CreateResponse[State]{ID: req.Inputs.Name, Output: state}, err
}

// Update runs the job, unless its last run is still good for the new inputs.
func (r *Resource) Update(ctx context.Context, req infer.UpdateRequest[Args, State]) (infer.UpdateResponse[State], error) {
	kept := infer.UpdateResponse[State]{Output: req.State}
	kept.Output.Args = req.Inputs
	if len(causes(req.State.Args, req.Inputs)) == 0 {
		if current, err := r.isCurrent(ctx, req.State); err != nil || current {
			return kept, err
		}
	}
	if req.Inputs.hasData() {
		p.GetLogger(ctx).Infof("The job runs because %s.", reason(req.State, req.Inputs))
	} else if req.State.JobRunID != "" {
		p.GetLogger(ctx).Warning("The data is gone, but what the job made from it stays.")
	}
	if req.DryRun {
		return kept, nil
	}
	state, err := r.converge(ctx, req.State, req.Inputs)
	return infer.UpdateResponse[State]{Output: state}, err
}

// Read repeats a failure, which a refresh would otherwise clear. A finished run has nothing new to read.
func (*Resource) Read(_ context.Context, req infer.ReadRequest[Args, State]) (infer.ReadResponse[Args, State], error) {
	response := infer.ReadResponse[Args, State](req)
	switch {
	case req.State.ApplicationID == "":
		return response, errors.New("a job run cannot be imported")
	case req.State.Failure != "":
		return response, infer.ResourceInitFailedError{Reasons: []string{req.State.Failure}}
	}
	return response, nil
}

// Delete cancels the job's own active runs. AWS keeps finished ones until the application goes.
func (r *Resource) Delete(ctx context.Context, req infer.DeleteRequest[State]) (infer.DeleteResponse, error) {
	return infer.DeleteResponse{}, r.cancelOwnRuns(ctx, req.State.Args, "the job is being removed")
}

// reason says in words why an update runs the job.
func reason(before State, after Args) string {
	paths := slices.Collect(maps.Keys(causes(before.Args, after)))
	if len(paths) == 0 {
		paths = []string{"jobRunId"}
	}
	text := strings.Join(runcause.Explain(paths), " and ")
	if names := changedSettings(before.Args, after); len(names) > 0 && len(before.Settings) > 0 {
		text += " (" + strings.Join(names, ", ") + ")"
	}
	return text
}

func changedSettings(before, after Args) (names []string) {
	for path := range changes(before, after) {
		if name, found := strings.CutPrefix(path, "settings."); found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
