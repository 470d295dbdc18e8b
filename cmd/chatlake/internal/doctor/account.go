package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lakeformation/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/infra/names"
	"chatlake/internal/awssettings"
)

// A quota is known to Service Quotas by two codes.
type quota struct{ service, code string }

var (
	vCPUQuota    = quota{"emr-serverless", "L-D05C8A75"}
	vpcQuota     = quota{"vpc", "L-F678F1CE"}
	addressQuota = quota{"ec2", "L-0263D0A3"}
)

const readQuotas = "servicequotas:GetServiceQuota"

func (d Doctor) accountChecks() []check {
	return []check{
		{"Account", "", d.identity},
		{"Region", "emr-serverless:ListApplications", d.region},
		{"vCPU quota", readQuotas, d.vCPUs},
		{"Service-linked role", "iam:GetRole", d.serviceLinkedRole},
		{"Lake Formation", "lakeformation:GetDataLakeSettings", d.lakeFormation},
	}
}

func (d Doctor) identity(context.Context) (Finding, error) {
	var guards struct {
		Allowed   []string `pulumi:"allowedAccountIds"`
		Forbidden []string `pulumi:"forbiddenAccountIds"`
	}
	if _, err := awssettings.Decode(d.AWSSetting, &guards); err != nil {
		return Problem.because("The setting %v.", err).advise("Correct it.")
	}
	id := d.Caller.AccountID
	if slices.Contains(guards.Forbidden, id) || len(guards.Allowed) > 0 && !slices.Contains(guards.Allowed, id) {
		return Problem.because("You are signed in to %s, which aws:allowedAccountIds or aws:forbiddenAccountIds rules out.", id).
			advise("Sign in to the account that the stack is meant for.")
	}
	return ok("You are signed in to %s as %s.", id, d.Caller.Resource)
}

func (d Doctor) region(ctx context.Context) (Finding, error) {
	_, err := d.EMR.ListApplications(ctx, nil)
	if lookup, failed := errors.AsType[*net.DNSError](err); failed && lookup.IsNotFound {
		return Problem.because("EMR Serverless has no endpoint in %s.", d.Region).advise("Set aws:region to a region that has it.")
	}
	if err != nil {
		return Finding{}, err
	}
	return ok("EMR Serverless answers in %s.", d.Region)
}

func (d Doctor) vCPUs(ctx context.Context) (Finding, error) {
	limit, err := d.limit(ctx, vCPUQuota)
	if err != nil {
		return Finding{}, err
	}
	compute := d.Settings.Compute
	need := compute.Driver.Cores + compute.MaxExecutors*compute.Executor.Cores
	if need > limit {
		return Problem.because("The driver and %d executors need %d vCPU, but the account may use %d at once.", compute.MaxExecutors, need, limit).
			advise("Lower maxExecutors, executorCores or driverCores, or ask for more: %s", d.raise(vCPUQuota, need))
	}
	return ok("The workers need up to %d of the %d vCPU that the account may use at once.", need, limit)
}

// limit falls back on AWS's default, which is all there is for a quota that was never applied to the account.
func (d Doctor) limit(ctx context.Context, q quota) (int, error) {
	applied, err := d.Quotas.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.code})
	if err == nil {
		return int(aws.ToFloat64(applied.Quota.Value)), nil
	}
	if !account.HasCode(err, "NoSuchResourceException") {
		return 0, err
	}
	usual, err := d.Quotas.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &q.service, QuotaCode: &q.code})
	if err != nil {
		return 0, err
	}
	return int(aws.ToFloat64(usual.Quota.Value)), nil
}

func (d Doctor) raise(q quota, to int) string {
	return fmt.Sprintf("aws service-quotas request-service-quota-increase --region %s --service-code %s --quota-code %s --desired-value %d",
		d.Region, q.service, q.code, to)
}

func (d Doctor) serviceLinkedRole(ctx context.Context) (Finding, error) {
	const role = "AWSServiceRoleForAmazonEMRServerless"
	_, err := d.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: aws.String(role)})
	if account.HasCode(err, "NoSuchEntity") {
		return Warning.because("The account has no %s yet, so the first update will create it.", role).
			advise("If you lack iam:CreateServiceLinkedRole, ask an administrator to run: " +
				"aws iam create-service-linked-role --aws-service-name ops.emr-serverless.amazonaws.com")
	}
	if err != nil {
		return Finding{}, err
	}
	return ok("%s exists.", role)
}

func (d Doctor) lakeFormation(ctx context.Context) (Finding, error) {
	answer, err := d.LakeFormation.GetDataLakeSettings(ctx, nil)
	if err != nil {
		return Finding{}, err
	}
	settings := answer.DataLakeSettings
	if slices.ContainsFunc(settings.CreateDatabaseDefaultPermissions, leavesAllToIAM) &&
		slices.ContainsFunc(settings.CreateTableDefaultPermissions, leavesAllToIAM) {
		return ok("New databases and tables are governed by IAM alone.")
	}
	return Warning.because("Lake Formation governs new databases or tables here, so the stack's IAM policies are not enough.").
		advise("Ask its administrator to let you create a database, and then to grant %s to the job's role and to those who query. "+
			"Or have them turn on \"Use only IAM access control\" for new databases and tables.", names.Database(d.Stack))
}

func leavesAllToIAM(grant types.PrincipalPermissions) bool {
	return grant.Principal != nil && aws.ToString(grant.Principal.DataLakePrincipalIdentifier) == "IAM_ALLOWED_PRINCIPALS" &&
		slices.Contains(grant.Permissions, types.PermissionAll)
}
