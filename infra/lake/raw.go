package lake

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/internal/fingerprint"
	"chatlake/infra/upload"
)

const (
	// maxFiles bounds an upload, since each file is a resource that every preview has to check.
	maxFiles   = 1000
	namesShown = 10
)

// Raw is the folder that a job reads.
type Raw struct {
	URI pulumi.StringOutput
	// Dir, ManifestURI and Hash describe a local folder that the stack uploads. Otherwise they are empty.
	Dir         string
	ManifestURI pulumi.StringInput
	Hash        string
	// Advice says how to get data into the folder, or is empty if that is by uploading.
	Advice string
}

func provideRaw(ctx *pulumi.Context, b *bucket, args Args) (Raw, error) {
	switch {
	case args.Data.URI != "":
		return Raw{URI: pulumi.String(args.Data.URI).ToStringOutput()}, nil
	case args.Data.BedrockLogging:
		return logBedrock(ctx, b, args)
	case args.Data.Dir == "":
		return Raw{URI: b.uri(rawFolder)}, nil
	}
	files, others, err := chooseFiles(args.Data.Dir, args.Reads)
	if err != nil {
		return Raw{}, fmt.Errorf("setting rawDir is %q, which cannot be uploaded: %w", args.Data.Dir, err)
	}
	if len(others) > 0 {
		_ = ctx.Log.Warn("These files of rawDir are not uploaded, because the job would not read them: "+some(others), &pulumi.LogArgs{Resource: b})
	}
	return uploadRaw(ctx, b, args.Data.Dir, files)
}

// chooseFiles parts a folder's files into those that the job reads and those to name as left out.
func chooseFiles(dir string, reads func(path string) bool) (files, others []string, err error) {
	found, err := upload.List(os.DirFS(dir), ".", func(name string) bool { return strings.HasPrefix(path.Base(name), ".") })
	for _, name := range found {
		switch hidden := assets.IsHidden(name); {
		case !hidden && (reads == nil || reads(name)):
			files = append(files, name)
		case !hidden || assets.HasFormat(name):
			others = append(others, name)
		}
	}
	switch {
	case err != nil:
	case len(files) == 0:
		err = fmt.Errorf("it holds no file that the job reads (see docs/your-data.md). Found: %s", some(others))
	case len(files) > maxFiles:
		err = fmt.Errorf("it holds more than %d files: copy them to S3 and set rawUri", maxFiles)
	}
	return files, others, err
}

func some(names []string) string {
	if len(names) > namesShown {
		return fmt.Sprintf("%q and %d more", names[:namesShown], len(names)-namesShown)
	}
	return fmt.Sprintf("%q", names)
}

// uploadRaw uploads the files and a list of them. The job needs the list because Pulumi deletes
// the object of a removed file only at the end of an update, when the job has already run.
func uploadRaw(ctx *pulumi.Context, b *bucket, dir string, files []string) (Raw, error) {
	hashes := map[string]string{}
	var objects []pulumi.Resource
	for _, name := range files {
		source := filepath.Join(dir, filepath.FromSlash(name))
		hash, err := fingerprint.File(source)
		if err != nil {
			return Raw{}, err
		}
		object, err := b.put(ctx, path.Join(uploadFolder, name), source)
		if err != nil {
			return Raw{}, err
		}
		hashes[name], objects = hash, append(objects, object)
	}

	list, err := json.Marshal(files)
	if err != nil {
		return Raw{}, err
	}
	manifest, err := b.folder(codeFolder).Sub(b.name).StoreBytes(ctx, "raw-dir.json", list, pulumi.Parent(b.BucketV2), pulumi.DependsOn(objects))
	if err != nil {
		return Raw{}, err
	}
	hash, err := fingerprint.Of(hashes)
	return Raw{URI: b.uri(uploadFolder), Dir: dir, ManifestURI: manifest, Hash: hash}, err
}
