// Package lake provides the stack's S3 buckets, with any local exports in them.
package lake

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/names"
	"chatlake/infra/upload"
)

// The folders of the lake bucket.
const (
	rawFolder = "raw"
	// Uploads stay apart from rawFolder, so that they never overwrite, or pass for, files put there by hand.
	uploadFolder    = "raw-dir"
	codeFolder      = "code"
	warehouseFolder = "warehouse"
	summaryFolder   = "summary"
	// No lifecycle rule may expire this one, or erased ids would come back.
	erasuresFolder = "erasures"
)

// The folders of the results bucket.
const (
	ownersFolder      = "queries"
	analystsFolder    = "analysts"
	chatReadersFolder = "chat-readers"
)

// Args configures a Lake.
type Args struct {
	Account account.Account
	// Prefix starts the buckets' names.
	Prefix string
	Data   config.Data
	// Reads chooses the files of Data.Dir to upload, by their paths in it. Nil takes all that are visible.
	Reads func(path string) bool
	// Disposable lets a bucket be deleted with all that it holds.
	Disposable bool
	// KMSKeyARN is the key that encrypts every bucket, or empty for S3's own.
	KMSKeyARN string
}

// Lake is the buckets for data, logs and query results. Its URIs name folders, without a final slash.
type Lake struct {
	pulumi.ResourceState

	Bucket               pulumi.StringOutput
	CodeURI              pulumi.StringOutput
	WarehouseURI         pulumi.StringOutput
	ErasuresURI          pulumi.StringOutput
	SummaryURI           pulumi.StringOutput
	LogsURI              pulumi.StringOutput
	ResultsURI           pulumi.StringOutput
	AnalystResultsURI    pulumi.StringOutput
	ChatReaderResultsURI pulumi.StringOutput

	// CodeFolder is CodeURI as a place to upload to.
	CodeFolder upload.Folder
	Raw        Raw
}

// New creates the buckets and uploads the files. With Data.BedrockLogging, it needs the chatlake provider among its options.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Lake, error) {
	if err := errors.Join(args.Data.Check(), names.CheckPrefix(args.Prefix), args.checkKey()); err != nil {
		return nil, fmt.Errorf("lake %s: %w", name, err)
	}
	l := &Lake{}
	if err := ctx.RegisterComponentResource("chatlake:lake:Lake", name, l, opts...); err != nil {
		return nil, fmt.Errorf("registering lake %s: %w", name, err)
	}

	data, err := newBucket(ctx, name, "lake", args, dataRules(), l, dataGrants(args)...)
	if err != nil {
		return nil, err
	}
	logs, err := newBucket(ctx, name+"-logs", "logs", args, lifecycleRules{expireAfter("expire", "", logDays)}, l)
	if err != nil {
		return nil, err
	}
	results, err := newBucket(ctx, name+"-results", "results", args, resultRules(), l)
	if err != nil {
		return nil, err
	}
	if err := data.keepVersions(ctx); err != nil {
		return nil, err
	}

	l.CodeFolder = data.folder(codeFolder)
	if l.Raw, err = provideRaw(ctx, data, args); err != nil {
		return nil, err
	}

	l.Bucket = data.Bucket
	l.CodeURI = data.uri(codeFolder)
	l.WarehouseURI = data.uri(warehouseFolder)
	l.ErasuresURI = data.uri(erasuresFolder)
	l.SummaryURI = data.uri(summaryFolder)
	l.LogsURI = logs.uri("emr")
	l.ResultsURI = results.uri(ownersFolder)
	l.AnalystResultsURI = results.uri(analystsFolder)
	l.ChatReaderResultsURI = results.uri(chatReadersFolder)
	return l, ctx.RegisterResourceOutputs(l, pulumi.Map{
		"bucket": l.Bucket, "rawUri": l.Raw.URI, "warehouseUri": l.WarehouseURI, "erasuresUri": l.ErasuresURI,
	})
}
