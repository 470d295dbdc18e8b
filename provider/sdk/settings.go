package sdk

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ApplicationSettingsArgs hold all that can change on an EMR Serverless application.
type ApplicationSettingsArgs struct {
	ApplicationID pulumi.StringInput `pulumi:"applicationId"`
	ReleaseLabel  pulumi.StringInput `pulumi:"releaseLabel"`
	// Architecture is X86_64 or ARM64.
	Architecture pulumi.StringInput `pulumi:"architecture"`
	// LogURI is the S3 prefix for the logs of every run, whoever starts it.
	LogURI pulumi.StringInput `pulumi:"logUri"`
	// SparkDefaults become the application's spark-defaults.
	SparkDefaults      pulumi.StringMapInput `pulumi:"sparkDefaults"`
	MaxCPU             pulumi.IntInput       `pulumi:"maxCpu"`
	MaxMemoryGB        pulumi.IntInput       `pulumi:"maxMemoryGb"`
	MaxDiskGB          pulumi.IntInput       `pulumi:"maxDiskGb"`
	IdleTimeoutMinutes pulumi.IntInput       `pulumi:"idleTimeoutMinutes"`
}

// ApplicationSettings configures an existing application and lets it run one job at a time.
// Deleting it cancels the application's runs and stops it, so that the application can be deleted.
type ApplicationSettings struct {
	pulumi.CustomResourceState
	// ApplicationID resolves once the settings are in force.
	ApplicationID pulumi.StringOutput `pulumi:"applicationId"`
}

// NewApplicationSettings registers the settings of one application.
func NewApplicationSettings(
	ctx *pulumi.Context, name string, args *ApplicationSettingsArgs, opts ...pulumi.ResourceOption,
) (*ApplicationSettings, error) {
	settings := &ApplicationSettings{}
	if err := ctx.RegisterResource("chatlake:index:ApplicationSettings", name, inputsOf(args), settings, opts...); err != nil {
		return nil, fmt.Errorf("registering application settings %s: %w", name, err)
	}
	return settings, nil
}
