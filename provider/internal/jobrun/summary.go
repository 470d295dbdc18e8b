package jobrun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	p "github.com/pulumi/pulumi-go-provider"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
	"chatlake/internal/s3uri"
	"chatlake/provider/internal/display"
)

const (
	// maxSummaryBytes keeps a stray file out of the stack's state.
	maxSummaryBytes = 1 << 20
	gapsKept        = 3
)

// summaryFile is what the job writes last.
type summaryFile struct {
	RunID     string           `json:"runId"`
	RowCounts map[string]any   `json:"rowCounts"`
	TopWords  []any            `json:"topWords"`
	Gaps      []map[string]any `json:"gaps"`
	Fixed     []map[string]any `json:"fixed"`
	Warnings  []string         `json:"warnings"`
}

// readSummary returns a successful run's results, and shows its warnings. The tables are there even if the
// summary is not, so only an error that another update could get past is returned.
func (r *Resource) readSummary(ctx context.Context, args Args, run *types.JobRun) (map[string]any, error) {
	if args.SummaryURI == "" {
		return map[string]any{}, nil
	}
	id := aws.ToString(run.JobRunId)
	file, err := r.fetchSummary(ctx, emrruns.SummaryURI(args.SummaryURI, id))
	if err == nil && file.RunID != id {
		err = r.checkIsLater(ctx, run, file.RunID)
	}
	if err != nil && (awsretry.Transient(err) || ctx.Err() != nil) {
		return map[string]any{}, fmt.Errorf("job run %s succeeded, and the next `pulumi up` will fetch its summary: %w", id, err)
	}
	if err != nil {
		p.GetLogger(ctx).Warningf("Job run %s succeeded, but has no summary: %s", id, display.Line(err.Error()))
		return map[string]any{}, nil
	}
	for _, warning := range file.Warnings {
		p.GetLogger(ctx).Warning(display.Line(warning))
	}
	return file.results(), nil
}

// results are what the stack's outputs show.
func (f summaryFile) results() map[string]any {
	results := map[string]any{"rowCounts": f.RowCounts, "topWords": f.TopWords}
	for name, gaps := range map[string][]map[string]any{"gaps": f.Gaps, "fixed": f.Fixed} {
		if len(gaps) > 0 {
			results[name] = printable(gaps[:min(len(gaps), gapsKept)])
		}
	}
	return results
}

// printable cleans the gaps' labels and texts. They hold users' words, which Pulumi would print as they are.
func printable(gaps []map[string]any) (cleaned []any) {
	for _, gap := range gaps {
		for key, value := range gap {
			if text, isText := value.(string); isText {
				gap[key] = display.Line(text)
			}
		}
		cleaned = append(cleaned, gap)
	}
	return cleaned
}

func (r *Resource) fetchSummary(ctx context.Context, uri string) (summaryFile, error) {
	file := summaryFile{RowCounts: map[string]any{}, TopWords: []any{}}
	bucket, key := s3uri.Split(uri)
	object, err := r.AWS.S3.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if _, missing := errors.AsType[*s3types.NoSuchKey](err); missing {
		return file, fmt.Errorf("%s does not exist", uri)
	}
	if err != nil {
		return file, fmt.Errorf("reading %s: %w", uri, err)
	}
	defer object.Body.Close()
	text, err := io.ReadAll(io.LimitReader(object.Body, maxSummaryBytes+1))
	switch {
	case err != nil:
	case len(text) > maxSummaryBytes:
		err = fmt.Errorf("it is larger than %d bytes", maxSummaryBytes)
	default:
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return file, fmt.Errorf("reading %s: %w", uri, err)
	}
	return file, nil
}

// checkIsLater serves a job whose runs share one summary. It accepts that of a run that followed ours, such
// as a scheduled one, since it describes the tables as they are now. An earlier run's would be stale.
func (r *Resource) checkIsLater(ctx context.Context, run *types.JobRun, author string) error {
	other, err := emrruns.Get(ctx, r.AWS.EMR, aws.ToString(run.ApplicationId), author)
	if awsretry.Transient(err) {
		return err
	}
	if err != nil || !aws.ToTime(other.CreatedAt).After(aws.ToTime(run.CreatedAt)) {
		return fmt.Errorf("the file is from another run, %q", author)
	}
	p.GetLogger(ctx).Infof("The summary is from job run %s, which came later.", aws.ToString(other.JobRunId))
	return nil
}
