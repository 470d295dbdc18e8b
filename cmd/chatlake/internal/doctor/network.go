package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/infra/config"
	"chatlake/internal/zones"
)

const withoutOwnNetwork = "set network to existing or none"

func (d Doctor) networkChecks() []check {
	if d.Settings.Network.Mode == config.NetworkCreate {
		return []check{
			{"Zones", "ec2:DescribeAvailabilityZones", d.twoZones},
			{"VPCs", "ec2:DescribeVpcs and " + readQuotas, d.spareVPC},
			{"Elastic addresses", "ec2:DescribeAddresses and " + readQuotas, d.spareAddress},
		}
	}
	var checks []check
	for _, id := range d.Settings.Network.SubnetIDs {
		checks = append(checks, check{"Subnet", "ec2:DescribeSubnets and ec2:DescribeRouteTables", func(ctx context.Context) (Finding, error) {
			return d.subnet(ctx, id)
		}})
	}
	return checks
}

func (d Doctor) twoZones(ctx context.Context) (Finding, error) {
	found, err := d.EC2.DescribeAvailabilityZones(ctx, nil)
	if err != nil {
		return Finding{}, err
	}
	usable := len(slices.DeleteFunc(found.AvailabilityZones, func(z types.AvailabilityZone) bool { return !zones.Supported(aws.ToString(z.ZoneId)) }))
	if usable < 2 {
		return Problem.because("The stack's network needs two zones with EMR Serverless, and the account has %d here.", usable).
			advise("Choose another region, or %s.", withoutOwnNetwork)
	}
	return ok("EMR Serverless runs in %d of the region's zones.", usable)
}

func (d Doctor) spareVPC(ctx context.Context) (Finding, error) {
	return d.spare(ctx, "VPCs", vpcQuota, func(filters []types.Filter) (int, error) {
		vpcs, err := account.All(ctx, ec2.NewDescribeVpcsPaginator(d.EC2, &ec2.DescribeVpcsInput{Filters: filters}),
			func(page *ec2.DescribeVpcsOutput) []types.Vpc { return page.Vpcs })
		return len(vpcs), err
	})
}

func (d Doctor) spareAddress(ctx context.Context) (Finding, error) {
	return d.spare(ctx, "elastic addresses", addressQuota, func(filters []types.Filter) (int, error) {
		found, err := d.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{Filters: filters})
		if err != nil {
			return 0, err
		}
		return len(slices.DeleteFunc(found.Addresses, outsideQuota)), nil
	})
}

// outsideQuota tells the addresses that a service such as a load balancer holds, and those of the company's own pools.
func outsideQuota(address types.Address) bool {
	return address.ServiceManaged != "" || strings.HasPrefix(aws.ToString(address.PublicIpv4Pool), "ipv4pool-")
}

// spare checks that the quota has room for the one that the stack needs.
func (d Doctor) spare(ctx context.Context, things string, q quota, count func([]types.Filter) (int, error)) (Finding, error) {
	own, err := count(account.OfStack(d.Stack))
	if err != nil {
		return Finding{}, err
	}
	if own > 0 {
		return ok("The stack already has the one that it needs.")
	}
	used, err := count(nil)
	if err != nil {
		return Finding{}, err
	}
	limit, err := d.limit(ctx, q)
	if err != nil {
		return Finding{}, err
	}
	if used >= limit {
		return Problem.because("The region has %d of its %d %s in use, and the stack needs one.", used, limit, things).
			advise("Free one, %s, or ask for more: %s", withoutOwnNetwork, d.raise(q, used+1))
	}
	return ok("The region has %d of its %d %s in use, and the stack needs one.", used, limit, things)
}

func (d Doctor) subnet(ctx context.Context, id string) (Finding, error) {
	found, err := d.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: account.Filter("subnet-id", id)})
	if err != nil {
		return Finding{}, err
	}
	if len(found.Subnets) == 0 {
		return Problem.because("%s does not exist in %s.", id, d.Region).advise("Correct subnetIds or aws:region.")
	}
	subnet, workers := found.Subnets[0], 1+d.Settings.Compute.MaxExecutors
	if zone := aws.ToString(subnet.AvailabilityZoneId); !zones.Supported(zone) {
		return Problem.because("%s is in zone %s, where EMR Serverless does not run.", id, zone).advise("Take it out of subnetIds.")
	}
	if free := int(aws.ToInt32(subnet.AvailableIpAddressCount)); free < workers {
		return Problem.because("%s has %d free addresses, and a run needs one for each of up to %d workers.", id, free, workers).
			advise("Use a larger subnet, or lower maxExecutors.")
	}
	tables, err := account.All(ctx,
		ec2.NewDescribeRouteTablesPaginator(d.EC2, &ec2.DescribeRouteTablesInput{Filters: account.Filter("vpc-id", *subnet.VpcId)}),
		func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
	if err != nil {
		return Finding{}, err
	}
	return wayOut(id, routesOf(id, tables))
}

// routesOf gives the routes of the subnet's own table, or else of its VPC's main one.
func routesOf(subnet string, tables []types.RouteTable) (routes []types.Route) {
	for _, table := range tables {
		for _, association := range table.Associations {
			if aws.ToString(association.SubnetId) == subnet {
				return table.Routes
			}
			if aws.ToBool(association.Main) {
				routes = table.Routes
			}
		}
	}
	return routes
}

func wayOut(subnet string, routes []types.Route) (Finding, error) {
	i := slices.IndexFunc(routes, func(route types.Route) bool {
		return aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" && route.State != types.RouteStateBlackhole
	})
	if i < 0 {
		return Problem.because("%s has no working route to the internet, which the job needs to fetch its packages and models.", subnet).
			advise("Add a route through a NAT gateway, or set network to none.")
	}
	return ok("%s is in a supported zone, and has a route to the internet.", subnet)
}
