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
		Description: "The topics to fix first: the open gaps, gravest first, and then the fixed and the accepted ones",
		Values:      []Value{optionalOrg},
	},
	{
		Name:        "gap-questions",
		Description: "The few things that each gap's failing chats ask, with a typical wording of each",
		Values:      []Value{optionalTopic},
	},
	{
		Name:        "gap-breakdown",
		Description: "Each gap by model, by organization and by each of keepFields, with what stands out first",
		Values:      []Value{optionalTopic},
	},
	{
		Name:        "gap-briefs",
		Description: "The language model's brief for each open gap",
		Values:      []Value{optionalTopic},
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
		Values:      []Value{topic, optionalOrg, from, to, outcome},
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

// signalsSlot stands for the array of the signals that a row of chat_insights shows.
const signalsSlot = "{{signals}}"

func withSQL(queries []Query) []Query {
	for i := range queries {
		queries[i].sql = strings.ReplaceAll(file(queries[i].Name), signalsSlot, file("signals"))
	}
	return queries
}

func file(name string) string {
	sql, err := files.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err) // All names a file that is not embedded
	}
	return strings.TrimSpace(string(sql))
}

// Expand lets other SQL use {{signals}}, and any saved query as {{NAME}}.
func Expand(sql string) string {
	for _, query := range All {
		sql = strings.ReplaceAll(sql, "{{"+query.Name+"}}", query.ConsoleSQL())
	}
	return strings.ReplaceAll(sql, signalsSlot, file("signals"))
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
	var statement Statement
	var slots []string
	for _, value := range q.Values {
		typed, ok := given[value.Name]
		if !ok && value.optional {
			slots = append(slots, value.slot(), value.inConsole)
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
		if strings.Contains(q.sql, value.slot()) {
			slots = append(slots, value.slot(), literal)
		} else {
			statement.Parameters = append(statement.Parameters, literal)
		}
	}
	// In one pass, since a value may hold what looks like a slot.
	statement.SQL = strings.NewReplacer(slots...).Replace(q.sql)
	return statement, nil
}
