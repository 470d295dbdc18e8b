package gateway

import (
	"net/http"
	"regexp"
	"strings"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/policy"
)

// The sandbox offers Amazon's models, each also through the profiles us. and global., and Anthropic's to nobody.
var offeredModel = regexp.MustCompile(`^(?:(us|global)\.)?((amazon|anthropic)\.[\w.:-]+)$`)

var modelRoutes = map[string]*regexp.Regexp{
	"Converse":                       regexp.MustCompile(`^POST /model/(.+)/converse$`),
	"GetInferenceProfile":            regexp.MustCompile(`^GET /inference-profiles/(.+)$`),
	"GetFoundationModelAvailability": regexp.MustCompile(`^GET /foundation-model-availability/(.+)$`),
}

func modelRoute(r *http.Request) (operation, modelID string) {
	for operation, route := range modelRoutes {
		if match := route.FindStringSubmatch(r.Method + " " + r.URL.Path); match != nil {
			return operation, match[1]
		}
	}
	return "", ""
}

// A model is what an id names. Only a profile has a geography.
type model struct{ geography, id, provider string }

func findModel(id string) (model, error) {
	match := offeredModel.FindStringSubmatch(id)
	if match == nil {
		return model{}, awsapi.Errorf(http.StatusBadRequest, "ValidationException", "The provided model identifier is invalid.")
	}
	return model{match[1], match[2], match[3]}, nil
}

// arns names the model in each region that may serve a call.
func (m model) arns(region string) (arns []string) {
	regions := map[string][]string{"": {region}, "us": {"us-east-1", "us-east-2", "us-west-2"}, "global": {region, ""}}
	for _, region := range regions[m.geography] {
		arns = append(arns, "arn:aws:bedrock:"+region+"::foundation-model/"+m.id)
	}
	return arns
}

// needs lists what a call must be allowed.
func (m model) needs(scope awsapi.Scope) []policy.Request {
	const invoke = "bedrock:InvokeModel"
	needs, context := []policy.Request{{Action: invoke, Resource: scope.ARN("bedrock", "project/default")}}, map[string]string{}
	if m.geography != "" {
		profile := scope.ARN("bedrock", "inference-profile/"+m.geography+"."+m.id)
		needs, context["bedrock:InferenceProfileArn"] = append(needs, policy.Request{Action: invoke, Resource: profile}), profile
	}
	for _, arn := range m.arns(scope.Region) {
		needs = append(needs, policy.Request{Action: invoke, Resource: arn, Context: context})
	}
	return needs
}

func describeModel(r *request) (awsapi.Object, error) {
	m, err := findModel(r.modelID)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(r.operation, "Profile") {
		var models []awsapi.Object
		for _, arn := range m.arns(r.caller.Region) {
			models = append(models, awsapi.Object{"modelArn": arn})
		}
		return awsapi.Object{"inferenceProfileId": r.modelID, "models": models, "status": "ACTIVE", "type": "SYSTEM_DEFINED"}, nil
	}
	agreement := map[string]string{"amazon": "AVAILABLE", "anthropic": "NOT_AVAILABLE"}[m.provider]
	return awsapi.Object{
		"modelId": m.id, "agreementAvailability": awsapi.Object{"status": agreement},
		"authorizationStatus": "AUTHORIZED", "entitlementAvailability": "AVAILABLE", "regionAvailability": "AVAILABLE",
	}, nil
}
