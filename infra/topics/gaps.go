package topics

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// Gaps gives the open gaps of a run's summary in the job's own words, a line for each.
func Gaps(summary pulumi.MapOutput) pulumi.StringArrayOutput {
	return summary.ApplyT(func(summary map[string]any) []string {
		gaps, _ := summary["gaps"].([]any)
		lines := []string{}
		for _, item := range gaps {
			gap, _ := item.(map[string]any)
			if text, isWorded := gap["text"].(string); isWorded {
				lines = append(lines, text)
			}
		}
		return lines
	}).(pulumi.StringArrayOutput)
}
