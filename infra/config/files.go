package config

import "regexp"

const (
	exportsSource = "exports"
	bedrockSource = "bedrock"
)

// These follow the job's own rules for which files it can read, and for which hold an export.
var (
	readableFile = regexp.MustCompile(`(?i)(\.(csv|tsv|json|jsonl|ndjson|parquet)|\d{4}_part_\d+|/\d{3})(\.gz)?$`)
	exportFile   = regexp.MustCompile(`(?i)^(organizations|users|chat_conversations)(/|[_-]?\d{4}_part_|(\.gz|\.snappy|\.zstd)?\.\w+(\.gz)?$)`)
)

// Reads reports whether the job reads a file, given its path under the raw location.
func (j Job) Reads(path string) bool {
	takesAnyName := j.Source != "" && j.Source != exportsSource
	return readableFile.MatchString(path) && (takesAnyName || exportFile.MatchString(path))
}
