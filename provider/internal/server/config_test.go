package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blang/semver"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/integration"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/stretchr/testify/require"

	"chatlake/provider/internal/cloud"
	"chatlake/provider/internal/server"
)

type config = map[string]any

// endpoint is a loopback AWS for the real SDK, which notes who signed each request.
type endpoint struct {
	url     string
	signers []string
	assumed url.Values
}

var credentialScope = regexp.MustCompile(`Credential=(\w+)/\d+/([\w-]+)/([\w-]+)/`)

func newEndpoint(t *testing.T) *endpoint {
	e := &endpoint{}
	listener := httptest.NewServer(http.HandlerFunc(e.serve))
	t.Cleanup(listener.Close)
	e.url = listener.URL

	home := t.TempDir()
	profile := "[profile laptop]\naws_access_key_id = %s\naws_secret_access_key = x\n"
	require.NoError(t, os.WriteFile(filepath.Join(home, "config"), fmt.Appendf(nil, profile, "LAPTOP"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(home, "other"), fmt.Appendf(nil, profile, "OTHERFILE"), 0o600))
	for key, value := range map[string]string{
		"HOME": home, "AWS_CONFIG_FILE": filepath.Join(home, "config"), "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_ENDPOINT_URL": e.url, "AWS_REGION": "us-east-2", "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "ENVIRONMENT", "AWS_SECRET_ACCESS_KEY": "x", "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(key, value)
	}
	return e
}

func (e *endpoint) serve(w http.ResponseWriter, r *http.Request) {
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	e.signers = append(e.signers, strings.Join(scope[1:], " "))
	switch region, service := scope[2], scope[3]; {
	case service == "sts":
		_ = r.ParseForm()
		e.assumed = r.PostForm
		fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASSUMED</AccessKeyId>
			<SecretAccessKey>x</SecretAccessKey><SessionToken>x</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
			</Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	case service == "s3" && region != "eu-west-1":
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		w.WriteHeader(http.StatusMovedPermanently)
		fmt.Fprint(w, `<Error><Code>PermanentRedirect</Code></Error>`)
	case service == "s3":
		fmt.Fprint(w, `<ListBucketResult><Contents><Key>raw/chats.csv</Key></Contents></ListBucketResult>`)
	default:
		fmt.Fprint(w, `{"jobRuns": []}`)
	}
}

// configure takes a provider from one configuration to another, as an update does.
func configure(t *testing.T, before, after config) (integration.Server, p.DiffResponse) {
	provider, err := integration.NewServer(t.Context(), server.Name, semver.MustParse(server.Version),
		integration.WithProvider(server.New(cloud.Connect)))
	require.NoError(t, err)
	checked, err := provider.CheckConfig(p.CheckRequest{Inputs: props(after)})
	require.NoError(t, err)
	require.Empty(t, checked.Failures)
	for _, key := range []string{"accessKey", "secretKey", "token"} {
		require.Equal(t, after[key] != nil, checked.Inputs.Get(key).Secret(), key)
	}
	diff, err := provider.DiffConfig(p.DiffRequest{State: props(before), Inputs: checked.Inputs})
	require.NoError(t, err)
	require.NoError(t, provider.Configure(p.ConfigureRequest{Args: checked.Inputs}))
	return provider, diff
}

func callEMR(t *testing.T, provider integration.Server) {
	state := newStack(t).wantedJob().Set("applicationId", property.New("app1")).Set("jobRunId", property.New("run1"))
	require.NoError(t, provider.Delete(p.DeleteRequest{Urn: jobURN, ID: "job", Properties: state}))
}

func TestWhoSignsIn(t *testing.T) {
	role := config{"roleArn": "arn:aws:iam::222222222222:role/deploy"}
	for name, test := range map[string]struct {
		before, after config
		signers       []string
		replaces      bool
	}{
		"a profile":   {after: config{"profile": "laptop"}, signers: []string{"LAPTOP us-east-2 emr-serverless"}},
		"keys":        {after: config{"accessKey": "KEY", "secretKey": "x", "token": "y"}, signers: []string{"KEY us-east-2 emr-serverless"}},
		"shared file": {after: config{"profile": "laptop", "sharedConfigFiles": []any{"~/other"}}, signers: []string{"OTHERFILE us-east-2 emr-serverless"}},
		"a role": {
			before:  config{"profile": "laptop"},
			after:   config{"profile": "laptop", "assumeRole": role, "stsRegion": "us-west-2"},
			signers: []string{"LAPTOP us-west-2 sts", "ASSUMED us-east-2 emr-serverless"},
		},
		"a profile and a role that were removed": {
			before:  config{"profile": "laptop", "assumeRole": role, "region": "us-east-2"},
			after:   config{"region": "us-east-2"},
			signers: []string{"ENVIRONMENT us-east-2 emr-serverless"},
		},
		"another region": {
			before: config{"region": "us-east-2"}, after: config{"region": "eu-west-1"},
			signers: []string{"ENVIRONMENT eu-west-1 emr-serverless"}, replaces: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			aws := newEndpoint(t)
			provider, diff := configure(t, test.before, test.after)
			callEMR(t, provider)
			require.Equal(t, test.signers, aws.signers)

			require.True(t, diff.HasChanges)
			for key, change := range diff.DetailedDiff {
				require.Equal(t, test.replaces, strings.Contains(string(change.Kind), "replace"), key)
			}
		})
	}
}

func TestTheSameConfigurationIsNoChange(t *testing.T) {
	newEndpoint(t)
	same := config{"region": "us-east-2", "secretKey": "x", "assumeRole": config{"roleArn": "arn"}}
	_, diff := configure(t, same, same)
	require.False(t, diff.HasChanges)
}

func TestEveryPartOfARoleReachesSTS(t *testing.T) {
	aws := newEndpoint(t)
	provider, _ := configure(t, nil, config{"assumeRole": config{
		"roleArn": "arn:aws:iam::222222222222:role/deploy", "sessionName": "ci", "externalId": "1234", "duration": "1h",
		"policy": "{}", "policyArns": []any{"arn:policy"}, "sourceIdentity": "me", "tags": config{"team": "data"},
		"transitiveTagKeys": []any{"team"},
	}})
	callEMR(t, provider)
	require.Equal(t, url.Values{
		"Action": {"AssumeRole"}, "Version": {"2011-06-15"}, "RoleArn": {"arn:aws:iam::222222222222:role/deploy"},
		"RoleSessionName": {"ci"}, "ExternalId": {"1234"}, "DurationSeconds": {"3600"}, "Policy": {"{}"},
		"PolicyArns.member.1.arn": {"arn:policy"}, "SourceIdentity": {"me"}, "Tags.member.1.Key": {"team"},
		"Tags.member.1.Value": {"data"}, "TransitiveTagKeys.member.1": {"team"},
	}, aws.assumed)
}

func TestEndpointsAndDataInAnotherRegion(t *testing.T) {
	configured, byEnvironment := newEndpoint(t), newEndpoint(t)
	provider, _ := configure(t, nil, config{
		"assumeRole": config{"roleArn": "arn:aws:iam::222222222222:role/deploy"}, "s3UsePathStyle": true,
		"endpoints": []any{config{"s3": configured.url, "sts": configured.url}, config{"emrserverless": configured.url}},
	})
	callEMR(t, provider)
	checked, err := provider.Check(p.CheckRequest{Urn: jobURN, Inputs: newStack(t).wantedJob().Set("dataUri", property.New("s3://far/raw"))})
	require.NoError(t, err)

	require.Regexp(t, `^[0-9a-f]{64}$`, checked.Inputs.Get("triggers").AsMap().Get("data").AsString())
	require.Equal(t, []string{
		"ENVIRONMENT us-east-2 sts", "ASSUMED us-east-2 emr-serverless", "ASSUMED us-east-2 s3", "ASSUMED eu-west-1 s3",
	}, configured.signers)
	require.Empty(t, byEnvironment.signers)
}
