// Command chatlake shows what a deployed stack holds: query results, job runs, logs and a report.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/cmd/chatlake/internal/tabular"
)

// exitInterrupted is what a shell reports for a command that Ctrl-C ended.
const exitInterrupted = 130

// version is set by the linker: -ldflags "-X main.version=1.2.3".
var version string

// release stands in where the build knows no version, as in an unpacked archive.
//
//go:embed version.txt
var release string

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second Ctrl-C ends the command without waiting for the query to be stopped.
	context.AfterFunc(ctx, restoreSignals)

	err := rootCommand().ExecuteContext(ctx)
	if err == nil {
		return
	}
	// An error from Athena can quote a cell.
	fmt.Fprintln(os.Stderr, "chatlake:", escapeLines(err.Error()))
	if ctx.Err() != nil {
		os.Exit(exitInterrupted)
	}
	os.Exit(1)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "chatlake",
		Short: "Query a chatlake stack, and see its runs, logs and report",
		Long: `Query a chatlake stack, and see its runs, logs and report.

It asks pulumi for the selected stack's outputs, and uses the stack's AWS account and region.
With --workgroup and --database, query and report need no Pulumi, only AWS credentials.`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee %s --help", err, cmd.CommandPath())
	})

	selector := &stack.Selector{}
	root.PersistentFlags().StringVarP(&selector.Name, "stack", "s", "", "the stack's `name` (default: the selected one)")
	root.PersistentFlags().StringVarP(&selector.Dir, "cwd", "C", "", "the Pulumi project's `folder` (default: this one)")
	root.PersistentFlags().StringVar(&selector.Workgroup, "workgroup", "", "the Athena workgroup's `name` (default: the stack's)")
	root.PersistentFlags().StringVar(&selector.Database, "database", "", "the Glue database's `name`; with --workgroup, Pulumi is not needed")
	root.PersistentFlags().StringVar(&selector.Region, "region", "", "the AWS `region`, with --database (default: your AWS configuration's)")
	cobra.CheckErr(root.MarkPersistentFlagDirname("cwd"))

	root.AddCommand(queryCommand(selector), runsCommand(selector), logsCommand(selector), reportCommand(selector))
	root.AddCommand(doctorCommand(selector), verifyCommand(selector), expireCommand(selector), eraseCommand(selector))
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return strings.TrimSpace(release)
}

func formatFlag(cmd *cobra.Command) *tabular.Format {
	format := tabular.Table
	cmd.Flags().VarP(&format, "format", "f", "how to print the rows")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(tabular.Formats, cobra.ShellCompDirectiveNoFileComp)))
	return &format
}
