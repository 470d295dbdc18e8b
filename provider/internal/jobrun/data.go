package jobrun

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/internal/s3uri"
)

const (
	dataTrigger = "data"
	// noData is the data trigger of a prefix with nothing to read.
	noData = "none"
)

func (a Args) hasData() bool { return a.DataURI == nil || a.Triggers[dataTrigger] != noData }

// hashData is empty if dataUri has no file that counts. It leaves out times, so uploading the same files again is no change.
func (r *Resource) hashData(ctx context.Context, args Args) (string, error) {
	uri := *args.DataURI
	if !strings.HasPrefix(uri, "s3://") {
		return "", fmt.Errorf("dataUri must start with s3://, and is %q", uri)
	}
	skipped, err := regexp.Compile(cmp.Or(args.DataSkips, "^$"))
	if err != nil {
		return "", fmt.Errorf("reading dataSkips: %w", err)
	}
	bucket, prefix := s3uri.Split(asFolder(uri))
	hash, err := r.hashListing(ctx, bucket, prefix, skipped)
	if region := bucketRegion(err); region != "" {
		hash, err = r.hashListing(ctx, bucket, prefix, skipped, func(o *s3.Options) { o.Region = region })
	}

	// In a first preview the stack's own bucket has a name, but does not exist yet.
	ownBucket, _ := s3uri.Split(args.SummaryURI)
	if _, missing := errors.AsType[*types.NoSuchBucket](err); missing && bucket == ownBucket {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("listing the data in %s: %w", uri, err)
	}
	return hash, nil
}

// hashListing needs s3:ListBucket alone, and one call for each 1,000 files.
func (r *Resource) hashListing(ctx context.Context, bucket, prefix string, skipped *regexp.Regexp, options ...func(*s3.Options)) (string, error) {
	hash, hasFiles := sha256.New(), false
	pages := s3.NewListObjectsV2Paginator(r.AWS.S3, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx, options...)
		if err != nil {
			return "", err
		}
		for _, object := range page.Contents {
			key := aws.ToString(object.Key)
			// A key that ends with a slash marks a folder.
			if path := strings.TrimPrefix(key, prefix); !strings.HasSuffix(key, "/") && !skipped.MatchString(path) {
				fmt.Fprintf(hash, "%d:%s %d %s\n", len(path), path, aws.ToInt64(object.Size), aws.ToString(object.ETag))
				hasFiles = true
			}
		}
	}
	if !hasFiles {
		return "", nil
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func asFolder(uri string) string { return strings.TrimSuffix(uri, "/") + "/" }

// bucketRegion reads the region from S3's answer to a request for a bucket that lives in another one.
func bucketRegion(err error) string {
	if failure, ok := errors.AsType[*awshttp.ResponseError](err); ok && failure.Response != nil {
		return failure.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}
