package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
)

// Inventory lists, as sorted lines "kind name", what exists beyond what a new account has.
func (g *Gateway) Inventory(ctx context.Context) ([]string, error) {
	// moto takes seconds to load a service, and one that was never called holds nothing.
	type place struct {
		scope   awsapi.Scope
		service string
	}
	visited := map[place]bool{{awsapi.Scope{Account: access.DefaultAccount, Region: access.DefaultRegion}, "iam"}: true}
	for _, call := range g.Calls() {
		visited[place{awsapi.Scope{Account: call.Account, Region: call.Region}, call.Service}] = true
	}
	s := &survey{Gateway: g, ctx: ctx}
	for at := range visited {
		if list, ok := listers[at.service]; ok && at.scope.Account != "" {
			s.scope = at.scope
			list(s)
		}
	}
	slices.Sort(s.found)
	return slices.Compact(s.found), s.err
}

// survey gathers lines, and keeps its first error.
type survey struct {
	*Gateway
	ctx   context.Context
	scope awsapi.Scope
	found []string
	err   error
}

var listers = map[string]func(*survey){
	"s3": (*survey).buckets, "ec2": (*survey).network, "iam": (*survey).identities, "glue": (*survey).catalog,
	"kms": (*survey).keys, "secretsmanager": (*survey).secrets, "scheduler": (*survey).schedules,
	"emr-serverless": func(s *survey) { s.add("application", s.EMR.Applications(s.scope)...) },
	"athena":         func(s *survey) { s.add("workgroup", s.Athena.Workgroups(s.scope)...) },
	"events":         func(s *survey) { s.add("rule", names(s.call("events", "ListRules", awsapi.Object{}).Rules)...) },
	"sqs": func(s *survey) {
		var listed struct{ QueueUrls []string }
		s.err = cmp.Or(s.err, s.moto.JSON(s.ctx, s.scope, "sqs", "ListQueues", awsapi.Object{}, &listed))
		s.add("queue", listed.QueueUrls...)
	},
	"monitoring": func(s *survey) {
		s.add("alarm", moto.Elements[string](s.query("monitoring", "DescribeAlarms"), "AlarmName")...)
	},
	"bedrock": func(s *survey) {
		if s.loggingOf(s.scope) != nil {
			s.add("bedrock-logging", s.scope.Region)
		}
	},
	"sns": func(s *survey) {
		s.add("topic", moto.Elements[string](s.query("sns", "ListTopics"), "TopicArn")...)
		s.add("subscription", moto.Elements[string](s.query("sns", "ListSubscriptions"), "SubscriptionArn")...)
	},
}

func (s *survey) add(kind string, names ...string) {
	for _, name := range names {
		s.found = append(s.found, kind+" "+name)
	}
}

func (s *survey) query(service, action string, parameters ...string) []byte {
	reply, err := s.moto.Query(s.ctx, s.scope, service, action, parameters...)
	s.err = cmp.Or(s.err, err)
	return reply
}

type named struct{ Name, KeyID string }

// listing has the fields of every JSON reply that the survey reads.
type listing struct {
	DatabaseList, TableList, SecretList, Rules, Keys, Schedules []named
}

func names(items []named) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = cmp.Or(item.Name, item.KeyID)
	}
	return all
}

func (s *survey) call(service, operation string, in awsapi.Object) (out listing) {
	s.err = cmp.Or(s.err, s.moto.JSON(s.ctx, s.scope, service, operation, in, &out))
	return out
}

func (s *survey) buckets() {
	reply, err := s.moto.S3(s.ctx, s.scope, http.MethodGet, "", "", nil)
	s.err = cmp.Or(s.err, err)
	s.add("bucket", moto.Elements[string](reply, "Name")...)
}

func (s *survey) identities() {
	s.add("role", moto.Elements[string](s.query("iam", "ListRoles"), "RoleName")...)
	s.add("policy", moto.Elements[string](s.query("iam", "ListPolicies", "Scope", "Local"), "PolicyName")...)
	s.add("oidc-provider", moto.Elements[string](s.query("iam", "ListOpenIDConnectProviders"), "Arn")...)
}

func (s *survey) catalog() {
	for _, database := range names(s.call("glue", "GetDatabases", awsapi.Object{}).DatabaseList) {
		s.add("database", database)
		for _, table := range names(s.call("glue", "GetTables", awsapi.Object{"DatabaseName": database}).TableList) {
			s.add("table", database+"."+table)
		}
	}
}

func (s *survey) keys() {
	for _, id := range names(s.call("kms", "ListKeys", awsapi.Object{}).Keys) {
		key, err := s.moto.Key(s.ctx, s.scope, id)
		s.err = cmp.Or(s.err, err)
		managedByAWS := len(key.Aliases) > 0 && strings.HasPrefix(key.Aliases[0].AliasName, "alias/aws/")
		if key.KeyMetadata.KeyState != "PendingDeletion" && !managedByAWS {
			s.add("key", id)
		}
	}
}

func (s *survey) secrets() {
	s.add("secret", names(s.call("secretsmanager", "ListSecrets", awsapi.Object{"IncludePlannedDeletion": true}).SecretList)...)
}

func (s *survey) schedules() {
	var out listing
	reply, err := s.moto.Call(s.ctx, moto.Request{Scope: s.scope, Service: "scheduler", Method: http.MethodGet, Target: "/schedules"})
	s.err = cmp.Or(s.err, err, json.Unmarshal(reply, &out))
	s.add("schedule", names(out.Schedules)...)
}

// networkPart has the fields of every item that EC2 describes.
type networkPart struct {
	VPC        string `xml:"vpcId"`
	AttachedTo string `xml:"attachmentSet>item>vpcId"`
	State      string `xml:"state"`
	Subnet     string `xml:"subnetId"`
	Table      string `xml:"routeTableId"`
	Group      string `xml:"groupId"`
	GroupName  string `xml:"groupName"`
	Internet   string `xml:"internetGatewayId"`
	NAT        string `xml:"natGatewayId"`
	Address    string `xml:"allocationId"`
	Endpoint   string `xml:"vpcEndpointId"`
}

func (s *survey) network() {
	type set struct {
		Items []networkPart `xml:"item"`
	}
	defaultVPC := moto.First(s.query("ec2", "DescribeVpcs", "Filter.1.Name", "is-default", "Filter.1.Value.1", "true"), "vpcId")
	for _, kind := range []struct{ name, action, element string }{
		{"vpc", "DescribeVpcs", "vpcSet"},
		{"subnet", "DescribeSubnets", "subnetSet"},
		{"route-table", "DescribeRouteTables", "routeTableSet"},
		{"security-group", "DescribeSecurityGroups", "securityGroupInfo"},
		{"internet-gateway", "DescribeInternetGateways", "internetGatewaySet"},
		{"nat-gateway", "DescribeNatGateways", "natGatewaySet"},
		{"address", "DescribeAddresses", "addressesSet"},
		{"endpoint", "DescribeVpcEndpoints", "vpcEndpointSet"},
	} {
		for _, described := range moto.Elements[set](s.query("ec2", kind.action), kind.element) {
			for _, p := range described.Items {
				if p.State != "deleted" && p.GroupName != "default" && cmp.Or(p.VPC, p.AttachedTo, "none") != defaultVPC {
					s.add(kind.name, cmp.Or(p.NAT, p.Endpoint, p.Address, p.Internet, p.Group, p.Table, p.Subnet, p.VPC))
				}
			}
		}
	}
}
