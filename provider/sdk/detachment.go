package sdk

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// PolicyDetachmentArgs name a managed policy of the stack.
type PolicyDetachmentArgs struct {
	PolicyARN pulumi.StringInput `pulumi:"policyArn"`
}

// PolicyDetachment does nothing until it is deleted. It then detaches the policy from whoever has it,
// since IAM deletes no policy that is attached.
type PolicyDetachment struct {
	pulumi.CustomResourceState
}

// NewPolicyDetachment registers a detachment.
func NewPolicyDetachment(ctx *pulumi.Context, name string, args *PolicyDetachmentArgs, opts ...pulumi.ResourceOption) (*PolicyDetachment, error) {
	detachment := &PolicyDetachment{}
	if err := ctx.RegisterResource("chatlake:index:PolicyDetachment", name, inputsOf(args), detachment, opts...); err != nil {
		return nil, fmt.Errorf("registering policy detachment %s: %w", name, err)
	}
	return detachment, nil
}
