package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	fullRun = "a full run, which reads every file again"
	refit   = "a refit, which finds the topics afresh"
)

// effects says what any change to a setting causes.
var effects = map[string]string{
	"rawDir": fullRun, "rawUri": fullRun, "source": fullRun, "fields": fullRun, "keepFields": fullRun, "roles": fullRun,
	"markupTags": fullRun, "converter": fullRun, "csvDialect": fullRun, "encoding": fullRun, "timestampFormat": fullRun, "timeZone": fullRun,

	"topicFit": refit, "topicModel": refit + ", after every chat is embedded again", "topicRuntime": "a refit, if the archive has another model",
	"ownTopics": "every chat gets its topic again", "stockReplies": "every chat is checked for signals again",
	"extraStopwords": "all words are counted again", "labelLanguage": "names and briefs are written again",
}

// settingChanges gives a line for each setting that changes, with what that causes.
func settingChanges(p preview) (lines []string) {
	for _, s := range p.steps {
		before, after := s.OldState.settings(), s.NewState.settings()
		// A new stack has no settings to compare with, and nor has one of an earlier release.
		if s.token() != jobRunType || len(before) == 0 || len(after) == 0 {
			continue
		}
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, key := range slices.Sorted(maps.Keys(all)) {
			if before[key] == after[key] {
				continue
			}
			causes := slices.DeleteFunc([]string{danger(key, before[key], after[key]), effects[key]}, func(text string) bool { return text == "" })
			line := code(key) + " from " + value(before[key]) + " to " + value(after[key])
			if len(causes) > 0 {
				line += ": " + strings.Join(causes, "; ")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func value(text string) string {
	if text == "" {
		return "unset"
	}
	return code(text)
}

// danger depends on the direction of a change.
func danger(key, before, after string) string {
	const lessPrivacy = "**less privacy**, as "
	was, _ := strconv.Atoi(before)
	is, _ := strconv.Atoi(after)
	switch {
	case key == "minUsers" && is < was:
		return lessPrivacy + "analysts see topics and labels that fewer people wrote"
	case key == "hiddenTopics" && !includes(after, before):
		return lessPrivacy + "a hidden topic shows again"
	case key == "keepFields" && !includes(before, after):
		return lessPrivacy + "more of each record is stored"
	case key == "languageModel" && after != "":
		return lessPrivacy + "masked chats go to Amazon Bedrock, into the account's invocation logs and, through a profile, to other regions"
	case key == "digestEmail" && after != "":
		return lessPrivacy + "topics' labels and counts are e-mailed"
	case key == "bedrockLogging" && after == "true":
		return lessPrivacy + "the lake gets every call to Bedrock in the account and region; " + fullRun
	case key == "rebuild" && after == "true":
		return fullRun
	case key == "topics" && after == "true":
		return "every chat is embedded"
	case key == "topics":
		return "there are no topics or gaps"
	case key == "keepHistory" && after == "false":
		return "**the rows of files that are gone are deleted**"
	case key == "allowEmpty" && after == "true":
		return "**a bad export may empty the tables**"
	case (key == "snapshotDays" || key == "snapshotsKept") && is < was:
		return "**older snapshots expire**"
	}
	return ""
}

func includes(list, other string) bool {
	items := strings.Split(list, ", ")
	return other == "" || !slices.ContainsFunc(strings.Split(other, ", "), func(item string) bool { return !slices.Contains(items, item) })
}

func (s state) settings() map[string]string {
	stored, _ := s.Inputs["settings"].(map[string]any)
	texts := map[string]string{}
	for key, value := range stored {
		texts[key], _ = value.(string)
	}
	return texts
}
