package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/spf13/cobra"

	"chatlake/assets"
	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/cmd/chatlake/internal/lineage"
	"chatlake/cmd/chatlake/internal/report"
	"chatlake/cmd/chatlake/internal/stack"
)

// lineageRuns is how many runs' logs a report reads at most.
const lineageRuns = 5

func reportCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write an HTML page on what to fix first, and what users ask about",
		Long: `Write an HTML page on what to fix first, and what users ask about, and print its path.

The page is one file, and needs no network. It quotes a few chats for each topic, unless the
workgroup is the analysts' or --no-examples is given.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	out := cmd.Flags().StringP("out", "o", "report.html", "the `file` to write")
	noExamples := cmd.Flags().Bool("no-examples", false, "leave out people's questions, replies and words")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		path, err := preparePath(*out)
		if err != nil {
			return err
		}
		deployed, err := selector.OpenLake(cmd.Context())
		if err != nil {
			return err
		}
		status := newStatusLine(cmd.ErrOrStderr())
		status.show("Querying the lake")
		content, page, err := reportPage(cmd.Context(), deployed, !*noExamples)
		status.clear()
		if err != nil {
			return err
		}
		if err := writePrivately(path, page); err != nil {
			return err
		}
		sayWhatItHolds(cmd, content)
		_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
		return err
	}
	return cmd
}

// writePrivately lets only the owner read the file, which quotes chats, even if an earlier one was open to all.
func writePrivately(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".report-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// preparePath finds a bad --out before any query is paid for.
func preparePath(out string) (string, error) {
	path, err := filepath.Abs(out)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("--out %s is a folder or a device; name a file, such as %s", out, filepath.Join(out, "report.html"))
	}
	return path, os.MkdirAll(filepath.Dir(path), 0o755)
}

// reportPage builds the whole page in memory, so that a failure leaves an earlier report as it was.
func reportPage(ctx context.Context, deployed *stack.Stack, withExamples bool) (report.Report, []byte, error) {
	content := report.Report{Database: deployed.Database, RawURI: deployed.RawURI, Written: time.Now()}
	var err error
	if content.Results, err = report.Gather(ctx, deployed.Athena(), withExamples); err != nil {
		return content, nil, err
	}
	if content.Lineage, err = latestLineage(ctx, deployed); err != nil {
		return content, nil, err
	}
	var page bytes.Buffer
	err = content.Write(&page)
	return content, page.Bytes(), err
}

// sayWhatItHolds tells the user, before they pass the file on, whether it quotes people and what it lacks.
func sayWhatItHolds(cmd *cobra.Command, content report.Report) {
	if !content.HasTables() {
		cmd.PrintErrln("The lake has no tables yet.")
		return
	}
	if why := content.WhyNoExamples(); why != "" {
		cmd.PrintErrln("The report has no examples.", why)
	} else {
		cmd.PrintErrln("The report quotes people's questions and replies; --no-examples leaves them out.")
	}
	if content.Lineage.Absent != "" {
		cmd.PrintErrln("The report has no lineage.", content.Lineage.Absent)
	}
}

func latestLineage(ctx context.Context, deployed *stack.Stack) (report.Lineage, error) {
	if !deployed.HasProject() || deployed.Athena().Readers != assets.Owners {
		return report.Lineage{Absent: "Lineage comes from the job's log, which only the stack's owners can read, through Pulumi."}, nil
	}
	application := deployed.Application()
	runs, err := application.Runs(ctx, types.JobRunStateSuccess)
	if err != nil || len(runs) == 0 {
		return report.Lineage{Absent: "No run has succeeded yet."}, err
	}
	// The newest run may be one that builds the topic runtime, or that somebody started with a script of their own.
	for _, run := range runs[:min(len(runs), lineageRuns)] {
		id := *run.Id
		graph, err := readLineage(ctx, application, id)
		switch {
		case errors.Is(err, jobruns.ErrNoLog):
			return report.Lineage{Absent: "It was in the log of run " + id + ", which is no longer there."}, nil
		case err != nil:
			return report.Lineage{}, fmt.Errorf("reading the lineage of run %s: %w", id, err)
		case len(graph.Edges) > 0:
			return report.Lineage{RunID: id, Graph: graph}, nil
		}
	}
	return report.Lineage{Absent: "No recent run has logged the job's OpenLineage event."}, nil
}

func readLineage(ctx context.Context, application jobruns.Application, id string) (lineage.Graph, error) {
	run, err := application.Run(ctx, id)
	if err != nil {
		return lineage.Graph{}, err
	}
	log, sink := io.Pipe()
	defer log.Close()
	go func() { sink.CloseWithError(application.CopyLog(ctx, sink, run, jobruns.Stderr)) }()
	return lineage.Read(log)
}
