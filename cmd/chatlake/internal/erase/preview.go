package erase

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/cmd/chatlake/internal/tabular"
	"chatlake/internal/savedquery"
)

// keysOfAQuery keeps a query well under Athena's limit of 256 KB.
const keysOfAQuery = 2000

//go:embed preview.sql
var previewSQL string

// PreviewColumns head the rows of Preview. A profile is the row in users or organizations.
var PreviewColumns = []tabular.Column{
	{Name: "kind"},
	{Name: "id"},
	{Name: "profiles", Kind: tabular.Number},
	{Name: "chats", Kind: tabular.Number},
	{Name: "messages", Kind: tabular.Number},
	{Name: "first_day"},
	{Name: "last_day"},
}

// Preview counts what the tables hold of each subject. It also returns those of which they hold nothing.
func Preview(ctx context.Context, client athena.Client, subjects []Subject) (rows []tabular.Row, unknown []Subject, err error) {
	counts := map[string]tabular.Row{}
	for some := range slices.Chunk(subjects, keysOfAQuery) {
		if err := count(ctx, client, some, counts); err != nil {
			return nil, nil, fmt.Errorf("counting what would be erased: %w", err)
		}
	}
	for _, subject := range subjects {
		counted, found := counts[subject.Key()]
		if !found {
			counted, unknown = tabular.Row{new("0"), new("0"), new("0"), nil, nil}, append(unknown, subject)
		}
		rows = append(rows, append(tabular.Row{&subject.Kind, &subject.ID}, counted...))
	}
	return rows, unknown, nil
}

func count(ctx context.Context, client athena.Client, subjects []Subject, counts map[string]tabular.Row) error {
	var keys []string
	for _, subject := range subjects {
		keys = append(keys, "'"+subject.Key()+"'")
	}
	result, err := client.Run(ctx, savedquery.Statement{SQL: strings.Replace(previewSQL, "{keys}", strings.Join(keys, ", "), 1)})
	// An id may be listed before the first run.
	if athena.IsMissingTable(err) {
		return nil
	}
	if err != nil {
		return err
	}
	for row, err := range result.Rows {
		if err != nil {
			return err
		}
		counts[aws.ToString(row[0])] = row[1:]
	}
	return nil
}
