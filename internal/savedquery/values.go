package savedquery

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// maxParameterLength is Athena's limit on one execution parameter, quotes included.
const maxParameterLength = 1024

// Value is something that a saved query asks for.
type Value struct {
	Name  string
	Usage string
	// Default stands in for a value that is not given.
	Default string
	// Lookup, if set, turns a name into the id that the query needs.
	Lookup *Lookup

	// optional marks a value whose slot is filled as in the console when it is not given.
	optional bool
	// inConsole fills the value's slot in the text that Athena saves.
	inConsole string
	// literal turns what was typed into SQL that can mean nothing but that value.
	literal func(typed string) (string, error)
}

// Required tells whether a query cannot run without the value.
func (v Value) Required() bool { return v.Default == "" && !v.optional }

func (v Value) slot() string { return "{{" + v.Name + "}}" }

// asCondition makes the value optional. Its slot is a condition, which is true unless the value is given.
func (v Value) asCondition(format string) Value {
	literal := v.literal
	v.optional, v.inConsole = true, "true"
	v.literal = func(typed string) (string, error) {
		text, err := literal(typed)
		return fmt.Sprintf(format, text), err
	}
	return v
}

var (
	org   = Value{Name: "org", Usage: "an organization's name or id", Lookup: organizationLookup, literal: textLiteral}
	topic = Value{Name: "topic", Usage: "a topic's id or label, from the saved query topics, or none", Lookup: topicLookup, literal: textLiteral}
	chat  = Value{Name: "chat", Usage: "a chat's id, as from the saved query topic-chats", literal: textLiteral}
	text  = Value{Name: "text", Usage: "the text to find, in any letter case", inConsole: "'invoice'", literal: textLiteral}
	day   = Value{Name: "day", Usage: "a UTC day, such as 2025-03-04", literal: dayLiteral}

	optionalOrg   = org.asCondition("organization_id = %s")
	optionalTopic = topic.asCondition("CAST(topic_id AS varchar) = %s")
	from          = Value{Name: "from", Usage: "the first UTC day to list", literal: dayLiteral}.asCondition("day >= DATE %s")
	to            = Value{Name: "to", Usage: "the last UTC day to list", literal: dayLiteral}.asCondition("day <= DATE %s")
	outcome       = Value{Name: "outcome", Usage: "bad, good, or one signal: " + strings.Join(signals, ", "), literal: outcomeCondition}.asCondition("%s")

	moment = Value{
		Name: "time", Usage: `a time, such as "2025-03-04 10:00"; UTC unless it has an offset`,
		// The engine refuses a time that is not in the past.
		inConsole: "(current_timestamp - INTERVAL '1' SECOND)", literal: timeLiteral,
	}
	snapshot = Value{
		Name: "snapshot", Usage: "a snapshot_id from the saved query snapshots",
		inConsole: "0", literal: snapshotLiteral,
	}
	table = Value{
		Name: "table", Usage: "a table's name", Default: "chat_conversations",
		inConsole: "chat_conversations", literal: tableName,
	}
)

// Values lists all that any saved query asks for.
var Values = []Value{org, topic, chat, text, day, from, to, outcome, moment, snapshot, table}

// Quote makes any text an SQL string. Athena reads an execution parameter as SQL, so those need it too.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func textLiteral(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", errors.New("it is empty")
	}
	literal := Quote(typed)
	if utf8.RuneCountInString(literal) > maxParameterLength {
		return "", fmt.Errorf("too long for Athena, which takes %d characters with the quotes", maxParameterLength)
	}
	return literal, nil
}

// signals are as sql/signals.sql names them.
var signals = []string{"unanswered", "handed over", "no reply", "objected", "thumbs down", "failed", "unhelpful"}

func outcomeCondition(typed string) (string, error) {
	switch word := strings.ToLower(strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSpace(typed))); {
	case word == "bad":
		return "cardinality(signals) > 0", nil
	case word == "good":
		return "cardinality(signals) = 0", nil
	case slices.Contains(signals, word):
		return "contains(signals, " + Quote(word) + ")", nil
	}
	return "", errors.New("not an outcome; choose bad, good, " + strings.Join(signals, ", "))
}

func dayLiteral(typed string) (string, error) {
	parsed, err := time.Parse(time.DateOnly, strings.TrimSpace(typed))
	if err != nil {
		return "", errors.New("not a day; write it as YYYY-MM-DD")
	}
	return Quote(parsed.Format(time.DateOnly)), nil
}

// timeSpellings reduces ISO 8601, and the way Athena prints a time, to one form.
var timeSpellings = strings.NewReplacer(" UTC", "Z", "UTC", "Z", "T", " ", " +", "+", " -", "-")

func timeLiteral(typed string) (string, error) {
	text := timeSpellings.Replace(strings.ToUpper(strings.TrimSpace(typed)))
	for _, clock := range []string{" 15:04:05", " 15:04", ""} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if clock == "" && zone != "" {
				continue // 2025-03-04-10 is no day with an offset
			}
			if parsed, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				// Iceberg times its snapshots to the millisecond.
				return parsed.UTC().Format("TIMESTAMP '2006-01-02 15:04:05.000 UTC'"), nil
			}
		}
	}
	return "", errors.New("not a time; write it as YYYY-MM-DD HH:MM:SS, with an offset such as +02:00 unless it is UTC")
}

func snapshotLiteral(typed string) (string, error) {
	id, err := strconv.ParseUint(strings.TrimSpace(typed), 10, 63)
	// Ids are random 63-bit numbers. Athena would read a small one as an integer, and refuse its type.
	if err != nil || id <= math.MaxInt32 {
		return "", errors.New("not a snapshot id; the saved query snapshots lists them")
	}
	return strconv.FormatUint(id, 10), nil
}

var identifier = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

func tableName(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if !identifier.MatchString(name) {
		return "", errors.New("not a table's name, which has only letters, digits and underscores")
	}
	return name, nil
}
