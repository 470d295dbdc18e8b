package access

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"time"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// The headers in which S3 takes and gives an object's encryption.
const (
	EncryptionHeader = "X-Amz-Server-Side-Encryption"
	KeyHeader        = EncryptionHeader + "-Aws-Kms-Key-Id"
)

// tagDelay stands for the five minutes that a key's tags may take to count in policies.
const tagDelay = 30 * time.Second

// Key reads a KMS key by its id, its ARN or an alias.
func (c *Control) Key(ctx context.Context, scope awsapi.Scope, id string) (moto.Key, error) {
	if fields := strings.Split(id, ":"); len(fields) > 4 {
		scope = awsapi.Scope{Region: fields[3], Account: fields[4]}
	}
	return cached(c, c.keys, scope.ARN("kms", id), func() (moto.Key, error) { return c.source.Key(ctx, scope, id) })
}

// AuthorizeKey refuses unless the key's policy, and with it the caller's, allows the request.
func (c *Control) AuthorizeKey(ctx context.Context, caller awsapi.Caller, key moto.Key, request policy.Request) error {
	if !Enforced(caller) {
		return nil
	}
	keys := map[string]string{"kms:CallerAccount": caller.Account}
	maps.Copy(keys, request.Context)
	if time.Since(time.Unix(int64(key.KeyMetadata.CreationDate), 0)) > tagDelay {
		for _, tag := range key.Tags {
			keys["aws:ResourceTag/"+tag.TagKey] = tag.TagValue
		}
	}
	if len(key.Aliases) > 0 {
		keys["kms:ResourceAliases"] = key.Aliases[0].AliasName
	}
	request.Resource, request.Context, request.Tagged = key.KeyMetadata.Arn, keys, true
	return c.decide(caller, request, c.keyObjection(ctx, caller, key, request))
}

// keyObjection follows KMS: a key's policy either names the role, or leaves it to the account's IAM.
func (c *Control) keyObjection(ctx context.Context, caller awsapi.Caller, key moto.Key, request policy.Request) string {
	toKey := withGlobalKeys(caller, request)
	toKey.Principals = []string{caller.RoleARN, caller.Account, "arn:aws:iam::" + caller.Account + ":root"}
	if reason := Objection("key policy", toKey, key.Policy); reason != "" {
		return reason
	}
	toKey.Principals = []string{caller.RoleARN}
	if AccountOf(key.KeyMetadata.Arn) == caller.Account && Objection("key policy", toKey, key.Policy) == "" {
		return c.objection(ctx, caller, request, allowAll)
	}
	return c.objection(ctx, caller, request)
}

// allowAll takes the place of a grant from a key's policy, which a role's denials and boundary still limit.
const allowAll = `{"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*"}}`

// AuthorizeRead refuses unless S3 may decrypt, for the caller, the object that has these headers.
func (c *Control) AuthorizeRead(ctx context.Context, caller awsapi.Caller, object http.Header) error {
	return c.authorizeViaS3(ctx, caller, object.Get(KeyHeader), "kms:Decrypt")
}

// AuthorizeWrite refuses unless S3 may encrypt an upload for the caller, with the key in its headers or
// else the bucket's. An upload in parts also decrypts.
func (c *Control) AuthorizeWrite(ctx context.Context, caller awsapi.Caller, bucket string, upload http.Header, inParts bool) error {
	if !Enforced(caller) {
		return nil
	}
	id := upload.Get(KeyHeader)
	if upload.Get(EncryptionHeader) == "" {
		id = c.BucketKey(ctx, caller.Scope, bucket)
	}
	if inParts {
		return c.authorizeViaS3(ctx, caller, id, "kms:GenerateDataKey", "kms:Decrypt")
	}
	return c.authorizeViaS3(ctx, caller, id, "kms:GenerateDataKey")
}

// BucketKey is a bucket's default key. A bucket that is absent, or has no rule, has none.
func (c *Control) BucketKey(ctx context.Context, scope awsapi.Scope, bucket string) string {
	id, _ := cached(c, c.bucketKeys, bucket, func() (string, error) {
		rule, _ := c.source.Call(ctx, moto.Request{Scope: scope, Service: "s3", Method: http.MethodGet, Target: "/" + bucket + "?encryption"})
		return moto.First(rule, "KMSMasterKeyID"), nil
	})
	return id
}

func (c *Control) authorizeViaS3(ctx context.Context, caller awsapi.Caller, id string, actions ...string) error {
	if id == "" || !Enforced(caller) {
		return nil
	}
	key, err := c.Key(ctx, caller.Scope, id)
	if err != nil {
		return awsapi.Errorf(http.StatusBadRequest, "KMS.NotFoundException", "Key '%s' does not exist", id)
	}
	via := map[string]string{"kms:ViaService": "s3." + strings.Split(key.KeyMetadata.Arn, ":")[3] + ".amazonaws.com"}
	for _, action := range actions {
		if err := c.AuthorizeKey(ctx, caller, key, policy.Request{Action: action, Context: via}); err != nil {
			return awsapi.Errorf(http.StatusForbidden, "AccessDenied", "%s", awsapi.Message(err))
		}
	}
	return nil
}
