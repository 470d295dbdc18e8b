package report

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"chatlake/assets"
	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/cmd/chatlake/internal/tabular"
	"chatlake/internal/savedquery"
)

const (
	// queriesAtOnce leaves most of an account's quota of active queries to others.
	queriesAtOnce = 4
	// These name the queries that quote chats.
	examples     = "examples"
	gapQuestions = "gap-questions"
	briefs       = "briefs"
)

// personal are the queries whose rows can hold what one person typed.
var personal = []string{examples, gapQuestions, briefs, "breakdown", "role-words", "organization-words", "saved:rising-words"}

//go:embed sql/*.sql
var files embed.FS

// saved are the saved queries that the page shows. Their names get a prefix, so that none can hide a file of sql/.
var saved = []string{"row-counts", "rising-words"}

// Gather runs every query that the workgroup's readers may see, and masks people's text.
func Gather(ctx context.Context, client athena.Client, withExamples bool) (map[string]Result, error) {
	queries, err := allQueries()
	if err != nil {
		return nil, err
	}
	results := map[string]Result{}
	if !withExamples {
		for _, name := range personal {
			delete(queries, name)
			results[name] = Result{Missing: "It was written with --no-examples."}
		}
	}

	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(queriesAtOnce)
	for name, sql := range queries {
		group.Go(func() error {
			result, err := resultOf(ctx, client, sql)
			if err != nil && name == examples {
				return fmt.Errorf("querying the examples, which --no-examples leaves out: %w", err)
			} else if err != nil {
				return fmt.Errorf("querying %s: %w", name, err)
			}
			mutex.Lock()
			defer mutex.Unlock()
			results[name] = result
			return nil
		})
	}
	err = group.Wait()
	// A page without examples says that it holds nobody's text, and a rejected row's reason can quote a chat.
	if len(results[examples].Rows) == 0 {
		delete(results, gapQuestions)
		delete(results, briefs)
		dropQuotations(results)
	}
	return results, err
}

func allQueries() (map[string]string, error) {
	queries := map[string]string{}
	for _, name := range saved {
		query, ok := savedquery.Find(name)
		if !ok {
			return nil, fmt.Errorf("no saved query is named %q", name)
		}
		queries["saved:"+name] = query.ConsoleSQL()
	}
	entries, err := files.ReadDir("sql")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		sql, err := files.ReadFile("sql/" + entry.Name())
		if err != nil {
			return nil, err
		}
		queries[strings.TrimSuffix(entry.Name(), ".sql")] = savedquery.Expand(string(sql))
	}
	return queries, nil
}

// resultOf lets a report do without a table that is absent or outdated, or that is more than counts and out of reach.
func resultOf(ctx context.Context, client athena.Client, sql string) (Result, error) {
	// Even an owner must not select more there, since the workgroup's other users can read the result.
	if tables := savedquery.Forbidden(sql, client.Readers); len(tables) > 0 {
		return Result{Missing: fmt.Sprintf("It was written in the workgroup %s, whose policy does not allow reading %s.",
			client.Workgroup, strings.Join(tables, " or "))}, nil
	}
	rows, err := fetch(ctx, client, sql)
	switch {
	case athena.IsOutdated(err):
		return Result{Missing: "This version of the job has not yet run on the lake; its next run makes the tables."}, nil
	case athena.IsDenied(err) && len(savedquery.Forbidden(sql, assets.Analysts)) > 0:
		return Result{Missing: "The AWS credentials that wrote it may not read conversations."}, nil
	}
	for _, row := range rows {
		maskRow(row)
	}
	return Result{Rows: rows}, err
}

// fetch gives the rows as chatlake query --format json does.
func fetch(ctx context.Context, client athena.Client, sql string) (rows []Row, err error) {
	result, err := client.Run(ctx, savedquery.Statement{SQL: sql})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := tabular.Write(&text, tabular.JSON, result.Columns, result.Rows); err != nil {
		return nil, err
	}
	err = json.Unmarshal(text.Bytes(), &rows)
	return rows, err
}
