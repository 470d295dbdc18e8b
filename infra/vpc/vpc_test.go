package vpc_test

import (
	"net/url"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/vpc"
)

var functions = mocks.Functions{
	"aws:index/getAvailabilityZones:getAvailabilityZones": func(resource.PropertyMap) map[string]any {
		return map[string]any{
			"names":   []any{"us-east-1a", "us-east-1b", "us-east-1c", "us-east-1d"},
			"zoneIds": []any{"use1-az3", "use1-az1", "use1-az2", "use1-az4"},
		}
	},
	"aws:ec2/getSubnet:getSubnet": func(args resource.PropertyMap) map[string]any {
		return map[string]map[string]any{
			"subnet-a": {"vpcId": "vpc-1", "availabilityZoneId": "use1-az1"},
			"subnet-b": {"vpcId": "vpc-1", "availabilityZoneId": "use1-az2"},
			"subnet-c": {"vpcId": "vpc-2", "availabilityZoneId": "use1-az2"},
			"subnet-d": {"vpcId": "vpc-1", "availabilityZoneId": "use1-az3"},
		}[args["id"].StringValue()]
	},
}

func join(network config.Network, lineage *url.URL) (stack *mocks.Stack, made *vpc.Network, err error) {
	stack = &mocks.Stack{Functions: functions}
	err = stack.Run(func(ctx *pulumi.Context) (err error) {
		made, err = vpc.New(ctx, "network", vpc.Args{Network: network, LineageURL: lineage})
		return err
	})
	return stack, made, err
}

func existing(ids ...string) config.Network {
	return config.Network{Mode: config.NetworkExisting, SubnetIDs: ids}
}

// references turns a resource into what awsx returns for a list of its children.
func references(t *testing.T, child pulumi.CustomResource) resource.PropertyValue {
	t.Helper()
	urn, err := internals.UnsafeAwaitOutput(t.Context(), child.URN())
	require.NoError(t, err)
	return resource.NewProperty([]resource.PropertyValue{
		resource.MakeCustomResourceReference(resource.URN(urn.Value.(pulumi.URN)), "id", ""),
	})
}

func create(t *testing.T, functions mocks.Functions) *mocks.Stack {
	t.Helper()
	stack := &mocks.Stack{Functions: functions}
	require.NoError(t, stack.Run(func(ctx *pulumi.Context) error {
		table, err := ec2.NewRouteTable(ctx, "private", &ec2.RouteTableArgs{VpcId: pulumi.String("vpc-1")})
		require.NoError(t, err)
		route, err := ec2.NewRoute(ctx, "nat", &ec2.RouteArgs{RouteTableId: table.ID()})
		require.NoError(t, err)
		stack.Outputs = map[string]resource.PropertyMap{
			"awsx:ec2:Vpc": {"routeTables": references(t, table), "routes": references(t, route)},
		}
		_, err = vpc.New(ctx, "network", vpc.Args{Account: account.Account{Region: "us-east-1"}, Network: config.Defaults().Network})
		return err
	}))
	return stack
}

func TestANewNetworkHasTwoSupportedZonesOneNATAndARoutedEndpoint(t *testing.T) {
	stack := create(t, functions)

	network := stack.One(t, "awsx:ec2:Vpc")
	assert.Equal(t, []any{"us-east-1b", "us-east-1c"}, network.Get("availabilityZoneNames"))
	assert.Equal(t, "Single", network.Get("natGateways.strategy"))
	endpoint := stack.One(t, ":VpcEndpoint")
	assert.Equal(t, "com.amazonaws.us-east-1.s3", endpoint.Get("serviceName"))
	assert.Equal(t, []any{"private-id"}, endpoint.Get("routeTableIds"))
	assert.True(t, endpoint.Needs(stack.One(t, ":Route")))
}

func TestSubnetsStayInTheirZones(t *testing.T) {
	for _, c := range []struct{ inUse, want []any }{
		{nil, []any{"1b", "1c"}},
		{[]any{"1b", "1a"}, []any{"1a", "1b"}},
		{[]any{"1d"}, []any{"1b", "1d"}},
	} {
		stack := create(t, mocks.Functions{
			"aws:index/getAvailabilityZones:getAvailabilityZones": func(resource.PropertyMap) map[string]any {
				return map[string]any{
					"names":   []any{"1a", "1b", "1c", "1d"},
					"zoneIds": []any{"apne1-az3", "apne1-az4", "apne1-az1", "apne1-az2"},
				}
			},
			"aws:ec2/getSubnets:getSubnets": func(args resource.PropertyMap) map[string]any {
				assert.Equal(t, "test", args["tags"].ObjectValue()["chatlake:stack"].StringValue())
				return map[string]any{"ids": c.inUse}
			},
			"aws:ec2/getSubnet:getSubnet": func(args resource.PropertyMap) map[string]any {
				return map[string]any{"availabilityZone": args["id"].StringValue()}
			},
		})
		assert.Equal(t, c.want, stack.One(t, "awsx:ec2:Vpc").Get("availabilityZoneNames"))
	}
}

func TestWorkersTakeNothingFromOutsideAndReachOnlyTheirPorts(t *testing.T) {
	for address, want := range map[string][]any{
		"https://example.com":     {0.0, 443.0},
		"http://example.com":      {0.0, 443.0, 80.0},
		"http://example.com:5000": {0.0, 443.0, 5000.0},
	} {
		lineage, err := url.Parse(address)
		require.NoError(t, err)
		stack, _, err := join(existing("subnet-a", "subnet-b"), lineage)
		require.NoError(t, err)
		stack.RequireAllUnder(t, "chatlake:vpc:Network")
		assert.Empty(t, stack.All(":Vpc"))

		group := stack.One(t, ":SecurityGroup")
		assert.Equal(t, "vpc-1", group.Get("vpcId"))
		assert.Len(t, group.Get("ingress"), 1)
		assert.Equal(t, true, group.Get("ingress[0].self"))
		assert.Nil(t, group.Get("ingress[0].cidrBlocks"))
		var ports []any
		for _, rule := range group.Get("egress").([]any) {
			ports = append(ports, rule.(map[string]any)["toPort"])
		}
		assert.Equal(t, want, ports)
	}
}

func TestUnusableSubnetsAreRefused(t *testing.T) {
	_, _, err := join(existing("subnet-a", "subnet-c"), nil)
	require.ErrorContains(t, err, "subnets of one VPC")
	_, _, err = join(existing("subnet-d"), nil)
	require.ErrorContains(t, err, "use1-az3")
}

func TestNoNetworkCreatesNothing(t *testing.T) {
	stack, made, err := join(config.Network{Mode: config.NetworkNone}, nil)
	require.NoError(t, err)
	assert.Len(t, stack.All(""), 1, "the component alone")
	assert.Nil(t, made.SubnetIDs)
}

func TestAMistypedNetworkIsRefusedAndNotCreated(t *testing.T) {
	for message, network := range map[string]config.Network{
		"create, existing, none":        {Mode: "off"},
		"needs subnetIds":               existing(),
		"only when network is existing": {SubnetIDs: []string{"subnet-a"}},
	} {
		stack, _, err := join(network, nil)
		require.ErrorContains(t, err, message)
		assert.Empty(t, stack.All(""))
	}
}
