package gateway

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

const (
	bedrockPrincipal = "bedrock.amazonaws.com"
	loggingPath      = "/logging/modelinvocations"
)

// invocationLogging is the one configuration that Bedrock has for an account and region.
type invocationLogging struct {
	S3         *struct{ BucketName, KeyPrefix string } `json:"s3Config"`
	CloudWatch *struct{ LogGroupName, RoleARN string } `json:"cloudWatchConfig"`

	given json.RawMessage
}

func (g *Gateway) serveBedrock(w http.ResponseWriter, r *request) error {
	reply := awsapi.Object{}
	switch r.operation {
	case "GetModelInvocationLoggingConfiguration":
		if logging := g.loggingOf(r.caller.Scope); logging != nil {
			reply["loggingConfig"] = logging.given
		}
	case "PutModelInvocationLoggingConfiguration":
		logging, err := g.checkLogging(r)
		if err != nil {
			return err
		}
		g.logging.Store(r.caller.Scope, logging)
	case "DeleteModelInvocationLoggingConfiguration":
		g.logging.Delete(r.caller.Scope)
	case "GetInferenceProfile", "GetFoundationModelAvailability":
		var err error
		if reply, err = describeModel(r); err != nil {
			return err
		}
	default:
		return awsapi.Unsupported(r.Method + " " + r.URL.Path + " of Bedrock")
	}
	awsapi.WriteJSON(w, http.StatusOK, reply)
	return nil
}

func (g *Gateway) loggingOf(scope awsapi.Scope) *invocationLogging {
	stored, _ := g.logging.Load(scope)
	logging, _ := stored.(*invocationLogging)
	return logging
}

// checkLogging tries a bucket as Bedrock does, by leaving an empty file there. A log group is not tried.
func (g *Gateway) checkLogging(r *request) (*invocationLogging, error) {
	invalid := func(format string, args ...any) error {
		return awsapi.Errorf(http.StatusBadRequest, "ValidationException", format, args...)
	}
	var in struct{ LoggingConfig json.RawMessage }
	logging := &invocationLogging{}
	if json.Unmarshal(r.body, &in) != nil || json.Unmarshal(in.LoggingConfig, logging) != nil || logging.S3 == nil && logging.CloudWatch == nil {
		return nil, invalid("At least one logging config must be specified.")
	}
	logging.given = in.LoggingConfig
	if logging.CloudWatch != nil {
		err := g.Access.Authorize(r.Context(), r.caller, policy.Request{
			Action: "iam:PassRole", Resource: logging.CloudWatch.RoleARN, Context: map[string]string{"iam:PassedToService": bedrockPrincipal},
		})
		if err != nil {
			return nil, err
		}
	}
	if logging.S3 != nil && g.writeAsBedrock(r.Context(), r.caller.Scope, logging, "amazon-bedrock-logs-permission-check", nil) != nil {
		// AWS says this whatever the cause.
		return nil, invalid("Failed to validate permissions for bucket: %s. Verify the S3 bucket policy is correct.", logging.S3.BucketName)
	}
	return logging, nil
}

// DeliverBedrockLog writes records, each a line of JSON, to where an account's logging points.
func (g *Gateway) DeliverBedrockLog(ctx context.Context, scope awsapi.Scope, records ...string) error {
	logging := g.loggingOf(scope)
	if logging == nil || logging.S3 == nil {
		return errors.New("invocation logging has no S3 destination")
	}
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	_, err := fmt.Fprintln(packer, strings.Join(records, "\n"))
	if err = errors.Join(err, packer.Close()); err != nil {
		return err
	}
	moment := strings.Replace(time.Now().UTC().Format("20060102T150405.000Z"), ".", "", 1)
	return g.writeAsBedrock(ctx, scope, logging, moment+"_"+awsapi.NewID()+".json.gz", file.Bytes())
}

// writeAsBedrock needs a bucket in the region, and a grant in its policy and in that of its key.
func (g *Gateway) writeAsBedrock(ctx context.Context, scope awsapi.Scope, logging *invocationLogging, name string, content []byte) error {
	bucket := logging.S3.BucketName
	key := path.Join(logging.S3.KeyPrefix, "AWSLogs", scope.Account, "BedrockModelInvocationLogs", scope.Region,
		time.Now().UTC().Format("2006/01/02/15"), name)
	location, err := g.moto.Call(ctx, moto.Request{Scope: scope, Service: "s3", Method: http.MethodGet, Target: "/" + bucket + "?location"})
	if err != nil {
		return err
	}
	if region := cmp.Or(moto.First(location, "LocationConstraint"), "us-east-1"); region != scope.Region {
		return fmt.Errorf("the bucket is in %s", region)
	}

	g.mu.Lock()
	bucketPolicy := string(g.bucketPolicies[bucket])
	g.mu.Unlock()
	need := policy.Request{
		Action: "s3:PutObject", Resource: access.S3ARN(bucket, key), Principals: []string{bedrockPrincipal},
		Context: map[string]string{"aws:SecureTransport": "true", "aws:SourceAccount": scope.Account, "aws:SourceArn": scope.ARN("bedrock", "*")},
	}
	if reason := access.Objection("bucket policy", need, bucketPolicy); reason != "" {
		return errors.New(reason)
	}
	if id := g.Access.BucketKey(ctx, scope, bucket); id != "" {
		bucketKey, err := g.Access.Key(ctx, scope, id)
		if err != nil {
			return err
		}
		// With an S3 Bucket Key, a service that only writes may have to decrypt too.
		for _, need.Action = range []string{"kms:GenerateDataKey", "kms:Decrypt"} {
			need.Resource = bucketKey.KeyMetadata.Arn
			if reason := access.Objection("key policy", need, bucketKey.Policy); reason != "" {
				return errors.New(reason)
			}
		}
	}
	_, err = g.moto.S3(ctx, scope, http.MethodPut, bucket, key, content)
	return err
}
