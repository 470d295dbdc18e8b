package config

import "chatlake/assets"

const (
	exportsSource = "exports"
	bedrockSource = "bedrock"
)

// Reads reports whether the job reads a file, given its path under the raw location.
func (j Job) Reads(path string) bool {
	takesAnyName := j.Source != "" && j.Source != exportsSource
	return assets.HasFormat(path) && (takesAnyName || assets.IsExport(path))
}
