package report_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"chatlake/cmd/chatlake/internal/report"
	"chatlake/internal/browsertest"
)

func goBack(page browsertest.Page) {
	page.Strings(`new Promise(done => { addEventListener("popstate", () => done([])); history.back(); })`)
	page.Do()
}

func smallOrganization(t *testing.T, r reader) {
	const name = "O'Hara and Daughters, Importers of Fine Teas and Coffees since 1890"
	content := example()
	content.Results["counts"] = rows(append(content.Results["counts"].Rows,
		counts("org_c", name, "20160,3,1,1", "20170,1,2"), counts("org_d", "Ohara Labs", "20170,1,2"))...)
	page := r.open(content)
	page.Type("#organization", "O’Hara")
	assert.Equal(t, []string{name, "Ohara Labs", "2 of 5 organizations match"}, page.Texts("#suggestions > *"))
	page.Click("#suggestions div", "Daughters")
	assert.Equal(t, name, page.Text("#overview .scope"))
	assert.True(t, isOnScreen(page, "#gaps .rate"))
	assert.Equal(t, "Single sign-on Ongoing 1 of 1 chats unanswered, 1 Mar to 4 Apr 2025 The whole gap: 78% unanswered since 1 Mar.",
		page.Text("#gaps :is(.subject, .rate)"))
	assert.Equal(t, []int{1, 1}, barsOf(page, "#signals .plot"), "a day between two empty ones is drawn")
	assert.Equal(t, []string{"Chats", "Unanswered"}, page.Texts("th[aria-sort]"))
	assert.Empty(t, layoutFaults(page))

	page.Click("#organization", "")
	page.Press("labs" + kb.Enter)
	assert.Equal(t, "No open gap affects these chats. There are too few chats to rank: 2.", page.Text("#gaps .card"))
}

func gapsInView(t *testing.T, r reader) {
	address, _ := save(t, example())
	listed := func(choices string) []string { return r.follow(address + choices).Texts(".gaps a") }
	assert.Equal(t, []string{"Single sign-on", "Invoices"}, listed("#org=org_a"))
	assert.Equal(t, []string{"Single sign-on", "Invoices"}, listed("#to=2025-03-25"), "before Refunds opened")
	assert.Equal(t, []string{"Single sign-on", "Refunds"}, listed("#from=2025-03-20"), "after Invoices was fixed")
	assert.Equal(t, []string{
		"26 of 26 chats unanswered, 10 Mar to 4 Apr 2025", "20 of 40 chats unanswered, 26 Mar to 4 Apr 2025", "10 of 100 chats unanswered, 10 Mar to 19 Mar 2025",
	}, r.follow(address+"#org=org_b&from=2025-03-10").Texts(".gaps .rate p:first-child"))
}

func aPeriod(t *testing.T, r reader) {
	page := r.open(example())
	page.Click("#rising a", "Passkeys")
	assert.Contains(t, page.Text("#detail .figures"), "56 chats", "a card opens on the days that it counts")
	goBack(page)

	page.Type("#organization", "Acme"+kb.Enter)
	assert.Contains(t, page.Text("#overview"), "899 chats 16% unanswered 4 topics")
	page.Type("#period", "Newest 7")
	assert.Contains(t, page.Text("#overview"), "224 chats 13% unanswered 3 topics Acme, 29 Mar to 4 Apr 2025")
	assert.Equal(t, []string{"Passkeys new"}, page.Texts("#rising h3"), "the weeks before the period still count")
	assert.Empty(t, page.Texts("#words, #tables"), "these have no figures for a period")

	file, _, _ := strings.Cut(page.Address(), "#")
	past := r.follow(file + "#to=2025-03-20")
	assert.Equal(t, "28 in the 7 days to 20 Mar", past.Text("#gaps .history"))
	assert.Contains(t, past.Text("#rising"), "In 14 Mar to 20 Mar 2025, no topic grew")
}

func typedDates(t *testing.T, r reader) {
	page := r.open(example())
	page.Type("#period", "Choose")
	page.Type("#from", "04012025")
	page.Type("#to", "04302025")
	assert.Equal(t, []string{"2025-04-01", "2025-04-30"}, page.Strings(`[from.value, to.value]`))
	assert.Regexp(t, "^196 chats .* 1 Apr to 30 Apr 2025", page.Text("#overview"))
	goBack(page)
	assert.Contains(t, page.Text("#overview"), "1,494 chats", "all the typing was one step")
}

func searchAndSort(t *testing.T, r reader) {
	content := example()
	content.Results["topics"].Rows[4] = report.Row{"topic_id": 5, "label": "Fax and WiFi delay"}
	page := r.open(content)
	assert.Equal(t, []string{"Invoices", "Single sign-on", "Refunds", "Passkeys", "Fax and WiFi delay"}, page.Texts("#topics tbody a"))
	page.Click("#topics th button", "Share")
	assert.Equal(t, []string{"Fax and WiFi delay", "Single sign-on", "Refunds", "Invoices", "Passkeys"}, page.Texts("#topics tbody a"))

	for typed, found := range map[string]string{
		"ON sígn": "Single sign-on Gap", "delays": "Fax and WiFi delay", "wi-fi": "Fax and WiFi delay", "receipts": "Invoices Where do I find my receipt?",
	} {
		page.Strings(`document.querySelector("#topics input").select(), []`)
		page.Type("#topics input", typed)
		assert.Equal(t, []string{found, "1 of 5 topics matches"}, page.Texts("#topics :is(td:first-child, [role=status])"), typed)
	}
}

func backReturns(t *testing.T, r reader) {
	page := r.open(largeLake(1))
	page.Type("#signals input", "Company 495")
	page.Click("#signals button", "Show more")
	page.Place("#signals a", "Company 4950", 0.5)
	place := `[String(scrollY), String(document.querySelectorAll("#signals tbody tr").length)]`
	before := page.Strings(place)
	page.Click("#signals a", "Company 4950")
	goBack(page)
	assert.Equal(t, before, page.Strings(place))
	assert.Equal(t, "Company 4950", focused(page))

	page.Type("#organization", "Company 1234"+kb.Enter)
	assert.Equal(t, []string{"Company 1234"}, page.Texts("#signals tbody a"), "the search was for another choice")
}

func sharedLink(t *testing.T, r reader) {
	page := r.open(example())
	page.Type("#organization", "Bolt"+kb.Enter)
	page.Type("#period", "Newest 28")
	page.Click("#topics a", "Refunds")
	link, seen := copied(page, "Copy link"), page.Text("#overview, main")
	assert.Contains(t, seen, "112 chats 56 unanswered")
	assert.Equal(t, seen, r.follow(link).Text("#overview, main"))

	file, _, _ := strings.Cut(link, "#")
	stale := r.follow(file + "#org=gone&topic=77&from=soon&topics-sort=nothing")
	assert.Contains(t, stale.Text("#notices"), "the organization “gone”, which is not in this report")
	assert.Contains(t, stale.Text("#notices"), "the topic “77”")
	assert.Len(t, stale.Texts("#topics tbody tr"), 5)
}

func keyboard(t *testing.T, r reader) {
	page := r.open(example())
	page.Type("#contents button", kb.Enter)
	page.Press(kb.Tab + kb.Tab + kb.Enter)
	assert.Equal(t, "Refunds", page.Text("#detail h2"))
	page.Press(strings.Repeat(kb.Tab, 3) + kb.ArrowLeft)
	assert.Equal(t, "3 Apr 2025: 4 chats, 2 unanswered (50%)", focused(page))
	page.Press(kb.Escape)
	page.Do()
	assert.Empty(t, page.Texts("#detail *"))
	assert.Equal(t, "Refunds", focused(page))
}
