// Package moto runs moto and calls it. The calls are few and simple, and the SDK's clients for
// these services would take minutes to compile.
package moto

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/process"
)

// Server is a running moto.
type Server struct {
	address string
	group   *process.Group
	client  http.Client
	// moto's backends are not thread-safe, and Python runs one thread at a time anyway.
	turn sync.Mutex
}

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// launcher mends moto, which fails to delete a key that has a delete marker once versioning is
// suspended, as it is during a destroy.
const launcher = `
from moto.s3.models import FakeDeleteMarker
from moto.server import main
FakeDeleteMarker.dispose = lambda self: None
main()
`

// Start starts the moto of a tool environment, with its files in dir.
func Start(ctx context.Context, toolEnv, dir string) (*Server, error) {
	port, err := process.FreePort()
	if err != nil {
		return nil, err
	}
	s := &Server{address: fmt.Sprintf("127.0.0.1:%d", port), client: http.Client{
		Transport:     &http.Transport{DisableCompression: true, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	cmd := exec.Command(filepath.Join(toolEnv, "bin", "python"), "-P", "-c", launcher, "--host", "127.0.0.1", "--port", strconv.Itoa(port))
	cmd.Env = []string{"TMPDIR=" + dir, "HOME=" + dir, "AWS_EC2_METADATA_DISABLED=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"}
	s.group, err = process.Serve(ctx, cmd, filepath.Join(dir, "moto.log"), func() bool {
		connection, err := net.Dial("tcp", s.address)
		return err == nil && connection.Close() == nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.group.Kill() }

// Request is a call of a service in a scope. Target is the escaped path and query.
type Request struct {
	awsapi.Scope
	Service, Method, Target string
	Header                  http.Header
	Body                    []byte
}

// Do sends a request and returns the reply, whatever its status.
func (s *Server) Do(ctx context.Context, r Request) (Reply, error) {
	// A call that is given up would go on inside moto, beside the next one.
	request, err := http.NewRequestWithContext(context.WithoutCancel(ctx), r.Method, "http://"+s.address+r.Target, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, err
	}
	if r.Header != nil {
		request.Header = r.Header.Clone()
	}
	request.Header.Del("Expect")
	request.Header.Set("X-Moto-Account-Id", r.Account)
	request.Header.Set("Authorization", fmt.Sprintf(
		"AWS4-HMAC-SHA256 Credential=gateway/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0", r.Region, r.Service))
	s.turn.Lock()
	defer s.turn.Unlock()
	response, err := s.client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// Call is Do for a request that should succeed.
func (s *Server) Call(ctx context.Context, r Request) ([]byte, error) {
	reply, err := s.Do(ctx, r)
	if err = cmp.Or(err, reply.Refusal()); err != nil {
		return nil, err
	}
	return reply.Body, nil
}

// Refusal is an *awsapi.Error, or nil if the call succeeded.
func (r Reply) Refusal() error {
	if r.Status < http.StatusMultipleChoices {
		return nil
	}
	refusal := &awsapi.Error{Status: r.Status, Code: First(r.Body, "Code"), Message: First(r.Body, "Message")}
	if refusal.Code == "" {
		refusal.Code, refusal.Message = http.StatusText(r.Status), string(r.Body)
	}
	return refusal
}

var queryVersions = map[string]string{"ec2": "2016-11-15", "iam": "2010-05-08", "sns": "2010-03-31", "monitoring": "2010-08-01"}

// Query calls a service of the query protocol, with parameters as name, value, name, value.
func (s *Server) Query(ctx context.Context, scope awsapi.Scope, service, action string, parameters ...string) ([]byte, error) {
	form := url.Values{"Action": {action}, "Version": {queryVersions[service]}}
	for i := 0; i < len(parameters); i += 2 {
		form.Set(parameters[i], parameters[i+1])
	}
	return s.Call(ctx, Request{
		Scope: scope, Service: service, Method: http.MethodPost, Target: "/", Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	})
}

var jsonTargets = map[string]string{"glue": "AWSGlue", "kms": "TrentService", "secretsmanager": "secretsmanager", "events": "AWSEvents", "sqs": "AmazonSQS"}

// JSON calls a service of the JSON protocol.
func (s *Server) JSON(ctx context.Context, scope awsapi.Scope, service, operation string, in awsapi.Object, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	body, err = s.Call(ctx, Request{
		Scope: scope, Service: service, Method: http.MethodPost, Target: "/", Body: body,
		Header: http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {jsonTargets[service] + "." + operation}},
	})
	if err != nil {
		return err
	}
	return json.Unmarshal(body, out)
}

// S3 calls a method on a bucket or, given a key, on an object.
func (s *Server) S3(ctx context.Context, scope awsapi.Scope, method, bucket, key string, body []byte) ([]byte, error) {
	return s.Call(ctx, S3Request(scope, method, bucket, key, body))
}

// S3Request is the request that S3 sends.
func S3Request(scope awsapi.Scope, method, bucket, key string, body []byte) Request {
	target := url.URL{Path: "/" + bucket}
	if key != "" {
		target.Path += "/" + key
	}
	return Request{
		Scope: scope, Service: "s3", Method: method, Target: target.EscapedPath(), Body: body,
		Header: http.Header{"Content-Type": {"application/octet-stream"}},
	}
}

// Elements decodes every element of a name in an XML document, at any depth.
func Elements[T any](document []byte, name string) []T {
	var found []T
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for {
		token, err := decoder.Token()
		if err != nil {
			return found
		}
		var value T
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name && decoder.DecodeElement(&value, &start) == nil {
			found = append(found, value)
		}
	}
}

// First is the text of the first element of a name, or "".
func First(document []byte, name string) string {
	return append(Elements[string](document, name), "")[0]
}
