package gateway_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const tryLogging = `
import json, boto3
bedrock, kms, s3 = (boto3.client(name) for name in ("bedrock", "kms", "s3"))

def policy(action, resource, account="123456789012"):
    return json.dumps({"Statement": [{
        "Effect": "Allow", "Principal": {"Service": "bedrock.amazonaws.com"}, "Action": action, "Resource": resource,
        "Condition": {"ArnLike": {"aws:SourceArn": f"arn:aws:bedrock:us-east-2:{account}:*"}},
    }]})

def attempt(what, bucket="calls"):
    try:
        bedrock.put_model_invocation_logging_configuration(loggingConfig={"s3Config": {"bucketName": bucket, "keyPrefix": "raw"}})
        print(what, "accepted")
    except bedrock.exceptions.ValidationException:
        print(what, "refused")

def show():
    print(bedrock.get_model_invocation_logging_configuration().get("loggingConfig"))

attempt("no bucket:")
for bucket, region in ("calls", "us-east-2"), ("far", "eu-west-1"):
    boto3.client("s3", region).create_bucket(Bucket=bucket, CreateBucketConfiguration={"LocationConstraint": region})
attempt("no policy:")
for what, bucket, folder, account in [
    ("another region:", "far", "raw", "123456789012"),
    ("another folder:", "calls", "other", "123456789012"),
    ("another account:", "calls", "raw", "210987654321"),
    ("a grant:", "calls", "raw", "123456789012"),
]:
    show()
    s3.put_bucket_policy(Bucket=bucket, Policy=policy("s3:PutObject", f"arn:aws:s3:::{bucket}/{folder}/AWSLogs/*", account))
    attempt(what, bucket)
print(*(file["Key"].split("/")[-1] for file in s3.list_objects_v2(Bucket="calls")["Contents"]))

key = kms.create_key()["KeyMetadata"]["Arn"]
s3.put_bucket_encryption(Bucket="calls", ServerSideEncryptionConfiguration={
    "Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key}}]})
attempt("a key:")
kms.put_key_policy(KeyId=key, PolicyName="default", Policy=policy(["kms:GenerateDataKey", "kms:Decrypt"], "*"))
attempt("a key with a grant:")
for _ in range(2):
    show()
    bedrock.delete_model_invocation_logging_configuration()
`

func TestBedrockLogsOnlyToABucketThatItCanWrite(t *testing.T) {
	output, err := command("python", "-c", tryLogging)
	require.NoError(t, err, output)
	require.Equal(t, `no bucket: refused
no policy: refused
None
another region: refused
None
another folder: refused
None
another account: refused
None
a grant: accepted
amazon-bedrock-logs-permission-check
a key: refused
a key with a grant: accepted
{'s3Config': {'bucketName': 'calls', 'keyPrefix': 'raw'}}
None
`, output)
}
