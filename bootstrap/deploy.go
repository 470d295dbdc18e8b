package main

import (
	"slices"
	"strings"

	"chatlake/infra/policy"
)

const (
	emrService = "emr-serverless.amazonaws.com"
	// emrOperations is the principal of EMR Serverless's service-linked role.
	emrOperations = "ops." + emrService
)

// deploy covers the life of each resource type that a stack holds. It is several policies because
// one may have only 6,144 characters.
func (s scope) deploy() []grant {
	return []grant{
		{"deploy-state", s.manageState()},
		{"deploy-iam", s.manageIAM()},
		{"deploy-data", slices.Concat(s.manageData(), s.useLakeKeys(), s.useBedrockLogging("Get", "Put", "Delete"))},
		{"deploy-network", s.manageNetwork()},
		{"deploy-emr", s.manageEMR()},
		{"deploy-secrets", s.manageSecrets()},
		{"deploy-schedule", s.manageSchedule()},
	}
}

func (s scope) manageState() []policy.Statement {
	stacks := project + "/*"
	return []policy.Statement{
		allow("ListState", do("s3", "ListBucket"), s.arns("s3", s.stateBucket), unconditional),
		allow("ReadLayout", do("s3", "GetObject"), s.state("meta.yaml"), unconditional),
		allow("WriteState", do("s3", "GetObject PutObject DeleteObject"),
			s.state("stacks/"+stacks, "history/"+stacks, "backups/"+stacks, "locks/organization/"+stacks), unconditional),
		allow("EncryptSettings", do("kms", "Encrypt Decrypt"), []string{s.secretsKey}, unconditional),
	}
}

func (s scope) manageIAM() []policy.Statement {
	policies := s.arns("iam", "policy"+stackPath+namePrefix+"*")
	ifBounded := policy.Condition{"ArnEquals": {"iam:PermissionsBoundary": s.arns("iam", "policy"+ownPath+ownPrefix+boundaryName)}}
	return []policy.Statement{
		allow("EmpowerBoundedRoles", do("iam", "CreateRole PutRolePolicy PutRolePermissionsBoundary"), s.roles(), ifBounded),
		allow("Roles", do("iam", `GetRole DeleteRole UpdateRoleDescription UpdateAssumeRolePolicy TagRole UntagRole
			GetRolePolicy DeleteRolePolicy ListRolePolicies ListAttachedRolePolicies ListInstanceProfilesForRole`),
			s.roles(), unconditional),
		// IAM checks a call on a role that is gone without its path. The AWS provider ends a role's name
		// with 26 characters, which keeps these calls from roles that people named.
		allow("MissingRoles", do("iam", "GetRole GetRolePolicy ListInstanceProfilesForRole DeleteRole DeleteRolePolicy"),
			s.arns("iam", "role/"+namePrefix+"*-20"+strings.Repeat("?", 24)), unconditional),
		allow("PassRoles", do("iam", "PassRole"), s.roles(),
			policy.Condition{"StringEquals": {"iam:PassedToService": {emrService, "scheduler.amazonaws.com"}}}),
		// The analysts' policy. The deployer can attach no policy to anyone.
		allow("Policies", do("iam", `CreatePolicy GetPolicy DeletePolicy TagPolicy UntagPolicy
			CreatePolicyVersion GetPolicyVersion ListPolicyVersions DeletePolicyVersion ListEntitiesForPolicy`), policies, unconditional),
		// A destroy takes those policies, and no others, from whoever was given them.
		allow("DetachPolicies", do("iam", "DetachRolePolicy DetachUserPolicy DetachGroupPolicy"),
			s.arns("iam", "role/*", "user/*", "group/*"), policy.Condition{"ArnLike": {"iam:PolicyARN": policies}}),
		// An account's first CreateApplication makes this role.
		allow("ServiceLinkedRole", do("iam", "CreateServiceLinkedRole"),
			s.arns("iam", "role/aws-service-role/"+emrOperations+"/AWSServiceRoleForAmazonEMRServerless"),
			policy.Condition{"StringEquals": {"iam:AWSServiceName": {emrOperations}}}),
		deny("NeverChangeItself", do("iam", "*"), s.arns("iam", "role"+ownPath+"*", "policy"+ownPath+"*"), unconditional),
	}
}

func (s scope) manageData() []policy.Statement {
	databases := databasePrefix + "*"
	return []policy.Statement{
		allow("Buckets", do("s3", `CreateBucket DeleteBucket ListBucketVersions PutBucketTagging PutBucketPolicy
			DeleteBucketPolicy PutBucketPublicAccessBlock PutBucketVersioning PutEncryptionConfiguration
			PutLifecycleConfiguration`), s.buckets(), unconditional),
		// The AWS provider reads every setting of a bucket, also those that the stack leaves alone.
		allow("BucketSettings", do("s3", `GetAccelerateConfiguration GetBucketAcl GetBucketCORS GetBucketLogging
			GetBucketObjectLockConfiguration GetBucketPolicy GetBucketPublicAccessBlock GetBucketRequestPayment
			GetBucketTagging GetBucketVersioning GetBucketWebsite GetEncryptionConfiguration GetLifecycleConfiguration
			GetReplicationConfiguration`), s.buckets(), unconditional),
		allow("ListFiles", do("s3", "ListBucket"), s.bucketsAndRawBuckets(), unconditional),
		allow("Files", do("s3", `GetObject PutObject AbortMultipartUpload DeleteObject DeleteObjectVersion
			GetObjectTagging PutObjectTagging DeleteObjectTagging`), s.objects(), unconditional),
		// Deleting a database is also checked against its tables and functions.
		allow("Databases", do("glue", "CreateDatabase GetDatabase UpdateDatabase DeleteDatabase GetTags TagResource UntagResource"),
			s.arns("glue", "catalog", "database/"+databases, "table/"+databases+"/*", "userDefinedFunction/"+databases+"/*"),
			unconditional),
		allow("Workgroups", do("athena", `CreateWorkGroup GetWorkGroup UpdateWorkGroup DeleteWorkGroup
			ListTagsForResource TagResource UntagResource CreateNamedQuery GetNamedQuery DeleteNamedQuery`),
			s.arns("athena", "workgroup/"+namePrefix+"*"), unconditional),
	}
}

func (s scope) manageEMR() []policy.Statement {
	return []policy.Statement{
		allow("CreateApplications", do("emr-serverless", "CreateApplication TagResource"), anything, ifTagsIt),
		// A destroy finds the application by name, and reads it until it is gone, and with it its tag.
		allow("FindApplications", do("emr-serverless", "ListApplications"), anything, unconditional),
		allow("ReadApplications", do("emr-serverless", "GetApplication"), s.applications(), unconditional),
		allow("Applications", do("emr-serverless", `UpdateApplication DeleteApplication StartApplication
			StopApplication StartJobRun ListJobRuns TagResource UntagResource`), s.applications(), ifTagged),
		// The tag grants control, so no other application may get it. An id has 16 characters; a wider
		// pattern could match what AWS checks for an application or a run that does not exist yet.
		deny("NeverClaimApplications", do("emr-serverless", "TagResource"),
			s.arns("emr-serverless", "/applications/"+strings.Repeat("?", 16)), unlessTagged),
		// A destroy also cancels runs that were started by hand, which have no tag.
		allow("Runs", do("emr-serverless", "GetJobRun CancelJobRun"),
			s.arns("emr-serverless", "/applications/*/jobruns/*"), unconditional),
		allow("WorkerInterfaces", do("ec2", "CreateNetworkInterface"),
			s.arns("ec2", "network-interface/*", "subnet/*", "security-group/*"),
			policy.Condition{"StringEquals": {"aws:CalledViaLast": {emrOperations}}}),
	}
}

func (s scope) manageSecrets() []policy.Statement {
	keys, claims := s.arns("kms", "key/*"), do("kms", "TagResource PutKeyPolicy EnableKeyRotation")
	return []policy.Statement{
		allow("CreateKeys", do("kms", "CreateKey TagResource"), anything, ifTagsIt),
		// A new key's tag may take five minutes to count, so nothing that creating one calls can require it.
		// The AWS provider also describes S3's own key, whenever it reads an object that is under another.
		allow("ReadKeys", do("kms", "DescribeKey GetKeyPolicy GetKeyRotationStatus ListResourceTags"), keys, unconditional),
		allow("SetUpKeys", do("kms", "PutKeyPolicy EnableKeyRotation"), keys, unconditional),
		allow("EncryptSecrets", do("kms", "GenerateDataKey Decrypt"), keys, through("secretsmanager")),
		allow("Keys", do("kms", "UpdateKeyDescription ScheduleKeyDeletion TagResource UntagResource"), keys, ifTagged),
		// A key's tag or its policy gives control of it, and KMS cannot limit either to a new key.
		// A stack's key has no alias.
		deny("NeverClaimNamedKeys", claims, keys, policy.Condition{"ForAnyValue:StringLike": {"kms:ResourceAliases": {"alias/*"}}}),
		deny("NeverClaimKnownKeys", claims, slices.Concat([]string{s.secretsKey}, s.lakeKeys, s.rawKeys), unconditional),
		allow("Secrets", do("secretsmanager", `CreateSecret DescribeSecret UpdateSecret DeleteSecret TagResource UntagResource
			GetSecretValue PutSecretValue UpdateSecretVersionStage GetResourcePolicy PutResourcePolicy
			ValidateResourcePolicy DeleteResourcePolicy`), s.arns("secretsmanager", "secret:"+namePrefix+"*"), unconditional),
	}
}

func (s scope) manageSchedule() []policy.Statement {
	return []policy.Statement{
		allow("Schedules", do("scheduler", "CreateSchedule GetSchedule UpdateSchedule DeleteSchedule"),
			s.arns("scheduler", "schedule/default/"+namePrefix+"*"), unconditional),
		allow("AlertRules", do("events", `PutRule DescribeRule DeleteRule PutTargets ListTargetsByRule RemoveTargets
			ListTagsForResource TagResource UntagResource`), s.arns("events", "rule/"+namePrefix+"*"), unconditional),
		allow("AlertTopics", do("sns", `CreateTopic GetTopicAttributes SetTopicAttributes DeleteTopic ListTagsForResource
			TagResource UntagResource Subscribe`), s.arns("sns", namePrefix+"*"), unconditional),
		allow("RefusalQueues", do("sqs", "CreateQueue GetQueueAttributes SetQueueAttributes DeleteQueue ListQueueTags TagQueue UntagQueue"),
			s.arns("sqs", namePrefix+"*"), unconditional),
		allow("RefusalAlarms", do("cloudwatch", "PutMetricAlarm DescribeAlarms DeleteAlarms ListTagsForResource TagResource UntagResource"),
			s.arns("cloudwatch", "alarm:"+namePrefix+"*"), unconditional),
		// These take no resource. They need a subscription's random id, which the role cannot list.
		allow("AlertSubscriptions", do("sns", "GetSubscriptionAttributes Unsubscribe"), anything, unconditional),
	}
}
