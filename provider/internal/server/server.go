// Package server assembles the provider from its configuration and resources.
package server

import (
	"context"
	"sync/atomic"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/internal/awsconfig"
	"chatlake/provider/internal/bedrocklogs"
	"chatlake/provider/internal/cloud"
	"chatlake/provider/internal/detachment"
	"chatlake/provider/internal/jobrun"
	"chatlake/provider/internal/settings"
)

// The provider's identity in a stack's state.
const (
	Name    = "chatlake"
	Version = "1.0.0"
)

// New returns the provider. It calls connect once Pulumi has configured it.
func New(connect func(context.Context, awsconfig.Settings) (cloud.Clients, error)) p.Provider {
	var (
		config      awsconfig.Settings
		clients     cloud.Clients
		interrupted atomic.Bool
	)
	inferred := infer.Provider(infer.Options{
		Config: infer.Config(&config),
		Resources: []infer.InferredResource{
			infer.Resource(&settings.Cleanup{AWS: &clients}),
			infer.Resource(&settings.Resource{AWS: &clients}),
			infer.Resource(&detachment.Resource{AWS: &clients}),
			infer.Resource(&bedrocklogs.Resource{AWS: &clients}),
			infer.Resource(&jobrun.Resource{AWS: &clients, Interrupted: interrupted.Load}),
		},
	})

	provider := inferred
	provider.DiffConfig = diffConfig
	provider.Configure = func(ctx context.Context, req p.ConfigureRequest) (err error) {
		if err = inferred.Configure(ctx, req); err == nil {
			clients, err = connect(ctx, config)
		}
		return err
	}
	// An operation's context ends both on Ctrl-C and when Pulumi dies. Only Ctrl-C comes through here.
	provider.Cancel = func(ctx context.Context) error {
		interrupted.Store(true)
		return inferred.Cancel(ctx)
	}
	return provider
}
