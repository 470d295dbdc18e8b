package lifecycle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/stacktest"
)

// BenchmarkPreview times `pulumi preview` of a deployed stack, with one raw file and then with many:
//
//	make e2e PKG=./e2e/lifecycle ARGS='-run NONE -bench Preview -benchtime 3x'
func BenchmarkPreview(b *testing.B) {
	sandbox := stacktest.Start(b)
	stack := sandbox.NewStack(b, "dev")
	stack.Run(b, "aws", "s3", "mb", "s3://logs")
	stack.Pulumi(b, "config", "set-all", "--plaintext=network=none", "--plaintext=rawDir=", "--plaintext=rawUri=s3://logs/AWSLogs")
	stack.SetJob(b, "")

	client, stored := s3.NewFromConfig(sandbox.AWS()), 0
	for _, files := range []int{1, 30_000} {
		for ; stored < files; stored++ {
			key := fmt.Sprintf("AWSLogs/123456789012/BedrockModelInvocationLogs/us-east-2/2025/03/%02d/%02d/%035d.json.gz",
				1+stored/1440, stored/60%24, stored)
			_, err := client.PutObject(b.Context(), &s3.PutObjectInput{Bucket: new("logs"), Key: &key, Body: strings.NewReader("{}")})
			require.NoError(b, err)
		}
		stack.Up(b)
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			before := len(sandbox.Calls("ListBucket"))
			for b.Loop() {
				stack.Pulumi(b, "preview", "--expect-no-changes")
			}
			b.ReportMetric(float64(len(sandbox.Calls("ListBucket"))-before)/float64(b.N), "listings/op")
		})
	}
}
