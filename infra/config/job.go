package config

// Job says how and when the job runs. A field's zero value must be its default or be invalid, so that
// a program that does not know the field keeps working.
type Job struct {
	// Source is what one record of the raw files is. Empty means the three exports.
	Source string
	// Fields says where each of the job's fields is in a record.
	Fields map[string]string
	// KeepFields are further values of a record to keep, as attributes of its chat.
	KeepFields []string
	// Roles says which of user, assistant, system and tool each of the records' own roles is.
	Roles map[string]string
	// MarkupTags says of each tag in a message's text whether to hide its content, or to keep only that.
	MarkupTags map[string]string
	// Converter is a local Python file whose function turns a raw record into the source's, or empty.
	Converter string
	// KeepHistory keeps the rows of files that are gone. Nil leaves it to the job, which keeps them
	// for files in S3, for call logs, and once the lake holds such rows.
	KeepHistory *bool
	// CSVDialect is how CSV files escape. Empty means RFC 4180.
	CSVDialect string
	// Encoding is the exports' character set.
	Encoding string
	// TimestampFormat is a Spark datetime pattern, for timestamps that could be read two ways.
	TimestampFormat string
	// TimeZone is that of the times which name none. Empty means UTC.
	TimeZone string
	// MaxBadRows is how many rows may go to rejected_rows before the run is refused.
	MaxBadRows int
	// AllowEmpty lets a run go ahead that empties a table, or in which changed files take most of the chats.
	AllowEmpty bool
	// ExtraStopwords are left out of the counts, besides those of stopwords.txt.
	ExtraStopwords []string
	// MinUsers is how many distinct users a topic, and each word of its label, needs.
	MinUsers int
	// TopicFit has the topics fitted again whenever it changes.
	TopicFit string
	// TopicLabels rename topics, and HiddenTopics leave them out of every list. Both go by the topic's id.
	TopicLabels  map[string]string
	HiddenTopics []string
	// StockReplies are the assistant's own ways of giving no answer.
	StockReplies []string
	// A snapshot expires once it is older than SnapshotDays and not among the last SnapshotsKept.
	SnapshotDays  int
	SnapshotsKept int
	// Rebuild makes every run read all files and count all words again.
	Rebuild bool
	// TablesDir is a local folder of .sql files, each of which every run keeps as a table, or empty.
	TablesDir string

	TimeoutMinutes int
	// RunID forces a run whenever it changes.
	RunID string
	// Schedule is an EventBridge Scheduler expression in UTC, or empty.
	Schedule string
	// AlertEmail hears of failed and timed-out runs, if set.
	AlertEmail string
}

const topicID = `[1-9]\d{0,17}`

func defaultJob() Job {
	return Job{Encoding: "UTF-8", MinUsers: 5, SnapshotDays: 7, SnapshotsKept: 5, TimeoutMinutes: 60}
}

func (j *Job) settings() settings {
	return settings{
		"source":      oneOf(&j.Source, exportsSource, "chats", "messages", "calls", bedrockSource, "litellm", "otel").flag("--source"),
		"fields":      mapping(&j.Fields, 50, `[a-z_]+=\PC{1,200}`, "our fields, each with your column or dotted path").flag("--field"),
		"keepFields":  list(&j.KeepFields, 50, `\PC{1,200}`, "columns or dotted paths").flag("--keep-field"),
		"keepHistory": optionalBoolean(&j.KeepHistory).flag("--keep-history"),
		"roles":       mapping(&j.Roles, 50, `[^=\pC]{1,100}=(user|assistant|system|tool)`, "your roles, each with user, assistant, system or tool").flag("--role"),
		"markupTags":  mapping(&j.MarkupTags, 50, `[\pL_][\pL\pN_.:-]{0,99}=(hide|keep)`, "tags' names, each with hide or keep").flag("--markup-tag"),
		"converter":   localFile(&j.Converter, ".py"),

		"csvDialect":      oneOf(&j.CSVDialect, "rfc4180", "spark", "mysql", "postgres-text").flag("--csv-dialect"),
		"encoding":        matching(&j.Encoding, `[A-Za-z0-9][\w.:+-]*`, "a character set such as UTF-8 or windows-1252").flag("--encoding"),
		"timestampFormat": matching(&j.TimestampFormat, `\PC{1,200}`, "a Spark datetime pattern such as dd/MM/yyyy HH:mm").flag("--timestamp-format"),
		"timeZone":        matching(&j.TimeZone, `[A-Za-z][\w+/-]{0,63}`, "a time zone such as Europe/Berlin").flag("--time-zone"),
		"maxBadRows":      integer(&j.MaxBadRows, 0, 1_000_000_000).flag("--max-bad-rows"),
		"allowEmpty":      boolean(&j.AllowEmpty).flag("--allow-empty"),

		"extraStopwords": list(&j.ExtraStopwords, 1000, `[\pL\pM\pN'’]{1,40}`, "single words").flag("--extra-stopword"),

		"minUsers":     integer(&j.MinUsers, 1, 1_000_000).flag("--min-users"),
		"topicFit":     matching(&j.TopicFit, `\PC{1,200}`, "one line of up to 200 characters").flag("--topic-fit"),
		"topicLabels":  mapping(&j.TopicLabels, 300, topicID+`=\PC{1,100}`, "topic ids to labels").flag("--topic-label"),
		"hiddenTopics": list(&j.HiddenTopics, 300, topicID, "topic ids").flag("--hide-topic"),
		"stockReplies": sentences(&j.StockReplies, 100, `\PC{1,400}`, "lines of up to 400 characters").flag("--stock-reply"),

		"snapshotDays":  integer(&j.SnapshotDays, 0, 3650).flag("--snapshot-days"),
		"snapshotsKept": integer(&j.SnapshotsKept, 1, 10_000).flag("--snapshots-kept"),
		"rebuild":       boolean(&j.Rebuild).flag("--rebuild"),
		"tablesDir":     folder(&j.TablesDir),

		"timeoutMinutes": integer(&j.TimeoutMinutes, 5, 1440),
		"runId":          matching(&j.RunID, `\PC{1,200}`, "one line of up to 200 characters"),
		"schedule":       schedule(&j.Schedule),
		"alertEmail":     matching(&j.AlertEmail, `[^\s@<>,;]+@[\w-]+(\.[\w-]+)+`, "one e-mail address"),
	}
}

// Checked validates the fields as settings are validated, and gives unset ones their defaults.
func (j Job) Checked() (Job, error) { return reparse(j, defaultJob(), (*Job).settings) }

// Flags returns the settings that the job itself reads, as its command line.
func (j Job) Flags() []string { return j.settings().flags() }
