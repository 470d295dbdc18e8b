package main

import (
	"fmt"
	"strings"

	"chatlake/infra/policy"
)

// The policies know a stack's resources by their names or, where AWS picks the name, by a tag.
const (
	project        = "chatlake"
	projectTag     = "chatlake:project"
	namePrefix     = "chatlake-"
	databasePrefix = "chatlake_"
	stackPath      = "/chatlake/"

	// This program's own roles and policies, which the pattern of a stack's must not match.
	ownPath   = "/chatlake/github/"
	ownPrefix = "chatlake-github-"
)

var (
	anything      = []string{"*"}
	ifTagged      = policy.Condition{"StringEquals": {"aws:ResourceTag/" + projectTag: {project}}}
	ifTagsIt      = policy.Condition{"StringEquals": {"aws:RequestTag/" + projectTag: {project}}}
	unlessTagged  = policy.Condition{"StringNotEquals": {"aws:ResourceTag/" + projectTag: {project}}}
	unconditional = policy.Condition(nil)
)

// through lets a key be used only by one service, for the caller.
func through(service string) policy.Condition {
	return policy.Condition{"StringLike": {"kms:ViaService": {service + ".*.amazonaws.com"}}}
}

// useKeys lets S3 use the keys for the caller. A statement needs a resource, so no keys give none.
func useKeys(sid, actions string, keys []string) []policy.Statement {
	if len(keys) == 0 {
		return nil
	}
	return []policy.Statement{allow(sid, do("kms", actions), keys, through("s3"))}
}

func (s scope) useLakeKeys() []policy.Statement {
	return useKeys("UseLakeKeys", "Decrypt GenerateDataKey", s.lakeKeys)
}

// useBedrockLogging is given only on request: the actions take no resource, so they also reach logging that
// somebody else has set up, perhaps for an audit.
func (s scope) useBedrockLogging(verbs ...string) []policy.Statement {
	if !s.bedrockLogging {
		return nil
	}
	var actions []string
	for _, verb := range verbs {
		actions = append(actions, "bedrock:"+verb+"ModelInvocationLoggingConfiguration")
	}
	return []policy.Statement{allow("BedrockLogging", actions, anything, unconditional)}
}

// A grant becomes one managed policy.
type grant struct {
	name       string
	statements []policy.Statement
}

// scope builds the policies of one account.
type scope struct {
	settings
	partition, account string
}

// arns names resources of the account, in any region.
func (s scope) arns(service string, resources ...string) []string {
	region, account := "*", s.account
	switch service {
	case "iam":
		region = ""
	case "s3":
		region, account = "", ""
	}
	var arns []string
	for _, resource := range resources {
		arns = append(arns, fmt.Sprintf("arn:%s:%s:%s:%s:%s", s.partition, service, region, account, resource))
	}
	return arns
}

func (s scope) buckets() []string { return s.arns("s3", namePrefix+"*") }
func (s scope) objects() []string { return s.arns("s3", namePrefix+"*/*") }
func (s scope) roles() []string   { return s.arns("iam", "role"+stackPath+namePrefix+"*") }

func (s scope) applications() []string { return s.arns("emr-serverless", "/applications/*") }

func (s scope) bucketsAndRawBuckets() []string {
	return append(s.buckets(), s.arns("s3", s.rawBuckets...)...)
}

func allow(sid string, actions, resources []string, condition policy.Condition) policy.Statement {
	return policy.Statement{Sid: sid, Effect: policy.Allow, Action: actions, Resource: resources, Condition: condition}
}

func deny(sid string, actions, resources []string, condition policy.Condition) policy.Statement {
	return policy.Statement{Sid: sid, Effect: policy.Deny, Action: actions, Resource: resources, Condition: condition}
}

// do qualifies a service's actions, which are separated by white space.
func do(service, actions string) []string {
	qualified := strings.Fields(actions)
	for i, action := range qualified {
		qualified[i] = service + ":" + action
	}
	return qualified
}
