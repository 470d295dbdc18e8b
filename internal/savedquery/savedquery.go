// Package savedquery holds the queries that the stack saves in Athena and the command runs by name.
package savedquery

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed sql/*.sql
var files embed.FS

// Query is the file sql/NAME.sql and the values that it takes.
type Query struct {
	Name        string
	Description string
	// Values that are execution parameters come in the order of the file's question marks.
	Values []Value

	sql string
}

// Statement is SQL and its execution parameters, as Athena's API takes them.
type Statement struct {
	SQL        string
	Parameters []string
}

// All lists the saved queries.
var All = withSQL([]Query{
	{
		Name:        "gaps",
		Description: "The topics to fix first: the open gaps, gravest first, and then the fixed ones",
		Values:      []Value{optionalOrg},
	},
	{
		Name:        "gap-questions",
		Description: "A typical failing question of each gap",
	},
	{
		Name:        "topics",
		Description: "What users ask about, largest topic first",
		Values:      []Value{optionalOrg},
	},
	{
		Name:        "rising-topics",
		Description: "Topics that are new or rising in the data's last week",
		Values:      []Value{optionalOrg},
	},
	{
		Name:        "topic-chats",
		Description: "The chats behind a topic, with question and reply",
		Values:      []Value{topic},
	},
	{
		Name:        "chat",
		Description: "One whole chat, as the job read it",
		Values:      []Value{chat},
	},
	{
		Name:        "topic-models",
		Description: "How each model fares in each topic",
		Values:      []Value{optionalOrg},
	},
	{
		Name:        "search",
		Description: "The messages that contain a text, newest first",
		Values:      []Value{text},
	},
	{
		Name:        "row-counts",
		Description: "The number of rows in each table",
	},
	{
		Name:        "top-words",
		Description: "The 50 most frequent words",
	},
	{
		Name:        "org-words",
		Description: "One organization's top words, by role",
		Values:      []Value{org},
	},
	{
		Name:        "day-words",
		Description: "The 50 most frequent words of one day",
		Values:      []Value{day},
	},
	{
		Name:        "rising-words",
		Description: "Users' words rising fastest in the data's last week, against the four before",
	},
	{
		Name:        "coverage-gaps",
		Description: "Words that users write far more often than the assistant does",
	},
	{
		Name:        "snapshots",
		Description: "A table's retained snapshots, newest first",
		Values:      []Value{table},
	},
	{
		Name:        "as-of-time",
		Description: "A table's rows as they were at a time",
		Values:      []Value{moment, table},
	},
	{
		Name:        "as-of-snapshot",
		Description: "A table's rows as they were in a snapshot",
		Values:      []Value{snapshot, table},
	},
})

func withSQL(queries []Query) []Query {
	for i := range queries {
		sql, err := files.ReadFile("sql/" + queries[i].Name + ".sql")
		if err != nil {
			panic(err) // All names a file that is not embedded
		}
		queries[i].sql = strings.TrimSpace(string(sql))
	}
	return queries
}

// Find returns the query of that name.
func Find(name string) (Query, bool) { return find(All, name) }

func find(queries []Query, name string) (Query, bool) {
	i := slices.IndexFunc(queries, func(q Query) bool { return q.Name == name })
	if i < 0 {
		return Query{}, false
	}
	return queries[i], true
}

// ConsoleSQL is the text to save in Athena, whose console asks for the question marks' values.
func (q Query) ConsoleSQL() string {
	sql := q.sql
	for _, value := range q.Values {
		sql = strings.ReplaceAll(sql, value.slot(), value.inConsole)
	}
	return sql
}

// Bind checks the values, given by name as a user typed them, and returns the statement to run.
func (q Query) Bind(given map[string]string) (Statement, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(q.Values, func(v Value) bool { return v.Name == name }) {
			return Statement{}, fmt.Errorf("%s takes no --%s", q.Name, name)
		}
	}
	statement := Statement{SQL: q.sql}
	for _, value := range q.Values {
		typed, ok := given[value.Name]
		if !ok && value.optional {
			statement.SQL = strings.ReplaceAll(statement.SQL, value.slot(), value.inConsole)
			continue
		}
		if !ok {
			if value.Required() {
				return Statement{}, fmt.Errorf("%s needs --%s: %s", q.Name, value.Name, value.Usage)
			}
			typed = value.Default
		}
		literal, err := value.literal(typed)
		if err != nil {
			return Statement{}, fmt.Errorf("--%s %q: %w", value.Name, typed, err)
		}
		// Athena allows execution parameters in WHERE alone, and none that is optional, so the rest have a slot.
		if strings.Contains(statement.SQL, value.slot()) {
			statement.SQL = strings.ReplaceAll(statement.SQL, value.slot(), literal)
		} else {
			statement.Parameters = append(statement.Parameters, literal)
		}
	}
	return statement, nil
}
