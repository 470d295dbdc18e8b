package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Load reads the stack's settings, as Parse does.
func Load(ctx *pulumi.Context) (Settings, error) {
	namespace := ctx.Project() + ":"
	values := map[string]string{}
	var secretKeys []string
	for _, key := range append(new(Settings).settings().keys(), givenKeys(namespace)...) {
		values[key], _ = ctx.GetConfig(namespace + key)
		if ctx.IsConfigSecret(namespace + key) {
			secretKeys = append(secretKeys, key)
		}
	}
	loaded, err := Parse(values, secretKeys)
	if err != nil {
		return loaded, err
	}
	return loaded, loaded.CheckLifetime(ctx.Stack())
}

// Parse reads settings by their keys, without a namespace, and reports all the bad ones at once.
// An empty one counts as unset.
func Parse(values map[string]string, secretKeys []string) (Settings, error) {
	parsed := Defaults()
	all := parsed.settings()
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(values)) {
		_, known := all[key]
		switch text := strings.TrimSpace(values[key]); {
		case !known:
			// A misspelt key would otherwise leave its default in force unnoticed.
			faults = append(faults, fmt.Errorf("setting %s is unknown; the settings are %s", key, strings.Join(all.keys(), ", ")))
		case text == "":
		default:
			err := checkSecrecy(key, slices.Contains(secretKeys, key))
			if err == nil {
				err = all.set(key, text)
			}
			faults = append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return Settings{}, err
	}
	if parsed.Data.BedrockLogging && parsed.Job.Source == "" {
		parsed.Job.Source = bedrockSource
	}
	return parsed, parsed.Validate()
}

// checkSecrecy lets only the API key be a secret: any other setting ends up in plain state.
func checkSecrecy(key string, isSecret bool) error {
	switch wantSecret := key == "lineageApiKey"; {
	case wantSecret && !isSecret:
		return fmt.Errorf("setting %s must be encrypted: run `pulumi config set --secret %[1]s`", key)
	case isSecret && !wantSecret:
		return fmt.Errorf("setting %s cannot be kept secret, since AWS shows it: set it with --plaintext", key)
	}
	return nil
}

// givenKeys come from the variable that the SDK itself reads, since the context cannot list its keys.
func givenKeys(namespace string) []string {
	var all map[string]string
	_ = json.Unmarshal([]byte(os.Getenv(pulumi.EnvConfig)), &all) // A program under test may have none.
	var keys []string
	for name := range all {
		if key, ours := strings.CutPrefix(name, namespace); ours {
			keys = append(keys, key)
		}
	}
	return keys
}
