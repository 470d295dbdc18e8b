package bedrock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"chatlake/infra/bedrock"
)

func TestEachFormOfModelIsGrantedAloneAndSaysWhereTextGoes(t *testing.T) {
	const here, micro = "arn:aws:bedrock:us-east-2:111122223333:", "amazon.nova-micro-v1:0"
	for typed, want := range map[string][]string{
		micro: {"us-east-2", "arn:aws:bedrock:us-east-2::foundation-model/" + micro},
		"arn:aws:bedrock:us-east-2::foundation-model/" + micro: {"us-east-2", "arn:aws:bedrock:us-east-2::foundation-model/" + micro},
		"us." + micro: {"any region of the geography us", here + "inference-profile/us." + micro, "arn:aws:bedrock:*::foundation-model/" + micro},
		here + "inference-profile/global." + micro: {
			"any AWS region in the world", here + "inference-profile/global." + micro, "arn:aws:bedrock:*::foundation-model/" + micro,
		},
		here + "application-inference-profile/a1": {
			"any region of that profile", here + "application-inference-profile/a1", "arn:aws:bedrock:*::foundation-model/*",
		},
	} {
		assert.Regexp(t, "^(?:"+bedrock.Pattern+")$", typed)
		model := bedrock.Parse(typed)
		assert.Equal(t, want[0], model.Destination("us-east-2"))
		statements := model.Invoke("aws", "us-east-2", "111122223333")
		assert.Len(t, statements, len(want)-1)
		assert.Equal(t, []string{want[1], here + "project/default"}, statements[0].Resource)
		for _, behind := range statements[1:] {
			assert.Equal(t, want[2:], behind.Resource)
			assert.Equal(t, want[1:2], behind.Condition["ArnLike"]["bedrock:InferenceProfileArn"])
		}
	}
}
