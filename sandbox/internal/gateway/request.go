package gateway

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/athena"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/emr"
	"chatlake/sandbox/internal/trino"
)

// request is a call whose caller and operation are known.
type request struct {
	*http.Request
	body               []byte
	form               url.Values // of the query protocol
	caller             awsapi.Caller
	service, operation string
	modelID            string      // in a path of Bedrock
	failQuery          func(error) // set when Trino calls for an Athena query
}

// credentialScope captures the access key, the region and the service. Signatures are not checked.
var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/([^/]+)/`)

var schedulerVerbs = map[string]string{
	http.MethodGet: "Get", http.MethodPost: "Create", http.MethodPut: "Update", http.MethodDelete: "Delete",
}

var loggingVerbs = map[string]string{http.MethodGet: "Get", http.MethodPut: "Put", http.MethodDelete: "Delete"}

func (g *Gateway) identify(raw *http.Request, body []byte) *request {
	r := &request{Request: raw, body: body}
	var accessKey, region string
	if scope := credentialScope.FindStringSubmatch(raw.Header.Get("Authorization")); scope != nil {
		accessKey, region, r.service = scope[1], scope[2], scope[3]
	}
	r.caller = g.Access.Identify(accessKey, cmp.Or(region, access.DefaultRegion))
	if accessKey == trino.AccessKey {
		// Between queries the caller is nobody, and the call is refused as unsigned.
		r.caller, r.failQuery, _ = g.Athena.Running()
	}
	_, target, isJSON := strings.Cut(raw.Header.Get("X-Amz-Target"), ".")
	switch {
	case isJSON:
		r.operation = target
	case r.service == "s3":
		r.operation = s3Action(raw)
	case r.service == athena.Name:
		r.operation, r.body = athena.FromRoute(raw, body)
	case r.service == "lakeformation":
		r.operation = strings.TrimPrefix(raw.URL.Path, "/")
	case r.service == emr.Name:
		r.operation = emr.Operation(raw)
	case r.service == "scheduler" && strings.HasPrefix(raw.URL.Path, "/schedules/"):
		r.operation = schedulerVerbs[raw.Method] + "Schedule"
	case r.service == "bedrock" && raw.URL.Path == loggingPath:
		r.operation = loggingVerbs[raw.Method] + "ModelInvocationLoggingConfiguration"
	case r.service == "bedrock":
		r.operation, r.modelID = modelRoute(raw)
	default:
		r.form, _ = url.ParseQuery(string(body)) // Another protocol leaves the operation unnamed.
		r.operation = r.form.Get("Action")
	}
	if r.operation == "AssumeRoleWithWebIdentity" {
		r.service = "sts"
	}
	return r
}

// refuse also fails the query that a call to S3 is for, since Trino would retry for more than a minute.
func (r *request) refuse(err error) error {
	if r.failQuery != nil && r.service == "s3" {
		r.failQuery(err)
	}
	return err
}

// bucketAndKey reads a path-style address, which clients use when the endpoint is an IP address.
func bucketAndKey(r *http.Request) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return bucket, key
}
