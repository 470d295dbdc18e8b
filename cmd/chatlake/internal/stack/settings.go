package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"chatlake/infra/config"
	"chatlake/internal/awsconfig"
)

// Project is the namespace of the stack's own settings.
const Project = "chatlake"

// Config is what `pulumi config` lists, by full key. A stack has it before its first update.
type Config map[string]setting

// Config asks for secrets only if AWS's settings hold one, since decrypting takes further rights.
func (s Selector) Config(ctx context.Context) (Config, error) {
	var all Config
	err := s.pulumi(ctx, &all, "config", "--json", "--open")
	if err == nil && hasAWSSecret(all) {
		err = s.pulumi(ctx, &all, "config", "--json", "--show-secrets")
	}
	return all, err
}

// AWSText gives the stored text of aws:KEY, or "".
func (c Config) AWSText(key string) string { return c["aws:"+key].Value }

// AWS says how the stack signs in.
func (c Config) AWS() (awsconfig.Settings, error) { return awsconfig.Parse(c.AWSText) }

// Settings checks the stack's own settings as an update would. Their paths start at the current folder.
func (c Config) Settings() (config.Settings, error) {
	values := map[string]string{}
	var secrets []string
	for name, setting := range c {
		key, ours := strings.CutPrefix(name, Project+":")
		switch {
		case ours && setting.Secret:
			// Only that it is set matters here.
			values[key], secrets = "secret", append(secrets, key)
		case ours:
			values[key] = setting.Value
		}
	}
	return config.Parse(values, secrets)
}

// Listed is an entry of `pulumi stack ls`.
type Listed struct {
	Name          string
	Current       bool
	ResourceCount int
}

// List gives the project's stacks.
func (s Selector) List(ctx context.Context) (stacks []Listed, err error) {
	err = Selector{Dir: s.Dir}.pulumi(ctx, &stacks, "stack", "ls", "--json")
	return stacks, err
}

// FullName is the name that was given, or else that of the selected stack.
func (s Selector) FullName(ctx context.Context) (string, error) {
	if s.Name != "" {
		return s.Name, nil
	}
	stacks, err := s.List(ctx)
	for _, listed := range stacks {
		if listed.Current {
			return listed.Name, nil
		}
	}
	if err == nil {
		err = errors.New("no stack is selected: run pulumi stack init dev, or name one with --stack")
	}
	return "", err
}

// Ask runs a pulumi command that answers in JSON.
func (s Selector) Ask(ctx context.Context, answer any, args ...string) error {
	return s.pulumi(ctx, answer, args...)
}

// Run runs a pulumi command to its end, since one that is killed leaves its stack locked. Ctrl-C reaches
// it from the terminal.
func (s Selector) Run(ctx context.Context, output io.Writer, args ...string) error {
	cmd := s.command(context.WithoutCancel(ctx), args)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("pulumi %s failed: %w", args[0], err)
	}
	return nil
}
