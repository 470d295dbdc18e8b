package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"chatlake/internal/awsconfig"
)

// setting is an entry of `pulumi config --json`. The value of an object is its JSON.
type setting struct {
	Value  string
	Secret bool
}

func (s Selector) awsSettings(ctx context.Context) (awsconfig.Settings, error) {
	all, err := s.Config(ctx)
	if err != nil {
		return awsconfig.Settings{}, err
	}
	return all.AWS()
}

func hasAWSSecret(settings map[string]setting) bool {
	for key, setting := range settings {
		if setting.Secret && strings.HasPrefix(key, "aws:") {
			return true
		}
	}
	return false
}

func (s Selector) command(ctx context.Context, args []string) *exec.Cmd {
	args = append(args, "--non-interactive", "--color=never")
	if s.Name != "" {
		args = append(args, "--stack="+s.Name)
	}
	if s.Dir != "" {
		args = append(args, "--cwd="+s.Dir)
	}
	cmd := exec.CommandContext(ctx, "pulumi", args...)
	cmd.Env = append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true")
	return cmd
}

// pulumi runs a pulumi command on the stack and decodes its answer.
func (s Selector) pulumi(ctx context.Context, answer any, args ...string) error {
	name := "pulumi " + strings.Join(args, " ")
	output, err := s.command(ctx, args).Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("pulumi is not on PATH: install it, or run chatlake inside make sandbox. " +
			"With --workgroup and --database, query and report do without it")
	case failed:
		reason := strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "error: ")
		return fmt.Errorf("pulumi cannot read the stack: %s\nChoose the project's folder with --cwd, and the stack with --stack", reason)
	case err != nil:
		return fmt.Errorf("running %s: %w", name, err)
	}
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("reading the answer of %s: %w", name, err)
	}
	return nil
}
