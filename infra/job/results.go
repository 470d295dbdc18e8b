package job

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

const gapsShown = 3

// Counts is the part of the summary that is only numbers, and so need not be a secret.
func (j *Job) Counts() pulumi.MapOutput {
	return pulumi.Unsecret(j.Summary.ApplyT(func(summary map[string]any) map[string]any {
		counts := map[string]any{}
		for _, key := range []string{"rowCounts", "languageModel"} {
			if value, found := summary[key]; found {
				counts[key] = value
			}
		}
		if gaps, found := summary["gaps"].([]any); found {
			counts["openGaps"] = len(gaps)
		}
		return counts
	})).(pulumi.MapOutput)
}

// TopGaps gives the first open gaps in the job's own words. Their labels come from chats, so it is a secret.
func (j *Job) TopGaps() pulumi.StringArrayOutput {
	return pulumi.ToSecret(j.Summary.ApplyT(func(summary map[string]any) []string {
		gaps, _ := summary["gaps"].([]any)
		lines := []string{}
		for _, item := range gaps[:min(len(gaps), gapsShown)] {
			gap, _ := item.(map[string]any)
			if text, isWorded := gap["text"].(string); isWorded {
				lines = append(lines, text)
			}
		}
		return lines
	})).(pulumi.StringArrayOutput)
}
