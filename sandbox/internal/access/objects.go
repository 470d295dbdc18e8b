package access

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// Objects reads and writes S3 for a caller, as a service does on its behalf.
type Objects struct {
	Control *Control
	Moto    *moto.Server
}

// Get reads the object at an s3:// URI.
func (o Objects) Get(ctx context.Context, caller awsapi.Caller, uri string) ([]byte, error) {
	bucket, key, err := o.authorize(ctx, caller, "s3:GetObject", uri)
	if err != nil {
		return nil, err
	}
	object, err := o.Moto.Do(ctx, moto.S3Request(caller.Scope, http.MethodGet, bucket, key, nil))
	if err = cmp.Or(err, object.Refusal(), o.Control.AuthorizeRead(ctx, caller, object.Header)); err != nil {
		return nil, err
	}
	return object.Body, nil
}

// Put writes the object at an s3:// URI.
func (o Objects) Put(ctx context.Context, caller awsapi.Caller, uri string, content []byte) error {
	return o.PutWith(ctx, caller, uri, content, nil)
}

// PutWith is Put with further headers.
func (o Objects) PutWith(ctx context.Context, caller awsapi.Caller, uri string, content []byte, header http.Header) error {
	bucket, key, err := o.authorize(ctx, caller, "s3:PutObject", uri)
	if err != nil {
		return err
	}
	if err := o.Control.AuthorizeWrite(ctx, caller, bucket, header, false); err != nil {
		return err
	}
	upload := moto.S3Request(caller.Scope, http.MethodPut, bucket, key, content)
	maps.Copy(upload.Header, header)
	_, err = o.Moto.Call(ctx, upload)
	return err
}

// CheckBucket refuses unless the bucket of a URI exists and the caller may ask for its location.
func (o Objects) CheckBucket(ctx context.Context, caller awsapi.Caller, uri string) error {
	bucket, _, _ := awsapi.SplitS3(uri)
	if err := o.Control.Authorize(ctx, caller, policy.Request{Action: "s3:GetBucketLocation", Resource: S3ARN(bucket, "")}); err != nil {
		return err
	}
	_, err := o.Moto.S3(ctx, caller.Scope, http.MethodHead, bucket, "", nil)
	return err
}

func (o Objects) authorize(ctx context.Context, caller awsapi.Caller, action, uri string) (bucket, key string, err error) {
	bucket, key, ok := awsapi.SplitS3(uri)
	if !ok || key == "" {
		return "", "", fmt.Errorf("%s is not an object in S3", uri)
	}
	return bucket, key, o.Control.Authorize(ctx, caller, policy.Request{Action: action, Resource: S3ARN(bucket, key)})
}

// S3ARN names an object or, with an empty key, a bucket.
func S3ARN(bucket, key string) string {
	if key == "" {
		return "arn:aws:s3:::" + bucket
	}
	return "arn:aws:s3:::" + bucket + "/" + key
}
