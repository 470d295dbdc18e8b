package assets

import (
	_ "embed"
	"encoding/json"
	"regexp"
)

//go:embed chatlake_job/files.json
var fileDeclaration []byte

// fileRules are matched against a path with slashes, below the folder that is read.
type fileRules struct {
	Hidden, Export, NoData *regexp.Regexp
	Formats                map[string]*regexp.Regexp
	BedrockMarker          string
}

var files = func() (rules fileRules) {
	if err := json.Unmarshal(fileDeclaration, &rules); err != nil {
		panic("assets/chatlake_job/files.json: " + err.Error())
	}
	return rules
}()

// IsHidden reports whether the job skips a path, in the raw location or among a user's own tables.
func IsHidden(path string) bool { return files.Hidden.MatchString(path) }

// IsExport reports whether a path belongs to one of the three exports.
func IsExport(path string) bool { return files.Export.MatchString(path) }

// HasFormat reports whether a path is named as records in a format which the job reads.
func HasFormat(path string) bool {
	for _, suffix := range files.Formats {
		if suffix.MatchString(path) {
			return !files.NoData.MatchString(path)
		}
	}
	return false
}

// HiddenPaths is the regular expression behind IsHidden.
func HiddenPaths() string { return files.Hidden.String() }

// SkippedPaths also matches the empty file that Bedrock writes to see that it may.
func SkippedPaths() string { return HiddenPaths() + "|" + regexp.QuoteMeta(files.BedrockMarker) }
