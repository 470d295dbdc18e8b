// Package vpc provides the network that the job runs in.
package vpc

import (
	"fmt"
	"net/url"
	"strconv"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/account"
	"chatlake/infra/config"
)

const httpsPort = 443

// Args configures a Network.
type Args struct {
	Account account.Account
	// Prefix starts the security group's name.
	Prefix  string
	Network config.Network
	// LineageURL, if not nil, has its port opened outwards besides HTTPS.
	LineageURL *url.URL
}

// Network is private subnets and a security group. In the mode "none", both fields are nil.
type Network struct {
	pulumi.ResourceState

	SubnetIDs       pulumi.StringArrayInput
	SecurityGroupID pulumi.StringInput
}

// subnets is where the workers go.
type subnets struct {
	vpcID pulumi.StringInput
	ids   pulumi.StringArrayInput
}

// New creates a network, joins an existing one, or does without.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Network, error) {
	err := args.Network.Check()
	if err != nil {
		return nil, fmt.Errorf("network %s: %w", name, err)
	}
	n := &Network{}
	if err := ctx.RegisterComponentResource("chatlake:vpc:Network", name, n, opts...); err != nil {
		return nil, fmt.Errorf("registering network %s: %w", name, err)
	}

	var private subnets
	switch args.Network.Mode {
	case config.NetworkNone:
		return n, ctx.RegisterResourceOutputs(n, pulumi.Map{})
	case config.NetworkExisting:
		private, err = existingSubnets(ctx, args.Network.SubnetIDs, n)
	default:
		private, err = newSubnets(ctx, name, args, n)
	}
	if err != nil {
		return nil, err
	}

	group, err := newSecurityGroup(ctx, name, args, private.vpcID, n)
	if err != nil {
		return nil, fmt.Errorf("creating security group %s: %w", name, err)
	}
	n.SubnetIDs, n.SecurityGroupID = private.ids, group.ID().ToStringOutput()
	return n, ctx.RegisterResourceOutputs(n, pulumi.Map{"subnetIds": n.SubnetIDs, "securityGroupId": n.SecurityGroupID})
}

// newSecurityGroup lets the workers reach each other, and lets nothing else in.
func newSecurityGroup(ctx *pulumi.Context, name string, args Args, vpcID pulumi.StringInput, parent pulumi.Resource) (*ec2.SecurityGroup, error) {
	const everyProtocol = pulumi.String("-1")
	egress := ec2.SecurityGroupEgressArray{
		ec2.SecurityGroupEgressArgs{
			Description: pulumi.String("Other workers"), Self: pulumi.Bool(true),
			Protocol: everyProtocol, FromPort: pulumi.Int(0), ToPort: pulumi.Int(0),
		},
		outbound("AWS and the listener download", httpsPort),
	}
	if port := portOf(args.LineageURL); port != httpsPort {
		egress = append(egress, outbound("The lineage receiver", port))
	}
	return ec2.NewSecurityGroup(ctx, name, &ec2.SecurityGroupArgs{
		NamePrefix:  pulumi.String(args.Prefix + "-"),
		Description: pulumi.String("Workers of the chatlake job"),
		VpcId:       vpcID,
		Egress:      egress,
		Ingress: ec2.SecurityGroupIngressArray{ec2.SecurityGroupIngressArgs{
			Description: pulumi.String("Other workers"), Self: pulumi.Bool(true),
			Protocol: everyProtocol, FromPort: pulumi.Int(0), ToPort: pulumi.Int(0),
		}},
	}, pulumi.Parent(parent),
		// The group cannot go until AWS has released the workers' network interfaces.
		pulumi.Timeouts(&pulumi.CustomTimeouts{Delete: "45m"}))
}

func outbound(description string, port int) ec2.SecurityGroupEgressArgs {
	return ec2.SecurityGroupEgressArgs{
		Description: pulumi.String(description), CidrBlocks: pulumi.ToStringArray([]string{"0.0.0.0/0"}),
		Protocol: pulumi.String("tcp"), FromPort: pulumi.Int(port), ToPort: pulumi.Int(port),
	}
}

func portOf(address *url.URL) int {
	if address == nil {
		return httpsPort
	}
	if port, err := strconv.Atoi(address.Port()); err == nil {
		return port
	}
	if address.Scheme == "http" {
		return 80
	}
	return httpsPort
}
