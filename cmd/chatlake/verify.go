package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/cmd/chatlake/internal/verify"
	"chatlake/infra/config"
	"chatlake/internal/prices"
)

func verifyCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Deploy, try and destroy a throwaway stack, and print a checklist",
		Long: `Deploy, try and destroy a throwaway stack, and print a checklist.

The new stack takes its AWS account, network and key from the selected stack, which is not changed
and need not be deployed. The command says what it will cost, and asks before it starts.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "start without asking")
	secretsProvider := cmd.Flags().String("secrets-provider", "", "the new stack's secrets provider, as a `URL` for pulumi stack init")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := readPlan(cmd.Context(), *selector)
		if err != nil {
			return err
		}
		trial := &verify.Trial{
			Account: p.account, Stack: verify.NewName(), Model: p.stack, ModelConfig: p.config,
			SecretsProvider: *secretsProvider, Progress: cmd.ErrOrStderr(),
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "This deploys the stack %s to account %s in %s, loads the sample twice, and destroys the stack.\n"+
			"If its workers ran for a whole hour, it would cost about %.2f USD (a list-price estimate).\n",
			trial.Stack, p.account.Caller.AccountID, p.account.Region, hourlyCost(p.settings.Network.Mode))
		if !*yes && !confirmed(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr()) {
			return errors.New("nothing was deployed; answer yes, or pass --yes")
		}

		list := trial.Run(cmd.Context())
		title := fmt.Sprintf("chatlake %s in %s, with network %s, from %s", buildVersion(), p.account.Region, p.settings.Network.Mode, runtime.GOOS)
		fmt.Fprint(cmd.OutOrStdout(), "\n", escapeLines(list.Markdown(title)))
		if !list.Passed() {
			return errors.New("not every step passed; read the checklist over before you paste it into a bug report")
		}
		return nil
	}
	return cmd
}

// hourlyCost is that of a throwaway stack, which has workers of the default size.
func hourlyCost(network config.NetworkMode) float64 {
	settings := config.Defaults()
	settings.Network.Mode = network
	c := settings.Compute
	cores, memory := c.Driver.Cores+c.MaxExecutors*c.Executor.Cores, c.Driver.MemoryGB+c.MaxExecutors*c.Executor.MemoryGB
	return prices.Workers(float64(cores), float64(memory), 0) + settings.IdleUSDPerMonth()/prices.HoursPerMonth
}

// confirmed takes the end of the input, and Ctrl-C, for no.
func confirmed(ctx context.Context, in io.Reader, out io.Writer) bool {
	fmt.Fprint(out, "Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
