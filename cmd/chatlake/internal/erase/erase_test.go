package erase_test

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/erase"
)

// bucket lists its versions in pages, as S3 does, and notes each request to delete some.
type bucket struct {
	erase.S3
	versions  []types.ObjectVersion
	refusals  []types.Error
	summary   string
	deletions [][]types.ObjectIdentifier
}

func (b *bucket) add(key string, isLatest bool) {
	id := strconv.Itoa(len(b.versions))
	b.versions = append(b.versions, types.ObjectVersion{Key: &key, VersionId: &id, IsLatest: &isLatest, Size: aws.Int64(1)})
}

func (b *bucket) ListObjectVersions(_ context.Context, in *s3.ListObjectVersionsInput, _ ...func(*s3.Options)) (*s3.ListObjectVersionsOutput, error) {
	start, _ := strconv.Atoi(aws.ToString(in.VersionIdMarker))
	end := min(start+1000, len(b.versions))
	page := &s3.ListObjectVersionsOutput{
		IsTruncated: new(end < len(b.versions)), NextKeyMarker: b.versions[end-1].Key, NextVersionIdMarker: new(strconv.Itoa(end)),
	}
	for _, version := range b.versions[start:end] {
		if strings.HasPrefix(*version.Key, *in.Prefix) {
			page.Versions = append(page.Versions, version)
		}
	}
	return page, nil
}

func (b *bucket) DeleteObjects(_ context.Context, in *s3.DeleteObjectsInput, _ ...func(*s3.Options)) (*s3.DeleteObjectsOutput, error) {
	b.deletions = append(b.deletions, in.Delete.Objects)
	return &s3.DeleteObjectsOutput{Errors: b.refusals}, nil
}

func (b *bucket) GetObject(context.Context, *s3.GetObjectInput, ...func(*s3.Options)) (*s3.GetObjectOutput, error) {
	return &s3.GetObjectOutput{Body: io.NopCloser(strings.NewReader(b.summary))}, nil
}

func TestOnlyTheWarehousesOldVersionsAreDeleted(t *testing.T) {
	b := &bucket{}
	b.add("raw/users.csv", false)
	b.add("warehouse-copy/old", false)
	b.add("warehouse/users/live", true)
	for i := range 1500 {
		b.add(fmt.Sprint("warehouse/dropped/", i), false)
	}
	b.add("warehouse/messages/data/live", true)

	sweep, err := erase.DeleteOldVersions(t.Context(), b, "s3://lake/warehouse")
	require.NoError(t, err)
	assert.Equal(t, erase.Sweep{Deleted: 1500, Folders: []string{"messages", "users"}}, sweep)
	require.Len(t, b.deletions, 2)
	assert.Len(t, b.deletions[0], 1000)
	assert.Equal(t, types.ObjectIdentifier{Key: new("warehouse/dropped/1499"), VersionId: new("1502")}, b.deletions[1][499])
}

func TestARefusedDeletionIsAnError(t *testing.T) {
	b := &bucket{refusals: []types.Error{{Key: new("warehouse/users/old"), Code: new("AccessDenied")}}}
	b.add("warehouse/users/old", false)
	_, err := erase.DeleteOldVersions(t.Context(), b, "s3://lake/warehouse")
	assert.ErrorContains(t, err, "s3://lake/warehouse/users/old: AccessDenied")
}

func TestARunThatPurgedNoTableIsNoErasure(t *testing.T) {
	_, err := erase.ReadSummary(t.Context(), &bucket{summary: `{"warnings": []}`}, "s3://lake/summary/1.json")
	assert.ErrorContains(t, err, "reports no erasure")
}

// Stored lists depend on this form, and so does the job.
func TestAKeyIsTheKindAndTheSHA256OfTheID(t *testing.T) {
	assert.Equal(t, "user/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", erase.Subject{Kind: "user", ID: "abc"}.Key())
}
