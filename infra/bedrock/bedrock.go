// Package bedrock knows the forms of a model's id on Amazon Bedrock, and what invoking each one needs.
package bedrock

import (
	"fmt"
	"regexp"
	"strings"

	"chatlake/infra/policy"
)

// Model is a model's id, an inference profile's id, or the ARN of an application's inference profile.
type Model string

const (
	modelID = `[a-z0-9-]{1,63}\.[a-z0-9][a-z0-9.:-]{0,100}`
	// Pattern matches a Model, or the ARN of one that has an id. It lets no wildcard through.
	Pattern = `(arn:aws[a-z-]*:bedrock:[a-z0-9-]+:(\d{12})?:(foundation-model|inference-profile)/)?` + modelID +
		`|arn:aws[a-z-]*:bedrock:[a-z0-9-]+:\d{12}:application-inference-profile/[a-z0-9]+`
)

var geography = regexp.MustCompile(`^(us|us-gov|eu|apac|jp|au|ca|in|global)\.`)

// Parse takes a text that matches Pattern.
func Parse(text string) Model {
	if _, id, isARN := strings.Cut(text, "/"); isARN && !Model(text).isApplicationProfile() {
		return Model(id)
	}
	return Model(text)
}

func (m Model) isApplicationProfile() bool {
	return strings.Contains(string(m), ":application-inference-profile/")
}

// IsProfile tells whether Bedrock may pass a call on to another region.
func (m Model) IsProfile() bool { return m.isApplicationProfile() || geography.MatchString(string(m)) }

// Destination says in words where a call from this region is served.
func (m Model) Destination(region string) string {
	switch area := strings.TrimSuffix(geography.FindString(string(m)), "."); {
	case m.isApplicationProfile():
		return "any region of that profile"
	case area == "global":
		return "any AWS region in the world"
	case area != "":
		return "any region of the geography " + area
	}
	return region
}

// Invoke allows this model and no other. The region may be a wildcard.
func (m Model) Invoke(partition, region, account string) []policy.Statement {
	arn := func(region, account, resource string) string {
		return fmt.Sprintf("arn:%s:bedrock:%s:%s:%s", partition, region, account, resource)
	}
	allow := func(resources ...string) policy.Statement {
		return policy.Statement{Effect: policy.Allow, Action: []string{"bedrock:InvokeModel"}, Resource: resources}
	}
	project := arn(region, account, "project/default")
	if !m.IsProfile() {
		return []policy.Statement{allow(arn(region, "", "foundation-model/"+string(m)), project)}
	}
	profile, model := arn(region, account, "inference-profile/"+string(m)), geography.ReplaceAllString(string(m), "")
	if m.isApplicationProfile() {
		profile, model = string(m), "*"
	}
	// AWS adds regions to a profile, and a global one's model has none. The condition keeps direct calls out.
	behind := allow(arn("*", "", "foundation-model/"+model))
	behind.Condition = policy.Condition{"ArnLike": {"bedrock:InferenceProfileArn": {profile}}}
	return []policy.Statement{allow(profile, project), behind}
}
