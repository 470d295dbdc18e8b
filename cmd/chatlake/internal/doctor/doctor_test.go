package doctor

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/account"
)

// answering is a service in memory that gives these replies in turn, for the cases that the sandbox cannot set up.
func answering(status int, header http.Header, bodies ...string) aws.Config {
	return aws.Config{
		Region: "us-east-2", BaseEndpoint: new("http://127.0.0.1"), Credentials: credentials.NewStaticCredentialsProvider("x", "x", ""),
		HTTPClient: smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) {
			body := bodies[0]
			bodies = bodies[1:]
			return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
		}),
	}
}

func TestOnlyAmazonsAddressesThatTheAccountHoldsUseItsQuota(t *testing.T) {
	d := Doctor{Account: &account.Account{
		Quotas: servicequotas.NewFromConfig(answering(http.StatusOK, nil, `{"Quota": {"Value": 2}}`)),
		EC2: ec2.NewFromConfig(answering(http.StatusOK, nil, `<r><addressesSet/></r>`, `<r><addressesSet>
			<item><publicIpv4Pool>amazon</publicIpv4Pool></item>
			<item><publicIpv4Pool>amazon</publicIpv4Pool><serviceManaged>alb</serviceManaged></item>
			<item><publicIpv4Pool>ipv4pool-ec2-0123</publicIpv4Pool></item>
		</addressesSet></r>`)),
	}}
	finding, err := d.spareAddress(t.Context())
	require.NoError(t, err)
	assert.Equal(t, OK, finding.Status)
	assert.Contains(t, finding.Text, "1 of its 2")
}

func TestArchivedAndExpiringFilesMatterOnlyIfKeepHistoryIsFalse(t *testing.T) {
	bucket := answering(http.StatusOK, nil)
	bucket.HTTPClient = smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
		status, body := http.StatusForbidden, `<Error><Code>InvalidObjectState</Code></Error>`
		switch query := r.URL.Query(); {
		case query.Has("list-type"):
			status, body = http.StatusOK, `<r><Contents><Key>a.csv</Key><Size>1</Size></Contents></r>`
		case query.Has("lifecycle"):
			status, body = http.StatusOK, `<r><Rule><Status>Enabled</Status><Expiration><Days>30</Days></Expiration></Rule></r>`
		}
		return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))}, nil
	})
	for keep, want := range map[*bool]Status{nil: OK, new(true): OK, new(false): Warning} {
		raw := rawFolder{bucket: "exports", Doctor: Doctor{Account: &account.Account{S3: s3.NewFromConfig(bucket)}}}
		raw.Settings.Job.KeepHistory = keep
		archived, err := raw.readable(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, archived.Status, archived.Text)
		expiring, err := raw.expiry(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, expiring.Status, expiring.Text)
	}
}

func TestARawKeyThatCannotBeLookedUpMayBeS3sOwn(t *testing.T) {
	for owner, want := range map[string]Status{"111122223333": Unknown, "444455556666": Problem} {
		key := "arn:aws:kms:us-east-2:" + owner + ":key/k"
		raw := rawFolder{bucket: "exports", Doctor: Doctor{Account: &account.Account{
			Caller: arn.ARN{AccountID: "111122223333"},
			KMS:    kms.NewFromConfig(answering(http.StatusBadRequest, nil, `{"__type": "AccessDeniedException"}`)),
			S3: s3.NewFromConfig(answering(http.StatusOK, http.Header{"X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id": {key}},
				`<r><Contents><Key>a.csv</Key><Size>1</Size></Contents></r>`, "")),
		}}}
		finding, err := raw.encryption(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, finding.Status)
		assert.Contains(t, finding.Advice, "rawKmsKeyArn "+key)
	}
}
