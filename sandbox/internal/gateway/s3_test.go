package gateway_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/box"
)

func TestAKeyHasAtMost1024Bytes(t *testing.T) {
	bucket, client := newBucket(t), s3.NewFromConfig(admin())
	longest := strings.Repeat("é", 512)
	_, err := client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &longest})
	require.NoError(t, err)
	_, err = client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: new(longest + "a")})
	refused(t, err, "KeyTooLongError", "too long")
}

// A destroy suspends versioning before it empties the bucket.
func TestASuspendedBucketWithDeleteMarkersCanBeEmptied(t *testing.T) {
	bucket, client, ctx := newBucket(t), s3.NewFromConfig(admin()), t.Context()
	setVersioning := func(status types.BucketVersioningStatus) {
		_, err := client.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
			Bucket: &bucket, VersioningConfiguration: &types.VersioningConfiguration{Status: status},
		})
		require.NoError(t, err)
	}
	setVersioning("Enabled")
	first, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: new("a")})
	require.NoError(t, err)
	marker, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: new("a")})
	require.NoError(t, err)
	setVersioning("Suspended")

	for _, version := range []*string{first.VersionId, marker.VersionId} {
		_, err = client.DeleteObjects(ctx, &s3.DeleteObjectsInput{
			Bucket: &bucket, Delete: &types.Delete{Objects: []types.ObjectIdentifier{{Key: new("a"), VersionId: version}}},
		})
		require.NoError(t, err)
	}
	_, err = client.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: &bucket})
	require.NoError(t, err)
}

// newKey makes a key with these statements as its policy, or with one that leaves all to IAM.
func newKey(t *testing.T, statements ...string) string {
	t.Helper()
	in := awsapi.Object{}
	if len(statements) > 0 {
		in["Policy"] = document(statements...)
	}
	var made struct{ KeyMetadata struct{ Arn string } }
	require.NoError(t, sandbox.Moto.JSON(t.Context(), box.Home, "kms", "CreateKey", in, &made))
	return made.KeyMetadata.Arn
}

func TestAnObjectUnderAKeyNeedsThatKey(t *testing.T) {
	bucket, key, ctx := newBucket(t), newKey(t), t.Context()
	_, err := s3.NewFromConfig(admin()).PutBucketEncryption(ctx, &s3.PutBucketEncryptionInput{
		Bucket: &bucket, ServerSideEncryptionConfiguration: &types.ServerSideEncryptionConfiguration{Rules: []types.ServerSideEncryptionRule{{
			ApplyServerSideEncryptionByDefault: &types.ServerSideEncryptionByDefault{SSEAlgorithm: "aws:kms", KMSMasterKeyID: &key},
		}}},
	})
	require.NoError(t, err)
	put(t, bucket, "a", "text")
	files := allow("s3:GetObject s3:PutObject", "arn:aws:s3:::"+bucket+"/*")
	with := func(grants ...string) *s3.Client {
		return s3.NewFromConfig(as(sandbox.Gateway.Access.Issue(newRole(t, "/chatlake/", emrTrust, append(grants, files)...))))
	}
	read, write := &s3.GetObjectInput{Bucket: &bucket, Key: new("a")}, &s3.PutObjectInput{Bucket: &bucket, Key: new("b")}

	_, err = with().GetObject(ctx, read)
	refused(t, err, "AccessDenied", "kms:Decrypt")
	reader := with(allow("kms:Decrypt", key))
	_, err = reader.GetObject(ctx, read)
	require.NoError(t, err)
	_, err = reader.PutObject(ctx, write)
	refused(t, err, "AccessDenied", "kms:GenerateDataKey")
	_, err = with(allow("kms:GenerateDataKey", key)).PutObject(ctx, write)
	require.NoError(t, err)

	write.ServerSideEncryption = "aws:kms"
	write.SSEKMSKeyId = new(newKey(t, `{"Effect": "Allow", "Action": "kms:*", "Resource": "*", "Principal": {"AWS": "arn:aws:iam::123456789012:role/owner"}}`))
	_, err = with(allow("kms:*", "*")).PutObject(ctx, write)
	refused(t, err, "AccessDenied", "no key policy allows")
}
