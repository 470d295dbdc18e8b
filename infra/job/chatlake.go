package job

import (
	"path/filepath"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/config"
	"chatlake/infra/upload"
)

// Chatlake returns this project's own program, from its assets folder.
func Chatlake(assetsDir string, database pulumi.StringInput, settings config.Job) (Program, error) {
	settings, err := settings.Checked()
	var own []File
	if err == nil {
		own, err = ownTables(settings.TablesDir)
	}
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
	}, err
}

// WithErasures gives chatlake's program the folder in which `chatlake erase` lists the ids to keep out.
func WithErasures(program Program, folderURI pulumi.StringInput) Program {
	program.Arguments = append(slices.Clip(program.Arguments), pulumi.Sprintf("--erasures=%s", folderURI))
	return program
}

// WithRawDir names the uploaded folder, if any, so that chatlake's program notices when another takes its place.
// A relative path stays relative, to be the same on every machine.
func WithRawDir(program Program, raw Raw) Program {
	if raw.Dir != "" {
		program.Arguments = append(slices.Clip(program.Arguments), pulumi.String("--raw-dir="+filepath.ToSlash(filepath.Clean(raw.Dir))))
	}
	return program
}

// WithTopics gives chatlake's program the archive that topics need. With none, it finds no topics.
func WithTopics(program Program, archiveURI pulumi.StringInput) Program {
	const unpacked = "topic-runtime"
	flag := "--no-topics"
	if archiveURI != nil {
		flag = "--topic-runtime=" + unpacked
		program.Conf = pulumi.StringMap{"spark.archives": pulumi.Sprintf("%s#%s", archiveURI, unpacked)}
	}
	program.Arguments = append(slices.Clip(program.Arguments), pulumi.String(flag))
	return program
}
