package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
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

// layoutFaults lists what sticks out of its card, the open finding or the window.
func layoutFaults(page browsertest.Page) []string {
	return page.Strings(`[...document.querySelectorAll("body *:not(option, q)")].flatMap(e => {
		const box = e.getBoundingClientRect();
		if (!e.checkVisibility() || box.width === 0) return [];
		const frame = (e.parentElement.closest(".card, dialog") ?? document.documentElement).getBoundingClientRect();
		return box.left < frame.left || box.right > frame.right ? [e.tagName + " " + e.textContent.slice(0, 40)] : [];
	})`)
}

func focused(page browsertest.Page) string {
	return page.Strings(`[document.activeElement.ariaValueText ?? document.activeElement.textContent]`)[0]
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
			"first screen": firstScreen, "a finding opens": aFindingOpens, "topics off": topicsOff, "markup stays text": markupStaysText,
			"other signals": otherSignals, "gaps in a narrowed view": gapsInView,
		})
	}
	run(browsertest.Desktop, map[string]func(*testing.T, reader){
		"figures follow from their rows": figuresFollow, "narrowing": narrowing, "search and sort": searchAndSort,
		"a link shows the same": sharedLink, "keyboard": keyboard, "no gaps": noGaps, "old and future days": oldAndFutureDays,
		"ids without names": idsWithoutNames, "missing tables": missingTables, "large lake": large,
	})
}

func firstScreen(t *testing.T, r reader) {
	page := r.open(example())
	assert.Equal(t, "1,494 chats 19% unanswered 5 topics 2 organizations 1 Mar to 4 Apr 2025, in UTC. "+
		"Not counted: 18 deleted chats. Without an organization: 35 chats.", page.Text("#overview"))
	assert.Equal(t, []string{
		"Single sign-on Ongoing Can we sign in with Okta? 78% unanswered 120 people since 1 Mar; a typical topic has 4% " +
			"28 chats unanswered in the newest week, 28 in the one before",
		"Refunds New 52% unanswered, up from 20% 18 people since 26 Mar; a typical topic has 4% " +
			"14 chats unanswered in the newest week, 14 in the one before",
	}, page.Texts("#gaps li"))
	assert.Equal(t, "Invoices Fixed 5% unanswered, down from 30% 1 person since 20 Mar; a typical topic has 4%", page.Text("#fixed :is(.subject, .rate)"))
	assert.Equal(t, []string{"Single sign-on Gap", "Refunds Gap"}, page.Texts("#topics td:has(.badge)"))
	assert.Empty(t, page.Strings(`document.querySelector("#gaps .rate").getBoundingClientRect().bottom < innerHeight ? [] : ["below the fold"]`))
	assert.Len(t, page.Texts("#gaps canvas"), 2)

	assert.Contains(t, page.Text("#rising .lead"), "The week of 29 Mar to 4 Apr 2025")
	assert.Equal(t, []string{"Passkeys new 56 chats, against none before 0 unanswered"}, page.Texts("#rising li"))
	assert.Contains(t, page.Text("#topics .lead"), "70 chats with no topic or a hidden one")
	assert.Contains(t, page.Text("#privacy"), "This file holds people's text")
	assert.Len(t, page.Texts("#lineage .edge"), 6)
}

func figuresFollow(t *testing.T, r reader) {
	page := r.open(example())
	assert.Equal(t, []string{"Acme 899 143 16%", "Bolt 560 140 25%", "No organization 35 0 0%"}, page.Texts("#unanswered tbody tr"))
	assert.Equal(t, "Users' rising words 29 Mar to 4 Apr 2025 Word Times written Usual times Growth passkey 65 0 new webhook 29 2 14.5×",
		page.Text(".rising-words"))
	assert.Contains(t, page.Texts("#words tr"), "invoice 1,234,567")
	assert.Contains(t, page.Text("#rejected"), "the first 1 of 30")
}

func aFindingOpens(t *testing.T, r reader) {
	page := r.open(example())
	page.Click("#gaps .rate", "78%")
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, "Single sign-on", page.Text("dialog h2"))
	assert.Equal(t, "175 chats 140 unanswered 80% of these chats, 19% in all topics", page.Text("dialog .figures"))
	assert.Equal(t, "User How do I set up SAML with Okta? Assistant I don't have information about that. Unanswered 4 Apr 2025 Acme Chat chat_31",
		page.Texts(".example")[0])
	assert.Equal(t, []string{"Acme", "Bolt"}, page.Texts("dialog tbody a"))

	page.Do(chromedp.TapXY(page.Place("dialog .u-over", "", 1.5/35)))
	assert.Equal(t, "2 Mar 2025: 5 chats, 4 unanswered (80%)", page.Text("dialog .readout"))
	x, y := page.Place("dialog .u-over", "", 0.5)
	page.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	assert.Contains(t, page.Text("dialog .readout"), "18 Mar 2025")

	page.Click("dialog a", "Bolt")
	assert.Equal(t, "35 chats 35 unanswered 100% of these chats, 25% in all topics", page.Text("dialog .figures"))
	assert.Regexp(t, "chat_32 From other organizations or days: .*chat_31", page.Text("dialog"))
	page.Click("dialog button", "Close")
	assert.Empty(t, page.Texts("dialog"))
	assert.True(t, strings.HasSuffix(page.Address(), "#org=org_b"), page.Address())
}

func narrowing(t *testing.T, r reader) {
	page := r.open(example())
	page.Type("#organization", "Acme")
	assert.Contains(t, page.Text("#overview"), "899 chats 16% unanswered 4 topics 1 organization")
	assert.Equal(t, []string{"Single sign-on"}, page.Texts("#gaps a"))

	page.Type("#period", "Newest 7")
	assert.Contains(t, page.Text("#overview"), "224 chats 13% unanswered 3 topics 1 organization 29 Mar to 4 Apr 2025")
	assert.Equal(t, []string{"Passkeys new"}, page.Texts("#rising h3"), "the weeks before the period still count")

	page.Press(kb.End)
	page.Type("#from", kb.ArrowRight+kb.ArrowUp)
	assert.Contains(t, page.Text("#overview"), "192 chats")

	page.Click("#unanswered a", "Acme")
	page.Type("#organization", kb.ArrowDown)
	assert.Equal(t, []string{"refund 9"}, page.Texts("#words tbody tr"))
	page.Strings(`new Promise(done => { addEventListener("popstate", () => done([])); history.back(); })`)
	assert.Equal(t, "Acme", page.Strings(`[organization.value]`)[0])
}

func searchAndSort(t *testing.T, r reader) {
	page := r.open(example())
	assert.Equal(t, []string{"Invoices", "Single sign-on", "Refunds", "Passkeys", "Fax"}, page.Texts("#topics tbody a"))
	page.Click("#topics th button", "Share")
	assert.Equal(t, []string{"Fax", "Single sign-on", "Refunds", "Invoices", "Passkeys"}, page.Texts("#topics tbody a"))
	page.Click("#topics th button", "Topic")
	assert.Equal(t, []string{"Fax", "Invoices", "Passkeys", "Refunds", "Single sign-on"}, page.Texts("#topics tbody a"))
	page.Type("#topics input", "ON sígn")
	assert.Equal(t, []string{"Single sign-on"}, page.Texts("#topics tbody a"))
}

func sharedLink(t *testing.T, r reader) {
	page := r.open(example())
	page.Type("#organization", "Bolt")
	page.Type("#period", "Newest 28")
	page.Click("#topics th button", "Share")
	page.Type("#topics input", "ref")
	page.Click("#topics a", "Refunds")
	page.Strings(`navigator.clipboard.writeText = async text => { window.copied = text }, []`)
	page.Click("dialog button", "Copy link")
	assert.Equal(t, "Copied", focused(page))
	link, seen := page.Strings(`[copied]`)[0], page.Text("#overview, main, dialog .content")
	assert.Contains(t, seen, "112 chats 56 unanswered")
	assert.Equal(t, seen, r.follow(link).Text("#overview, main, dialog .content"))

	file, _, _ := strings.Cut(link, "#")
	stale := r.follow(file + "#org=gone&topic=77&from=soon&topics-sort=nothing")
	assert.Contains(t, stale.Text("#notices"), "the organization “gone”, which is not in this report")
	assert.Contains(t, stale.Text("#notices"), "the topic “77”")
	assert.Len(t, stale.Texts("#topics tbody tr"), 5)
}

func keyboard(t *testing.T, r reader) {
	page := r.open(example())
	page.Press(strings.Repeat(kb.Tab, 5))
	assert.Equal(t, "Refunds", focused(page))
	page.Press(kb.Enter)
	assert.Equal(t, "Refunds", page.Text("dialog h2"))
	page.Press(strings.Repeat(kb.Tab, 3) + kb.ArrowLeft)
	assert.Equal(t, "3 Apr 2025: 4 chats, 2 unanswered (50%)", focused(page))
	page.Press(kb.Home)
	assert.Contains(t, focused(page), "1 Mar 2025")
	page.Press(kb.Escape)
	assert.Empty(t, page.Texts("dialog"))
	assert.Equal(t, "Refunds", focused(page))
}

func topicsOff(t *testing.T, r reader) {
	content := example()
	content.Results["topics"], content.Results["gaps"] = rows(), rows()
	content.Results["examples"] = rows(chat(nil, "chat_1", "org_a", "unanswered", "Hello?", "I cannot help."))
	page := r.open(content)
	assert.Equal(t, "When, and for whom, chats go unanswered", page.Texts("h2")[0])
	assert.Empty(t, page.Texts("#gaps, #fixed, #rising, #topics"))
	assert.Equal(t, []string{"Chats by day", "Share unanswered by day", "Organizations"}, page.Texts("#unanswered h3"))
	assert.Regexp(t, `^Bolt 560 (140 )?25%$`, page.Texts("#unanswered tbody tr")[1])
	assert.NotContains(t, page.Text("#words"), "gap")
	page.Click("a", "Read some")
	assert.Contains(t, page.Text(".example"), "I cannot help.")
}

func oldAndFutureDays(t *testing.T, r reader) {
	content := example()
	content.Written = time.Date(2026, 4, 4, 0, 0, 0, 0, time.UTC)
	content.Results["counts"] = rows(
		counts("org_a", "Acme", daily(34, "1", 2, 1), "375839,1,1,0"),
		report.Row{"by_organization": false, "cells": "0,1,4,0"},
	)
	page := r.open(content)
	assert.Contains(t, page.Text("#notices"), "the newest chat is from 4 Apr 2025, 365 days before the report was written")
	assert.Contains(t, page.Text("#notices"), "the chats up to 1 Jan 1970 are in the totals but in no organization's figures")
	assert.Regexp(t, "^7 chats .* Dated in the future, and in no chart: 1 chat", page.Text("#overview"))
	assert.Contains(t, page.Texts("h3"), "Chats by week")
	assert.Contains(t, page.Text("#rising"), "no earlier chats")
}

func otherSignals(t *testing.T, r reader) {
	content := example()
	content.Results["counts"] = rows(counts("org_a", "Acme",
		"20182,1,900,0,10,,200,300", "20182,2,80,5,40,1,50", "20182,3,50,0,,20", "20182,4,50,0,,,,,30", "20182,5,50,0,,,,,,35"))
	content.Results["gaps"] = rows(
		gap(1, "new", "2025-04-04", "handed over", 0.33, nil, 250), gap(2, "new", "2025-04-04", "thumbs down", 0.8, nil, 40),
		gap(3, "new", "2025-04-04", "failed", 0.4, nil, 20), gap(4, "new", "2025-04-04", "no reply", 0.6, nil, 30),
		gap(5, "new", "2025-04-04", "objected", 0.7, 0.9, 35),
	)
	content.Results["examples"] = rows(
		chat(2, "chat_20", "org_a", "unanswered", "Can I get a refund?", "I don't know."),
		chat(2, "chat_21", "org_a", "thumbs down", "Where is my refund?", "It was never due."),
	)
	page := r.open(content)
	assert.Equal(t, []string{
		"33% handed over", "80% with a thumb down", "40% blocked or failed", "60% with no reply", "70% with an objection, down from 90%",
	}, page.Texts("#gaps .rate p:first-child"))
	assert.Equal(t, slices.Repeat([]string{"red"}, 5), page.Strings(`[...document.querySelectorAll("#gaps canvas")].map(c =>
		c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some((red, i, all) => i % 4 === 0 && red > all[i + 2] + 99) ? "red" : "plain")`),
		"a sparkline draws its gap's signal, although these chats were answered")

	page.Type("#organization", "Acme")
	assert.Equal(t, []string{
		"Here, 300 of 900 chats", "Here, 40 of 50 rated chats", "Here, 20 of 50 chats", "Here, 30 of 50 chats", "Here, 35 of 50 chats",
	}, page.Texts("#gaps .history strong"))

	page.Click("#gaps a", "Refunds")
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, "80 chats 40 with a thumb down 80% of rated chats, 20% in all topics 5 unanswered 1 blocked or failed", page.Text("dialog .figures"))
	assert.Equal(t, "4 Apr 2025: 80 chats, 40 with a thumb down (80% of 50 rated chats)", page.Text("dialog .readout"))
	assert.Equal(t, []string{"Thumb down", "Unanswered"}, page.Texts("dialog .badge"))
	assert.Regexp(t, `^Acme 80 (40 )?80%$`, page.Text("dialog tbody tr"))
}

func gapsInView(t *testing.T, r reader) {
	address, _ := save(t, example())
	listed := func(choices string) []string { return r.follow(address + choices).Texts(".gaps a") }
	assert.Equal(t, []string{"Single sign-on", "Invoices"}, listed("#org=org_a"))
	assert.Equal(t, []string{"Single sign-on", "Invoices"}, listed("#to=2025-03-25"), "before Refunds opened")
	assert.Equal(t, []string{"Single sign-on", "Refunds"}, listed("#from=2025-03-20"), "after Invoices was fixed")
	assert.Contains(t, r.follow(address+"#org=").Text("#gaps"), "No open gap affects these chats")

	page := r.follow(address + "#org=org_b&from=2025-03-10")
	assert.Contains(t, page.Text("#gaps .lead"), "the other figures are for all organizations")
	assert.Equal(t, []string{"78%", "52%", "5%"}, page.Texts(".gaps .rate strong"))
	assert.Equal(t, []string{
		"Here, 26 of 26 chats unanswered since 1 Mar", "Here, 20 of 40 chats unanswered since 26 Mar", "Here, 10 of 100 chats unanswered before 20 Mar",
	}, page.Texts(".gaps .history"))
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
	assert.Equal(t, []string{"a", "Twin (b)", "Twin (c)"}, page.Texts("#unanswered tbody a"))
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
	assert.Contains(t, page.Text("#notices"), "Topics and unanswered chats cannot be shown. No such table.")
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
	assert.Equal(t, "Showing 112 of 500 rows", page.Text("#topics .foot .note"))
	page.Type("#unanswered input", "4999")
	page.Click("#unanswered a", "Company 4999")
	assert.Contains(t, page.Text("#overview"), "20 chats")
}

func markupStaysText(t *testing.T, r reader) {
	const markup = `"'></script></svg><!--<img/src=x><script>document.title="ran"</script>&amp;#=`
	content := example()
	content.Database = markup
	results := content.Results
	results["topics"].Rows[2] = report.Row{"topic_id": 3, "label": markup}
	results["gap-questions"].Rows[0]["question"] = markup
	results["counts"].Rows[0]["organization_id"], results["counts"].Rows[0]["name"] = markup, markup
	results["counts"].Rows[1]["organization_id"], results["counts"].Rows[1]["name"] = "__proto__", "constructor"
	results["examples"] = rows(chat(3, markup, markup, "unanswered", markup, markup))
	results["role-words"] = rows(report.Row{"role": markup, "words": markup + ":1"})
	results["rejected-rows"] = rows(report.Row{"file": markup, "record": nil, "column": markup, "reason": markup, "total": 1})
	content.Lineage.Graph = graphOf("<img src=x>", "cycle", "cycle", "<img src=x>")

	page := r.open(content)
	assert.Contains(t, page.Texts("#lineage svg text"), "<img src=x>")
	for _, selector := range []string{"#gaps a", "#gaps q", "#topics td a", "#unanswered a", "#words td", "#rejected td"} {
		assert.Contains(t, page.Texts(selector), markup, selector)
	}
	page.Click("#unanswered a", markup)
	page.Click("#gaps a", markup)
	assert.Equal(t, []string{markup, markup, markup}, page.Texts(".example dd, .example code"))
	assert.Empty(t, layoutFaults(page))
	assert.Equal(t, []string{"application/json", "module"}, page.Strings(`[...document.querySelectorAll("script, img")].map(e => e.type)`))
}
