// Package sdk registers the chatlake provider and its resources in a Pulumi program.
//
// The provider runs from source, so the program's Pulumi.yaml lists it under plugins.providers.
package sdk

import (
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ProviderArgs say which AWS account and region the provider works in.
type ProviderArgs struct {
	Region pulumi.StringPtrInput
	// AWS holds the other settings (profile, assumeRole, endpoints...) in pulumi-aws v6's names and shapes.
	AWS pulumi.Map
}

// Provider is a configured chatlake provider. Give it to each resource with pulumi.Provider.
type Provider struct {
	pulumi.ProviderResourceState
}

var secretSettings = []string{"accessKey", "secretKey", "token"}

// NewProvider registers a provider. Its keys are secret in the state, however they were given.
func NewProvider(ctx *pulumi.Context, name string, args *ProviderArgs, opts ...pulumi.ResourceOption) (*Provider, error) {
	inputs := pulumi.Map{}
	if args != nil {
		maps.Copy(inputs, args.AWS)
		if args.Region != nil {
			inputs["region"] = args.Region
		}
	}
	for _, key := range secretSettings {
		if value := inputs[key]; value != nil {
			inputs[key] = pulumi.ToSecret(value)
		}
	}
	provider := &Provider{}
	opts = append([]pulumi.ResourceOption{pulumi.AdditionalSecretOutputs(secretSettings)}, opts...)
	if err := ctx.RegisterResource("pulumi:providers:chatlake", name, inputs, provider, opts...); err != nil {
		return nil, fmt.Errorf("registering provider %s: %w", name, err)
	}
	return provider, nil
}
