package box

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// SettingsFile is where Pulumi keeps a stack's settings.
func SettingsFile(project, stack string) string {
	return filepath.Join(project, "Pulumi."+stack+".yaml")
}

// CopySettings gives a stack the settings of another, if that one has any, but for those that
// belong to a real backend, account or service.
func CopySettings(project, from, to string) error {
	text, err := os.ReadFile(SettingsFile(project, from))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var settings struct {
		Config map[string]yaml.Node `yaml:"config,omitempty"`
	}
	if err = errors.Join(err, yaml.Unmarshal(text, &settings)); err != nil {
		return fmt.Errorf("reading %s: %w", SettingsFile(project, from), err)
	}
	maps.DeleteFunc(settings.Config, func(key string, value yaml.Node) bool {
		return isSecret(&value) || pointsOutside(strings.TrimPrefix(key, "chatlake:"), value.Value)
	})
	if text, err = yaml.Marshal(settings); err != nil {
		return err
	}
	return os.WriteFile(SettingsFile(project, to), text, 0o600)
}

func pointsOutside(key, value string) bool {
	switch key {
	case "rawUri", "bedrockLogging", "subnetIds", "permissionsBoundary", "lineageUrl", "kmsKeyArn", "rawKmsKeyArn", "lifetime":
		return true
	case "network":
		return value == "existing"
	}
	return strings.HasPrefix(key, "aws:") && key != "aws:region"
}

func isSecret(value *yaml.Node) bool {
	return value.Kind == yaml.MappingNode && len(value.Content) > 0 && value.Content[0].Value == "secure" ||
		slices.ContainsFunc(value.Content, isSecret)
}
