// Package verify takes a throwaway stack through its whole life, to show that chatlake works in an account.
package verify

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/cmd/chatlake/internal/stack"
)

// inherited are the settings that say how a stack must be built in an account. The others are about
// data, sizes or people, which a throwaway stack has no business with.
var inherited = []string{
	"permissionsBoundary", "kmsKeyArn", "network", "subnetIds", "releaseLabel", "architecture",
	"lineageJar", "lineageListener", "topics", "topicModel", "topicRuntime",
}

// Trial is one throwaway stack. The current folder must be the project's.
type Trial struct {
	*account.Account
	// Stack is the new stack's name.
	Stack string
	// Model is the stack whose AWS settings it takes, and ModelConfig what that one sets.
	Model       string
	ModelConfig stack.Config
	// SecretsProvider is pulumi's flag of that name, or empty.
	SecretsProvider string
	// Progress takes each step's name and Pulumi's output.
	Progress io.Writer

	first outputs // after the first load
}

// NewName names a demo stack, which the scheduled clean-up destroys if a trial is cut short.
func NewName() string { return "demo-verify-" + strings.ToLower(rand.Text()[:6]) }

// Run always destroys what it deployed, also after a failure or when ctx ends.
func (t *Trial) Run(ctx context.Context) Checklist {
	var list Checklist
	do := func(ctx context.Context, possible bool, name string, step func(context.Context) (string, error)) bool {
		item := Item{Name: name, Outcome: NotRun}
		if possible && ctx.Err() == nil {
			fmt.Fprintln(t.Progress, "\n==>", name)
			started := time.Now()
			detail, err := step(ctx)
			item = newItem(name, detail, err, time.Since(started))
		}
		list = append(list, item)
		return item.Outcome == Passed
	}
	regardless := context.WithoutCancel(ctx)

	created := do(regardless, true, "Create a stack", t.create)
	configured := do(ctx, created, "Give it the sample and a lifetime", t.configure)
	loaded := do(ctx, configured, "Deploy and load the sample", t.load)
	do(ctx, loaded, "Load the sample again", t.loadAgain)
	do(ctx, loaded, "Query as an analyst", t.queryAsAnalyst)
	do(ctx, loaded, "Find the lineage", t.findLineage)
	do(ctx, loaded, "Preview with a refresh", t.preview)
	destroyed := do(regardless, created, "Destroy and remove the stack", t.destroy)
	do(regardless, destroyed, "Look for leftovers", t.findLeftovers)
	return list
}

func (t *Trial) selector() stack.Selector { return stack.Selector{Name: t.Stack} }

// pulumi runs a command on the stack. Its error quotes Pulumi's own.
func (t *Trial) pulumi(ctx context.Context, args ...string) error {
	var output bytes.Buffer
	err := t.selector().Run(ctx, io.MultiWriter(t.Progress, &output), args...)
	if err != nil {
		return errors.Join(err, errors.New(gist(output.String())))
	}
	return nil
}

// gist is the end of Pulumi's output, from its diagnostics on if it has any.
func gist(output string) string {
	const most = 30
	if _, diagnostics, found := strings.Cut(output, "\nDiagnostics:\n"); found {
		output, _, _ = strings.Cut(diagnostics, "\nOutputs:\n")
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-most):], "\n")
}

func (t *Trial) create(ctx context.Context) (string, error) {
	args := []string{"stack", "init", "--no-select", "--copy-config-from=" + t.Model}
	if t.SecretsProvider != "" {
		args = append(args, "--secrets-provider="+t.SecretsProvider)
	}
	return "", t.pulumi(ctx, args...)
}

func (t *Trial) configure(ctx context.Context) (string, error) {
	remove := []string{"config", "rm-all", stack.Project + ":rawDir"}
	var kept []string
	for name := range t.ModelConfig {
		if key, ours := strings.CutPrefix(name, stack.Project+":"); ours && slices.Contains(inherited, key) {
			kept = append(kept, key)
		} else if ours {
			remove = append(remove, name)
		}
	}
	if err := t.pulumi(ctx, remove...); err != nil {
		return "", err
	}
	if err := t.pulumi(ctx, "config", "set-all", "--plaintext=rawDir=assets/sample", "--plaintext=lifetime=6h"); err != nil || len(kept) == 0 {
		return "", err
	}
	slices.Sort(kept)
	return "It also sets " + strings.Join(kept, ", ") + ".", nil
}

func (t *Trial) preview(ctx context.Context) (string, error) {
	return "Nothing would change.", t.pulumi(ctx, "preview", "--refresh", "--expect-no-changes", "--diff", "--suppress-outputs")
}

func (t *Trial) destroy(ctx context.Context) (string, error) {
	if err := t.pulumi(ctx, "destroy", "--remove", "--yes", "--skip-preview", "--suppress-outputs"); err != nil {
		return "", fmt.Errorf("the stack may still cost money; try again with: pulumi destroy --remove --stack %s\n%w", t.Stack, err)
	}
	return "", nil
}
