// Package settings holds the resources that change and remove an EMR Serverless application: ApplicationSettings
// and ApplicationCleanup.
package settings

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/provider/internal/change"
	"chatlake/provider/internal/cloud"
)

// Args are the resource's inputs. They are stored in stacks: a new field must be optional.
type Args struct {
	ApplicationID      string            `pulumi:"applicationId"`
	ReleaseLabel       string            `pulumi:"releaseLabel"`
	Architecture       string            `pulumi:"architecture"`
	LogURI             string            `pulumi:"logUri"`
	SparkDefaults      map[string]string `pulumi:"sparkDefaults,optional"`
	MaxCPU             int               `pulumi:"maxCpu"`
	MaxMemoryGB        int               `pulumi:"maxMemoryGb"`
	MaxDiskGB          int               `pulumi:"maxDiskGb"`
	IdleTimeoutMinutes int               `pulumi:"idleTimeoutMinutes"`
}

// State is what the application holds.
type State struct {
	Args
	// MaxConcurrentRuns is 1, unless a refresh finds that somebody changed it.
	MaxConcurrentRuns int `pulumi:"maxConcurrentRuns"`
	// ManagedLogsOff keeps Spark's event logs, which can quote data, out of storage that outlives the stack.
	ManagedLogsOff bool `pulumi:"managedLogsOff,optional"`
}

// Resource implements ApplicationSettings.
type Resource struct {
	AWS *cloud.Clients
	// replaced holds the applications that this update replaces: Pulumi does not tell Delete why it is called.
	replaced sync.Map
}

var (
	_ infer.CustomResource[Args, State] = (*Resource)(nil)
	_ infer.CustomDiff[Args, State]     = (*Resource)(nil)
	_ infer.CustomRead[Args, State]     = (*Resource)(nil)
	_ infer.CustomUpdate[Args, State]   = (*Resource)(nil)
	_ infer.CustomDelete[State]         = (*Resource)(nil)
)

// Annotate names the resource.
func (r *Resource) Annotate(a infer.Annotator) {
	a.SetToken("index", "ApplicationSettings")
	a.Describe(r, "The release, capacity, logging, run queue and Spark defaults of an EMR Serverless application.")
}

// desired lets one run go at a time, so that two never write the tables at once.
func desired(args Args) State { return State{Args: args, MaxConcurrentRuns: 1, ManagedLogsOff: true} }

func changes(before, after State) change.Set {
	set := change.Set{}
	change.Value(set, "releaseLabel", before.ReleaseLabel, after.ReleaseLabel)
	change.Value(set, "architecture", before.Architecture, after.Architecture)
	change.Value(set, "logUri", before.LogURI, after.LogURI)
	change.Map(set, "sparkDefaults", before.SparkDefaults, after.SparkDefaults)
	change.Value(set, "maxCpu", before.MaxCPU, after.MaxCPU)
	change.Value(set, "maxMemoryGb", before.MaxMemoryGB, after.MaxMemoryGB)
	change.Value(set, "maxDiskGb", before.MaxDiskGB, after.MaxDiskGB)
	change.Value(set, "idleTimeoutMinutes", before.IdleTimeoutMinutes, after.IdleTimeoutMinutes)
	change.Value(set, "maxConcurrentRuns", before.MaxConcurrentRuns, after.MaxConcurrentRuns)
	change.Value(set, "managedLogsOff", before.ManagedLogsOff, after.ManagedLogsOff)
	return set
}

// Diff replaces the settings with their application. The old ones go first, so that the old
// application's runs end before the new one can write the same tables.
func (r *Resource) Diff(_ context.Context, req infer.DiffRequest[Args, State]) (infer.DiffResponse, error) {
	set := changes(req.State, desired(req.Inputs))
	if req.State.ApplicationID != req.Inputs.ApplicationID {
		set["applicationId"] = p.PropertyDiff{Kind: p.UpdateReplace}
		r.replaced.Store(req.State.ApplicationID, true)
	}
	response := set.Response()
	response.DeleteBeforeReplace = true
	return response, nil
}

// Create applies the settings. The ID is new each time, which tells a job's runs from an earlier stack's.
func (r *Resource) Create(ctx context.Context, req infer.CreateRequest[Args]) (infer.CreateResponse[State], error) {
	response := infer.CreateResponse[State]{Output: desired(req.Inputs)}
	if req.DryRun {
		return response, nil
	}
	response.ID = req.Inputs.ApplicationID + "-" + strings.ToLower(rand.Text()[:8])
	return response, r.apply(ctx, response.Output)
}

// Update applies the settings.
func (r *Resource) Update(ctx context.Context, req infer.UpdateRequest[Args, State]) (infer.UpdateResponse[State], error) {
	response := infer.UpdateResponse[State]{Output: desired(req.Inputs)}
	if req.DryRun {
		return response, nil
	}
	return response, r.apply(ctx, response.Output)
}

// Read reports what the application holds now, and drops the resource if the application is gone.
func (r *Resource) Read(ctx context.Context, req infer.ReadRequest[Args, State]) (infer.ReadResponse[Args, State], error) {
	var response infer.ReadResponse[Args, State]
	if req.State.ApplicationID == "" {
		return response, errors.New("application settings need no import: declare them, and they take over the application")
	}
	application, err := r.AWS.GetApplication(ctx, req.State.ApplicationID)
	if errors.Is(err, cloud.ErrGone) {
		return response, nil
	}
	if err != nil {
		return response, err
	}
	state := stateOf(application)
	return infer.ReadResponse[Args, State]{ID: req.ID, Inputs: state.Args, State: state}, nil
}

// Delete stops the application, since AWS deletes only a stopped one. A destroy cancels its runs, and a
// replacement, like any other update, lets them finish.
func (r *Resource) Delete(ctx context.Context, req infer.DeleteRequest[State]) (infer.DeleteResponse, error) {
	_, replaced := r.replaced.Load(req.State.ApplicationID)
	return infer.DeleteResponse{}, r.shutDown(ctx, req.State.ApplicationID, !replaced)
}
