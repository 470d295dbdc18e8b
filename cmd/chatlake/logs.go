package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/cmd/chatlake/internal/stack"
)

func logsCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "logs [RUN]",
		Short:             "Print the driver's output for the latest run, or the one with that id",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	stderr := cmd.Flags().Bool("stderr", false, "print Spark's log instead of the job's output")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		deployed, err := selector.OpenRuns(cmd.Context())
		if err != nil {
			return err
		}
		application := deployed.Application()
		id, err := chosenRun(cmd.Context(), application, args)
		if err != nil {
			return err
		}
		run, err := application.Run(cmd.Context(), id)
		if err != nil {
			return err
		}
		stream := jobruns.Stdout
		if *stderr {
			stream = jobruns.Stderr
		}
		if err := printLog(cmd.Context(), cmd.OutOrStdout(), application, run, stream); err != nil {
			return fmt.Errorf("run %s is %s: %w", id, jobruns.Describe(run), err)
		}
		cmd.PrintErrf("Run %s is %s\n", id, run.State)
		return nil
	}
	return cmd
}

// printLog escapes the log for a terminal, since it can quote file names and cells. A pipe gets it as it is.
func printLog(ctx context.Context, out io.Writer, application jobruns.Application, run *types.JobRun, stream jobruns.Stream) error {
	if !isTerminal(out) {
		return application.CopyLog(ctx, out, run, stream)
	}
	escaped := &escapingWriter{out: out}
	return errors.Join(application.CopyLog(ctx, escaped, run, stream), escaped.Flush())
}

// chosenRun asks EMR for the latest run, since the stack's jobRunId misses scheduled and failed ones.
func chosenRun(ctx context.Context, application jobruns.Application, args []string) (string, error) {
	if len(args) == 1 {
		return args[0], nil
	}
	runs, err := application.Runs(ctx)
	if err != nil {
		return "", err
	}
	if len(runs) == 0 {
		return "", errors.New("the job has not run yet; pulumi up starts it once there is data")
	}
	return *runs[0].Id, nil
}
