// Package access knows who holds which credentials and what each may do.
package access

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// Where a caller is unless its credentials or its request say otherwise.
const (
	DefaultAccount = "123456789012"
	DefaultRegion  = "us-east-2"
)

// Only roles under this path are held to their policies.
const enforcedPath = ":role/chatlake/"

// Decision is one check of a role's policies.
type Decision struct {
	RoleARN, Action string
	Resource        string // empty where only the action was checked
	Allowed         bool
	Reason          string // why not
}

// Control issues credentials and enforces policies.
type Control struct {
	source *moto.Server

	mu        sync.Mutex
	sessions  map[string]string // role ARN by access key
	decisions []Decision
	// What moto holds, until Forget.
	roles      map[string]moto.Role
	keys       map[string]moto.Key
	bucketKeys map[string]string
}

// New makes a Control that reads policies from source.
func New(source *moto.Server) *Control {
	return &Control{
		source: source, sessions: map[string]string{},
		roles: map[string]moto.Role{}, keys: map[string]moto.Key{}, bucketKeys: map[string]string{},
	}
}

// Issue makes new credentials for a role.
func (c *Control) Issue(roleARN string) aws.Credentials {
	keys := aws.Credentials{AccessKeyID: "ASIA" + rand.Text()[:16], SecretAccessKey: rand.Text(), SessionToken: rand.Text()}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[keys.AccessKeyID] = roleARN
	return keys
}

// Identify names the holder of an access key. A key that was never issued is an administrator's.
func (c *Control) Identify(accessKey, region string) awsapi.Caller {
	c.mu.Lock()
	defer c.mu.Unlock()
	role := c.sessions[accessKey]
	return awsapi.Caller{Scope: awsapi.Scope{Account: AccountOf(role), Region: region}, AccessKey: accessKey, RoleARN: role}
}

// AccountOf is the account in an ARN, or the default account if it has none.
func AccountOf(arn string) string {
	if fields := strings.Split(arn, ":"); len(fields) > 4 && fields[4] != "" {
		return fields[4]
	}
	return DefaultAccount
}

// Forget drops cached policies, after a change in IAM, in KMS or to a bucket's encryption.
func (c *Control) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.roles)
	clear(c.keys)
	clear(c.bucketKeys)
}

// Decisions lists the distinct decisions so far.
func (c *Control) Decisions() []Decision {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.decisions)
}

// Enforced tells whether a caller is held to its policies.
func Enforced(caller awsapi.Caller) bool { return strings.Contains(caller.RoleARN, enforcedPath) }

// Authorize refuses unless the caller may do all that is requested.
func (c *Control) Authorize(ctx context.Context, caller awsapi.Caller, requests ...policy.Request) error {
	if !Enforced(caller) {
		return nil
	}
	for _, request := range requests {
		if err := c.decide(caller, request, c.objection(ctx, caller, request)); err != nil {
			return err
		}
	}
	return nil
}

// decide records a decision, and refuses if there is a reason to.
func (c *Control) decide(caller awsapi.Caller, request policy.Request, reason string) error {
	c.record(Decision{RoleARN: caller.RoleARN, Action: request.Action, Resource: request.Resource, Allowed: reason == "", Reason: reason})
	if reason != "" {
		return denial(caller.RoleARN, request, reason)
	}
	return nil
}

// objection asks the role's policies, with any others, and then its boundary.
func (c *Control) objection(ctx context.Context, caller awsapi.Caller, request policy.Request, others ...string) string {
	role, err := c.role(ctx, caller.RoleARN)
	if err != nil {
		return "the role cannot be read: " + err.Error()
	}
	request = withGlobalKeys(caller, request)
	if reason := Objection("identity-based policy", request, slices.Concat(role.Policies, others)...); reason != "" || role.Boundary == "" {
		return reason
	}
	return Objection("permissions boundary", request, role.Boundary)
}

func withGlobalKeys(caller awsapi.Caller, request policy.Request) policy.Request {
	// The sandbox speaks plain HTTP on loopback in place of the TLS that every client uses on AWS.
	keys := map[string]string{
		"aws:SecureTransport": "true", "aws:RequestedRegion": caller.Region,
		"aws:PrincipalArn": caller.RoleARN, "aws:PrincipalAccount": caller.Account,
		"aws:ResourceAccount": caller.Account, "s3:ResourceAccount": caller.Account,
	}
	maps.Copy(keys, request.Context)
	request.Context = keys
	return request
}

// Objection says why policies of a kind do not allow a request, or is empty if they do.
func Objection(kind string, request policy.Request, texts ...string) string {
	documents := make([]policy.Document, len(texts))
	for i, text := range texts {
		var err error
		if documents[i], err = policy.Parse(text); err != nil {
			return "the sandbox failed at " + err.Error()
		}
	}
	switch verdict, err := policy.Evaluate(request, documents...); {
	case err != nil:
		return "the sandbox " + err.Error()
	case verdict == policy.Denied:
		return "of an explicit deny in the " + kind
	case verdict == policy.NotAllowed:
		return fmt.Sprintf("no %s allows the %s action", kind, request.Action)
	}
	return ""
}

// CheckTrust refuses unless the role named by request.Resource exists and trusts the request.
func (c *Control) CheckTrust(ctx context.Context, request policy.Request) error {
	role, err := c.role(ctx, request.Resource)
	reason := "the role does not exist"
	if err == nil {
		reason = Objection("trust policy", request, role.Trust)
	}
	if reason != "" {
		return denial(request.Principals[0], request, reason)
	}
	return nil
}

func (c *Control) role(ctx context.Context, arn string) (moto.Role, error) {
	return cached(c, c.roles, arn, func() (moto.Role, error) {
		return c.source.Role(ctx, awsapi.Scope{Account: AccountOf(arn), Region: DefaultRegion}, arn)
	})
}

func cached[T any](c *Control, cache map[string]T, name string, read func() (T, error)) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, found := cache[name]; found {
		return value, nil
	}
	value, err := read()
	if err == nil {
		cache[name] = value
	}
	return value, err
}

func (c *Control) record(decision Decision) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.decisions, decision) {
		c.decisions = append(c.decisions, decision)
	}
}

func denial(who string, request policy.Request, reason string) error {
	status, code := http.StatusBadRequest, "AccessDeniedException"
	service, _, _ := strings.Cut(request.Action, ":")
	if request.Action == "iam:PassRole" {
		service = "emr-serverless" // The service that is handed the role reports it.
	}
	switch service {
	case "s3", "sts", "iam", "sns":
		status, code = http.StatusForbidden, "AccessDenied"
	case "ec2":
		status, code = http.StatusForbidden, "UnauthorizedOperation"
	case "emr-serverless", "scheduler":
		status = http.StatusForbidden
	}
	return awsapi.Errorf(status, code, "User: %s is not authorized to perform: %s on resource: %s because %s",
		who, request.Action, request.Resource, reason)
}
