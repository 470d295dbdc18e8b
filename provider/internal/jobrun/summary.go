package jobrun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	p "github.com/pulumi/pulumi-go-provider"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
	"chatlake/internal/s3uri"
	"chatlake/provider/internal/display"
)

// maxSummaryBytes keeps a stray file out of the stack's state.
const maxSummaryBytes = 1 << 20

// readSummary returns the JSON object that a successful run wrote last, and shows its warnings. The run's work is
// done even if the summary is missing, so only an error that another update could get past is returned.
func (r *Resource) readSummary(ctx context.Context, args Args, id string) (map[string]any, error) {
	if args.SummaryURI == "" {
		return map[string]any{}, nil
	}
	summary, err := r.fetchSummary(ctx, emrruns.SummaryURI(args.SummaryURI, id))
	if err == nil && summary["runId"] != id {
		err = fmt.Errorf("the file is from another run, %q", summary["runId"])
	}
	if err != nil && (awsretry.Transient(err) || ctx.Err() != nil) {
		return map[string]any{}, fmt.Errorf("job run %s succeeded, and the next `pulumi up` will fetch its summary: %w", id, err)
	}
	if err != nil {
		p.GetLogger(ctx).Warningf("Job run %s succeeded, but has no summary: %s", id, display.Line(err.Error()))
		return map[string]any{}, nil
	}
	warnings, _ := summary["warnings"].([]any)
	for _, warning := range warnings {
		p.GetLogger(ctx).Warning(display.Line(fmt.Sprint(warning)))
	}
	return summary, nil
}

func (r *Resource) fetchSummary(ctx context.Context, uri string) (summary map[string]any, err error) {
	bucket, key := s3uri.Split(uri)
	object, err := r.AWS.S3.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if _, missing := errors.AsType[*s3types.NoSuchKey](err); missing {
		return nil, fmt.Errorf("%s does not exist", uri)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", uri, err)
	}
	defer object.Body.Close()
	text, err := io.ReadAll(io.LimitReader(object.Body, maxSummaryBytes+1))
	switch {
	case err != nil:
	case len(text) > maxSummaryBytes:
		err = fmt.Errorf("it is larger than %d bytes", maxSummaryBytes)
	default:
		err = json.Unmarshal(text, &summary)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", uri, err)
	}
	return summary, nil
}
