package jobrun

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/emrruns"
	"chatlake/provider/internal/display"
)

var errRoleNotAssumable = errors.New(
	"EMR Serverless could not assume the job's role: check that it exists and trusts emr-serverless.amazonaws.com")

const quotaAdvice = `The account's EMR Serverless quota "Max concurrent vCPUs per account" (L-D05C8A75) is used up ` +
	"in this region. Lower maxExecutors, executorCores or driverCores, wait for other applications' jobs, " +
	"or raise the quota in Service Quotas."

// AWS gives these causes no code of their own, only words.
var (
	roleRefusal = regexp.MustCompile(`(?i)(could not|cannot|unable to) assume .*role`)
	// roleFailure starts a run again, so it reads only AWS's own first words: the rest may quote the job.
	roleFailure = regexp.MustCompile(`(?i)^[^:]*(could not|cannot|unable to) assume .*role`)
	quotaReason = regexp.MustCompile(`(?i)(service limit|quota).*vcpu|vcpu.*quota`)
)

// explainRefusal adds what to do about an error from StartJobRun.
func explainRefusal(err error) error {
	_, overQuota := errors.AsType[*types.ServiceQuotaExceededException](err)
	switch {
	case overQuota:
		return fmt.Errorf("%w\n%s", err, quotaAdvice)
	case roleRefusal.MatchString(err.Error()):
		return fmt.Errorf("%w\n%w", err, errRoleNotAssumable)
	case emrruns.NotFound(err):
		return fmt.Errorf("%w\nThe application no longer exists: `pulumi up --refresh` creates a new one", err)
	}
	return err
}

// explainFailure says why a run did not succeed, in the job's own words where it left any.
func (r *Resource) explainFailure(ctx context.Context, args Args, run *types.JobRun) error {
	id, details := aws.ToString(run.JobRunId), display.Line(aws.ToString(run.StateDetails))
	headline := fmt.Sprintf("job run %s ended %s", id, run.State)
	// EMR goes on to repeat the job's exceptions, which may quote its data.
	if cause, _, _ := strings.Cut(details, "Last few exceptions"); cause != "" {
		headline += ": " + strings.TrimSpace(cause)
	}
	switch {
	case run.State == types.JobRunStateCancelled:
		headline += fmt.Sprintf("\nUnless somebody cancelled it, it timed out: timeoutMinutes is %d.",
			aws.ToInt64(run.ExecutionTimeoutMinutes))
	case roleFailure.MatchString(details):
		return fmt.Errorf("%s\n%w", headline, errRoleNotAssumable)
	case quotaReason.MatchString(details):
		headline += "\n" + quotaAdvice
	}
	folder := emrruns.DriverFolder(args.LogURI, args.ApplicationID, run)
	quote, hasLastWords := r.driverOutput(ctx, folder)
	if hasLastWords {
		quote += "\nFor the whole text, run: chatlake logs " + id
	}
	return fmt.Errorf("%s\n%s\nLogs: %s", headline, quote, folder)
}
