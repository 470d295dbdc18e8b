// Package emr provides the EMR Serverless application, with Iceberg and OpenLineage as its defaults.
package emr

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/emrserverless"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/internal/fingerprint"
	"chatlake/infra/upload"
	"chatlake/provider/sdk"
)

// An idle application costs nothing, but it holds network interfaces until it stops.
const idleMinutes = 5

// Args configures an Application. Its URIs name s3:// folders, without a final slash.
type Args struct {
	Account account.Account
	// Name is the application's name in AWS, and starts those of its companions.
	Name string

	Compute config.Compute
	Lineage config.Lineage

	// SubnetIDs and SecurityGroupID are nil for an application without a network.
	SubnetIDs       pulumi.StringArrayInput
	SecurityGroupID pulumi.StringInput

	// CodeFolder takes Lineage.Jar, if that is set.
	CodeFolder   upload.Folder
	WarehouseURI pulumi.StringInput
	LogsURI      pulumi.StringInput

	// After is what must exist before a run starts, and must stay until the last one has ended.
	After []pulumi.Resource
}

// Application is a Spark application that runs one job at a time.
type Application struct {
	pulumi.ResourceState

	ApplicationID pulumi.StringOutput
	// Target is what a job needs to run here.
	Target Target
}

// Target is the application as a job knows it.
type Target struct {
	// ID resolves once the application's settings are in force, and SettingsID is theirs.
	ID         pulumi.StringInput
	SettingsID pulumi.StringInput
	ARN        pulumi.StringInput
	// Hash changes when the application would run a job differently.
	Hash pulumi.StringInput
}

// New creates the application. It needs the chatlake provider among its options.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Application, error) {
	args.Compute = args.Compute.WithDefaults()
	if err := errors.Join(args.Compute.Check(), args.Lineage.Check(args.SubnetIDs != nil)); err != nil {
		return nil, fmt.Errorf("application %s: %w", name, err)
	}
	a := &Application{}
	if err := ctx.RegisterComponentResource("chatlake:emr:Application", name, a, opts...); err != nil {
		return nil, fmt.Errorf("registering application %s: %w", name, err)
	}
	application, err := newApplication(ctx, name, args, pulumi.Parent(a))
	if err != nil {
		return nil, fmt.Errorf("creating application %s: %w", args.Name, err)
	}
	lineage, err := provideLineage(ctx, name+"-lineage", args, application.Arn, a)
	if err != nil {
		return nil, err
	}
	defaults := sparkDefaults(args, lineage)

	// Deleting the settings ends every run. So they depend on all that a run uses, even a run that
	// the state does not know of: the buckets through the defaults, and the rest through After.
	settings, err := sdk.NewApplicationSettings(ctx, name, &sdk.ApplicationSettingsArgs{
		ApplicationID: application.ID().ToStringOutput(),
		ReleaseLabel:  pulumi.String(args.Compute.ReleaseLabel),
		Architecture:  pulumi.String(args.Compute.Architecture),
		LogURI:        args.LogsURI,
		SparkDefaults: defaults,
		MaxCPU:        pulumi.Int(args.Compute.MaxCPU),
		MaxMemoryGB:   pulumi.Int(args.Compute.MaxMemoryGB),
		// Each worker has a core, so a disk for each core always fits.
		MaxDiskGB:          pulumi.Int(args.Compute.MaxCPU * args.Compute.DiskGB),
		IdleTimeoutMinutes: pulumi.Int(idleMinutes),
	}, pulumi.Parent(a), pulumi.DependsOn(args.After))
	if err != nil {
		return nil, err
	}

	hash := defaults.ToStringMapOutput().ApplyT(func(defaults map[string]string) (string, error) {
		return fingerprint.Of([]any{defaults, args.Compute.ReleaseLabel, args.Compute.Architecture})
	}).(pulumi.StringOutput)
	a.ApplicationID = settings.ApplicationID
	a.Target = Target{ID: settings.ApplicationID, SettingsID: settings.ID().ToStringOutput(), ARN: application.Arn, Hash: hash}
	return a, ctx.RegisterResourceOutputs(a, pulumi.Map{"applicationId": a.ApplicationID})
}

// newApplication only creates the application. The settings own all that can change on it, because
// this resource never stops it first, and AWS refuses to change a started one. The cleanup deletes it.
func newApplication(ctx *pulumi.Context, name string, args Args, parent pulumi.ResourceOption) (*emrserverless.Application, error) {
	cleanup, err := sdk.NewApplicationCleanup(ctx, name, &sdk.ApplicationCleanupArgs{
		Name: pulumi.String(args.Name), SubnetIDs: args.SubnetIDs, SecurityGroupID: args.SecurityGroupID,
	}, parent)
	if err != nil {
		return nil, err
	}
	inputs := &emrserverless.ApplicationArgs{
		Name:         pulumi.String(args.Name),
		Type:         pulumi.String("spark"),
		ReleaseLabel: pulumi.String(args.Compute.ReleaseLabel),
		Architecture: pulumi.String(args.Compute.Architecture),
		Tags:         cleanup.Tags(),
	}
	if args.SubnetIDs != nil {
		inputs.NetworkConfiguration = emrserverless.ApplicationNetworkConfigurationArgs{
			SubnetIds:        args.SubnetIDs,
			SecurityGroupIds: pulumi.StringArray{args.SecurityGroupID},
		}
	}
	return emrserverless.NewApplication(ctx, name, inputs, parent, pulumi.DeletedWith(cleanup),
		// Two applications at once could each have a run writing the tables.
		pulumi.DeleteBeforeReplace(true),
		pulumi.IgnoreChanges([]string{
			"releaseLabel", "architecture", "maximumCapacity", "autoStartConfiguration", "autoStopConfiguration",
		}))
}
