package config

import (
	"cmp"

	"chatlake/infra/bedrock"
)

// Job says how and when the job runs. A field for which zero is not allowed may be left unset.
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
	// AcceptedGaps are the ids of the topics that are refused by design.
	AcceptedGaps []string
	// OwnTopics adds topics, each by its name and a few example questions.
	OwnTopics map[string][]string
	// LanguageModel names the topics, writes briefs and judges chats, in LabelLanguage. It may be empty.
	LanguageModel bedrock.Model
	LabelLanguage string
	// It judges JudgedPercent of the new chats, and at most JudgedChats in a run.
	JudgedPercent int
	JudgedChats   int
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
	// Schedule is a time of day or an EventBridge Scheduler expression, in UTC, or empty.
	Schedule string
	// AlertEmail hears of failed and timed-out runs, if set.
	AlertEmail string
	// DigestEmail hears of the gaps, if set.
	DigestEmail string
}

const (
	topicID = `[1-9]\d{0,17}`
	email   = `[^\s@<>,;]+@[\w-]+(\.[\w-]+)+`
)

func defaultJob() Job {
	return Job{
		Encoding: "UTF-8", MinUsers: 5, SnapshotDays: 7, SnapshotsKept: 5, TimeoutMinutes: 60,
		LabelLanguage: "English", JudgedPercent: 10, JudgedChats: 500,
	}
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
		"acceptedGaps": list(&j.AcceptedGaps, 300, topicID, "topic ids").flag("--accept-gap"),
		"ownTopics":    examples(&j.OwnTopics, 30, 10).flag("--own-topic"),
		"stockReplies": sentences(&j.StockReplies, 100, `\PC{1,400}`, "lines of up to 400 characters").flag("--stock-reply"),

		"languageModel": converted(&j.LanguageModel, languageModel).flag("--language-model"),
		"labelLanguage": matching(&j.LabelLanguage, `\pL[\pL\pM ()-]{1,39}`, "a language's name, such as German").flag("--label-language"),
		"judgedPercent": integer(&j.JudgedPercent, 0, 100).flag("--judged-percent"),
		"judgedChats":   integer(&j.JudgedChats, 0, 10_000).flag("--judged-chats"),

		"snapshotDays":  integer(&j.SnapshotDays, 0, 3650).flag("--snapshot-days"),
		"snapshotsKept": integer(&j.SnapshotsKept, 1, 10_000).flag("--snapshots-kept"),
		"rebuild":       boolean(&j.Rebuild).flag("--rebuild"),
		"tablesDir":     folder(&j.TablesDir),

		"timeoutMinutes": integer(&j.TimeoutMinutes, 5, 1440),
		"runId":          matching(&j.RunID, `\PC{1,200}`, "one line of up to 200 characters"),
		"schedule":       converted(&j.Schedule, ScheduleExpression),
		"alertEmail":     matching(&j.AlertEmail, email, "one e-mail address"),
		"digestEmail":    matching(&j.DigestEmail, email, "one e-mail address"),
	}
}

func languageModel(text string) (bedrock.Model, error) {
	text, err := match(text, bedrock.Pattern, "a Bedrock model or inference profile, such as us.amazon.nova-micro-v1:0")
	return bedrock.Parse(text), err
}

// Timeout is TimeoutMinutes, or its default.
func (j Job) Timeout() int { return cmp.Or(j.TimeoutMinutes, defaultJob().TimeoutMinutes) }

// Flags returns the settings that the job itself reads, as its command line.
func (j Job) Flags() []string { return j.settings().flags() }
