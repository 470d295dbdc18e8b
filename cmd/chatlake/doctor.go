package main

import (
	"context"
	"fmt"
	"os"
	"path"

	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/cmd/chatlake/internal/doctor"
	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/infra/config"
)

func doctorCommand(selector *stack.Selector) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the AWS account for what would stop the stack's first update",
		Long: `Check the AWS account for what would stop the stack's first update.

It only reads, and needs no deployed stack. It fails if it finds a problem, but not for a warning
or for a check that AWS denies.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := readPlan(cmd.Context(), *selector)
			if err != nil {
				return err
			}
			examiner := doctor.Doctor{Account: p.account, Stack: path.Base(p.stack), Settings: p.settings, AWSSetting: p.config.AWSText}
			problems := 0
			for finding := range examiner.Examine(cmd.Context()) {
				const line = "%-8s %-20s %s\n"
				// A file's name or a rule's may hold anything.
				fmt.Fprintf(cmd.OutOrStdout(), line, finding.Status, finding.Check, escapeLines(finding.Text))
				if finding.Advice != "" {
					fmt.Fprintf(cmd.OutOrStdout(), line, "", "", escapeLines(finding.Advice))
				}
				if finding.Status == doctor.Problem {
					problems++
				}
			}
			if problems > 0 {
				return fmt.Errorf("%d of the checks found a problem", problems)
			}
			return context.Cause(cmd.Context())
		},
	}
}

// A plan is what a stack would deploy, and where.
type plan struct {
	stack    string
	config   stack.Config
	settings config.Settings
	account  *account.Account
}

// readPlan moves to the project's folder, where the settings' paths start, and signs in.
func readPlan(ctx context.Context, selector stack.Selector) (p plan, err error) {
	if selector.Dir != "" {
		if err := os.Chdir(selector.Dir); err != nil {
			return p, err
		}
		selector.Dir = ""
	}
	if p.stack, err = selector.FullName(ctx); err != nil {
		return p, err
	}
	if p.config, err = selector.Config(ctx); err != nil {
		return p, err
	}
	if p.settings, err = p.config.Settings(); err != nil {
		return p, err
	}
	if err := p.settings.CheckLifetime(path.Base(p.stack)); err != nil {
		return p, err
	}
	signIn, err := p.config.AWS()
	if err != nil {
		return p, err
	}
	p.account, err = account.SignIn(ctx, signIn)
	return p, err
}
