// Package detachment is the PolicyDetachment resource.
package detachment

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/provider/internal/cloud"
)

// Args are the resource's inputs, and all of its state. A change replaces it.
type Args struct {
	PolicyARN string `pulumi:"policyArn"`
}

// Resource implements PolicyDetachment.
type Resource struct{ AWS *cloud.Clients }

var (
	_ infer.CustomResource[Args, Args] = (*Resource)(nil)
	_ infer.CustomDelete[Args]         = (*Resource)(nil)
)

// Annotate names the resource.
func (r *Resource) Annotate(a infer.Annotator) {
	a.SetToken("index", "PolicyDetachment")
	a.Describe(r, "Detaches a managed policy from every role, user and group before the policy is deleted.")
}

// Create only records the policy.
func (*Resource) Create(_ context.Context, req infer.CreateRequest[Args]) (infer.CreateResponse[Args], error) {
	return infer.CreateResponse[Args]{ID: req.Name, Output: req.Inputs}, nil
}

// Delete detaches the policy, and names each who had it.
func (r *Resource) Delete(ctx context.Context, req infer.DeleteRequest[Args]) (infer.DeleteResponse, error) {
	policy := &req.State.PolicyARN
	var holders iam.ListEntitiesForPolicyOutput
	pages := iam.NewListEntitiesForPolicyPaginator(r.AWS.IAM, &iam.ListEntitiesForPolicyInput{PolicyArn: policy})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return infer.DeleteResponse{}, unlessGone(err, "listing who has "+*policy)
		}
		holders.PolicyRoles = append(holders.PolicyRoles, page.PolicyRoles...)
		holders.PolicyUsers = append(holders.PolicyUsers, page.PolicyUsers...)
		holders.PolicyGroups = append(holders.PolicyGroups, page.PolicyGroups...)
	}

	var faults []error
	report := func(holder string, err error) {
		if err == nil {
			p.GetLogger(ctx).Infof("Detached the policy from the %s.", holder)
		}
		faults = append(faults, unlessGone(err, "detaching "+*policy+" from the "+holder))
	}
	for _, role := range holders.PolicyRoles {
		_, err := r.AWS.IAM.DetachRolePolicy(ctx, &iam.DetachRolePolicyInput{PolicyArn: policy, RoleName: role.RoleName})
		report("role "+*role.RoleName, err)
	}
	for _, user := range holders.PolicyUsers {
		_, err := r.AWS.IAM.DetachUserPolicy(ctx, &iam.DetachUserPolicyInput{PolicyArn: policy, UserName: user.UserName})
		report("user "+*user.UserName, err)
	}
	for _, group := range holders.PolicyGroups {
		_, err := r.AWS.IAM.DetachGroupPolicy(ctx, &iam.DetachGroupPolicyInput{PolicyArn: policy, GroupName: group.GroupName})
		report("group "+*group.GroupName, err)
	}
	return infer.DeleteResponse{}, errors.Join(faults...)
}

func unlessGone(err error, action string) error {
	if _, isGone := errors.AsType[*types.NoSuchEntityException](err); err == nil || isGone {
		return nil
	}
	return fmt.Errorf("%s: %w", action, err)
}
