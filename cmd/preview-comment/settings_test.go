package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachSettingHasItsValuesAndWhatItCauses(t *testing.T) {
	before := object{"minUsers": "5", "topicModel": "minilm", "hiddenTopics": "3", "snapshotDays": "7"}
	after := object{"minUsers": "1", "topicModel": "granite", "hiddenTopics": "3, 4", "snapshotDays": "7", "timeZone": "Europe/Berlin"}
	step := with(change("update", jobRunType, "job", object{"settings": after}, "settings.minUsers"), "oldState", "inputs", object{"settings": before})
	assert.Contains(t, commentOn(t, previewed(t, "dev", step)), strings.ReplaceAll(`These settings change:

- ~hiddenTopics~ from ~3~ to ~3, 4~
- ~minUsers~ from ~5~ to ~1~: **less privacy**, as analysts see topics and labels that fewer people wrote
- ~timeZone~ from unset to ~Europe/Berlin~: a full run, which reads every file again
- ~topicModel~ from ~minilm~ to ~granite~: a refit, which finds the topics afresh, after every chat is embedded again
`, "~", "`"))
}
