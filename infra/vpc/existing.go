package vpc

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/internal/zones"
)

// existingSubnets checks at preview what would otherwise fail halfway through an update.
func existingSubnets(ctx *pulumi.Context, ids []string, parent pulumi.Resource) (subnets, error) {
	var vpcID string
	for _, id := range ids {
		subnet, err := ec2.LookupSubnet(ctx, &ec2.LookupSubnetArgs{Id: &id}, pulumi.Parent(parent))
		switch {
		case err != nil:
			return subnets{}, fmt.Errorf("setting subnetIds: looking up %s: %w", id, err)
		case !zones.Supported(subnet.AvailabilityZoneId):
			return subnets{}, fmt.Errorf("setting subnetIds: %s is in zone %s, where EMR Serverless does not run", id, subnet.AvailabilityZoneId)
		case vpcID != "" && subnet.VpcId != vpcID:
			return subnets{}, fmt.Errorf("setting subnetIds must name subnets of one VPC, but %s is in %s and %s in %s", ids[0], vpcID, id, subnet.VpcId)
		}
		vpcID = subnet.VpcId
	}
	return subnets{vpcID: pulumi.String(vpcID), ids: pulumi.ToStringArray(ids)}, nil
}
