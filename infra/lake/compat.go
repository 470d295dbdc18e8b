package lake

import (
	"fmt"
	"os"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/config"
	"chatlake/infra/job"
	"chatlake/infra/upload"
)

// This file serves programs that have the lake upload chatlake's job, and the application run it.

// Code is the job's files in S3.
type Code = job.Code

func uploadCode(ctx *pulumi.Context, folder upload.Folder, args Args, parent pulumi.ResourceOption) (Code, error) {
	if args.AssetsDir == "" {
		return Code{}, nil
	}
	program, err := job.Chatlake(args.AssetsDir, pulumi.String(""), config.Job{})
	if err != nil {
		return Code{}, err
	}
	// An assets folder needs only the files that Code names.
	program.Files = slices.DeleteFunc(program.Files, func(file job.File) bool {
		_, err := os.Stat(file.Path)
		return err != nil && file.Flag == ""
	})
	program.Files = append(program.Files, job.File{File: upload.File{Path: args.ListenerJar}})
	if program, err = program.Store(ctx, folder, parent); err != nil {
		return Code{}, fmt.Errorf("uploading the job from %s: %w", args.AssetsDir, err)
	}
	stopwords, listener := program.Files[0], program.Files[len(program.Files)-1]
	return Code{
		EntryPointURI: program.Script.URI, PackageURI: program.Package.URI, StopwordsURI: stopwords.URI,
		ListenerURI: listener.URI, Hash: program.Script.Hash,
	}, nil
}
