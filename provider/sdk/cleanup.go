package sdk

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// ApplicationCleanupArgs describe the application that is to be cleaned up.
type ApplicationCleanupArgs struct {
	Name pulumi.StringInput `pulumi:"name"`
	// SubnetIDs and SecurityGroupID are the application's, if it has any. They outlast the cleanup.
	SubnetIDs       pulumi.StringArrayInput `pulumi:"subnetIds"`
	SecurityGroupID pulumi.StringInput      `pulumi:"securityGroupId"`
}

// ApplicationCleanup deletes an application when the stack is destroyed, in pulumi-aws's place. That one
// fails on an application that somebody has deleted, and misses one whose creation was killed.
//
// Register it first. Then give the application its Tags, and pulumi.DeletedWith(cleanup).
type ApplicationCleanup struct {
	pulumi.CustomResourceState
}

// Tags mark an application as this cleanup's. It touches no other.
func (c *ApplicationCleanup) Tags() pulumi.StringMap {
	return pulumi.StringMap{"chatlake:cleanup": c.ID().ToStringOutput()}
}

// NewApplicationCleanup registers a cleanup.
func NewApplicationCleanup(
	ctx *pulumi.Context, name string, args *ApplicationCleanupArgs, opts ...pulumi.ResourceOption,
) (*ApplicationCleanup, error) {
	cleanup := &ApplicationCleanup{}
	if err := ctx.RegisterResource("chatlake:index:ApplicationCleanup", name, inputsOf(args), cleanup, opts...); err != nil {
		return nil, fmt.Errorf("registering application cleanup %s: %w", name, err)
	}
	return cleanup, nil
}
