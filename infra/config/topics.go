package config

import (
	"os"
	"path/filepath"
)

// Topics says where the job gets the packages and the model that topics need.
type Topics struct {
	// Off leaves topics out.
	Off bool
	// Model is OWNER/NAME[@REVISION] on Hugging Face, or a local folder. Empty means the default model.
	Model string
	// Runtime is a local archive from `make topic-runtime`, which the stack then does not build.
	Runtime string
}

func (t *Topics) settings() settings {
	return settings{
		"topics":       negated(&t.Off),
		"topicModel":   converted(&t.Model, model),
		"topicRuntime": localFile(&t.Runtime, ".tar.gz"),
	}
}

func model(text string) (string, error) {
	if info, err := os.Stat(text); err == nil && info.IsDir() {
		return filepath.Clean(text), nil
	}
	return match(text, `\w[\w.-]*/\w[\w.-]*(@[\w.-]+)?`, "a folder that exists, or OWNER/NAME[@REVISION] on Hugging Face")
}

// Check refuses fields that contradict each other.
func (t Topics) Check() error {
	return refuse(t.Model != "" && t.Runtime != "",
		"settings topicModel and topicRuntime are both set, but the archive holds its own model: give --model to `make topic-runtime`")
}
