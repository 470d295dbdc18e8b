package gateway_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/require"
)

func TestEveryListingEncodesKeysOnRequestOnly(t *testing.T) {
	const folder, key = "a b+%2F/", "a b+%2F/f=é&<x>"
	bucket, client, ctx := newBucket(t), s3.NewFromConfig(admin()), t.Context()
	_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: new(key)})
	require.NoError(t, err)
	for encoding, want := range map[types.EncodingType]string{"": key, "url": "a+b%2B%252F/f%3D%C3%A9%26%3Cx%3E"} {
		first, err := client.ListObjects(ctx, &s3.ListObjectsInput{Bucket: &bucket, Prefix: new(folder), EncodingType: encoding})
		require.NoError(t, err)
		second, err := client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: new(folder), EncodingType: encoding})
		require.NoError(t, err)
		versions, err := client.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: new(folder), EncodingType: encoding})
		require.NoError(t, err)
		require.Equal(t, []string{want, want, want}, []string{*first.Contents[0].Key, *second.Contents[0].Key, *versions.Versions[0].Key})
		require.Equal(t, encoding, versions.EncodingType)
	}
}

// boto3 asks for encoded keys and decodes them, as the AWS provider does when it empties a bucket.
func TestABucketWithAwkwardKeysCanBeEmptiedPageByPage(t *testing.T) {
	const script = `
import boto3, sys
bucket = boto3.resource("s3").Bucket(sys.argv[1])
bucket.Versioning().enable()
keys = ["a b/1", "a+b/2", "f=x%2Fy/3", "f=x%20y/4", "é&<"]
for key in keys:
    bucket.put_object(Key=key)
assert sorted(o.key for o in bucket.objects.page_size(2)) == sorted(keys)
assert sorted(o.key for o in bucket.object_versions.page_size(2)) == sorted(keys)
bucket.object_versions.delete()
bucket.delete()
`
	output, err := command("python", "-c", script, newBucket(t))
	require.NoError(t, err, output)
}
