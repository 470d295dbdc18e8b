package lake

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/policy"
	"chatlake/infra/upload"
)

// bucket is a private, encrypted bucket that answers over TLS only.
type bucket struct {
	*s3.BucketV2

	name string
	// beforeUploads is what must be in force before the first object arrives.
	beforeUploads []pulumi.Resource
	policy        pulumi.Resource
}

func newBucket(ctx *pulumi.Context, name, purpose string, args Args, rules lifecycleRules, parent pulumi.Resource, grants ...grant) (*bucket, error) {
	created, err := s3.NewBucketV2(ctx, name, &s3.BucketV2Args{
		BucketPrefix: pulumi.String(args.Prefix + "-" + purpose + "-"),
		ForceDestroy: pulumi.Bool(args.Disposable),
	}, pulumi.Parent(parent),
		// A new prefix, as after `pulumi stack rename`, would replace the bucket.
		pulumi.IgnoreChanges([]string{"bucketPrefix"}))
	if err != nil {
		return nil, fmt.Errorf("creating bucket %s: %w", name, err)
	}
	b := &bucket{BucketV2: created, name: name}
	if err := b.secure(ctx, args.Account, args.KMSKeyARN, grants); err != nil {
		return nil, fmt.Errorf("securing bucket %s: %w", name, err)
	}

	// Nothing depends on the rules: the provider waits about a minute for them to settle.
	_, err = s3.NewBucketLifecycleConfigurationV2(ctx, name, &s3.BucketLifecycleConfigurationV2Args{
		Bucket: b.Bucket,
		Rules:  rules,
	}, pulumi.Parent(created))
	if err != nil {
		return nil, fmt.Errorf("setting the lifecycle rules of bucket %s: %w", name, err)
	}
	return b, nil
}

func (b *bucket) secure(ctx *pulumi.Context, acct account.Account, keyARN string, grants []grant) error {
	child := pulumi.Parent(b.BucketV2)
	private, err := s3.NewBucketPublicAccessBlock(ctx, b.name, &s3.BucketPublicAccessBlockArgs{
		Bucket:                b.Bucket,
		BlockPublicAcls:       pulumi.Bool(true),
		BlockPublicPolicy:     pulumi.Bool(true),
		IgnorePublicAcls:      pulumi.Bool(true),
		RestrictPublicBuckets: pulumi.Bool(true),
	}, child)
	if err != nil {
		return err
	}
	encrypted, err := s3.NewBucketServerSideEncryptionConfigurationV2(ctx, b.name, &s3.BucketServerSideEncryptionConfigurationV2Args{
		Bucket: b.Bucket,
		Rules:  s3.BucketServerSideEncryptionConfigurationV2RuleArray{encryptionRule(keyARN)},
	}, child)
	if err != nil {
		return err
	}
	b.beforeUploads = append(b.beforeUploads, private, encrypted)

	document := b.Bucket.ApplyT(func(bucket string) (string, error) {
		statements := []policy.Statement{{
			Sid:       "TLSOnly",
			Effect:    policy.Deny,
			Principal: policy.Principal{"AWS": "*"},
			Action:    []string{"s3:*"},
			Resource:  []string{acct.S3ARN(bucket), acct.S3ARN(bucket + "/*")},
			Condition: policy.Condition{"Bool": {"aws:SecureTransport": {"false"}}},
		}}
		for _, grant := range grants {
			statements = append(statements, grant(bucket))
		}
		return policy.Document(statements...)
	})
	// S3 refuses a policy that arrives while the public access block is being written.
	b.policy, err = s3.NewBucketPolicy(ctx, b.name, &s3.BucketPolicyArgs{Bucket: b.Bucket, Policy: document},
		child, pulumi.DependsOn([]pulumi.Resource{private}))
	return err
}

func (b *bucket) keepVersions(ctx *pulumi.Context) error {
	versioning, err := s3.NewBucketVersioningV2(ctx, b.name, &s3.BucketVersioningV2Args{
		Bucket:                  b.Bucket,
		VersioningConfiguration: s3.BucketVersioningV2VersioningConfigurationArgs{Status: pulumi.String("Enabled")},
	}, pulumi.Parent(b.BucketV2))
	if err != nil {
		return fmt.Errorf("versioning bucket %s: %w", b.name, err)
	}
	b.beforeUploads = append(b.beforeUploads, versioning)
	return nil
}

func (b *bucket) uri(key string) pulumi.StringOutput {
	return pulumi.Sprintf("s3://%s/%s", b.Bucket, key)
}

func (b *bucket) folder(path string) upload.Folder {
	return upload.Folder{Bucket: b.Bucket, Path: path, After: b.beforeUploads}
}

// put uploads a local file under a key of the caller's choice.
func (b *bucket) put(ctx *pulumi.Context, key, source string) (pulumi.Resource, error) {
	// Files come and go in a protected stack too. The job run depends on them, which keeps them from `destroy`.
	object, err := s3.NewBucketObjectv2(ctx, b.name+"/"+key, &s3.BucketObjectv2Args{
		Bucket: b.Bucket, Key: pulumi.String(key), Source: pulumi.NewFileAsset(source),
	}, pulumi.Parent(b.BucketV2), pulumi.DependsOn(b.beforeUploads), pulumi.Protect(false))
	if err != nil {
		return nil, fmt.Errorf("uploading %s: %w", key, err)
	}
	return object, nil
}
