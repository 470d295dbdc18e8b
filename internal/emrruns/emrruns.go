// Package emrruns starts, follows and lists EMR Serverless's job runs and opens their logs, for the provider and the command.
package emrruns

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"chatlake/internal/s3uri"
)

const runsPerPage = 50

// ErrNoLog means that the driver has not written the log yet, never started, or that the log expired.
var ErrNoLog = errors.New("there is no log")

// Objects is the part of S3's client that reads a log.
type Objects interface {
	GetObject(context.Context, *s3.GetObjectInput, ...func(*s3.Options)) (*s3.GetObjectOutput, error)
}

// Ended reports whether a run in this state will never change again.
func Ended(state types.JobRunState) bool {
	return state == types.JobRunStateSuccess || state == types.JobRunStateFailed || state == types.JobRunStateCancelled
}

// SummaryURI is where a run writes its summary, given an address that may hold sdk.RunIDPlaceholder.
func SummaryURI(pattern, runID string) string { return strings.ReplaceAll(pattern, "{runId}", runID) }

// List returns all the runs that fit a query, oldest first.
func List(ctx context.Context, client emrserverless.ListJobRunsAPIClient, query emrserverless.ListJobRunsInput) ([]types.JobRunSummary, error) {
	query.MaxResults = aws.Int32(runsPerPage)
	var runs []types.JobRunSummary
	for pages := emrserverless.NewListJobRunsPaginator(client, &query); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the runs of application %s: %w", *query.ApplicationId, err)
		}
		runs = append(runs, page.JobRuns...)
	}
	// The API promises no order.
	slices.SortStableFunc(runs, func(a, b types.JobRunSummary) int { return aws.ToTime(a.CreatedAt).Compare(aws.ToTime(b.CreatedAt)) })
	return runs, nil
}

// DriverFolder returns the URI of a driver's logs, with a final slash. It allows for a run that was
// started by hand, with retries or a log location of its own.
func DriverFolder(logsURI, applicationID string, run *types.JobRun) string {
	if o := run.ConfigurationOverrides; o != nil && o.MonitoringConfiguration != nil {
		if own := o.MonitoringConfiguration.S3MonitoringConfiguration; own != nil {
			logsURI = cmp.Or(aws.ToString(own.LogUri), logsURI)
		}
	}
	folder := fmt.Sprintf("%s/applications/%s/jobs/%s", strings.TrimSuffix(logsURI, "/"), applicationID, aws.ToString(run.JobRunId))
	if run.RetryPolicy != nil && aws.ToInt32(run.RetryPolicy.MaxAttempts) > 1 {
		folder += fmt.Sprint("/attempts/", max(aws.ToInt32(run.Attempt), 1))
	}
	return folder + "/SPARK_DRIVER/"
}

// ReadLog hands the text of a gzipped log file to read.
func ReadLog(ctx context.Context, client Objects, uri string, read func(io.Reader) error) error {
	bucket, key := s3uri.Split(uri)
	object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if _, missing := errors.AsType[*s3types.NoSuchKey](err); missing {
		return fmt.Errorf("%w at %s", ErrNoLog, uri)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", uri, err)
	}
	defer object.Body.Close()
	text, err := gzip.NewReader(object.Body)
	if err == nil {
		err = read(text)
	}
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", uri, err)
	}
	return nil
}
