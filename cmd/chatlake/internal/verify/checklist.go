package verify

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Outcome is how a step ended.
type Outcome string

// A step is not run if one that it needs has failed, or after an interrupt.
const (
	Passed Outcome = "passed"
	Failed Outcome = "FAILED"
	NotRun Outcome = "not run"
)

// Item is one step.
type Item struct {
	Name    string
	Outcome Outcome
	// Detail says what was seen, or why the step failed.
	Detail string
	Took   time.Duration
}

func newItem(name, detail string, err error, took time.Duration) Item {
	if err != nil {
		return Item{name, Failed, err.Error(), took}
	}
	return Item{name, Passed, detail, took}
}

// Checklist is a trial's steps, in order.
type Checklist []Item

// Passed tells whether every step did.
func (c Checklist) Passed() bool {
	return !slices.ContainsFunc(c, func(item Item) bool { return item.Outcome != Passed })
}

// Markdown is the list for a bug report, under a title.
func (c Checklist) Markdown(title string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "### %s\n\n", title)
	for _, item := range c {
		took := item.Took.Round(time.Second)
		switch item.Outcome {
		case Passed:
			fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("- [x] %s (%s). %s", item.Name, took, item.Detail)))
		case Failed:
			// An indented block shows an error as it is, whatever it holds.
			const indent = "\n      "
			fmt.Fprintf(&text, "- [ ] %s: **%s** after %s.\n%s%s\n\n", item.Name, item.Outcome, took, indent, strings.ReplaceAll(item.Detail, "\n", indent))
		default:
			fmt.Fprintf(&text, "- [ ] %s: %s.\n", item.Name, item.Outcome)
		}
	}
	return redact(text.String())
}

// private matches what AWS's errors tell of an account and its people. Pulumi hides secret settings itself.
var private = []struct {
	pattern *regexp.Regexp
	shown   string
}{
	{regexp.MustCompile(`(https?://)[^\s/@]+@`), "$1"},
	{regexp.MustCompile(`\b(assumed-role|federated-user|user)/[\w+=,.@/-]+`), "$1/NAME"},
	{regexp.MustCompile(`\bkey/[\w-]{30,}`), "key/KEY-ID"},
	{regexp.MustCompile(`\b\d{12}\b`), "ACCOUNT"},
	{regexp.MustCompile(`\b(AKIA|ASIA)[A-Z0-9]{16}\b`), "ACCESS-KEY"},
	{regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}\b`), "E-MAIL"},
	{regexp.MustCompile(`(Encoded authorization failure message:) \S+`), "$1 ..."},
}

func redact(text string) string {
	for _, p := range private {
		text = p.pattern.ReplaceAllString(text, p.shown)
	}
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		text = strings.ReplaceAll(text, home+string(os.PathSeparator), "~"+string(os.PathSeparator))
	}
	return text
}
