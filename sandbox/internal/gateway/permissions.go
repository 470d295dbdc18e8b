package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// authorize holds a call for moto to the caller's policies. For a service that it does not list, it
// checks the action alone.
func (g *Gateway) authorize(r *request) error {
	if !access.Enforced(r.caller) {
		return nil
	}
	if r.operation == "" {
		return awsapi.Unsupported("checking the permission for " + r.Method + " " + r.URL.RequestURI())
	}
	needs := []policy.Request{{Action: r.service + ":" + r.operation}}
	switch r.service {
	case "s3":
		needs = s3Needs(r)
	case "glue":
		needs = glueNeeds(r)
	case "ec2":
		needs = g.ec2Needs(r)
	case "iam":
		needs = g.iamNeeds(r)
	case "sns":
		if r.operation == "Publish" {
			needs[0].Resource = r.form.Get("TopicArn")
		}
	case "monitoring":
		needs[0].Action = "cloudwatch:" + r.operation
	case "kms":
		return g.authorizeKMS(r)
	}
	if r.failQuery != nil {
		for i := range needs {
			needs[i].Context = map[string]string{"aws:CalledVia": "athena.amazonaws.com"}
			addListingKeys(needs[i].Context, r.URL.Query())
		}
	}
	err := g.Access.Authorize(r.Context(), r.caller, needs...)
	if err == nil && r.service == "s3" && r.operation == "PutObject" {
		bucket, _ := bucketAndKey(r.Request)
		return g.Access.AuthorizeWrite(r.Context(), r.caller, bucket, r.Header, r.URL.Query().Has("uploadId"))
	}
	return err
}

// bucketSettings names each subresource of a bucket as its Get and Put actions do.
var bucketSettings = map[string]string{
	"accelerate": "AccelerateConfiguration", "acl": "BucketAcl", "cors": "BucketCORS", "encryption": "EncryptionConfiguration",
	"lifecycle": "LifecycleConfiguration", "location": "BucketLocation", "logging": "BucketLogging", "notification": "BucketNotification",
	"object-lock": "BucketObjectLockConfiguration", "ownershipControls": "BucketOwnershipControls", "policy": "BucketPolicy",
	"publicAccessBlock": "BucketPublicAccessBlock", "replication": "ReplicationConfiguration", "requestPayment": "BucketRequestPayment",
	"tagging": "BucketTagging", "versioning": "BucketVersioning", "website": "BucketWebsite",
}

var s3Verbs = map[string]string{
	http.MethodGet: "Get", http.MethodHead: "Get", http.MethodPut: "Put", http.MethodPost: "Put", http.MethodDelete: "Delete",
}

// s3Action is the IAM action that a request needs, without its prefix, or empty if it is unknown.
func s3Action(r *http.Request) string {
	verb, query := s3Verbs[r.Method], r.URL.Query()
	query.Del("x-id")
	switch bucket, key := bucketAndKey(r); {
	case bucket == "":
		return "ListAllMyBuckets"
	case key == "":
		return bucketAction(verb, query)
	}
	return objectAction(verb, query)
}

func bucketAction(verb string, query url.Values) string {
	for parameter, setting := range bucketSettings {
		if !query.Has(parameter) {
			continue
		}
		if verb == "Delete" && parameter != "policy" && parameter != "website" {
			verb = "Put"
		}
		return verb + setting
	}
	switch {
	case query.Has("delete"):
		return "DeleteObject"
	case query.Has("versions"):
		return "ListBucketVersions"
	case query.Has("uploads"):
		return "ListBucketMultipartUploads"
	case len(query) == 0:
		return map[string]string{"Get": "ListBucket", "Put": "CreateBucket", "Delete": "DeleteBucket"}[verb]
	case verb == "Get" && (query.Has("list-type") || query.Has("prefix") || query.Has("max-keys") || query.Has("encoding-type")):
		return "ListBucket"
	}
	return ""
}

func objectAction(verb string, query url.Values) string {
	object := "Object"
	if query.Has("versionId") {
		object = "ObjectVersion"
	}
	switch {
	case query.Has("uploadId"):
		return map[string]string{"Get": "ListMultipartUploadParts", "Put": "PutObject", "Delete": "AbortMultipartUpload"}[verb]
	case query.Has("tagging"):
		return verb + object + "Tagging"
	case query.Has("acl"):
		return verb + object + "Acl"
	case query.Has("legal-hold"), query.Has("retention"), query.Has("restore"), query.Has("select"):
		return ""
	}
	return verb + object
}

func s3Needs(r *request) []policy.Request {
	bucket, key := bucketAndKey(r.Request)
	var needs []policy.Request
	need := func(action, bucket, key string) {
		needs = append(needs, policy.Request{Action: "s3:" + action, Resource: access.S3ARN(bucket, key), Context: map[string]string{}})
	}
	if key == "" && r.operation == "DeleteObject" {
		type object struct {
			Key     string
			Version string `xml:"VersionId"`
		}
		for _, o := range moto.Elements[object](r.body, "Object") {
			if o.Version == "" {
				need("DeleteObject", bucket, o.Key)
			} else {
				need("DeleteObjectVersion", bucket, o.Key)
			}
		}
		return needs
	}
	need(r.operation, cmp.Or(bucket, "*"), key)
	addListingKeys(needs[0].Context, r.URL.Query())
	if r.Header.Get("X-Amz-Tagging") != "" {
		need("PutObjectTagging", bucket, key)
	}
	if source := r.Header.Get("X-Amz-Copy-Source"); source != "" {
		source, _ = url.PathUnescape(source) // A malformed source names nothing that a policy allows.
		need("GetObject", strings.TrimPrefix(source, "/"), "")
	}
	return needs
}

func addListingKeys(context map[string]string, query url.Values) {
	for _, parameter := range []string{"prefix", "delimiter"} {
		if query.Has(parameter) {
			context["s3:"+parameter] = query.Get(parameter)
		}
	}
}

// glueNeeds asks for the action on the resource and on each of its ancestors, as Glue does.
func glueNeeds(r *request) []policy.Request {
	var in struct {
		Name, DatabaseName, TableName, ResourceArn string
		TableInput, DatabaseInput                  struct{ Name string }
	}
	_ = json.Unmarshal(r.body, &in) // moto refuses a malformed body.
	database, table := in.DatabaseName, cmp.Or(in.TableName, in.TableInput.Name, in.Name)
	if database == "" {
		database, table = cmp.Or(in.Name, in.DatabaseInput.Name), ""
	}
	resources := []string{"catalog"}
	if database != "" {
		resources = append(resources, "database/"+database)
	}
	if table != "" {
		resources = append(resources, "table/"+database+"/"+table)
	}
	if r.operation == "DeleteDatabase" {
		resources = append(resources, "table/"+database+"/*", "userDefinedFunction/"+database+"/*")
	}
	var needs []policy.Request
	for _, resource := range resources {
		needs = append(needs, policy.Request{Action: "glue:" + r.operation, Resource: r.caller.ARN("glue", resource)})
	}
	if in.ResourceArn != "" {
		needs = append(needs, policy.Request{Action: "glue:" + r.operation, Resource: in.ResourceArn})
	}
	return needs
}
