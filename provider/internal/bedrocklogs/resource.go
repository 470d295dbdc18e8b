// Package bedrocklogs is the BedrockLogging resource: Amazon Bedrock's model invocation logging, into S3.
//
// An account has one such configuration in each region, with no name, tag or version. So the resource
// knows its own by the destination alone, and reads the configuration before each change.
package bedrocklogs

import (
	"context"
	"errors"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/provider/internal/change"
	"chatlake/provider/internal/cloud"
)

// Args are the resource's inputs and its state. They are stored in stacks: a new field must be optional.
type Args struct {
	Bucket string `pulumi:"bucket"`
	Prefix string `pulumi:"prefix"`
	// KMSKeyARN is the bucket's key. A new one has Bedrock try its access again, where a delivery would fail in silence.
	KMSKeyARN string `pulumi:"kmsKeyArn,optional"`
}

// Resource implements BedrockLogging.
type Resource struct {
	AWS *cloud.Clients
}

var (
	_ infer.CustomResource[Args, Args] = (*Resource)(nil)
	_ infer.CustomDiff[Args, Args]     = (*Resource)(nil)
	_ infer.CustomRead[Args, Args]     = (*Resource)(nil)
	_ infer.CustomUpdate[Args, Args]   = (*Resource)(nil)
	_ infer.CustomDelete[Args]         = (*Resource)(nil)
)

// Annotate names the resource.
func (r *Resource) Annotate(a infer.Annotator) {
	a.SetToken("index", "BedrockLogging")
	a.Describe(r, "Amazon Bedrock's model invocation logging, unless somebody else has set it up.")
}

// Diff asks AWS as well as the state, since logging that somebody turned off would otherwise go unnoticed.
func (r *Resource) Diff(ctx context.Context, req infer.DiffRequest[Args, Args]) (infer.DiffResponse, error) {
	current, err := r.current(ctx)
	if err != nil {
		return infer.DiffResponse{}, err
	}
	set := change.Set{}
	change.Value(set, "bucket", current.bucket(), req.Inputs.Bucket)
	change.Value(set, "prefix", current.prefix(), req.Inputs.Prefix)
	change.Value(set, "kmsKeyArn", req.State.KMSKeyARN, req.Inputs.KMSKeyARN)
	return set.Response(), nil
}

// Create turns logging on. It adopts what a killed update left, and a preview already refuses anybody else's.
func (r *Resource) Create(ctx context.Context, req infer.CreateRequest[Args]) (infer.CreateResponse[Args], error) {
	return infer.CreateResponse[Args]{ID: req.Name, Output: req.Inputs}, r.turnOn(ctx, req.Inputs, req.Inputs, req.DryRun)
}

// Update moves the logs, or turns them on again.
func (r *Resource) Update(ctx context.Context, req infer.UpdateRequest[Args, Args]) (infer.UpdateResponse[Args], error) {
	return infer.UpdateResponse[Args]{Output: req.Inputs}, r.turnOn(ctx, req.State, req.Inputs, req.DryRun)
}

// Read drops the resource if the logs no longer come here.
func (r *Resource) Read(ctx context.Context, req infer.ReadRequest[Args, Args]) (infer.ReadResponse[Args, Args], error) {
	var gone infer.ReadResponse[Args, Args]
	if req.State.Bucket == "" {
		return gone, errors.New("invocation logging cannot be imported")
	}
	if current, err := r.current(ctx); err != nil || !current.deliversTo(req.State) {
		return gone, err
	}
	return infer.ReadResponse[Args, Args](req), nil
}

// Delete removes this destination, and leaves any other.
func (r *Resource) Delete(ctx context.Context, req infer.DeleteRequest[Args]) (infer.DeleteResponse, error) {
	current, err := r.current(ctx)
	switch {
	case err != nil || current.isOff():
	case current.deliversTo(req.State):
		err = r.turnOff(ctx, current)
	default:
		p.GetLogger(ctx).Warningf("Bedrock's invocation logging stays on, because somebody has pointed it at %s.", current)
	}
	return infer.DeleteResponse{}, err
}
