package main

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const (
	// marker is how .github/scripts/comment.sh finds the comment to update.
	marker = "<!-- chatlake-preview -->"

	// GitHub refuses a comment of more than 65,536 characters, and no character is under a byte.
	maxCommentBytes = 65536
	maxListItems    = 256
	maxMessages     = 4
)

// A comment reports the previews of one commit.
type comment struct {
	commit   string
	log      *url.URL
	previews []preview
}

// render shortens the lists until the comment fits, so that no heading or verdict is ever cut.
func (c comment) render() (string, error) {
	for items := maxListItems; items > 0; items /= 2 {
		if body := c.renderUpTo(items); len(body) <= maxCommentBytes {
			return body, nil
		}
	}
	return "", fmt.Errorf("%d previews do not fit one comment", len(c.previews))
}

func (c comment) renderUpTo(items int) string {
	blocks := append([]string{marker}, c.dataSection(items)...)
	for _, p := range c.previews {
		blocks = append(blocks, stackSection(p, items)...)
	}
	var footer []string
	if c.commit != "" {
		footer = append(footer, "Previewed at "+code(c.commit)+".")
	}
	if c.log != nil {
		footer = append(footer, "[Workflow log](<"+strings.NewReplacer("<", "%3C", ">", "%3E").Replace(c.log.String())+">)")
	}
	if len(footer) > 0 {
		blocks = append(blocks, "---", strings.Join(footer, " "))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// dataSection opens the comment. It gives the all-clear only when every preview finished.
func (c comment) dataSection(items int) []string {
	var risks []risk
	var failed []string
	for _, p := range c.previews {
		for _, r := range risksOf(p) {
			risks = append(risks, risk{r.rank, code(p.stack) + " " + r.text})
		}
		if p.failed {
			failed = append(failed, p.stack)
		}
	}
	slices.SortStableFunc(risks, func(a, b risk) int { return cmp.Compare(a.rank, b.rank) })

	var blocks, lines []string
	for _, r := range risks {
		lines = append(lines, r.text)
	}
	if len(lines) > 0 {
		blocks = append(blocks, "## ⚠️ This change puts data at risk", bullets(lines, items))
	}
	if len(failed) > 0 {
		blocks = append(blocks, "## ❌ The preview failed for "+codes(failed),
			"A failed preview may not show all that the change deletes or replaces.")
	}
	if len(blocks) == 0 {
		return []string{"## No data is deleted or replaced"}
	}
	return blocks
}

func stackSection(p preview, items int) []string {
	blocks := []string{"### " + code(p.stack)}
	if p.failed {
		blocks = append(blocks, "**The preview failed**, so it is not known whether the job will run.")
		return append(blocks, messages(p.errors, items)...)
	}
	blocks = append(blocks, jobVerdict(p))
	if lines := settingChanges(p); len(lines) > 0 {
		blocks = append(blocks, "These settings change:", bullets(lines, items))
	}
	blocks = append(blocks, costChange(p)...)
	blocks = append(blocks, messages(p.warnings, items)...)

	summary, lines := resourceChanges(p)
	if len(lines) == 0 {
		return append(blocks, "No resource changes.")
	}
	return append(blocks, "<details><summary>Resources: "+summary+"</summary>", bullets(lines, items), "</details>")
}

// resourceChanges counts and lists the steps, the most destructive first.
func resourceChanges(p preview) (summary string, lines []string) {
	var counts []string
	for _, op := range []string{"delete", "replace", "update", "create", "import"} {
		before := len(lines)
		for _, s := range p.steps {
			if s.Op != op {
				continue
			}
			line := op + " " + code(s.label())
			if paths := s.paths(); len(paths) > 0 {
				line += ": " + codes(paths)
			}
			lines = append(lines, line)
		}
		if count := len(lines) - before; count > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", count, op))
		}
	}
	return strings.Join(counts, ", "), lines
}

func bullets(lines []string, items int) string {
	if len(lines) > items {
		lines = append(lines[:items:items], fmt.Sprintf("and %d more", len(lines)-items))
	}
	return "- " + strings.Join(lines, "\n- ")
}

func messages(texts []string, items int) []string {
	shown := min(len(texts), items, maxMessages)
	var blocks []string
	for _, text := range texts[:shown] {
		blocks = append(blocks, codeBlock(text))
	}
	if shown < len(texts) {
		blocks = append(blocks, fmt.Sprintf("And %d more.", len(texts)-shown))
	}
	return blocks
}
