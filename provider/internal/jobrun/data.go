package jobrun

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/assets"
	"chatlake/internal/s3uri"
)

const (
	dataTrigger = "data"
	// noData is the data trigger of a prefix with nothing to read.
	noData = "none"
)

func (a Args) hasData() bool { return a.DataURI == nil || a.Triggers[dataTrigger] != noData }

// A listing describes the files under dataUri that the job reads.
type listing struct {
	// hash is empty if there are none. It leaves out times, so uploading the same files again is no change.
	hash string
	// awaitsBedrock says that Bedrock has been set to deliver its logs here.
	awaitsBedrock bool
}

func (r *Resource) listData(ctx context.Context, args Args) (listing, error) {
	uri := *args.DataURI
	if !strings.HasPrefix(uri, "s3://") {
		return listing{}, fmt.Errorf("dataUri must start with s3://, and is %q", uri)
	}
	bucket, prefix := s3uri.Split(asFolder(uri))
	found, err := r.list(ctx, bucket, prefix)
	if region := bucketRegion(err); region != "" {
		found, err = r.list(ctx, bucket, prefix, func(o *s3.Options) { o.Region = region })
	}

	// In a first preview the stack's own bucket has a name, but does not exist yet.
	ownBucket, _ := s3uri.Split(args.SummaryURI)
	if _, missing := errors.AsType[*types.NoSuchBucket](err); missing && bucket == ownBucket {
		return listing{}, nil
	}
	if err != nil {
		return listing{}, fmt.Errorf("listing the data in %s: %w", uri, err)
	}
	return found, nil
}

// list needs s3:ListBucket alone, and one call for each 1,000 files.
func (r *Resource) list(ctx context.Context, bucket, prefix string, options ...func(*s3.Options)) (listing, error) {
	var found listing
	hash, hasFiles := sha256.New(), false
	pages := s3.NewListObjectsV2Paginator(r.AWS.S3, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx, options...)
		if err != nil {
			return listing{}, err
		}
		for _, object := range page.Contents {
			switch path := strings.TrimPrefix(aws.ToString(object.Key), prefix); {
			case assets.IsBedrockMarker(path):
				found.awaitsBedrock = true
			case strings.HasSuffix(aws.ToString(object.Key), "/"): // A folder's marker.
			case !assets.IsHidden(path):
				fmt.Fprintf(hash, "%d:%s %d %s\n", len(path), path, aws.ToInt64(object.Size), aws.ToString(object.ETag))
				hasFiles = true
			}
		}
	}
	if hasFiles {
		found.hash = hex.EncodeToString(hash.Sum(nil))
	}
	return found, nil
}

func asFolder(uri string) string { return strings.TrimSuffix(uri, "/") + "/" }

// bucketRegion reads the region from S3's answer to a request for a bucket that lives in another one.
func bucketRegion(err error) string {
	if failure, ok := errors.AsType[*awshttp.ResponseError](err); ok && failure.Response != nil {
		return failure.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}
