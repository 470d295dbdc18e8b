package job

import (
	"path/filepath"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/config"
	"chatlake/infra/lake"
	"chatlake/infra/upload"
)

// Chatlake returns this project's own program, from its assets folder.
func Chatlake(assetsDir string, database pulumi.StringInput, settings config.Job) (Program, error) {
	own, err := ownTables(settings.TablesDir)
	if settings.Converter != "" {
		own = append(own, File{upload.File{Path: settings.Converter}, "--converter"})
	}
	asset := func(name string) upload.File { return upload.File{Path: filepath.Join(assetsDir, name)} }
	return Program{
		Script:    asset("spark-with-iceberg.py"),
		Package:   asset("chatlake_job"),
		Files:     []File{{asset("stopwords.txt"), "--stopwords"}},
		Separate:  own,
		Arguments: append(pulumi.ToStringArray(settings.Flags()), pulumi.Sprintf("--database=%s", database)),
		Skips:     assets.SkippedPaths(),
	}, err
}

func (p Program) withFlag(flag string, value pulumi.StringInput) Program {
	if value != nil {
		p.Arguments = append(slices.Clip(p.Arguments), pulumi.Sprintf("%s=%s", flag, value))
	}
	return p
}

// WithErasures gives chatlake's program the folder in which `chatlake erase` lists the ids to keep out.
func WithErasures(program Program, folderURI pulumi.StringInput) Program {
	return program.withFlag("--erasures", folderURI)
}

// WithDigest gives chatlake's program the SNS topic for its digest, which may be nil.
func WithDigest(program Program, topicARN pulumi.StringInput) Program {
	return program.withFlag("--digest-topic", topicARN)
}

// WithRawDir names the uploaded folder, if any, so that chatlake's program notices when another takes its place.
// A relative path stays relative, to be the same on every machine.
func WithRawDir(program Program, raw lake.Raw) Program {
	if raw.Dir == "" {
		return program
	}
	return program.withFlag("--raw-dir", pulumi.String(filepath.ToSlash(filepath.Clean(raw.Dir))))
}

// WithTopics gives chatlake's program the archive that topics need. With none, it finds no topics.
func WithTopics(program Program, archiveURI pulumi.StringInput) Program {
	const unpacked = "topic-runtime"
	if archiveURI == nil {
		program.Arguments = append(slices.Clip(program.Arguments), pulumi.String("--no-topics"))
		return program
	}
	program.Conf = pulumi.StringMap{"spark.archives": pulumi.Sprintf("%s#%s", archiveURI, unpacked)}
	return program.withFlag("--topic-runtime", pulumi.String(unpacked))
}
