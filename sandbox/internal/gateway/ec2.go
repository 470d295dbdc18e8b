package gateway

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// ec2Kinds gives a resource's kind in an ARN, by the start of its id.
var ec2Kinds = map[string]string{
	"vpc": "vpc", "subnet": "subnet", "igw": "internet-gateway", "rtb": "route-table", "eipalloc": "elastic-ip",
	"nat": "natgateway", "vpce": "vpc-endpoint", "sg": "security-group", "eni": "network-interface",
}

// ec2Creates gives the kind that an operation makes.
var ec2Creates = map[string]string{
	"CreateVpc": "vpc", "CreateSubnet": "subnet", "CreateInternetGateway": "internet-gateway", "CreateRouteTable": "route-table",
	"AllocateAddress": "elastic-ip", "CreateNatGateway": "natgateway", "CreateVpcEndpoint": "vpc-endpoint",
	"CreateSecurityGroup": "security-group",
}

var idParameter = regexp.MustCompile(`^[A-Za-z]+Id(\.\d+)?$`)

// ec2Needs asks for the action on what it makes, with the request's tags, and on each resource that it
// names, with that one's tags.
func (g *Gateway) ec2Needs(r *request) []policy.Request {
	var needs []policy.Request
	need := func(action, resource string, context map[string]string) {
		needs = append(needs, policy.Request{Action: "ec2:" + action, Resource: resource, Context: context, Tagged: true})
	}
	if kind, creates := ec2Creates[r.operation]; creates {
		tags := requestTags(r.form, "TagSpecification.1.Tag.")
		need(r.operation, r.caller.ARN("ec2", kind+"/*"), tags)
		if len(tags) > 0 {
			tags = maps.Clone(tags)
			tags["ec2:CreateAction"] = r.operation
			need("CreateTags", r.caller.ARN("ec2", kind+"/*"), tags)
		}
	}
	isListing := strings.HasPrefix(r.operation, "Describe") && r.operation != "DescribeVpcAttribute"
	for _, parameter := range slices.Sorted(maps.Keys(r.form)) {
		if isListing || !idParameter.MatchString(parameter) {
			continue
		}
		id := g.associated(r, r.form.Get(parameter))
		if prefix, _, _ := strings.Cut(id, "-"); ec2Kinds[prefix] != "" {
			need(r.operation, r.caller.ARN("ec2", ec2Kinds[prefix]+"/"+id), g.ec2Tags(r, id))
		} else {
			// An association that is gone leads to no resource, and so to no tag.
			need(r.operation, r.caller.ARN("ec2", "*/*"), nil)
		}
	}
	if len(needs) == 0 {
		need(r.operation, "*", nil)
	}
	return needs
}

// associated gives the route table or the address behind an association's id, and any other id as it is.
func (g *Gateway) associated(r *request, id string) string {
	switch prefix, _, _ := strings.Cut(id, "-"); prefix {
	case "rtbassoc":
		return moto.First(g.describe(r, "DescribeRouteTables", "association.route-table-association-id", id), "routeTableId")
	case "eipassoc":
		return moto.First(g.describe(r, "DescribeAddresses", "association-id", id), "allocationId")
	}
	return id
}

func (g *Gateway) ec2Tags(r *request, id string) map[string]string {
	type tag struct {
		Key   string `xml:"key"`
		Value string `xml:"value"`
	}
	context := requestTags(r.form, "Tag.")
	for _, t := range moto.Elements[tag](g.describe(r, "DescribeTags", "resource-id", id), "item") {
		context["aws:ResourceTag/"+t.Key] = t.Value
	}
	return context
}

// describe finds nothing if moto refuses.
func (g *Gateway) describe(r *request, operation, filter, value string) []byte {
	reply, _ := g.moto.Query(r.Context(), r.caller.Scope, "ec2", operation, "Filter.1.Name", filter, "Filter.1.Value.1", value)
	return reply
}

// freeAddress disassociates the address of a NAT gateway that was deleted, as EC2 does and moto does not.
func (g *Gateway) freeAddress(r *request) error {
	association := moto.First(g.describe(r, "DescribeNatGateways", "nat-gateway-id", r.form.Get("NatGatewayId")), "associationId")
	if association == "" || g.associated(r, association) == "" {
		return nil
	}
	_, err := g.moto.Query(r.Context(), r.caller.Scope, "ec2", "DisassociateAddress", "AssociationId", association)
	return err
}
