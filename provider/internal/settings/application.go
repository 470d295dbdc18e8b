package settings

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/awsretry"
	"chatlake/provider/internal/cloud"
)

// maxWait includes the time that active runs take to finish.
const maxWait = 2 * time.Hour

// apply brings the application to the wanted state. It cancels nothing: a run that is under way, whoever
// started it, finishes under the old settings first.
func (r *Resource) apply(ctx context.Context, want State) error {
	ctx, cancel := bounded(ctx, want.ApplicationID)
	defer cancel()

	stopper := stopper{aws: r.AWS, id: want.ApplicationID, began: time.Now()}
	return awsretry.Poll(ctx, func() (bool, error) {
		application, err := r.AWS.GetApplication(ctx, want.ApplicationID)
		if err != nil {
			return false, err
		}
		if len(changes(stateOf(application), want)) == 0 {
			return true, nil
		}
		if !stopped(application) {
			return false, stopper.step(ctx, application)
		}
		if _, err = r.AWS.EMR.UpdateApplication(ctx, updateRequest(want, application)); err != nil {
			return false, stopper.refused(fmt.Errorf("updating application %s: %w", want.ApplicationID, err))
		}
		return true, nil
	})
}

func (r *Resource) shutDown(ctx context.Context, id string, cancelRuns bool) error {
	ctx, cancel := bounded(ctx, id)
	defer cancel()

	stopper := stopper{aws: r.AWS, id: id, began: time.Now(), cancelsRuns: cancelRuns}
	return awsretry.Poll(ctx, func() (bool, error) {
		application, err := r.AWS.GetApplication(ctx, id)
		switch {
		case errors.Is(err, cloud.ErrGone):
			return true, nil
		case err != nil:
			return false, err
		case stopped(application):
			return true, nil
		}
		return false, stopper.step(ctx, application)
	})
}

func bounded(ctx context.Context, id string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, maxWait, fmt.Errorf(
		"application %s was still busy after %s: let its runs finish or cancel them, then try again", id, maxWait))
}

func stopped(application *types.Application) bool {
	return application.State == types.ApplicationStateStopped || application.State == types.ApplicationStateCreated
}
