package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/cmd/chatlake/internal/tabular"
	"chatlake/internal/savedquery"
)

var deletion = regexp.MustCompile(`(?i)^DELETE\s`)

func queryCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query [SQL | SAVED-NAME | -]",
		Short: "Run SQL or a saved query on Athena",
		Long: `Run SQL or a saved query on Athena, and print every row.

With no argument it lists the saved queries; with - it reads SQL from standard input.
Ctrl-C stops the query.`,
		Example: `  chatlake query gaps
  chatlake query gap-questions
  chatlake query topics --org "Acme Corp"
  chatlake query topic-chats --topic 12 --limit 5
  chatlake query day-words --day 2025-03-04 --format csv
  chatlake query "SELECT id, name FROM organization_names"`,
		Args:              oneQuery,
		ValidArgsFunction: completeSavedNames,
	}
	format := formatFlag(cmd)
	limit := cmd.Flags().UintP("limit", "n", 0, "print at most this many `rows`")
	for _, value := range savedquery.Values {
		cmd.Flags().String(value.Name, value.Default, value.Usage)
	}

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listSavedQueries(cmd.OutOrStdout(), *format)
		}
		asked, err := requestFor(args[0], givenValues(cmd), cmd.InOrStdin())
		if err != nil {
			return err
		}
		deployed, err := selector.OpenLake(cmd.Context())
		if err != nil {
			return err
		}
		return runQuery(cmd, deployed, asked, *format, *limit)
	}
	return cmd
}

func runQuery(cmd *cobra.Command, deployed *stack.Stack, asked request, format tabular.Format, limit uint) error {
	started := time.Now()
	status := newStatusLine(cmd.ErrOrStderr())
	client := deployed.Athena()
	client.Watch = status.showProgress
	var result *athena.Result
	statement, err := asked(cmd.Context(), client)
	if err == nil {
		result, err = client.Run(cmd.Context(), statement)
	}
	status.clear()
	if err != nil {
		if athena.IsMissingTable(err) && deployed.HasProject() && deployed.JobRunID == "" {
			return fmt.Errorf("%w\nThe job has made no tables yet. If it has run, chatlake logs says why; "+
				"if not, put the exports in %s and run pulumi up", err, deployed.RawURI)
		}
		if _, isOurs := savedquery.Find(cmd.Flags().Arg(0)); isOurs && athena.IsOutdated(err) && !cmd.Flag("table").Changed {
			return fmt.Errorf("%w\nIf chatlake was upgraded, the job's next run adds what this query reads", err)
		}
		return err
	}

	var printed uint
	rows := func(yield func(tabular.Row, error) bool) {
		for row, err := range result.Rows {
			printed++
			if !yield(row, err) || printed == limit {
				return
			}
		}
	}
	if err := tabular.Write(cmd.OutOrStdout(), format, result.Columns, rows); err != nil {
		return err
	}
	cmd.PrintErrf("%s, %s scanned, %.1f s\n", english.Plural(int(printed), "row", ""),
		humanize.Bytes(uint64(result.BytesScanned)), time.Since(started).Seconds())
	if deletion.MatchString(statement.SQL) {
		cmd.PrintErrln("The next run puts back what is deleted from the job's tables. To remove it for good, use chatlake erase.")
	}
	return nil
}

func givenValues(cmd *cobra.Command) map[string]string {
	values := map[string]string{}
	for _, value := range savedquery.Values {
		if flag := cmd.Flag(value.Name); flag.Changed {
			values[value.Name] = flag.Value.String()
		}
	}
	return values
}

func listSavedQueries(w io.Writer, format tabular.Format) error {
	var rows []tabular.Row
	for _, query := range savedquery.All {
		var flags []string
		for _, value := range query.Values {
			if value.Required() {
				flags = append(flags, "--"+value.Name)
			} else {
				flags = append(flags, "[--"+value.Name+"]")
			}
		}
		rows = append(rows, tabular.Row{&query.Name, new(strings.Join(flags, " ")), &query.Description})
	}
	columns := []tabular.Column{{Name: "name"}, {Name: "values"}, {Name: "description"}}
	return tabular.Write(w, format, columns, tabular.FromSlice(rows))
}

func oneQuery(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("got %d arguments for one query: put SQL in quotes, and give a saved query's values as flags", len(args))
	}
	return nil
}

func completeSavedNames(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if len(args) == 0 {
		for _, query := range savedquery.All {
			names = append(names, cobra.CompletionWithDesc(query.Name, query.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
