package cloud

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
)

// ErrGone means that an application has been deleted.
var ErrGone = errors.New("no longer exists: `pulumi up --refresh` creates a new one")

// GetApplication reads an application that still exists.
func (c *Clients) GetApplication(ctx context.Context, id string) (*types.Application, error) {
	reply, err := c.EMR.GetApplication(ctx, &emrserverless.GetApplicationInput{ApplicationId: &id})
	if emrruns.NotFound(err) || (err == nil && reply.Application.State == types.ApplicationStateTerminated) {
		return nil, fmt.Errorf("application %s %w", id, ErrGone)
	}
	if err != nil {
		return nil, fmt.Errorf("reading application %s: %w", id, err)
	}
	return reply.Application, nil
}

// isGone reports whether a call failed because its application has been deleted. That can show as a
// denial, when the caller's rights rested on the application's tags.
func (c *Clients) isGone(ctx context.Context, id string, err error) bool {
	if err == nil || awsretry.Transient(err) || emrruns.NotFound(err) {
		return emrruns.NotFound(err)
	}
	_, err = c.GetApplication(ctx, id)
	return errors.Is(err, ErrGone)
}
