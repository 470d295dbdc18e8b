package lake

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// How many days things are kept.
const (
	logDays    = 90
	resultDays = 7
	// oldExportDays is the time to undo a mistaken upload or deletion.
	oldExportDays = 30
	// oldDerivedDays is short: Iceberg keeps its own history, and erased conversations should go soon.
	oldDerivedDays = 3
	// S3A leaves the parts of an interrupted upload behind.
	abandonedUploadDays = 1
)

type lifecycleRules = s3.BucketLifecycleConfigurationV2RuleArray

// dataRules never touch a live Iceberg file. They expire replaced and deleted versions, and the
// summaries of runs whose logs have expired.
func dataRules() lifecycleRules {
	tidy := tidyUploads("tidy")
	tidy.Expiration = s3.BucketLifecycleConfigurationV2RuleExpirationArgs{ExpiredObjectDeleteMarker: pulumi.Bool(true)}
	summaries := expireOldVersions(summaryFolder, oldDerivedDays)
	summaries.Expiration = s3.BucketLifecycleConfigurationV2RuleExpirationArgs{Days: pulumi.Int(logDays)}
	return lifecycleRules{
		tidy,
		expireOldVersions(rawFolder, oldExportDays),
		expireOldVersions(uploadFolder, oldExportDays),
		expireOldVersions(codeFolder, oldDerivedDays),
		expireOldVersions(warehouseFolder, oldDerivedDays),
		summaries,
	}
}

// resultRules spare the owners' folder tables/, where Athena stores what CREATE TABLE AS makes. A rule cannot
// leave a prefix out, so there is one for each digit with which the id of a query, and so its result, can start.
func resultRules() lifecycleRules {
	rules := lifecycleRules{
		tidyUploads("tidy"),
		expireAfter(analystsFolder, analystsFolder+"/", resultDays), expireAfter(chatReadersFolder, chatReadersFolder+"/", resultDays),
	}
	for _, digit := range "0123456789abcdef" {
		rules = append(rules, expireAfter(ownersFolder+"-"+string(digit), ownersFolder+"/"+string(digit), resultDays))
	}
	return rules
}

func expireAfter(id, prefix string, days int) s3.BucketLifecycleConfigurationV2RuleArgs {
	rule := tidyUploads(id)
	rule.Filter = s3.BucketLifecycleConfigurationV2RuleFilterArgs{Prefix: pulumi.String(prefix)}
	rule.Expiration = s3.BucketLifecycleConfigurationV2RuleExpirationArgs{Days: pulumi.Int(days)}
	return rule
}

func tidyUploads(id string) s3.BucketLifecycleConfigurationV2RuleArgs {
	return s3.BucketLifecycleConfigurationV2RuleArgs{
		Id:     pulumi.String(id),
		Status: pulumi.String("Enabled"),
		Filter: s3.BucketLifecycleConfigurationV2RuleFilterArgs{Prefix: pulumi.String("")},
		AbortIncompleteMultipartUpload: s3.BucketLifecycleConfigurationV2RuleAbortIncompleteMultipartUploadArgs{
			DaysAfterInitiation: pulumi.Int(abandonedUploadDays),
		},
	}
}

func expireOldVersions(folder string, days int) s3.BucketLifecycleConfigurationV2RuleArgs {
	return s3.BucketLifecycleConfigurationV2RuleArgs{
		Id:     pulumi.String("old-versions-of-" + folder),
		Status: pulumi.String("Enabled"),
		Filter: s3.BucketLifecycleConfigurationV2RuleFilterArgs{Prefix: pulumi.String(folder + "/")},
		NoncurrentVersionExpiration: s3.BucketLifecycleConfigurationV2RuleNoncurrentVersionExpirationArgs{
			NoncurrentDays: pulumi.Int(days),
		},
	}
}
