package main

import "github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

// A program can use these resource types and functions, and no others.

var resources = map[string]tokens.Type{
	"aws_athena_named_query":                             "aws:athena/namedQuery:NamedQuery",
	"aws_athena_workgroup":                               "aws:athena/workgroup:Workgroup",
	"aws_cloudwatch_event_rule":                          "aws:cloudwatch/eventRule:EventRule",
	"aws_cloudwatch_event_target":                        "aws:cloudwatch/eventTarget:EventTarget",
	"aws_cloudwatch_metric_alarm":                        "aws:cloudwatch/metricAlarm:MetricAlarm",
	"aws_eip":                                            "aws:ec2/eip:Eip",
	"aws_emrserverless_application":                      "aws:emrserverless/application:Application",
	"aws_glue_catalog_database":                          "aws:glue/catalogDatabase:CatalogDatabase",
	"aws_iam_openid_connect_provider":                    "aws:iam/openIdConnectProvider:OpenIdConnectProvider",
	"aws_iam_policy":                                     "aws:iam/policy:Policy",
	"aws_iam_role":                                       "aws:iam/role:Role",
	"aws_iam_role_policy":                                "aws:iam/rolePolicy:RolePolicy",
	"aws_iam_role_policy_attachment":                     "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
	"aws_internet_gateway":                               "aws:ec2/internetGateway:InternetGateway",
	"aws_kms_key":                                        "aws:kms/key:Key",
	"aws_nat_gateway":                                    "aws:ec2/natGateway:NatGateway",
	"aws_route":                                          "aws:ec2/route:Route",
	"aws_route_table":                                    "aws:ec2/routeTable:RouteTable",
	"aws_route_table_association":                        "aws:ec2/routeTableAssociation:RouteTableAssociation",
	"aws_s3_bucket":                                      "aws:s3/bucketV2:BucketV2",
	"aws_s3_bucket_lifecycle_configuration":              "aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2",
	"aws_s3_bucket_policy":                               "aws:s3/bucketPolicy:BucketPolicy",
	"aws_s3_bucket_public_access_block":                  "aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock",
	"aws_s3_bucket_server_side_encryption_configuration": "aws:s3/bucketServerSideEncryptionConfigurationV2:BucketServerSideEncryptionConfigurationV2",
	"aws_s3_bucket_versioning":                           "aws:s3/bucketVersioningV2:BucketVersioningV2",
	"aws_s3_object":                                      "aws:s3/bucketObjectv2:BucketObjectv2",
	"aws_scheduler_schedule":                             "aws:scheduler/schedule:Schedule",
	"aws_secretsmanager_secret":                          "aws:secretsmanager/secret:Secret",
	"aws_secretsmanager_secret_policy":                   "aws:secretsmanager/secretPolicy:SecretPolicy",
	"aws_secretsmanager_secret_version":                  "aws:secretsmanager/secretVersion:SecretVersion",
	"aws_security_group":                                 "aws:ec2/securityGroup:SecurityGroup",
	"aws_sns_topic":                                      "aws:sns/topic:Topic",
	"aws_sns_topic_policy":                               "aws:sns/topicPolicy:TopicPolicy",
	"aws_sns_topic_subscription":                         "aws:sns/topicSubscription:TopicSubscription",
	"aws_sqs_queue":                                      "aws:sqs/queue:Queue",
	"aws_subnet":                                         "aws:ec2/subnet:Subnet",
	"aws_vpc":                                            "aws:ec2/vpc:Vpc",
	"aws_vpc_endpoint":                                   "aws:ec2/vpcEndpoint:VpcEndpoint",
}

var functions = map[string]tokens.ModuleMember{
	"aws_availability_zones":          "aws:index/getAvailabilityZones:getAvailabilityZones",
	"aws_caller_identity":             "aws:index/getCallerIdentity:getCallerIdentity",
	"aws_iam_openid_connect_provider": "aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider",
	"aws_partition":                   "aws:index/getPartition:getPartition",
	"aws_region":                      "aws:index/getRegion:getRegion",
	"aws_subnet":                      "aws:ec2/getSubnet:getSubnet",
	"aws_subnets":                     "aws:ec2/getSubnets:getSubnets",
}
