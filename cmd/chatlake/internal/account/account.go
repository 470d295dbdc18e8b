// Package account holds the AWS clients of the commands that look at a whole account.
package account

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/lakeformation"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"chatlake/internal/awsconfig"
)

// Account is one account and region, as one caller sees it.
type Account struct {
	Caller arn.ARN
	Region string

	Athena        *athena.Client
	Bedrock       *bedrock.Client
	EC2           *ec2.Client
	EMR           *emrserverless.Client
	IAM           *iam.Client
	KMS           *kms.Client
	LakeFormation *lakeformation.Client
	Quotas        *servicequotas.Client
	S3            *s3.Client
	STS           *sts.Client
}

// SignIn signs in as a stack with these settings would.
func SignIn(ctx context.Context, settings awsconfig.Settings) (*Account, error) {
	base, err := awsconfig.Load(ctx, settings)
	if err != nil {
		return nil, err
	}
	at := func(service string) aws.Config {
		config := base.Copy()
		config.BaseEndpoint = settings.Endpoint(service, base.BaseEndpoint)
		return config
	}
	a := &Account{
		Region: base.Region,
		Athena: athena.NewFromConfig(at("athena")), EC2: ec2.NewFromConfig(at("ec2")),
		EMR: emrserverless.NewFromConfig(at("emrserverless")), IAM: iam.NewFromConfig(at("iam")),
		KMS: kms.NewFromConfig(at("kms")), LakeFormation: lakeformation.NewFromConfig(at("lakeformation")),
		Quotas: servicequotas.NewFromConfig(at("servicequotas")), S3: s3.NewFromConfig(base, settings.S3Options),
		STS:     sts.NewFromConfig(at("sts")),
		Bedrock: bedrock.NewFromConfig(at("bedrock"), func(o *bedrock.Options) { o.AuthSchemePreference = []string{"sigv4"} }),
	}
	identity, err := a.STS.GetCallerIdentity(ctx, nil)
	if err == nil {
		a.Caller, err = arn.Parse(aws.ToString(identity.Arn))
	}
	if err != nil {
		return nil, fmt.Errorf("signing in to AWS: %w\nCheck your credentials, and the settings aws:profile and aws:assumeRole", err)
	}
	return a, nil
}

// HasCode tells whether AWS refused a call with one of these error codes.
func HasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode())
}

// Denied tells whether a call failed for want of a permission.
func Denied(err error) bool {
	return HasCode(err, "AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "Forbidden")
}

// Filter is an EC2 filter with one value.
func Filter(name, value string) []ec2types.Filter {
	return []ec2types.Filter{{Name: &name, Values: []string{value}}}
}

// OfStack is the EC2 filter for what a stack made.
func OfStack(stack string) []ec2types.Filter { return Filter("tag:chatlake:stack", stack) }

// Pager is what the SDK's paginators have in common.
type Pager[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

// All joins the items of every page.
func All[Page, Options, Item any](ctx context.Context, pages Pager[Page, Options], items func(Page) []Item) ([]Item, error) {
	var all []Item
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, items(page)...)
	}
	return all, nil
}
