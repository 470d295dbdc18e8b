// Package awssettings decodes a stack's aws: settings, for pulumi-aws and for all that calls AWS without it.
package awssettings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Settings are those that every AWS client of a stack follows, in the names and shapes of pulumi-aws v6.
// They are also the provider's configuration, and so are stored in stacks.
type Settings struct {
	Region                 *string             `pulumi:"region,optional"`
	Profile                *string             `pulumi:"profile,optional"`
	AccessKey              *string             `pulumi:"accessKey,optional" provider:"secret"`
	SecretKey              *string             `pulumi:"secretKey,optional" provider:"secret"`
	Token                  *string             `pulumi:"token,optional" provider:"secret"`
	AssumeRole             *AssumeRole         `pulumi:"assumeRole,optional"`
	STSRegion              *string             `pulumi:"stsRegion,optional"`
	SharedConfigFiles      []string            `pulumi:"sharedConfigFiles,optional"`
	SharedCredentialsFiles []string            `pulumi:"sharedCredentialsFiles,optional"`
	Endpoints              []map[string]string `pulumi:"endpoints,optional"`
	S3UsePathStyle         *bool               `pulumi:"s3UsePathStyle,optional"`
	SkipMetadataAPICheck   *bool               `pulumi:"skipMetadataApiCheck,optional"`
	UseDualstackEndpoint   *bool               `pulumi:"useDualstackEndpoint,optional"`
	UseFIPSEndpoint        *bool               `pulumi:"useFipsEndpoint,optional"`
}

// AssumeRole is a role to take on before any other call.
type AssumeRole struct {
	RoleARN           *string           `pulumi:"roleArn,optional"`
	SessionName       *string           `pulumi:"sessionName,optional"`
	ExternalID        *string           `pulumi:"externalId,optional"`
	Duration          *string           `pulumi:"duration,optional"`
	Policy            *string           `pulumi:"policy,optional"`
	PolicyARNs        []string          `pulumi:"policyArns,optional"`
	SourceIdentity    *string           `pulumi:"sourceIdentity,optional"`
	Tags              map[string]string `pulumi:"tags,optional"`
	TransitiveTagKeys []string          `pulumi:"transitiveTagKeys,optional"`
}

// refused lists the settings that decide whose credentials are used, or which way requests go, and that
// only pulumi-aws would follow. Each has an equivalent that every client reads.
var refused = map[string]string{
	"assumeRoleWithWebIdentity":      "AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE",
	"assumeRoles":                    "aws:assumeRole, or a profile with a source_profile",
	"ec2MetadataServiceEndpoint":     "AWS_EC2_METADATA_SERVICE_ENDPOINT",
	"ec2MetadataServiceEndpointMode": "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
	"customCaBundle":                 "AWS_CA_BUNDLE",
	"httpProxy":                      "HTTP_PROXY",
	"httpsProxy":                     "HTTPS_PROXY",
	"noProxy":                        "NO_PROXY",
}

// Fill decodes the shared settings into s, and refuses those that only pulumi-aws would follow.
// Its result is that of Decode.
func (s *Settings) Fill(get func(key string) string) (map[string]any, error) {
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(refused)) {
		if get(key) != "" {
			problems = append(problems, fmt.Errorf(
				"aws:%s is not supported, since it would apply to the stack but not to its job: use %s instead",
				key, refused[key]))
		}
	}
	values, err := Decode(get, s)
	return values, errors.Join(append(problems, err)...)
}

// Read is Fill for a caller that needs only the plain values.
func Read(get func(key string) string) (map[string]any, error) { return new(Settings).Fill(get) }
