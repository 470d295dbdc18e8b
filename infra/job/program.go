package job

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/internal/fingerprint"
	"chatlake/infra/upload"
)

// Program is what a job runs.
type Program struct {
	Script upload.File
	// Package is a Python package that the script imports, if it has one.
	Package upload.File
	// Files are stored beside the script.
	Files []File
	// Separate files are stored each in a folder of its own, so that a preview shows which one was edited.
	Separate []File
	// Arguments follow those that the Job gives.
	Arguments pulumi.StringArray
	// Conf holds Spark properties for this program's runs alone. No value may hold a space.
	Conf pulumi.StringMap
	// Skips is a regular expression for the paths in the raw folder that are no data. By default those are the hidden ones.
	Skips string
}

// File is a file that a program reads.
type File struct {
	upload.File
	// Flag, such as --stopwords, gives the script the file's URI. It may be empty.
	Flag string
}

// Store returns the program with all its files in S3. All but the separate ones share a folder for this version of them.
func (p Program) Store(ctx *pulumi.Context, folder upload.Folder, opts ...pulumi.ResourceOption) (Program, error) {
	p.Files, p.Separate = slices.Clone(p.Files), slices.Clone(p.Separate)
	err := folder.Store(ctx, p.files(), opts...)
	for i := range p.Separate {
		err = errors.Join(err, folder.Store(ctx, []*upload.File{&p.Separate[i].File}, opts...))
	}
	return p, err
}

func (p *Program) files() []*upload.File {
	all := []*upload.File{&p.Script, &p.Package}
	for i := range p.Files {
		all = append(all, &p.Files[i].File)
	}
	return all
}

func (p Program) hash() (string, error) {
	var hashes []string
	for _, file := range p.files() {
		hashes = append(hashes, file.Hash)
	}
	for _, file := range p.Separate {
		hashes = append(hashes, file.Hash)
	}
	return fingerprint.Of(hashes)
}

func (p Program) fileArguments() pulumi.StringArray {
	var arguments pulumi.StringArray
	for _, file := range slices.Concat(p.Files, p.Separate) {
		if file.Flag != "" {
			arguments = append(arguments, pulumi.Sprintf("%s=%s", file.Flag, file.URI))
		}
	}
	return arguments
}

// submitParameters gives the properties by --conf, since a run's own spark-defaults would replace all
// of the application's.
func (p Program) submitParameters() pulumi.StringOutput {
	options := pulumi.StringArray{}
	if p.Package.URI != nil {
		options = append(options, pulumi.Sprintf("--py-files %s", p.Package.URI))
	}
	for _, key := range slices.Sorted(maps.Keys(p.Conf)) {
		options = append(options, pulumi.Sprintf("--conf %s=%s", key, p.Conf[key]))
	}
	return options.ToStringArrayOutput().ApplyT(func(options []string) string {
		return strings.Join(options, " ")
	}).(pulumi.StringOutput)
}
