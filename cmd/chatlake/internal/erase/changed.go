package erase

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"chatlake/assets"
	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/internal/savedquery"
)

// The job signs each commit with its run's id. A compaction changes no row.
const changedSQL = `SELECT '%[1]s' FROM "%[1]s$snapshots" WHERE operation <> 'replace'
HAVING max_by(element_at(summary, 'chatlake.run-id') IS NULL, committed_at)`

// ChangedByOthers names the built-in tables whose last change is not the job's. A run undoes such a change,
// and after an erasure no snapshot has it either.
func ChangedByOthers(ctx context.Context, client athena.Client) (names []string, err error) {
	var queries []string
	for _, name := range assets.ReadableBy(assets.Owners) {
		queries = append(queries, fmt.Sprintf(changedSQL, name))
	}
	result, err := client.Run(ctx, savedquery.Statement{SQL: strings.Join(queries, "\nUNION ALL\n") + "\nORDER BY 1"})
	if athena.IsMissingTable(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("looking for changes to the tables: %w", err)
	}
	for row, err := range result.Rows {
		if err != nil {
			return nil, fmt.Errorf("looking for changes to the tables: %w", err)
		}
		names = append(names, aws.ToString(row[0]))
	}
	return names, nil
}
