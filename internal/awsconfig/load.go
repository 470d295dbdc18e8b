package awsconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
)

// Load resolves the region and credentials. It sends no request.
func Load(ctx context.Context, s Settings, options ...func(*config.LoadOptions) error) (aws.Config, error) {
	base, err := config.LoadDefaultConfig(ctx, append(s.loadOptions(), options...)...)
	if err != nil {
		return base, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if base.Region == "" {
		return base, errors.New("no AWS region: set aws:region")
	}
	if s.AssumeRole != nil && aws.ToString(s.AssumeRole.RoleARN) != "" {
		base.Credentials, err = roleCredentials(*s.AssumeRole, sts.NewFromConfig(base, func(o *sts.Options) {
			o.Region = cmp.Or(aws.ToString(s.STSRegion), o.Region)
			o.BaseEndpoint = s.Endpoint("sts", o.BaseEndpoint)
		}))
	}
	return base, err
}

// Endpoint is the URL that aws:endpoints gives a service, or else the one that its client already has.
func (s Settings) Endpoint(service string, otherwise *string) *string {
	for _, block := range s.Endpoints {
		if url := block[service]; url != "" {
			return &url
		}
	}
	return otherwise
}

// S3Options apply the settings to an S3 client.
func (s Settings) S3Options(o *s3.Options) {
	o.BaseEndpoint = s.Endpoint("s3", s.Endpoint("s3api", o.BaseEndpoint))
	o.UsePathStyle = aws.ToBool(s.S3UsePathStyle)
	o.DisableLogOutputChecksumValidationSkipped = true
}

func (s Settings) loadOptions() []func(*config.LoadOptions) error {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(aws.ToString(s.Region)),
		config.WithSharedConfigProfile(aws.ToString(s.Profile)),
		config.WithSharedConfigFiles(expandPaths(s.SharedConfigFiles)),
		config.WithSharedCredentialsFiles(expandPaths(s.SharedCredentialsFiles)),
	}
	if key := aws.ToString(s.AccessKey); key != "" {
		options = append(options, config.WithCredentialsProvider(
			credentials.NewStaticCredentialsProvider(key, aws.ToString(s.SecretKey), aws.ToString(s.Token))))
	}
	if aws.ToBool(s.SkipMetadataAPICheck) {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if aws.ToBool(s.UseDualstackEndpoint) {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	if aws.ToBool(s.UseFIPSEndpoint) {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	return options
}

// expandPaths resolves variables and ~ as pulumi-aws does. The AWS SDK would skip such a file without a
// word, and sign in as somebody else.
func expandPaths(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		path = os.ExpandEnv(path)
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
			path = filepath.Join(home, path[1:])
		}
		expanded = append(expanded, path)
	}
	return expanded
}

func roleCredentials(r AssumeRole, client *sts.Client) (aws.CredentialsProvider, error) {
	duration, err := time.ParseDuration(cmp.Or(aws.ToString(r.Duration), "15m"))
	if err != nil {
		return nil, fmt.Errorf("reading assumeRole.duration: %w", err)
	}
	role := stscreds.NewAssumeRoleProvider(client, *r.RoleARN, func(o *stscreds.AssumeRoleOptions) {
		o.Duration = duration
		o.RoleSessionName = aws.ToString(r.SessionName)
		o.ExternalID = r.ExternalID
		o.Policy = r.Policy
		o.SourceIdentity = r.SourceIdentity
		o.TransitiveTagKeys = r.TransitiveTagKeys
		for _, arn := range r.PolicyARNs {
			o.PolicyARNs = append(o.PolicyARNs, ststypes.PolicyDescriptorType{Arn: &arn})
		}
		for key, value := range r.Tags {
			o.Tags = append(o.Tags, ststypes.Tag{Key: &key, Value: &value})
		}
	})
	// A job can outlast the session, so it is renewed before a request can meet its end.
	return aws.NewCredentialsCache(role, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = time.Minute }), nil
}
