// Package topics provides the runtime that topics need beyond EMR's image: one archive of Python packages
// and an embedding model.
package topics

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/upload"
)

// Args configures a Runtime.
type Args struct {
	Account account.Account
	// Name starts the names of the build's role and run.
	Name string
	// Tags go on the build's run.
	Tags map[string]string
	// PermissionsBoundary is the ARN of a policy that caps the build's role, or empty.
	PermissionsBoundary string
	// KMSKeyARN is the key that encrypts the lake, or empty.
	KMSKeyARN string

	Settings config.Topics
	// AssetsDir is this project's assets folder, which holds the build's scripts and pins.
	AssetsDir string

	// Application runs the build. Compute is its own, and gives the release and architecture to build for.
	Application emr.Target
	Compute     config.Compute
	// HasNetwork tells whether the application can reach the internet, which a build needs.
	HasNetwork bool
	// CodeFolder takes the archive. The job's role should be able to read it, and not to write it.
	CodeFolder upload.Folder
	LogsURI    pulumi.StringInput
}

// Runtime is an archive for spark.archives.
type Runtime struct {
	pulumi.ResourceState

	// ArchiveURI resolves once the archive is there. It is nil if topics are off.
	ArchiveURI pulumi.StringInput
}

// New builds the archive, uploads a local one, or does without. It needs the chatlake provider among its options.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (_ *Runtime, err error) {
	args.Compute = args.Compute.WithDefaults()
	if err := errors.Join(args.Settings.Check(), config.CheckKey("kmsKeyArn", args.KMSKeyARN), config.CheckBoundary(args.PermissionsBoundary)); err != nil {
		return nil, fmt.Errorf("runtime %s: %w", name, err)
	}
	r := &Runtime{}
	if err := ctx.RegisterComponentResource("chatlake:topics:Runtime", name, r, opts...); err != nil {
		return nil, fmt.Errorf("registering runtime %s: %w", name, err)
	}
	// Topics come and go in a protected stack too. The job run depends on the archive, which keeps all this from `destroy`.
	optional := pulumi.Composite(pulumi.Parent(r), pulumi.Protect(false))
	args.CodeFolder = args.CodeFolder.Sub(name)

	switch {
	case args.Settings.Off:
	case args.Settings.Runtime != "":
		archive := upload.File{Path: args.Settings.Runtime}
		err = args.CodeFolder.Store(ctx, []*upload.File{&archive}, optional)
		r.ArchiveURI = archive.URI
	case args.HasNetwork:
		r.ArchiveURI, err = build(ctx, name, args, optional)
	default:
		_ = ctx.Log.Warn("Topics are off, because with network none the stack cannot fetch their model. To have them, run "+
			"`make topic-runtime` and set topicRuntime to the archive. To silence this, set topics to false.", &pulumi.LogArgs{Resource: r})
	}
	if err != nil {
		return nil, fmt.Errorf("providing the runtime for topics: %w", err)
	}
	return r, ctx.RegisterResourceOutputs(r, pulumi.Map{})
}
