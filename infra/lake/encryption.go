package lake

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/config"
	"chatlake/infra/policy"
)

// encryptionRule applies to each object as it is written, so turning a key on replaces nothing.
func encryptionRule(keyARN string) s3.BucketServerSideEncryptionConfigurationV2RuleArgs {
	type byDefault = s3.BucketServerSideEncryptionConfigurationV2RuleApplyServerSideEncryptionByDefaultArgs
	if keyARN == "" {
		return s3.BucketServerSideEncryptionConfigurationV2RuleArgs{
			ApplyServerSideEncryptionByDefault: byDefault{SseAlgorithm: pulumi.String("AES256")},
		}
	}
	return s3.BucketServerSideEncryptionConfigurationV2RuleArgs{
		ApplyServerSideEncryptionByDefault: byDefault{SseAlgorithm: pulumi.String("aws:kms"), KmsMasterKeyId: pulumi.String(keyARN)},
		// Otherwise each read of each file is a billed call to KMS.
		BucketKeyEnabled: pulumi.Bool(true),
	}
}

// checkKey refuses at preview a key that S3 would accept as a default, and then fail on at every upload.
func (a Args) checkKey() error {
	if err := config.CheckKey("kmsKeyArn", a.KMSKeyARN); err != nil || a.KMSKeyARN == "" {
		return err
	}
	if region := policy.RegionOf(a.KMSKeyARN); region != a.Account.Region {
		return fmt.Errorf("setting kmsKeyArn names a key in %s, but must name one in the stack's region, %s", region, a.Account.Region)
	}
	return nil
}
