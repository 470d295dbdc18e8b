package settings

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	p "github.com/pulumi/pulumi-go-provider"

	"chatlake/internal/emrruns"
	"chatlake/provider/internal/cloud"
	"chatlake/provider/internal/display"
)

// maxRefusals is how often in a row AWS may refuse a call that the state we saw allows, before the
// refusal is taken to be about the call itself and not about a run that started in between.
const maxRefusals = 3

// stopper moves an application towards STOPPED, one look at a time.
type stopper struct {
	aws   *cloud.Clients
	id    string
	began time.Time
	// cancelsRuns is false to let active runs finish.
	cancelsRuns bool

	named    []string
	refusals int
	status   display.Status
}

func (s *stopper) step(ctx context.Context, application *types.Application) error {
	runs, err := s.aws.ActiveRuns(ctx, s.id)
	if err != nil {
		return err
	}
	if len(runs) > 0 {
		s.refusals = 0
		s.status.Show(ctx, fmt.Sprintf("waiting for job run %s to end", runs[0]), s.began)
		return s.dealWith(ctx, runs)
	}
	s.status.Show(ctx, "stopping the application", s.began)
	if application.State != types.ApplicationStateStarted {
		return nil
	}
	if _, err = s.aws.EMR.StopApplication(ctx, &emrserverless.StopApplicationInput{ApplicationId: &s.id}); err != nil {
		return s.refused(fmt.Errorf("stopping application %s: %w", s.id, err))
	}
	return nil
}

func (s *stopper) dealWith(ctx context.Context, runs []cloud.Run) error {
	for _, run := range runs {
		if slices.Contains(s.named, run.ID) {
			continue
		}
		s.named = append(s.named, run.ID)
		if s.cancelsRuns {
			p.GetLogger(ctx).Warningf("Cancelling job run %s, since its application is being removed.", run)
		} else {
			p.GetLogger(ctx).Infof("The settings change once job run %s has ended.", run)
		}
	}
	if !s.cancelsRuns {
		return nil
	}
	return s.aws.CancelRuns(ctx, s.id, runs)
}

// refused swallows a refusal that another look at the application may explain.
func (s *stopper) refused(err error) error {
	if !emrruns.WrongState(err) && !emrruns.NotFound(err) {
		return err
	}
	if s.refusals++; s.refusals < maxRefusals {
		return nil
	}
	return err
}
