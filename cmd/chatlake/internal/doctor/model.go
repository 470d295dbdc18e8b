package doctor

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/bedrock/types"

	"chatlake/cmd/chatlake/internal/account"
)

func (d Doctor) modelChecks() []check {
	if d.Settings.Job.LanguageModel == "" {
		return nil
	}
	return []check{{"Language model", "bedrock:GetFoundationModelAvailability and bedrock:GetInferenceProfile", d.languageModel}}
}

func (d Doctor) languageModel(ctx context.Context) (Finding, error) {
	model := d.Settings.Job.LanguageModel
	state, err := d.availability(ctx)
	switch {
	case account.HasCode(err, "ResourceNotFoundException", "ValidationException") ||
		err == nil && state.RegionAvailability != types.RegionAvailabilityAvailable:
		return Problem.because("Bedrock does not offer %s in %s.", model, d.Region).
			advise("Choose one that this lists: aws bedrock list-inference-profiles --region %s", d.Region)
	case err != nil:
		return Finding{}, err
	case state.AuthorizationStatus != types.AuthorizationStatusAuthorized,
		state.EntitlementAvailability != types.EntitlementAvailabilityAvailable,
		state.AgreementAvailability != nil && state.AgreementAvailability.Status != types.AgreementStatusAvailable:
		return Problem.because("The account has no access to %s yet, and the job's role may not subscribe to it.", model).
			advise("Have an administrator fill in its provider's form and call it once in Bedrock's console, or choose one of Amazon's models.")
	}
	return ok("%s is available. Masked chats will go to %s.", model, model.Destination(d.Region))
}

// availability is that of the model behind a profile.
func (d Doctor) availability(ctx context.Context) (*bedrock.GetFoundationModelAvailabilityOutput, error) {
	id := string(d.Settings.Job.LanguageModel)
	if d.Settings.Job.LanguageModel.IsProfile() {
		profile, err := d.Bedrock.GetInferenceProfile(ctx, &bedrock.GetInferenceProfileInput{InferenceProfileIdentifier: aws.String(id)})
		if err != nil {
			return nil, err
		}
		for _, model := range profile.Models {
			_, id, _ = strings.Cut(aws.ToString(model.ModelArn), "/")
		}
	}
	return d.Bedrock.GetFoundationModelAvailability(ctx, &bedrock.GetFoundationModelAvailabilityInput{ModelId: &id})
}
