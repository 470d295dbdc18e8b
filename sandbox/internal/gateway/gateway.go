// Package gateway is the sandbox's one AWS endpoint. It serves what moto cannot, holds roles to
// their policies, and passes the rest on.
package gateway

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/athena"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/emr"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/shapes"
	"chatlake/sandbox/internal/spark"
	"chatlake/sandbox/internal/trino"
)

// Gateway is a running gateway.
type Gateway struct {
	URL     string
	Access  *access.Control
	EMR     *emr.Service
	Athena  *athena.Service
	Lineage Receiver
	Mailbox Mailbox

	moto          *moto.Server
	server        http.Server
	commits       sync.Mutex // makes the check of a table's version and its update one step
	converseModel func() (shapes.Model, error)
	answer        atomic.Pointer[Answerer]
	logging       sync.Map // Bedrock's *invocationLogging, by awsapi.Scope

	mu             sync.Mutex
	calls          []Call
	faults         []*Fault
	bucketPolicies map[string][]byte
}

// Call is a request that the gateway received. S3's operations go by their IAM action's name.
type Call struct {
	Service, Operation string
	AccessKey, RoleARN string
	Account, Region    string
	Status             int    // 0 if no reply was sent
	Body               string // for EMR Serverless and Athena
}

// Start serves on a free loopback port. It completes engine, and finds Trino and the services' models in toolEnv.
func Start(server *moto.Server, engine spark.Engine, toolEnv string) (*Gateway, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	g := &Gateway{URL: "http://" + listener.Addr().String(), Access: access.New(server), moto: server, bucketPolicies: map[string][]byte{}}
	engine.Endpoint, engine.Objects = g.URL, access.Objects{Control: g.Access, Moto: server}
	g.EMR = emr.New(g.Access, server, &engine)
	g.Athena = athena.New(engine.Objects, func(ctx context.Context) (*trino.Server, error) {
		return trino.Start(ctx, toolEnv, engine.Dir, g.URL)
	})
	g.converseModel = sync.OnceValues(func() (shapes.Model, error) { return shapes.Load(toolEnv, "bedrock-runtime") })
	g.server.Handler = g
	go func() { _ = g.server.Serve(listener) }() // It returns at Close.
	return g, nil
}

// Close stops the gateway and all that it started.
func (g *Gateway) Close() {
	g.server.Close()
	g.EMR.Close()
	g.Athena.Close()
}

// Calls lists the calls so far, oldest first.
func (g *Gateway) Calls() []Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.calls)
}

// ServeHTTP answers a call. The reply is held back until it is known that no fault takes it.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, raw *http.Request) {
	body, err := io.ReadAll(raw.Body)
	if err != nil {
		return
	}
	if raw.Header.Get("X-Amz-Date") == "" && strings.HasSuffix(raw.URL.Path, lineagePath) {
		w.WriteHeader(g.Lineage.receive(raw, body))
		return
	}
	r := g.identify(raw, body)
	reply := httptest.NewRecorder()
	fault := g.takeFault(r)
	if err = fault.refusal(r.service); err == nil && fault != DropConnection {
		err = g.dispatch(reply, r)
	}
	if err != nil {
		awsapi.WriteError(reply, r.service, err)
	}
	if fault == DropConnection || fault == LoseReply {
		g.record(r, 0)
		panic(http.ErrAbortHandler)
	}
	g.record(r, reply.Code)
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // The client has gone.
}

func (g *Gateway) dispatch(w http.ResponseWriter, r *request) error {
	if r.service == "sts" {
		return g.serveSTS(w, r)
	}
	var reply any
	var err error
	switch {
	case r.caller.AccessKey == "":
		return awsapi.Errorf(http.StatusForbidden, "MissingAuthenticationToken", "The request is not signed.")
	case r.service == emr.Name:
		reply, err = g.EMR.Handle(r.Request, r.caller, r.body)
	case r.service == athena.Name:
		reply, err = g.Athena.Handle(r.Context(), r.caller, r.operation, r.body)
	case r.operation == "Converse":
		reply, err = g.converse(r)
	default:
		return g.passOn(w, r)
	}
	if err == nil {
		awsapi.WriteJSON(w, http.StatusOK, reply)
	}
	return err
}

// passOn gives moto a call that the caller may make and that AWS would not refuse.
func (g *Gateway) passOn(w http.ResponseWriter, r *request) error {
	if err := g.authorize(r); err != nil {
		return r.refuse(err)
	}
	if r.service == "s3" && r.URL.Query().Has("policy") {
		return g.serveBucketPolicy(w, r)
	}
	if r.service == "servicequotas" {
		return g.serveQuota(w, r)
	}
	if r.service == "bedrock" {
		return g.serveBedrock(w, r)
	}
	if err := cmp.Or(g.checkDependents(r), checkKeyLength(r), checkMessage(r)); err != nil {
		return err
	}
	if r.service == "glue" && r.operation == "UpdateTable" {
		g.commits.Lock()
		defer g.commits.Unlock()
		if err := g.checkTableVersion(r); err != nil {
			return err
		}
	}
	wantsEncoding := takeEncoding(r)
	reply, err := g.moto.Do(r.Context(), moto.Request{
		Scope: r.caller.Scope, Service: r.service, Method: r.Method, Target: r.URL.RequestURI(), Header: r.Header, Body: r.body,
	})
	if err != nil {
		return err
	}
	if wantsEncoding && reply.Status == http.StatusOK {
		reply.Body = encodeKeys(reply.Body)
		reply.Header.Del("Content-Length")
	}
	if r.service == "s3" && r.Method == http.MethodGet {
		if err := g.Access.AuthorizeRead(r.Context(), r.caller, reply.Header); err != nil {
			return r.refuse(err)
		}
	}
	if reply.Refusal() == nil {
		if err := g.followUp(r); err != nil {
			return err
		}
	}
	maps.Copy(w.Header(), reply.Header)
	w.Header().Del("Connection")
	w.WriteHeader(reply.Status)
	_, _ = w.Write(reply.Body) // Fails only for a status that has no body.
	return nil
}

// followUp does what AWS does besides, once a call has succeeded.
func (g *Gateway) followUp(r *request) error {
	switch {
	case r.service == "iam", r.service == "kms", r.operation == "PutEncryptionConfiguration":
		g.Access.Forget()
	case r.operation == "DeleteBucket":
		g.Access.Forget()
		g.setBucketPolicy(r, nil)
	case r.service == "sns" && r.operation == "Publish":
		return g.deliver(r)
	case r.operation == "DeleteNatGateway":
		return g.freeAddress(r)
	}
	return nil
}

func (g *Gateway) record(r *request, status int) {
	call := Call{
		Service: r.service, Operation: r.operation, AccessKey: r.caller.AccessKey, RoleARN: r.caller.RoleARN,
		Account: r.caller.Account, Region: r.caller.Region, Status: status,
	}
	if r.service == emr.Name || r.service == athena.Name {
		call.Body = string(r.body)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls = append(g.calls, call)
}
