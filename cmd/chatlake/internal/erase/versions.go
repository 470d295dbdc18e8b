package erase

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/internal/s3uri"
)

// mostDeletions is S3's limit for one request.
const mostDeletions = 1000

// Sweep is what DeleteOldVersions did and saw.
type Sweep struct {
	Deleted int
	// Folders are those at the top of the warehouse that still hold a file, in order.
	Folders []string
}

// DeleteOldVersions deletes every replaced or deleted file for good. It is safe beside a run, which reads
// only current versions. Delete markers hold nothing, and the bucket's lifecycle rules remove them.
func DeleteOldVersions(ctx context.Context, client S3, warehouseURI string) (Sweep, error) {
	bucket, prefix := s3uri.Split(warehouseURI + "/")
	var old []types.ObjectIdentifier
	folders := map[string]bool{}
	// The listing ends first, because each of its pages starts from a version of the page before.
	pages := s3.NewListObjectVersionsPaginator(client, &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return Sweep{}, fmt.Errorf("listing the versions in %s: %w", warehouseURI, err)
		}
		for _, version := range page.Versions {
			if !aws.ToBool(version.IsLatest) {
				old = append(old, types.ObjectIdentifier{Key: version.Key, VersionId: version.VersionId})
			} else if aws.ToInt64(version.Size) > 0 {
				folder, _, _ := strings.Cut(strings.TrimPrefix(aws.ToString(version.Key), prefix), "/")
				folders[folder] = true
			}
		}
	}
	for batch := range slices.Chunk(old, mostDeletions) {
		answer, err := client.DeleteObjects(ctx, &s3.DeleteObjectsInput{
			Bucket: &bucket, Delete: &types.Delete{Objects: batch, Quiet: aws.Bool(true)},
		})
		if err != nil {
			return Sweep{}, fmt.Errorf("deleting old versions in %s: %w", warehouseURI, err)
		}
		// S3 answers 200 even if it refuses every one.
		if len(answer.Errors) > 0 {
			first := answer.Errors[0]
			return Sweep{}, fmt.Errorf("deleting an old version of s3://%s/%s: %s: %s",
				bucket, aws.ToString(first.Key), aws.ToString(first.Code), aws.ToString(first.Message))
		}
	}
	return Sweep{Deleted: len(old), Folders: slices.Sorted(maps.Keys(folders))}, nil
}
