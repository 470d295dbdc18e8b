package athena

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/trino"
)

// table is a result in the shape of GetQueryResults.
type table struct {
	columns []column
	rows    []row
}

type column struct{ Name, Label, Type, Nullable string }

type row struct{ Data []cell }

type cell struct {
	VarCharValue *string `json:",omitempty"` // nil for NULL
}

// tabulate puts the header, if any, among the rows, so that it leads the first page only.
func tabulate(result trino.Result, withHeader bool) table {
	var t table
	var header row
	for _, c := range result.Columns {
		t.columns = append(t.columns, column{Name: c.Name, Label: c.Name, Type: c.TypeSignature.RawType, Nullable: "UNKNOWN"})
		header.Data = append(header.Data, cell{&c.Name})
	}
	if withHeader {
		t.rows = append(t.rows, header)
	}
	for _, values := range result.Rows {
		cells := make([]cell, len(values))
		for i, value := range values {
			if value != nil {
				cells[i] = cell{new(text(value))}
			}
		}
		t.rows = append(t.rows, row{cells})
	}
	return t
}

// text writes arrays as [a, b] and maps as {key=value}, like Athena.
func text(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case []any:
		for _, item := range value {
			parts = append(parts, text(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+"="+text(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

// csv quotes every value, so that NULL and the empty string differ.
func (t table) csv() []byte {
	var file []byte
	for _, r := range t.rows {
		fields := make([]string, len(r.Data))
		for i, c := range r.Data {
			if c.VarCharValue != nil {
				fields[i] = `"` + strings.ReplaceAll(*c.VarCharValue, `"`, `""`) + `"`
			}
		}
		file = fmt.Appendln(file, strings.Join(fields, ","))
	}
	return file
}

func (s *Service) getResults(c call) (any, error) {
	const largestResultPage = 1000
	e := c.group.execution(c.QueryExecutionID)
	if e.Status.State != "SUCCEEDED" {
		return nil, invalid("Query did not finish successfully. Current state: %s", e.Status.State)
	}
	if _, err := s.objects.Get(c.ctx, c.caller, e.ResultConfiguration.OutputLocation); err != nil {
		return nil, invalid("Access denied when reading the results: %s", awsapi.Message(err))
	}
	rows, next, err := page(c, e.result.rows, largestResultPage)
	return awsapi.Object{
		"ResultSet": awsapi.Object{"Rows": rows, "ResultSetMetadata": awsapi.Object{"ColumnInfo": e.result.columns}},
		"NextToken": next,
	}, err
}
