// Package account tests what a stack needs of a company's account: the commands doctor, verify and
// expire, and keys of the company's own.
package account

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

// boto3 runs statements as an administrator, and gives the words that they print.
func boto3(t *testing.T, stack *stacktest.Stack, statements string) []string {
	t.Helper()
	return strings.Fields(stack.Run(t, "python", "-c", `
import boto3
ec2, kms, s3 = (boto3.client(name) for name in ("ec2", "kms", "s3"))
def new_key():
    return kms.create_key()["KeyMetadata"]["Arn"]
def new_bucket(name):
    s3.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": "us-east-2"})
`+statements))
}

func set(t *testing.T, stack *stacktest.Stack, settings ...string) {
	t.Helper()
	args := []string{"config", "set-all"}
	for _, setting := range settings {
		args = append(args, "--plaintext", setting)
	}
	stack.Pulumi(t, args...)
}

const crowdedAccount = `
raw_key, lake_key = new_key(), new_key()
kms.disable_key(KeyId=lake_key)
new_bucket("exports")
s3.put_object(Bucket="exports", Key="chats/a.csv", Body=b"id")
s3.put_object(Bucket="exports", Key="chats/b.csv", Body=b"id", ServerSideEncryption="aws:kms", SSEKMSKeyId=raw_key)
s3.put_bucket_lifecycle_configuration(Bucket="exports", LifecycleConfiguration={"Rules": [
    {"ID": name, "Status": status, "Filter": {"Prefix": prefix}, "Expiration": {"Days": 30}}
    for name, status, prefix in [("other", "Enabled", "chats-old/"), ("off", "Disabled", ""), ("tidy", "Enabled", "ch")]]})
boto3.client("lakeformation").put_data_lake_settings(DataLakeSettings={"CreateDatabaseDefaultPermissions": [], "CreateTableDefaultPermissions": []})
addresses = [ec2.allocate_address()["AllocationId"] for _ in range(5)]

vpc = ec2.create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
isolated, public, private = (ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.9.{n}.0/24")["Subnet"]["SubnetId"] for n in range(3))
internet = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
ec2.attach_internet_gateway(InternetGatewayId=internet, VpcId=vpc)
nat = ec2.create_nat_gateway(SubnetId=public, AllocationId=addresses[0])["NatGateway"]["NatGatewayId"]
for subnet, target in [(public, {"GatewayId": internet}), (private, {"NatGatewayId": nat})]:
    table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", **target)
print(raw_key, lake_key, isolated, public, private)
`

func TestDoctor(t *testing.T) {
	t.Parallel()
	sandbox := stacktest.Start(t)
	stack := sandbox.NewStack(t, "dev")
	doctor := func(t *testing.T, stack *stacktest.Stack, exitCode int, lines ...string) {
		t.Helper()
		before := len(sandbox.Calls())
		result := stack.Try(t, "chatlake", "doctor")
		t.Log("\n" + result.Output)
		require.Equal(t, exitCode, result.ExitCode)
		for _, line := range lines {
			assert.Regexp(t, "(?m)^"+line, result.Stdout)
		}
		for _, call := range sandbox.Calls()[before:] {
			assert.Regexp(t, "^(Get|List|Describe)", call.Operation)
		}
	}

	t.Run("a new account", func(t *testing.T) {
		doctor(t, stack, 0, `ok +Account .* 123456789012 `, `ok +Region .* us-east-2`, `ok +vCPU quota .* 8 of the 16 `,
			`warning +Service-linked role .*\n.* aws iam create-service-linked-role`, `ok +Lake Formation`, `ok +Zones`,
			`ok +VPCs .* 1 of its 5 `, `ok +Elastic addresses .* 0 of its 5 `)
	})

	t.Run("a language model", func(t *testing.T) {
		set(t, stack, "languageModel=anthropic.claude-haiku-5-5")
		doctor(t, stack, 1, `PROBLEM +Language model +The account has no access`)
		set(t, stack, "languageModel=us.amazon.nova-micro-v1:0")
		doctor(t, stack, 0, `ok +Language model .* any region of the geography us`)
		stack.Unset(t, "languageModel")
	})

	made := boto3(t, stack, crowdedAccount)
	rawKey, lakeKey, isolated, public, private := made[0], made[1], made[2], made[3], made[4]
	set(t, stack, "rawDir=", "rawUri=s3://exports/chats", "keepHistory=false")

	t.Run("a role that may do nothing", func(t *testing.T) {
		doctor(t, stack.As(sandbox.AssumeRole(sandbox.CreateRole(t, "/chatlake/", "nobody"))), 1,
			`unknown +vCPU quota +AWS denied this check.\n.* servicequotas:GetServiceQuota`, `unknown +Lake Formation +AWS denied`,
			`unknown +VPCs +AWS denied`, `PROBLEM +Raw files +You may not list`, `unknown +Raw expiry +AWS denied`)
	})

	t.Run("a crowded account", func(t *testing.T) {
		set(t, stack, "maxExecutors=9", "maxCpu=20", "maxMemoryGb=80", "kmsKeyArn="+lakeKey, "aws:allowedAccountIds=[111122223333]")
		doctor(t, stack, 1, `PROBLEM +Account`, `PROBLEM +vCPU quota .* need 20 vCPU.*\n.* --quota-code L-D05C8A75 --desired-value 20`,
			`warning +Lake Formation .*\n.* chatlake_dev`, `PROBLEM +Elastic addresses .* 5 of its 5 `, `PROBLEM +The lake's key .* Disabled`,
			`ok +Raw files`, `PROBLEM +Raw encryption +chats/b.csv .*\n.* rawKmsKeyArn `+rawKey, `warning +Raw expiry .* "tidy"`)
	})

	t.Run("an existing network", func(t *testing.T) {
		set(t, stack, "network=existing", "subnetIds="+strings.Join([]string{isolated, public, private, "subnet-0bad"}, ","), "rawKmsKeyArn="+rawKey)
		stack.Unset(t, "keepHistory")
		doctor(t, stack, 1, `PROBLEM +Subnet +`+isolated+` has no working route`, `ok +Subnet +`+public,
			`ok +Subnet +`+private, `PROBLEM +Subnet +subnet-0bad does not exist`, `ok +Raw encryption`, `ok +Raw expiry`)
	})

	t.Run("verify asks first", func(t *testing.T) {
		result := stack.Try(t, "chatlake", "verify")
		assert.Equal(t, 1, result.ExitCode)
		assert.Regexp(t, `account 123456789012 in us-east-2(?s:.*)about 0\.61 USD(?s:.*)nothing was deployed`, result.Stderr)
		assert.NotContains(t, stack.Pulumi(t, "stack", "ls"), "verify")
	})
}
