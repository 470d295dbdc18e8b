package vpc

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/names"
	"chatlake/internal/zones"
)

// twoZones keeps the zones that the stack's subnets are in, and otherwise takes the first supported ones.
// It does not ask for the zones' state: a passing outage must not move the subnets.
func twoZones(ctx *pulumi.Context, parent pulumi.Resource) ([]string, error) {
	chosen, err := zonesInUse(ctx, parent)
	if err != nil {
		return nil, fmt.Errorf("looking up the stack's subnets: %w", err)
	}
	found, err := aws.GetAvailabilityZones(ctx, &aws.GetAvailabilityZonesArgs{
		// An account may have opted in to Local Zones, which would sort first.
		Filters: []aws.GetAvailabilityZonesFilter{{Name: "zone-type", Values: []string{"availability-zone"}}},
	}, pulumi.Parent(parent))
	if err != nil {
		return nil, fmt.Errorf("listing the availability zones: %w", err)
	}
	var others []string
	for i, id := range found.ZoneIds {
		if zones.Supported(id) && !slices.Contains(chosen, found.Names[i]) {
			others = append(others, found.Names[i])
		}
	}
	slices.Sort(others)
	if chosen = append(chosen, others...); len(chosen) < 2 {
		return nil, fmt.Errorf("the region has only the zones %v for EMR Serverless: set network to existing or none", chosen)
	}
	return slices.Sorted(slices.Values(chosen[:2])), nil
}

// zonesInUse asks AWS, so that neither a new zone nor a corrected list can replace a stack's network.
func zonesInUse(ctx *pulumi.Context, parent pulumi.Resource) ([]string, error) {
	tags := names.Tags(ctx.Project(), ctx.Stack())
	tags["SubnetType"] = "Private" // as awsx tags them
	found, err := ec2.GetSubnets(ctx, &ec2.GetSubnetsArgs{Tags: tags}, pulumi.Parent(parent))
	if err != nil {
		return nil, err
	}
	var used []string
	for _, id := range found.Ids {
		subnet, err := ec2.LookupSubnet(ctx, &ec2.LookupSubnetArgs{Id: &id}, pulumi.Parent(parent))
		if err != nil {
			return nil, err
		}
		used = append(used, subnet.AvailabilityZone)
	}
	slices.Sort(used)
	return slices.Compact(used), nil
}
