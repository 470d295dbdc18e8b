package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/internal/s3uri"
)

// sampleSize is how many of the raw files are looked at.
const sampleSize = 20

func (d Doctor) dataChecks() []check {
	var checks []check
	if id := d.Settings.KMSKeyARN; id != "" {
		checks = append(checks, check{"The lake's key", "kms:DescribeKey", func(ctx context.Context) (Finding, error) { return d.lakeKey(ctx, id) }})
	}
	if d.Settings.Data.URI == "" {
		return checks
	}
	bucket, prefix := s3uri.Split(d.Settings.Data.URI + "/")
	raw := rawFolder{Doctor: d, bucket: bucket, prefix: prefix}
	return append(checks,
		check{"Raw files", "s3:GetObject on them, and kms:Decrypt on their key,", raw.readable},
		check{"Raw encryption", "s3:ListBucket and s3:GetObject on the raw files", raw.encryption},
		check{"Raw expiry", "s3:GetLifecycleConfiguration on their bucket", raw.expiry})
}

func (d Doctor) lakeKey(ctx context.Context, id string) (Finding, error) {
	if parsed, _ := arn.Parse(id); parsed.Region != d.Region {
		return Problem.because("kmsKeyArn is in %s, and S3 takes only a key of the bucket's region.", parsed.Region).advise("Use a key in %s.", d.Region)
	}
	key, err := d.key(ctx, id)
	switch {
	case account.HasCode(err, "NotFoundException"):
		return Problem.because("The key %s does not exist.", id).advise("Correct kmsKeyArn.")
	case err != nil:
		return Finding{}, err
	case key.KeyState != kmstypes.KeyStateEnabled:
		return Problem.because("The key is in the state %s.", key.KeyState).advise("Enable it, or choose another.")
	case key.KeySpec != kmstypes.KeySpecSymmetricDefault:
		return Problem.because("The key is of the kind %s, and S3 takes only symmetric encryption keys.", key.KeySpec).advise("Choose another.")
	}
	return ok("It is an enabled symmetric key in this region.")
}

func (d Doctor) key(ctx context.Context, id string) (*kmstypes.KeyMetadata, error) {
	described, err := d.KMS.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &id})
	if err != nil {
		return nil, err
	}
	return described.KeyMetadata, nil
}

// rawFolder is the setting rawUri. Its prefix ends in a slash, or is empty.
type rawFolder struct {
	Doctor
	bucket, prefix string
}

// keepsHistory follows the job's default for files in S3.
func (r rawFolder) keepsHistory() bool {
	keep := r.Settings.Job.KeepHistory
	return keep == nil || *keep
}

// sample spreads over the first page of the listing. It passes over empty objects, such as folders' markers.
func (r rawFolder) sample(ctx context.Context) ([]types.Object, error) {
	page, err := r.S3.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &r.bucket, Prefix: &r.prefix})
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(page.Contents, func(o types.Object) bool { return aws.ToInt64(o.Size) == 0 })
	var sample []types.Object
	for part := range slices.Chunk(files, len(files)/sampleSize+1) {
		sample = append(sample, part[0])
	}
	return sample, nil
}

func (r rawFolder) readable(ctx context.Context) (Finding, error) {
	uri := r.Settings.Data.URI
	files, err := r.sample(ctx)
	switch {
	case account.HasCode(err, "NoSuchBucket"):
		return Problem.because("The bucket %s does not exist.", r.bucket).advise("Correct rawUri.")
	case account.HasCode(err, "PermanentRedirect"):
		return Problem.because("The bucket %s is not in %s.", r.bucket, r.Region).advise("Set aws:region to the bucket's region.")
	case account.Denied(err):
		return Problem.because("You may not list %s, and an update lists it to see whether the data changed.", uri).
			advise("Whoever deploys needs s3:ListBucket on %s.", r.bucket)
	case err != nil:
		return Finding{}, err
	case len(files) == 0:
		return Warning.because("%s holds no files, so no job will run.", uri).advise("Upload your conversations there, or correct rawUri.")
	}
	archived := 0
	for _, file := range files {
		object, err := r.S3.GetObject(ctx, &s3.GetObjectInput{Bucket: &r.bucket, Key: file.Key, Range: aws.String("bytes=0-0")})
		switch {
		case err == nil:
			object.Body.Close()
		case !account.HasCode(err, "InvalidObjectState"):
			return Finding{}, err
		case r.keepsHistory():
			archived++
		default:
			return Warning.because("%s is archived, so the job cannot read it.", *file.Key).
				advise("Restore it, or remove the setting keepHistory so that the job skips it.")
		}
	}
	if archived > 0 {
		return ok("You can list %s. The job skips archived files, which are %d of the %d that were tried.", uri, archived, len(files))
	}
	return ok("You can list %s, and read the %d files that were tried.", uri, len(files))
}

func (r rawFolder) encryption(ctx context.Context) (Finding, error) {
	files, err := r.sample(ctx)
	if err != nil && !account.HasCode(err, "NoSuchBucket", "PermanentRedirect") {
		return Finding{}, err
	}
	if len(files) == 0 {
		return Unknown.because("There are no files to look at.").advise("Run this again once there are.")
	}
	for _, file := range files {
		head, err := r.S3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &r.bucket, Key: file.Key})
		if err != nil {
			return Finding{}, err
		}
		const setKey = "pulumi config set --plaintext rawKmsKeyArn"
		key := aws.ToString(head.SSEKMSKeyId)
		switch usable, err := r.jobMayUse(ctx, key); {
		case err != nil:
			return Unknown.because("%s is encrypted with a KMS key that you cannot look up.", *file.Key).
				advise("Unless that is aws/s3, the key that AWS manages, run: %s %s", setKey, key)
		case !usable:
			return Problem.because("%s is encrypted with a KMS key that the job may not use.", *file.Key).advise("Run: %s %s", setKey, key)
		}
	}
	return ok("The %d files that were tried need no key that the job lacks.", len(files))
}

// jobMayUse knows that the key which AWS manages for S3 serves every role of its own account.
func (r rawFolder) jobMayUse(ctx context.Context, id string) (bool, error) {
	if id == "" || id == r.Settings.Data.KMSKeyARN || id == r.Settings.KMSKeyARN {
		return true, nil
	}
	if parsed, _ := arn.Parse(id); parsed.AccountID != r.Caller.AccountID {
		return false, nil
	}
	key, err := r.key(ctx, id)
	return err == nil && key.KeyManager == kmstypes.KeyManagerTypeAws, err
}

func (r rawFolder) expiry(ctx context.Context) (Finding, error) {
	if r.keepsHistory() {
		return ok("The tables keep the rows of files that are deleted or archived.")
	}
	lifecycle, err := r.S3.GetBucketLifecycleConfiguration(ctx, &s3.GetBucketLifecycleConfigurationInput{Bucket: &r.bucket})
	switch {
	case account.HasCode(err, "NoSuchLifecycleConfiguration"):
		return ok("The bucket has no lifecycle rules.")
	case account.HasCode(err, "NoSuchBucket", "PermanentRedirect"):
		return Unknown.because("There is no bucket to look at.").advise("Run this again once there is.")
	case err != nil:
		return Finding{}, err
	}
	for _, rule := range lifecycle.Rules {
		if rule.Status != types.ExpirationStatusEnabled || !overlap(prefixOf(rule), r.prefix) {
			continue
		}
		if e := rule.Expiration; e != nil && (aws.ToInt32(e.Days) > 0 || e.Date != nil) {
			return Warning.because("The lifecycle rule %q deletes raw files. Since keepHistory is false, their rows then leave the tables.", aws.ToString(rule.ID)).
				advise("To keep the rows, run: pulumi config rm keepHistory")
		}
		if slices.ContainsFunc(rule.Transitions, archives) {
			return Warning.because("The lifecycle rule %q archives raw files, which the job then cannot read again.", aws.ToString(rule.ID)).
				advise("Remove the setting keepHistory, leave the folder out of the rule, or use the class GLACIER_IR.")
		}
	}
	return ok("No lifecycle rule deletes or archives the files.")
}

func overlap(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

func prefixOf(rule types.LifecycleRule) string {
	switch filter := rule.Filter; {
	case filter == nil:
		return aws.ToString(rule.Prefix) //nolint:staticcheck // Old rules still have it.
	case filter.And != nil:
		return aws.ToString(filter.And.Prefix)
	default:
		return aws.ToString(filter.Prefix)
	}
}

func archives(t types.Transition) bool {
	return t.StorageClass == types.TransitionStorageClassGlacier || t.StorageClass == types.TransitionStorageClassDeepArchive
}
