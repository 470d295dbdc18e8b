package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/expire"
	"chatlake/cmd/chatlake/internal/stack"
)

func expireCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "expire",
		Short: "List the demo stacks that are past their lifetime, or destroy them",
		Long: `List the demo stacks that are past their lifetime, or destroy them.

It looks only at stacks named demo or demo-NAME, and never destroys a protected one.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	destroy := cmd.Flags().Bool("destroy", false, "destroy and remove those stacks, with all their data")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		stacks, err := expire.Candidates(cmd.Context(), *selector)
		if err != nil {
			return err
		}
		// One stack that cannot be destroyed must not keep the others running.
		var failures []error
		for _, listed := range stacks {
			if selector.Name != "" && selector.Name != listed.Name || cmd.Context().Err() != nil {
				continue
			}
			if err := expireStack(cmd, stack.Selector{Name: listed.Name, Dir: selector.Dir}, *destroy); err != nil {
				failures = append(failures, fmt.Errorf("stack %s: %w", listed.Name, err))
			}
		}
		return errors.Join(append(failures, context.Cause(cmd.Context()))...)
	}
	return cmd
}

func expireStack(cmd *cobra.Command, selector stack.Selector, destroy bool) error {
	verdict, err := expire.Judge(cmd.Context(), selector, time.Now())
	if err != nil {
		return err
	}
	outcome := "stays"
	if verdict.Expired {
		outcome = "has expired"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s %s: %s.\n", selector.Name, outcome, verdict.Reason)
	if !verdict.Expired || !destroy {
		return nil
	}
	return selector.Run(cmd.Context(), cmd.ErrOrStderr(), "destroy", "--remove", "--yes", "--suppress-outputs")
}
