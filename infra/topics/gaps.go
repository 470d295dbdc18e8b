package topics

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Gaps words the gaps of a run's summary, a line for each.
func Gaps(summary pulumi.MapOutput) pulumi.StringArrayOutput {
	return summary.ApplyT(func(summary map[string]any) []string {
		gaps, _ := summary["gaps"].([]any)
		lines := []string{}
		for _, item := range gaps {
			gap, _ := item.(map[string]any)
			lines = append(lines, inWords(gap))
		}
		return lines
	}).(pulumi.StringArrayOutput)
}

func inWords(gap map[string]any) string {
	words := fmt.Sprintf("%s: %.0f of %.0f chats unanswered", gap["label"], gap["unanswered"], gap["chats"])
	if chats, _ := gap["thumbsDown"].(float64); chats > 0 {
		words += fmt.Sprintf(", %.0f with a thumb down", chats)
	}
	if chats, _ := gap["failed"].(float64); chats > 0 {
		words += fmt.Sprintf(", %.0f blocked or failed", chats)
	}
	return words
}
