package gateway_test

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/box"
)

const glueARN = "arn:aws:glue:us-east-2:123456789012:"

func TestARunHasOnlyItsRolesPermissions(t *testing.T) {
	a := newApplication(t)
	arn := "arn:aws:s3:::" + a.bucket
	readCode, writeLogs := allow("s3:GetObject", arn+"/code/*"), allow("s3:PutObject", arn+"/logs/*")

	a.role = newRole(t, "/chatlake/", emrTrust, writeLogs)
	require.Contains(t, a.run(t, "").Stderr, "s3:GetObject")
	a.role = newRole(t, "/chatlake/", emrTrust, readCode)
	require.Contains(t, a.run(t, "").StateDetails, "unable to push logs")

	a.role = newRole(t, "/chatlake/", emrTrust, readCode, writeLogs)
	run := a.run(t, fmt.Sprintf(`s3("PUT", "s3://%s/code/x", b"")`, a.bucket))
	require.Contains(t, run.StateDetails, "ExitCode: 1")
	require.Contains(t, sandbox.Gateway.Access.Decisions(), access.Decision{
		RoleARN: a.role, Action: "s3:PutObject", Resource: arn + "/code/x", Reason: "no identity-based policy allows the s3:PutObject action",
	})
	log, err := s3.NewFromConfig(admin()).GetObject(t.Context(), &s3.GetObjectInput{
		Bucket: &a.bucket, Key: new("logs/applications/" + *a.id + "/jobs/" + run.ID + "/SPARK_DRIVER/stdout.gz"),
	})
	require.NoError(t, err)
	unzipped, err := gzip.NewReader(log.Body)
	require.NoError(t, err)
	stdout, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	require.Contains(t, string(stdout), "HTTP Error 403")
}

func TestEveryKeyOfAnS3CallIsChecked(t *testing.T) {
	bucket, ctx := newBucket(t), t.Context()
	put(t, bucket, "raw/a", "text")
	client := s3.NewFromConfig(as(sandbox.Gateway.Access.Issue(newRole(t, "/chatlake/deeper/", emrTrust,
		allow("s3:GetObject s3:PutObject s3:DeleteObject", "arn:aws:s3:::"+bucket+"/open/*"),
		strings.Replace(allow("s3:ListBucket", "arn:aws:s3:::"+bucket), "{", `{"Condition": {"StringLike": {"s3:prefix": "open/*"}},`, 1)))))

	_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: new("open/a b")})
	require.NoError(t, err)
	_, err = client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: new("open/")})
	require.NoError(t, err)
	_, err = client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket})
	refused(t, err, "AccessDenied", "s3:ListBucket")
	_, err = client.CopyObject(ctx, &s3.CopyObjectInput{Bucket: &bucket, Key: new("open/b"), CopySource: new(bucket + "/raw/a")})
	refused(t, err, "AccessDenied", "s3:GetObject")
	_, err = client.DeleteObjects(ctx, &s3.DeleteObjectsInput{
		Bucket: &bucket, Delete: &types.Delete{Objects: []types.ObjectIdentifier{{Key: new("open/a b")}, {Key: new("raw/a")}}},
	})
	refused(t, err, "AccessDenied", "/raw/a")
	_, err = client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: new("open/a b"), VersionId: new("1")})
	refused(t, err, "AccessDenied", "s3:DeleteObjectVersion")
	_, err = client.GetBucketPolicyStatus(ctx, &s3.GetBucketPolicyStatusInput{Bucket: &bucket})
	refused(t, err, "NotImplemented", "policyStatus")
}

func TestAnUploadInPartsNeedsAGrantToListOrAbortIt(t *testing.T) {
	bucket, key, ctx := newBucket(t), new("large"), t.Context()
	put(t, bucket, "source", "text")
	with := func(actions string) *s3.Client {
		return s3.NewFromConfig(as(sandbox.Gateway.Access.Issue(newRole(t, "/chatlake/", emrTrust, allow(actions, "arn:aws:s3:::"+bucket+"/*")))))
	}
	writer := with("s3:PutObject")
	upload, err := writer.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{Bucket: &bucket, Key: key})
	require.NoError(t, err)
	id := upload.UploadId
	_, err = writer.UploadPart(ctx, &s3.UploadPartInput{Bucket: &bucket, Key: key, UploadId: id, PartNumber: new(int32(1)), Body: strings.NewReader("part")})
	require.NoError(t, err)

	copyPart := &s3.UploadPartCopyInput{Bucket: &bucket, Key: key, UploadId: id, PartNumber: new(int32(2)), CopySource: new(bucket + "/source")}
	_, err = writer.UploadPartCopy(ctx, copyPart)
	refused(t, err, "AccessDenied", "s3:GetObject")
	_, err = with("s3:PutObject s3:GetObject").UploadPartCopy(ctx, copyPart)
	require.NoError(t, err)

	list := &s3.ListPartsInput{Bucket: &bucket, Key: key, UploadId: id}
	_, err = writer.ListParts(ctx, list)
	refused(t, err, "AccessDenied", "s3:ListMultipartUploadParts")
	listed, err := with("s3:ListMultipartUploadParts").ListParts(ctx, list)
	require.NoError(t, err)
	require.Len(t, listed.Parts, 2)

	abort := &s3.AbortMultipartUploadInput{Bucket: &bucket, Key: key, UploadId: id}
	_, err = writer.AbortMultipartUpload(ctx, abort)
	refused(t, err, "AccessDenied", "s3:AbortMultipartUpload")
	_, err = with("s3:AbortMultipartUpload").AbortMultipartUpload(ctx, abort)
	require.NoError(t, err)
}

func TestABucketPolicyIsKeptAndDoesNotBlockObjects(t *testing.T) {
	bucket, client := newBucket(t), s3.NewFromConfig(admin())
	tlsOnly := document(`{"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": "arn:aws:s3:::` + bucket +
		`/*", "Condition": {"Bool": {"aws:SecureTransport": "false"}}}`)
	_, err := client.PutBucketPolicy(t.Context(), &s3.PutBucketPolicyInput{Bucket: &bucket, Policy: &tlsOnly})
	require.NoError(t, err)
	kept, err := client.GetBucketPolicy(t.Context(), &s3.GetBucketPolicyInput{Bucket: &bucket})
	require.NoError(t, err)
	require.JSONEq(t, tlsOnly, *kept.Policy)
	_, err = client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: new("a")})
	require.NoError(t, err)
}

func TestGlueNeedsAncestorsAndTheCurrentVersion(t *testing.T) {
	const script = `
import boto3, sys
glue = boto3.client("glue")
glue.create_database(DatabaseInput={"Name": "versions"})
table = {"DatabaseName": "versions", "TableInput": {"Name": "t"}}
glue.create_table(**table)
version = glue.get_table(DatabaseName="versions", Name="t")["Table"]["VersionId"]
for key in sys.argv[1:]:
    try:
        boto3.client("glue", aws_access_key_id=key, aws_secret_access_key="x").update_table(VersionId=version, **table)
        print("updated")
    except glue.exceptions.ClientError as error:
        print(error.response["Error"]["Code"])
`
	key := func(resources string) string {
		return sandbox.Gateway.Access.Issue(newRole(t, "/chatlake/", emrTrust, allow("glue:UpdateTable", resources))).AccessKeyID
	}
	withoutDatabase := glueARN + "catalog " + glueARN + "table/versions/*"
	complete := key(withoutDatabase + " " + glueARN + "database/versions")
	output, err := command("python", "-c", script, key(withoutDatabase), complete, complete)
	require.NoError(t, err, output)
	require.Equal(t, "AccessDeniedException\nupdated\nConcurrentModificationException\n", output)
}

func TestSTSChecksTrustAndMovesTheCaller(t *testing.T) {
	client, ctx := sts.NewFromConfig(admin()), t.Context()
	_, err := client.AssumeRole(ctx, &sts.AssumeRoleInput{RoleArn: new(newRole(t, "/", emrTrust)), RoleSessionName: new("test")})
	refused(t, err, "AccessDenied", "trust policy")
	assumed, err := client.AssumeRole(ctx, &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::210987654321:role/r"), RoleSessionName: new("test")})
	require.NoError(t, err)
	require.Equal(t, "210987654321", sandbox.Gateway.Access.Identify(*assumed.Credentials.AccessKeyId, "").Account)

	role := newRole(t, "/", `{"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
		"Principal": {"Federated": "arn:aws:iam::123456789012:oidc-provider/id.example"}, "Condition": {"StringEquals": {"id.example:sub": "main"}}}`)
	signIn := func(subject string) error {
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"iss": "https://id.example", "sub": %q}`, subject))
		_, err := client.AssumeRoleWithWebIdentity(ctx, &sts.AssumeRoleWithWebIdentityInput{
			RoleArn: &role, RoleSessionName: new("test"), WebIdentityToken: new("e30." + claims + ".x"),
		})
		return err
	}
	require.NoError(t, signIn("main"))
	refused(t, signIn("fork"), "AccessDenied", "trust policy")
}

func TestASecretNeedsItsOwnKeyAndBothPolicies(t *testing.T) {
	const grant = `{"Effect": "Allow", "Principal": {"Service": "emr-serverless.amazonaws.com"}, "Resource": "*", "Action": %q}`
	a := newApplication(t)
	for want, c := range map[string]struct{ onKey, onSecret string }{
		"customer-managed key": {"", "secretsmanager:*"},
		"no key policy":        {"kms:DescribeKey", "secretsmanager:*"},
		"no secret policy":     {"kms:Decrypt", "secretsmanager:DescribeSecret"},
		"marker":               {"kms:Decrypt", "secretsmanager:*"},
	} {
		var made struct{ KeyMetadata struct{ Arn string } }
		call := func(service, operation string, in awsapi.Object) {
			require.NoError(t, sandbox.Moto.JSON(t.Context(), box.Home, service, operation, in, &made))
		}
		name := awsapi.NewID()
		if c.onKey != "" {
			call("kms", "CreateKey", awsapi.Object{"Policy": document(fmt.Sprintf(grant, c.onKey))})
		}
		call("secretsmanager", "CreateSecret", awsapi.Object{"Name": name, "SecretString": "marker", "KmsKeyId": made.KeyMetadata.Arn})
		call("secretsmanager", "PutResourcePolicy", awsapi.Object{"SecretId": name, "ResourcePolicy": document(fmt.Sprintf(grant, c.onSecret))})
		run := a.run(t, `print(os.environ["KEY"])`, "--conf spark.emr-serverless.driverEnv.KEY=EMR.secret@"+name)
		require.Contains(t, run.StateDetails+run.Stdout, want)
	}
}

func TestTheReceiverChecksTheKey(t *testing.T) {
	sandbox.Gateway.Lineage.ExpectKey("right")
	const event = `{"eventTime": "2026-01-01T00:00:00Z", "producer": "p", "schemaURL": "s"}`
	for key, want := range map[string]int{"wrong": http.StatusUnauthorized, "right": http.StatusCreated} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, sandbox.Gateway.URL+"/team/api/v1/lineage", strings.NewReader(event))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, want, response.StatusCode)
	}
	require.Len(t, sandbox.Gateway.Lineage.Events(), 1)
}

func TestApplicationsCanBeGrantedByTag(t *testing.T) {
	ours := newApplication(t, func(in *emrserverless.CreateApplicationInput) { in.Tags = map[string]string{"team": "a"} })
	client := emrserverless.NewFromConfig(as(sandbox.Gateway.Access.Issue(newRole(t, "/chatlake/", emrTrust,
		strings.Replace(allow("emr-serverless:*", "*"), "{", `{"Condition": {"StringEquals": {"aws:ResourceTag/team": "a"}},`, 1)))))
	_, err := client.GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: ours.id})
	require.NoError(t, err)
	_, err = client.GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: newApplication(t).id})
	refused(t, err, "AccessDeniedException", "no identity-based policy")
	_, err = client.StartJobRun(t.Context(), ours.input(t, ""))
	refused(t, err, "AccessDeniedException", "iam:PassRole")
}
