package jobruns

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"chatlake/internal/emrruns"
	"chatlake/internal/s3uri"
)

// Stream is one of the driver's two logs.
type Stream string

// Stdout has what the job prints, and Stderr Spark's own log.
const (
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// ErrNoLog means that a driver has no such log, or has none yet.
var ErrNoLog = emrruns.ErrNoLog

// CopyLog writes one of the driver's logs to w.
func (a Application) CopyLog(ctx context.Context, w io.Writer, run *types.JobRun, stream Stream) error {
	folder := emrruns.DriverFolder(a.LogsURI, a.ID, run)
	parts, err := a.archivedParts(ctx, folder, stream)
	if err != nil {
		return err
	}
	for _, uri := range append(parts, folder+string(stream)+".gz") {
		err := emrruns.ReadLog(ctx, a.S3, uri, func(text io.Reader) error {
			_, err := io.Copy(w, text)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// archivedParts lists, oldest first, the parts that EMR moves aside each time a log reaches 128 MB.
func (a Application) archivedParts(ctx context.Context, folder string, stream Stream) ([]string, error) {
	bucket, prefix := s3uri.Split(folder + "archived/" + string(stream) + "_")
	var uris []string
	pages := s3.NewListObjectsV2Paginator(a.S3, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", folder, err)
		}
		for _, object := range page.Contents {
			uris = append(uris, "s3://"+bucket+"/"+aws.ToString(object.Key))
		}
	}
	// By length first, so that part 10 follows part 9.
	slices.SortFunc(uris, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return uris, nil
}
