package report_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/internal/browsertest"
)

// copied presses a button, and gives what it puts on the clipboard.
func copied(page browsertest.Page, button string) string {
	page.Strings(`navigator.clipboard.writeText = async text => { window.copied = text }, []`)
	page.Click("button", button)
	return page.Strings(`[copied]`)[0]
}

func aTicket(t *testing.T, r reader) {
	page := r.open(example())
	page.Click("#gaps a", "Single sign-on")
	assert.Equal(t, "The gap Ongoing 140 failing chats of all organizations, 1 Mar to 4 Apr 2025", page.Text(".ticket .heading"))
	assert.Equal(t, []string{"90 Can we sign in with Okta?", "50 Where is the SAML certificate?"}, page.Texts(".asks tbody tr"))
	assert.Equal(t, []string{"language Chats Failing", "de 100 95%", "en 75 60%"}, page.Texts(".breakdown tr"))
	assert.Regexp(t, "What to add or change Write a guide. Model-written by a-model", page.Text(".brief"))
	assert.Equal(t, []string{"Copy as Markdown", "Download 1 of 140 failing chats", "Print"}, page.Texts(".ticket button"))
}

func handingOver(t *testing.T, r reader) {
	content := example()
	content.Results["gap-questions"].Rows[1]["question"] = "![x](y) @all\n# Why?"
	content.Results["examples"] = rows(
		chat(3, "chat_31", "org_a", "unanswered", `=SUM("1")`, "No,\nsorry."), chat(3, "chat_32", "org_a", nil, "Fine?", "Yes."))
	page := r.open(content)
	page.Click("#gaps a", "Single sign-on")
	assert.Equal(t, strings.Join([]string{
		"## Single sign-on (ongoing)",
		"78% unanswered since 1 Mar. 120 people. Other topics have 4%. This covers 140 failing chats of all organizations, 1 Mar to 4 Apr 2025.",
		"### What people ask", "- 90 chats: Can we sign in with Okta?\n- 50 chats: \\!\\[x\\]\\(y\\) @\u200ball #\u200b Why?",
		"### Where it fails most", "- Where language is de\\: 95%, against 60% elsewhere",
		"### Brief", "- **What people want:** To sign in with Okta.\n- **How the assistant fails them:** It does not know.\n- **What to add or change:** Write a guide.",
		"Model-written by a-model, from a few failing chats. Check it before you act.",
		"All its failing chats: `chatlake query topic-chats --topic 3 --outcome unanswered --from 2025-03-01 --to 2025-04-04`\n",
	}, "\n\n"), copied(page, "Copy as Markdown"))

	page.Strings(`URL.createObjectURL = file => (window.file = file, "#"), HTMLAnchorElement.prototype.click = () => {}, []`)
	page.Click("button", "Download")
	records, err := csv.NewReader(strings.NewReader(page.Strings(`file.text().then(text => [text])`)[0])).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"chat_31", "2025-04-04", "Acme", "unanswered", `'=SUM("1")`, "No,\nsorry.", ""}}, records[1:])
}

func corrections(t *testing.T, r reader) {
	content := example()
	content.Results["topics"].Rows[1]["label"] = "What's refunded"
	content.Results["topics"].Rows[2]["accepted"] = true
	content.Results["gaps"].Rows[0]["state"] = "accepted"
	page := r.open(content)
	assert.Equal(t, []string{"Single sign-on Accepted"}, page.Texts("#accepted h3"))
	page.Click("#gaps a", "refunded")
	assert.Equal(t, []string{
		`pulumi config set --plaintext --path -- 'topicLabels["2"]' 'What'\''s refunded' ` +
			`pulumi config set --plaintext --path -- 'topicLabels["7"]' 'What'\''s refunded'`,
		"pulumi config set --plaintext acceptedGaps 2,3",
		`pulumi config set --plaintext --path 'ownTopics["Its name"][0]' 'A typical question'`,
	}, page.Texts(".corrections pre"))
}

func printing(t *testing.T, r reader) {
	page := r.open(example())
	page.Click("#gaps a", "Single sign-on")
	page.AsPrinted()
	assert.Equal(t, []string{"Single sign-on"}, page.Texts("h2"))
	assert.Len(t, page.Texts(".ticket, .plot, .example"), 5)
	assert.Empty(t, page.Texts("button.action, #controls"))
	assert.Empty(t, page.Strings(`[...document.querySelectorAll("body *")].filter(e => getComputedStyle(e).position === "fixed").map(e => e.tagName)`),
		"what is fixed is printed on every sheet")
}
