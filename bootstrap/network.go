package main

import (
	"strings"

	"chatlake/infra/policy"
)

// manageNetwork covers what awsx makes for a VPC, the S3 endpoint and the workers' security group.
// EC2 checks a create against the new resource, which must get the tag, and against those that it
// joins, which must have it.
func (s scope) manageNetwork() []policy.Statement {
	const creates = `CreateVpc CreateSubnet CreateInternetGateway CreateRouteTable AllocateAddress
		CreateNatGateway CreateVpcEndpoint CreateSecurityGroup`
	parts := s.arns("ec2", "vpc/*", "subnet/*", "internet-gateway/*", "route-table/*", "elastic-ip/*",
		"natgateway/*", "vpc-endpoint/*", "security-group/*")

	return []policy.Statement{
		allow("Describe", do("ec2", `DescribeAvailabilityZones DescribeVpcs DescribeSubnets
			DescribeInternetGateways DescribeRouteTables DescribeAddresses DescribeAddressesAttribute DescribeNatGateways
			DescribeVpcEndpoints DescribePrefixLists DescribeSecurityGroups DescribeNetworkAcls DescribeNetworkInterfaces`),
			anything, unconditional),
		allow("DescribeVpcs", do("ec2", "DescribeVpcAttribute"), s.arns("ec2", "vpc/*"), unconditional),
		allow("CreateTagged", do("ec2", creates), parts, ifTagsIt),
		allow("TagOnlyOnCreate", do("ec2", "CreateTags"), parts,
			policy.Condition{"StringEquals": {"ec2:CreateAction": strings.Fields(creates)}}),
		allow("ChangeTagged", do("ec2", `CreateSubnet CreateRouteTable CreateNatGateway CreateVpcEndpoint
			ModifyVpcAttribute DeleteVpc ModifySubnetAttribute DeleteSubnet
			AttachInternetGateway DetachInternetGateway DeleteInternetGateway
			AssociateRouteTable DisassociateRouteTable DeleteRouteTable CreateRoute ReplaceRoute DeleteRoute
			ReleaseAddress DeleteNatGateway ModifyVpcEndpoint DeleteVpcEndpoints
			AuthorizeSecurityGroupIngress AuthorizeSecurityGroupEgress RevokeSecurityGroupIngress RevokeSecurityGroupEgress
			DeleteSecurityGroup CreateTags DeleteTags`), parts, ifTagged),
		// Once its NAT gateway is gone, an address's association names no resource, and so no tag.
		allow("FreeAddresses", do("ec2", "DisassociateAddress"), s.arns("ec2", "*/*"), unconditional),
		deny("NeverFreeOthersAddresses", do("ec2", "DisassociateAddress"), s.arns("ec2", "elastic-ip/*"), unlessTagged),
		// With network set to existing, the group goes into a VPC of someone else's.
		allow("GroupInAnyVpc", do("ec2", "CreateSecurityGroup"), s.arns("ec2", "vpc/*"), unconditional),
	}
}
