package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/erase"
	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/cmd/chatlake/internal/tabular"
	"chatlake/internal/emrruns"
)

func eraseCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase (--user ID | --chat ID | --organization ID)...",
		Short: "Remove users, chats or organizations from the tables and their history, for good",
		Long: `Remove users, chats or organizations from the tables and their history, for good.

The command shows what it will remove, and asks. It then adds the ids to a list that keeps them out
of every later run, runs the job, and deletes the old versions of the tables' files. Each erasure
reads all raw files and writes all tables again, so give it many ids at once.
If it is interrupted or fails, run it again.`,
		Example: `  chatlake erase --user u_1042
  chatlake erase --chat c_7 --chat c_8 --organization acme --yes`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	ids := map[string]*[]string{}
	for _, kind := range erase.Kinds {
		ids[kind] = cmd.Flags().StringArray(kind, nil, "erase the "+kind+" with this `id`; may be repeated")
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "erase without asking")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		subjects, err := subjectsOf(ids)
		if err != nil {
			return err
		}
		deployed, err := selector.OpenRuns(ctx)
		if err != nil {
			return err
		}
		job, err := deployed.Job(ctx)
		if err != nil {
			return err
		}
		e := erasure{deployed: deployed, job: job, subjects: subjects, out: cmd.OutOrStdout(), progress: cmd.ErrOrStderr()}
		if err := e.preview(ctx); err != nil {
			return err
		}
		if !*yes && !confirmed(ctx, cmd.InOrStdin(), e.progress) {
			return errors.New("nothing was erased; answer yes, or pass --yes")
		}
		if err := e.carryOut(ctx); err != nil {
			return fmt.Errorf("%w\nThe erasure is not complete. Run the same command again to finish it", err)
		}
		return nil
	}
	return cmd
}

func subjectsOf(ids map[string]*[]string) (subjects []erase.Subject, err error) {
	for _, kind := range erase.Kinds {
		for _, id := range *ids[kind] {
			if strings.TrimSpace(id) == "" || !utf8.ValidString(id) {
				return nil, fmt.Errorf("--%s needs an id, but got %q", kind, id)
			}
			if subject := (erase.Subject{Kind: kind, ID: id}); !slices.Contains(subjects, subject) {
				subjects = append(subjects, subject)
			}
		}
	}
	if len(subjects) == 0 {
		return nil, errors.New("say what to erase with --user, --chat or --organization")
	}
	return subjects, nil
}

type erasure struct {
	deployed      *stack.Stack
	job           stack.Job
	subjects      []erase.Subject
	out, progress io.Writer
}

func (e erasure) preview(ctx context.Context) error {
	rows, unknown, err := erase.Preview(ctx, e.deployed.Athena(), e.subjects)
	if err != nil {
		return err
	}
	changed, err := erase.ChangedByOthers(ctx, e.deployed.Athena())
	if err != nil {
		return err
	}
	fmt.Fprintf(e.out, "This erases from the database %s, with all that was derived from it:\n\n", e.deployed.Database)
	if err := tabular.Write(e.out, tabular.Table, erase.PreviewColumns, tabular.FromSlice(rows)); err != nil {
		return err
	}
	fmt.Fprintln(e.out)
	for _, subject := range unknown {
		fmt.Fprintf(e.out, "The tables have no %s %q now, so check its spelling. Old snapshots or later files may have it.\n", subject.Kind, subject.ID)
	}
	for _, table := range changed {
		fmt.Fprintf(e.out, "Someone else has changed %s since the job wrote it. The erasure writes it again, and that change is lost.\n", table)
	}
	fmt.Fprintln(e.out, "A chat that had one of these ids in an earlier record goes too, and may not be counted here.")
	fmt.Fprintln(e.out, "Every table also loses its history, so time travel to earlier runs ends. This cannot be undone.")
	return nil
}

func (e erasure) carryOut(ctx context.Context) error {
	files := e.deployed.S3()
	if err := erase.AddToList(ctx, files, e.job.ErasuresURI, e.subjects); err != nil {
		return err
	}
	id, failure := e.runJob(ctx)
	if id == "" {
		return failure
	}
	// A mistake in a user's own table fails the run only after it has erased, which its summary shows.
	summary, err := erase.ReadSummary(ctx, files, emrruns.SummaryURI(e.job.SummaryURI, id))
	if err != nil {
		return cmp.Or(failure, err)
	}
	if failure != nil {
		fmt.Fprintln(e.progress, "Warning: the erasure is done, but", failure)
	}
	for _, warning := range summary.Warnings {
		fmt.Fprintln(e.progress, "Warning:", tabular.Escape(warning))
	}
	tables := summary.PurgedTables
	sweep, err := erase.DeleteOldVersions(ctx, files, e.job.WarehouseURI)
	if err != nil {
		return err
	}
	fmt.Fprintf(e.out, "\nErased from %s and their snapshots, and deleted %s of their files.\nThe list in %s keeps the ids out of every later run.\n",
		english.Plural(len(tables), "table", ""), english.Plural(sweep.Deleted, "old version", ""), e.job.ErasuresURI)
	e.printUnreached(slices.DeleteFunc(sweep.Folders, func(folder string) bool { return slices.Contains(tables, folder) }))
	return nil
}

// runJob returns the id of a run that began after the ids were listed, and an error unless it succeeded.
func (e erasure) runJob(ctx context.Context) (string, error) {
	application, request := e.deployed.Application(), e.job.Request
	request.Name += "-erase"
	id, err := emrruns.Start(ctx, application.EMR, application.ID, rand.Text(), request)
	if err != nil {
		return "", fmt.Errorf("starting the job: %w", err)
	}
	fmt.Fprintf(e.progress, "The ids are on the list. Waiting for run %s.\n", id)
	status := newStatusLine(e.progress)
	run, err := emrruns.Wait(ctx, application.EMR, application.ID, id, func(run *types.JobRun) {
		status.show(fmt.Sprintf("%s, %.0f s", strings.ToLower(string(run.State)), time.Since(status.started).Seconds()))
	})
	status.clear()
	if err != nil {
		return id, fmt.Errorf("run %s may still be going: %w", id, err)
	}
	if run.State != types.JobRunStateSuccess {
		err = fmt.Errorf("run %s ended as %s\nFor the cause, run: chatlake logs %s", id, jobruns.Describe(run), id)
	}
	return id, err
}

func (e erasure) printUnreached(strangeFolders []string) {
	places := []string{
		fmt.Sprintf("The raw files in %s, their old versions, and wherever they came from.", e.deployed.RawURI),
		fmt.Sprintf("The job's logs in %s. An error there can quote a record.", e.deployed.LogsURI),
		"The summaries of earlier runs and their encrypted copies in Pulumi's state, which hold top words and topic labels.",
		"The results of earlier queries, until they expire, and any table or file that was made from one.",
		"The reports that have been written, whose examples quote chats.",
		"With languageModel, the account's logs of Bedrock's invocations, if those are on.",
	}
	for _, folder := range strangeFolders {
		places = append(places, fmt.Sprintf("%s/%s, which is no table that the job maintains.", e.job.WarehouseURI, tabular.Escape(folder)))
	}
	fmt.Fprintf(e.out, "\nThis command cannot reach:\n  - %s\n", strings.Join(places, "\n  - "))
}
