package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	athenatypes "github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	emrtypes "github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/infra/names"
)

// findLeftovers asks each service itself, since the tagging API goes on listing what was deleted.
func (t *Trial) findLeftovers(ctx context.Context) (string, error) {
	var kinds []string
	var faults []error
	for _, search := range t.searches(ctx) {
		kinds = append(kinds, search.kind)
		if search.err != nil {
			faults = append(faults, fmt.Errorf("looking for %s: %w", search.kind, search.err))
		} else if len(search.found) > 0 {
			faults = append(faults, fmt.Errorf("these %s remain: %s", search.kind, strings.Join(search.found, ", ")))
		}
	}
	return "There are none among " + strings.Join(kinds, ", ") + ".", errors.Join(faults...)
}

type search struct {
	kind  string
	found []string
	err   error
}

// lookFor gathers the names that each page holds.
func lookFor[Page, Options any](ctx context.Context, kind string, pages account.Pager[Page, Options], namesOf func(Page) []string) search {
	found, err := account.All(ctx, pages, namesOf)
	return search{kind, found, err}
}

// starting gives those of the items' names that have a prefix.
func starting[Item any](prefix string, items []Item, nameOf func(Item) *string) (found []string) {
	for _, item := range items {
		if name := aws.ToString(nameOf(item)); name != "" && strings.HasPrefix(name, prefix) {
			found = append(found, name)
		}
	}
	return found
}

// searches leave out a VPC's parts, which cannot outlive it.
func (t *Trial) searches(ctx context.Context) []search {
	prefix, tagged := names.Prefix(t.Stack), account.OfStack(t.Stack)
	addresses := search{kind: "elastic addresses"}
	var allocated *ec2.DescribeAddressesOutput
	if allocated, addresses.err = t.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{Filters: tagged}); addresses.err == nil {
		addresses.found = starting("", allocated.Addresses, func(a ec2types.Address) *string { return a.AllocationId })
	}
	return []search{
		lookFor(ctx, "buckets", s3.NewListBucketsPaginator(t.S3, nil), func(page *s3.ListBucketsOutput) []string {
			return starting(prefix, page.Buckets, func(b s3types.Bucket) *string { return b.Name })
		}),
		lookFor(ctx, "VPCs", ec2.NewDescribeVpcsPaginator(t.EC2, &ec2.DescribeVpcsInput{Filters: tagged}), func(page *ec2.DescribeVpcsOutput) []string {
			return starting("", page.Vpcs, func(v ec2types.Vpc) *string { return v.VpcId })
		}),
		addresses,
		lookFor(ctx, "security groups", ec2.NewDescribeSecurityGroupsPaginator(t.EC2, &ec2.DescribeSecurityGroupsInput{Filters: tagged}),
			func(page *ec2.DescribeSecurityGroupsOutput) []string {
				return starting("", page.SecurityGroups, func(g ec2types.SecurityGroup) *string { return g.GroupId })
			}),
		lookFor(ctx, "roles", iam.NewListRolesPaginator(t.IAM, &iam.ListRolesInput{PathPrefix: aws.String(iamPath)}), func(page *iam.ListRolesOutput) []string {
			return starting(prefix, page.Roles, func(r iamtypes.Role) *string { return r.RoleName })
		}),
		lookFor(ctx, "policies", iam.NewListPoliciesPaginator(t.IAM, &iam.ListPoliciesInput{PathPrefix: aws.String(iamPath), Scope: iamtypes.PolicyScopeTypeLocal}),
			func(page *iam.ListPoliciesOutput) []string {
				return starting(prefix, page.Policies, func(p iamtypes.Policy) *string { return p.PolicyName })
			}),
		lookFor(ctx, "applications", emrserverless.NewListApplicationsPaginator(t.EMR, nil), func(page *emrserverless.ListApplicationsOutput) []string {
			live := slices.DeleteFunc(page.Applications, func(a emrtypes.ApplicationSummary) bool { return a.State == emrtypes.ApplicationStateTerminated })
			return starting(prefix, live, func(a emrtypes.ApplicationSummary) *string { return a.Name })
		}),
		lookFor(ctx, "workgroups", athena.NewListWorkGroupsPaginator(t.Athena, nil), func(page *athena.ListWorkGroupsOutput) []string {
			return starting(prefix, page.WorkGroups, func(w athenatypes.WorkGroupSummary) *string { return w.Name })
		}),
		lookFor(ctx, "databases", athena.NewListDatabasesPaginator(t.Athena, &athena.ListDatabasesInput{CatalogName: aws.String("AwsDataCatalog")}),
			func(page *athena.ListDatabasesOutput) []string {
				return starting(names.Database(t.Stack), page.DatabaseList, func(d athenatypes.Database) *string { return d.Name })
			}),
	}
}
