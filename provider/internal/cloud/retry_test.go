package cloud_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/require"

	"chatlake/internal/awsconfig"
	"chatlake/internal/awsretry"
	"chatlake/provider/internal/cloud"
)

type reply func() (*http.Response, error)

func status(code int, errorType string, body io.Reader) (*http.Response, error) {
	return &http.Response{StatusCode: code, Header: http.Header{"X-Amzn-Errortype": {errorType}}, Body: io.NopCloser(body)}, nil
}

func refusal(code int, errorType string) reply {
	return func() (*http.Response, error) { return status(code, errorType, strings.NewReader("{}")) }
}

// failingCall makes one call through the real SDK, to a transport in memory that fails it a number of times.
func failingCall(t *testing.T, times int, failure reply) (attempts int, err error) {
	clients, err := cloud.Connect(t.Context(), awsconfig.Settings{})
	require.NoError(t, err)
	transport := smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) {
		if attempts++; attempts <= times {
			return failure()
		}
		return status(http.StatusOK, "", strings.NewReader("{}"))
	})
	_, err = clients.EMR.GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: new("app")},
		func(o *emrserverless.Options) { o.HTTPClient = transport })
	return attempts, err
}

func TestRetries(t *testing.T) {
	for key, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://127.0.0.1", "AWS_REGION": "us-east-2", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "x", "AWS_SECRET_ACCESS_KEY": "x", "AWS_PROFILE": "", "AWS_MAX_ATTEMPTS": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(key, value)
	}

	for name, failure := range map[string]reply{
		"throttling":           refusal(http.StatusTooManyRequests, "TooManyRequestsException"),
		"a server error":       refusal(http.StatusInternalServerError, "InternalServerException"),
		"a dropped connection": func() (*http.Response, error) { return nil, &smithyhttp.RequestSendError{Err: syscall.ECONNRESET} },
		"a reply cut short": func() (*http.Response, error) {
			return status(http.StatusOK, "", iotest.ErrReader(io.ErrUnexpectedEOF))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, err := failingCall(t, 7, failure)
				require.NoError(t, err)

				began := time.Now()
				attempts, err := failingCall(t, 100, failure)
				require.Equal(t, 8, attempts)
				require.True(t, awsretry.Transient(err), "%v", err)
				require.LessOrEqual(t, time.Since(began), 70*time.Second)
			})
		})
	}

	t.Run("not a denial", func(t *testing.T) {
		attempts, err := failingCall(t, 100, refusal(http.StatusForbidden, "AccessDeniedException"))
		require.Equal(t, 1, attempts)
		require.ErrorContains(t, err, "AccessDeniedException")
		require.False(t, awsretry.Transient(err))
	})
}
