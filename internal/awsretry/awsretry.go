// Package awsretry repeats calls to AWS: those that failed for a passing reason, and those that wait for a state.
package awsretry

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

const (
	maxAttempts = 8
	maxBackoff  = 10 * time.Second
	// maxOutage is how long a wait outlives calls that keep failing, such as while a laptop changes network.
	maxOutage = 5 * time.Minute

	fastestPoll = time.Second
	slowestPoll = 10 * time.Second
)

// retryables add a reply cut short to the SDK's throttling, 5xx and connection errors.
var retryables = append(slices.Clone(retry.DefaultRetryables), retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return aws.TrueTernary
	}
	return aws.UnknownTernary
}))

// NewRetryer is more patient than the SDK's own.
func NewRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = maxAttempts
		o.MaxBackoff = maxBackoff
		o.Retryables = retryables
		o.RateLimiter = ratelimit.None
	})
}

// Transient reports whether a later call may succeed where this one failed.
func Transient(err error) bool {
	return err != nil && retry.IsErrorRetryables(retryables).IsErrorRetryable(err).Bool()
}

// Sleep waits for the duration, or until ctx ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}

// Poll calls step until it is done or fails, less often as time passes. It rides out a short outage.
func Poll(ctx context.Context, step func() (done bool, err error)) error {
	started := time.Now()
	lastAnswer := started
	for {
		done, err := step()
		switch {
		case err == nil && done:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			lastAnswer = time.Now()
		case !Transient(err) || time.Since(lastAnswer) > maxOutage:
			return err
		}
		if err := Sleep(ctx, min(max(time.Since(started)/10, fastestPoll), slowestPoll)); err != nil {
			return err
		}
	}
}
