package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"chatlake/cmd/chatlake/internal/report"
	"chatlake/internal/browsertest"
)

// reader opens reports in a window of one width.
type reader struct {
	t       *testing.T
	browser browsertest.Browser
	width   int64
}

func (r reader) open(content report.Report) browsertest.Page {
	r.t.Helper()
	address, _ := save(r.t, content)
	return r.follow(address)
}

func (r reader) follow(address string) browsertest.Page {
	r.t.Helper()
	page := r.browser.Open(r.t, address, r.width)
	assert.Empty(r.t, layoutFaults(page))
	return page
}

// layoutFaults lists what sticks out of its card or the window. On a phone the contents scroll sideways.
func layoutFaults(page browsertest.Page) []string {
	return page.Strings(`[...document.querySelectorAll("body *:not(option, q, #contents *)")].flatMap(e => {
		const box = e.getBoundingClientRect();
		if (!e.checkVisibility() || box.width === 0) return [];
		const frame = (e.parentElement.closest(".card") ?? document.documentElement).getBoundingClientRect();
		return box.left < frame.left || box.right > frame.right ? [e.tagName + " " + e.textContent.slice(0, 40)] : [];
	})`)
}

func focused(page browsertest.Page) string {
	return page.Strings(`[document.activeElement.ariaValueText ?? document.activeElement.textContent]`)[0]
}

func isOnScreen(page browsertest.Page, selector string) bool {
	return page.Strings(`[document.querySelector("` + selector + `").getBoundingClientRect()].map(box => String(box.top >= 0 && box.bottom <= innerHeight))`)[0] == "true"
}

// barsOf counts the bars of failing chats in each chart.
func barsOf(page browsertest.Page, selector string) (counts []int) {
	for _, path := range page.Strings(`[...document.querySelectorAll("` + selector + ` path.part")].map(path => path.getAttribute("d"))`) {
		counts = append(counts, strings.Count(path, "M"))
	}
	return counts
}

func TestPage(t *testing.T) {
	chromium := browsertest.Start(t)
	run := func(width int64, tests map[string]func(*testing.T, reader)) {
		for name, test := range tests {
			t.Run(fmt.Sprintf("%d/%s", width, name), func(t *testing.T) { test(t, reader{t, chromium, width}) })
		}
	}
	for _, width := range []int64{browsertest.Phone, browsertest.Desktop} {
		run(width, map[string]func(*testing.T, reader){
			"first screen": firstScreen, "a topic opens": aTopicOpens, "topics off": topicsOff, "markup stays text": markupStaysText,
			"other signals": otherSignals, "a small organization": smallOrganization, "a ticket": aTicket,
		})
	}
	run(browsertest.Desktop, map[string]func(*testing.T, reader){
		"figures follow from their rows": figuresFollow, "no gaps": noGaps, "old and future days": oldAndFutureDays,
		"ids without names": idsWithoutNames, "missing tables": missingTables, "large lake": large,
		"gaps in a narrowed view": gapsInView, "a period": aPeriod, "typed dates": typedDates, "search and sort": searchAndSort,
		"back returns to the same place": backReturns, "a link shows the same": sharedLink, "keyboard": keyboard,
		"handing a ticket over": handingOver, "corrections": corrections, "printing": printing,
	})
}

func firstScreen(t *testing.T, r reader) {
	page := r.open(example())
	assert.Equal(t, "1,494 chats 19% unanswered 5 topics 2 organizations 1 Mar to 4 Apr 2025, in UTC. "+
		"Not counted: 18 deleted chats. Without an organization: 35 chats.", page.Text("#overview"))
	assert.Equal(t, []string{
		"Single sign-on Ongoing Can we sign in with Okta? Where language is de: 95%, against 60% elsewhere " +
			"78% unanswered since 1 Mar 120 people. Other topics have 4%. 28 in the 7 days to 4 Apr",
		"Refunds New 52% unanswered since 26 Mar, up from 20% 18 people. Other topics have 4%. 14 in the 7 days to 4 Apr",
	}, page.Texts("#gaps li"))
	assert.Equal(t, "Invoices Fixed 5% unanswered since 20 Mar, down from 30% Other topics have 4%.", page.Text("#fixed :is(.subject, .rate)"))
	assert.Equal(t, []string{"Single sign-on Gap", "Refunds Gap"}, page.Texts("#topics td:has(.badge)"))
	assert.True(t, isOnScreen(page, "#gaps .rate"))
	assert.Equal(t, []string{"Passkeys new 56 chats, against none before 0 unanswered"}, page.Texts("#rising li"))
	assert.Contains(t, page.Text("#topics .lead"), "70 chats with no topic or a hidden one")
	assert.Contains(t, page.Text("#privacy"), "This file holds people's text")
	assert.Len(t, page.Texts("#lineage .edge"), 6)

	page.Click("#contents button", "Word counts")
	assert.True(t, isOnScreen(page, "#words h2"))
}

func figuresFollow(t *testing.T, r reader) {
	page := r.open(example())
	assert.Equal(t, []string{"Acme 899 143 16%", "Bolt 560 140 25%", "No organization 35 0 0%"}, page.Texts("#signals tbody tr"))
	assert.Equal(t, "Users' rising words 29 Mar to 4 Apr 2025 Word Times written Usual times Growth passkey 65 0 new webhook 29 2 14.5×",
		page.Text(".rising-words"))
	assert.Contains(t, page.Texts("#words tr"), "invoice 1,234,567")
	assert.Contains(t, page.Text("#rejected"), "the first 1 of 30")
}

func aTopicOpens(t *testing.T, r reader) {
	page := r.open(example())
	page.Click("#gaps .rate", "78%")
	x, y := page.Place("#detail button", "All topics", 0.5)
	page.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	assert.Equal(t, "Single sign-on", page.Text("#detail h2"), "the second half of a double click does nothing")
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, "175 chats 140 unanswered (80% of chats)", page.Text("#detail .figures"))
	assert.Equal(t, "User How do I set up SAML with Okta? Assistant I don't have information about that. Unanswered 4 Apr 2025 Acme Chat chat_31",
		page.Texts(".example")[0])

	x, y = page.Place(".example dd", "SAML", 0.1)
	page.Do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(3)))
	assert.Contains(t, page.Strings(`[getSelection().toString()]`)[0], "How do I set up SAML with Okta?")

	page.Do(chromedp.TapXY(page.Place("#detail .plot", "", 1.5/35)))
	assert.Equal(t, "2 Mar 2025: 5 chats, 4 unanswered (80%)", page.Texts("#detail .readout")[0])

	page.Click("#detail a", "Bolt")
	assert.Equal(t, "35 chats 35 unanswered (100% of chats)", page.Text("#detail .figures"))
	assert.Equal(t, []string{"chat_32"}, page.Texts(".example code"))
	assert.True(t, isOnScreen(page, "#detail h2"))
	page.Click("#detail button", "All topics")
	assert.Empty(t, page.Texts("#detail *"))
	assert.True(t, strings.HasSuffix(page.Address(), "#org=org_b"), page.Address())

	page.Click("#topics a", "Invoices")
	assert.True(t, isOnScreen(page, "#detail h2"))
	assert.Contains(t, page.Text("#detail"), "This file has no example of this topic from the chosen organization")
}

func topicsOff(t *testing.T, r reader) {
	content := example()
	content.Results["topics"], content.Results["gaps"] = rows(), rows()
	content.Results["examples"] = rows(chat(nil, "chat_1", "org_a", "unanswered", "Hello?", "I cannot help."))
	page := r.open(content)
	assert.Equal(t, "When, and for whom, chats go badly", page.Texts("h2")[0])
	assert.Empty(t, page.Texts("#gaps, #fixed, #rising, #topics"))
	assert.Equal(t, []string{"Chats by day", "Share unanswered by day", "Organizations"}, page.Texts("#signals h3"))
	assert.Equal(t, "Bolt 560 140 25%", page.Texts("#signals tbody tr")[1])
	page.Click("a", "Read some")
	assert.Contains(t, page.Text(".example"), "I cannot help.")
}

func oldAndFutureDays(t *testing.T, r reader) {
	content := example()
	content.Written = time.Date(2026, 4, 4, 0, 0, 0, 0, time.UTC)
	content.Results["counts"] = rows(
		counts("org_a", "Acme", daily(30, "1", 2, 1), "375839,1,1,0"),
		report.Row{"by_organization": false, "cells": "-25567,1,1,0"},
	)
	page := r.open(content)
	assert.Contains(t, page.Text("#notices"), "the newest chat is from 4 Apr 2025, 365 days before the report was written")
	assert.Regexp(t, "^12 chats .* 31 Mar to 4 Apr 2025.* in no chart: 2 chats", page.Text("#overview"))
	assert.Equal(t, []int{5, 5}, barsOf(page, "#signals .plot"))
	assert.Contains(t, page.Text("#rising"), "no earlier chats")
	assert.Contains(t, r.follow(page.Address()+"#from=1900-01-01").Text("#notices"), "up to 1 Jan 1900 are in the totals but in no organization's figures")
}

func otherSignals(t *testing.T, r reader) {
	content := example()
	content.Results["counts"] = rows(counts("org_a", "Acme", "20182,1,900,0,10,,200,300", "20182,2,80,5,40,1,50", "20182,3,50,0,,20",
		"20182,4,50,0,,,,,30", "20182,5,50,0,,,,,,35", "20182,6,50,0,,,,,,,10,9"))
	content.Results["topics"] = rows(append(content.Results["topics"].Rows, report.Row{"topic_id": 6, "label": "Taxes"})...)
	content.Results["gaps"] = rows(
		gap(1, "new", "2025-04-04", "handed over", 0.33, nil, 250), gap(2, "new", "2025-04-04", "thumbs down", 0.8, nil, 40),
		gap(3, "new", "2025-04-04", "failed", 0.4, nil, 20), gap(4, "new", "2025-04-04", "no reply", 0.6, nil, 30),
		gap(5, "new", "2025-04-04", "objected", 0.7, 0.9, 35), gap(6, "new", "2025-04-04", "unhelpful", 0.9, nil, 9),
	)
	content.Results["examples"] = rows(
		chat(2, "chat_20", "org_a", "unanswered", "Can I get a refund?", "I don't know."),
		chat(2, "chat_21", "org_a", "thumbs down", "Where is my refund?", "It was never due."),
	)
	page := r.open(content)
	page.Click("#gaps button", "Show all 6")
	assert.Equal(t, []string{
		"33% handed over since 4 Apr", "80% with a thumb down since 4 Apr", "40% blocked or failed since 4 Apr", "60% with no reply since 4 Apr",
		"70% with an objection since 4 Apr, down from 90%", "90% judged unhelpful since 4 Apr",
	}, page.Texts("#gaps .rate p:first-child"))
	assert.Equal(t, slices.Repeat([]int{1}, 6), barsOf(page, "#gaps .sparkline"), "a sparkline draws its gap's signal, although these chats were answered")

	page.Type("#signal", "Thumb")
	assert.Contains(t, page.Text("#signals .lead"), "a thumb down in 50 of 250 rated chats")

	page.Click("#gaps a", "Refunds")
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, "80 chats 40 with a thumb down (80% of rated chats) 5 unanswered 1 blocked or failed", page.Text("#detail .figures"))
	assert.Equal(t, "4 Apr 2025: 80 chats, 40 with a thumb down (80% of 50 rated chats)", page.Texts("#detail .readout")[0])
	assert.Equal(t, []string{"Thumb down", "Unanswered"}, page.Texts(".example .badge"))
	assert.Equal(t, "Acme 80 40 80%", page.Text("#detail .browser tbody tr"))
}

func noGaps(t *testing.T, r reader) {
	content := example()
	content.Results["gaps"] = rows()
	page := r.open(content)
	assert.Contains(t, page.Text("#gaps"), "No gap is open", "the page finds none of its own")
	assert.Empty(t, page.Texts("#fixed, #topics .badge"))
}

func idsWithoutNames(t *testing.T, r reader) {
	content := example()
	content.Results["counts"] = rows(counts("a", nil, daily(34, "1", 3, 0)), counts("b", "Twin", daily(34, "1", 2, 0)), counts("c", "Twin", daily(34, "1", 1, 0)))
	page := r.open(content)
	assert.Contains(t, page.Text("#overview"), "3 organizations")
	assert.Equal(t, []string{"a", "Twin (b)", "Twin (c)"}, page.Texts("#signals tbody a"))
}

func missingTables(t *testing.T, r reader) {
	content := example()
	for _, name := range []string{"counts", "topics", "gaps", "gap-questions", "examples"} {
		content.Results[name] = report.Result{Missing: "No such table."}
	}
	delete(content.Results["rejected-rows"].Rows[0], "reason")
	content.Lineage = report.Lineage{Absent: "No run has succeeded yet."}
	page := r.open(content)
	assert.Equal(t, []string{"Where"}, page.Texts("#rejected th"))
	assert.Contains(t, page.Text("#rejected .lead"), "reasons are left out")
	assert.Contains(t, page.Text("#notices"), "Topics and failed chats cannot be shown. No such table.")
	assert.Equal(t, []string{"What to fix first", "Word counts"}, page.Texts("h2")[:2])
	assert.Equal(t, "The gaps cannot be shown. No such table.", page.Text("#gaps .card"))
	assert.Equal(t, "This file holds no questions or replies. No such table.", page.Text("#privacy"))
	assert.Contains(t, page.Text("#lineage"), "No run has succeeded yet.")

	assert.Contains(t, r.open(report.Report{Results: map[string]report.Result{"counts": {}}}).Text("#notices"), "There are no chats yet")
	assert.Contains(t, r.open(report.Report{RawURI: "s3://lake/raw"}).Text("main"), "Put the exports in s3://lake/raw and run pulumi up.")
}

func large(t *testing.T, r reader) {
	address, size := save(t, largeLake(20))
	assert.Less(t, size, 5_000_000)
	page := r.follow(address)
	assert.Contains(t, page.Text("#overview"), "100,000 chats 4% unanswered 500 topics 5,000 organizations")
	assert.Len(t, page.Texts("#gaps li"), 5)
	page.Click("#gaps button", "Show all 20")
	assert.Len(t, page.Texts("#gaps li"), 20)
	page.Click("#topics button", "Show more")
	assert.Equal(t, "500 topics; the first 112 are shown", page.Text("#topics .foot .note"))
	page.Type("#signals input", "4999")
	page.Click("#signals a", "Company 4999")
	assert.Contains(t, page.Text("#overview"), "20 chats")
}

func markupStaysText(t *testing.T, r reader) {
	const markup = `"'></script></svg><!--<img/src=x><script>document.title="ran"</script>&amp;#=`
	content := example()
	content.Database = markup
	results := content.Results
	results["topics"].Rows[2] = report.Row{"topic_id": 3, "label": markup}
	results["gap-questions"].Rows[0]["question"] = markup
	results["briefs"].Rows[0]["fix"], results["breakdown"].Rows[0]["value"] = markup, markup
	results["counts"].Rows[0]["organization_id"], results["counts"].Rows[0]["name"] = markup, markup
	results["counts"].Rows[1]["organization_id"], results["counts"].Rows[1]["name"] = "__proto__", "constructor"
	results["examples"] = rows(chat(3, markup, markup, "unanswered", markup, markup))
	results["role-words"] = rows(report.Row{"role": markup, "words": markup + ":1"})
	results["rejected-rows"] = rows(report.Row{"file": markup, "record": nil, "column": markup, "reason": markup, "total": 1})
	content.Lineage.Graph = graphOf("<img src=x>", "cycle", "cycle", "<img src=x>")

	page := r.open(content)
	assert.Contains(t, page.Texts("#lineage svg text"), "<img src=x>")
	for _, selector := range []string{"#gaps a", "#gaps q", "#topics td a", "#signals a", "#words td", "#rejected td"} {
		assert.Contains(t, page.Texts(selector), markup, selector)
	}
	page.Click("#signals a", markup)
	page.Click("#gaps a", markup)
	assert.Equal(t, []string{markup, markup, markup}, page.Texts(".example dd, .example code"))
	for _, selector := range []string{".brief dd", ".asks td", ".breakdown td"} {
		assert.Contains(t, page.Texts(selector), markup, selector)
	}
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, []string{"application/json", "module"}, page.Strings(`[...document.querySelectorAll("script, img")].map(e => e.type)`))
}
