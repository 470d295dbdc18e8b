package settings

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/pulumi/pulumi-go-provider/infer"

	"chatlake/internal/awsretry"
	"chatlake/provider/internal/cloud"
)

// cleanupTag holds a cleanup's ID. A name alone could be another stack's, in another backend.
const cleanupTag = "chatlake:cleanup"

// CleanupArgs are ApplicationCleanup's inputs and its state. They are stored in stacks.
type CleanupArgs struct {
	Name string `pulumi:"name"`
	// The network is here only so that Pulumi deletes it later.
	SubnetIDs       []string `pulumi:"subnetIds,optional"`
	SecurityGroupID string   `pulumi:"securityGroupId,optional"`
}

// Cleanup implements ApplicationCleanup. It exists before the application does, and asks AWS what there is
// to delete, so it is right where the state is not.
type Cleanup struct {
	AWS *cloud.Clients
}

var (
	_ infer.CustomResource[CleanupArgs, CleanupArgs] = (*Cleanup)(nil)
	_ infer.CustomUpdate[CleanupArgs, CleanupArgs]   = (*Cleanup)(nil)
	_ infer.CustomDelete[CleanupArgs]                = (*Cleanup)(nil)
)

// Annotate names the resource.
func (c *Cleanup) Annotate(a infer.Annotator) {
	a.SetToken("index", "ApplicationCleanup")
	a.Describe(c, "On destroy, deletes the EMR Serverless applications that are tagged with this resource's ID.")
}

// Create only makes an ID.
func (*Cleanup) Create(_ context.Context, req infer.CreateRequest[CleanupArgs]) (infer.CreateResponse[CleanupArgs], error) {
	response := infer.CreateResponse[CleanupArgs]{Output: req.Inputs}
	if !req.DryRun {
		response.ID = strings.ToLower(rand.Text())
	}
	return response, nil
}

// Update keeps the ID. Without it, a change would replace the cleanup and so delete the application.
func (*Cleanup) Update(
	_ context.Context, req infer.UpdateRequest[CleanupArgs, CleanupArgs],
) (infer.UpdateResponse[CleanupArgs], error) {
	return infer.UpdateResponse[CleanupArgs]{Output: req.Inputs}, nil
}

// Delete removes the tagged applications, and waits until they are gone.
func (c *Cleanup) Delete(ctx context.Context, req infer.DeleteRequest[CleanupArgs]) (infer.DeleteResponse, error) {
	var named []string
	err := awsretry.Poll(ctx, func() (done bool, err error) {
		named, err = c.named(ctx, req.State.Name)
		return true, err
	})
	for _, id := range named {
		err = errors.Join(err, c.deleteIfTagged(ctx, id, req.ID))
	}
	return infer.DeleteResponse{}, err
}

func (c *Cleanup) named(ctx context.Context, name string) ([]string, error) {
	var ids []string
	pages := emrserverless.NewListApplicationsPaginator(c.AWS.EMR, &emrserverless.ListApplicationsInput{})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing applications: %w", err)
		}
		for _, application := range page.Applications {
			if aws.ToString(application.Name) == name && application.State != types.ApplicationStateTerminated {
				ids = append(ids, aws.ToString(application.Id))
			}
		}
	}
	return ids, nil
}

func (c *Cleanup) deleteIfTagged(ctx context.Context, id, tag string) error {
	ctx, cancel := bounded(ctx, id)
	defer cancel()

	stopper := stopper{aws: c.AWS, id: id, began: time.Now(), cancelsRuns: true}
	deleted := false
	return awsretry.Poll(ctx, func() (bool, error) {
		application, err := c.AWS.GetApplication(ctx, id)
		switch {
		case errors.Is(err, cloud.ErrGone):
			return true, nil
		case err != nil:
			return false, err
		case application.Tags[cleanupTag] != tag:
			return true, nil
		case deleted:
			return false, nil
		case !stopped(application):
			return false, stopper.step(ctx, application)
		}
		if _, err = c.AWS.EMR.DeleteApplication(ctx, &emrserverless.DeleteApplicationInput{ApplicationId: &id}); err != nil {
			return false, stopper.refused(fmt.Errorf("deleting application %s: %w", id, err))
		}
		deleted = true
		return false, nil
	})
}
