// Package cloud connects to AWS, and holds the calls that the resources share.
package cloud

import (
	"context"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"chatlake/internal/awsconfig"
	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
)

// requestTimeout turns a connection that hangs into an error that is retried.
const requestTimeout = time.Minute

// Clients are all that the provider asks of AWS.
type Clients struct {
	EMR     EMR
	S3      S3
	Bedrock Bedrock
	IAM     *iam.Client
}

// Connect makes the clients. It sends no request.
func Connect(ctx context.Context, settings awsconfig.Settings) (Clients, error) {
	base, err := awsconfig.Load(ctx, settings,
		config.WithRetryer(awsretry.NewRetryer),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(requestTimeout)))
	if err != nil {
		return Clients{}, err
	}
	return Clients{
		EMR: emrserverless.NewFromConfig(base, func(o *emrserverless.Options) {
			o.BaseEndpoint = settings.Endpoint("emrserverless", o.BaseEndpoint)
		}),
		IAM: iam.NewFromConfig(base, func(o *iam.Options) { o.BaseEndpoint = settings.Endpoint("iam", o.BaseEndpoint) }),
		S3:  s3.NewFromConfig(base, settings.S3Options),
		Bedrock: bedrock.NewFromConfig(base, func(o *bedrock.Options) {
			o.BaseEndpoint = settings.Endpoint("bedrock", o.BaseEndpoint)
			// The SDK would otherwise prefer an API key in AWS_BEARER_TOKEN_BEDROCK, which may be another account's.
			o.AuthSchemePreference = []string{"sigv4"}
		}),
	}, nil
}

type emrOption = func(*emrserverless.Options)

// EMR is the part of EMR Serverless that the provider uses.
type EMR interface {
	emrruns.EMR
	UpdateApplication(context.Context, *emrserverless.UpdateApplicationInput, ...emrOption) (*emrserverless.UpdateApplicationOutput, error)
	StopApplication(context.Context, *emrserverless.StopApplicationInput, ...emrOption) (*emrserverless.StopApplicationOutput, error)
	DeleteApplication(context.Context, *emrserverless.DeleteApplicationInput, ...emrOption) (*emrserverless.DeleteApplicationOutput, error)
	CancelJobRun(context.Context, *emrserverless.CancelJobRunInput, ...emrOption) (*emrserverless.CancelJobRunOutput, error)
	emrserverless.ListApplicationsAPIClient
}

// S3 is the part of S3 that the provider uses.
type S3 interface {
	GetObject(context.Context, *s3.GetObjectInput, ...func(*s3.Options)) (*s3.GetObjectOutput, error)
	s3.ListObjectsV2APIClient
}

// Bedrock is the part of Amazon Bedrock that the provider uses.
type Bedrock interface {
	GetModelInvocationLoggingConfiguration(context.Context, *bedrock.GetModelInvocationLoggingConfigurationInput,
		...func(*bedrock.Options)) (*bedrock.GetModelInvocationLoggingConfigurationOutput, error)
	PutModelInvocationLoggingConfiguration(context.Context, *bedrock.PutModelInvocationLoggingConfigurationInput,
		...func(*bedrock.Options)) (*bedrock.PutModelInvocationLoggingConfigurationOutput, error)
	DeleteModelInvocationLoggingConfiguration(context.Context, *bedrock.DeleteModelInvocationLoggingConfigurationInput,
		...func(*bedrock.Options)) (*bedrock.DeleteModelInvocationLoggingConfigurationOutput, error)
}
