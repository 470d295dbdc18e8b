package queries_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/internal/browsertest"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (l lake) writeReport(t *testing.T, flags ...string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "new folder", "report.html")
	assert.Equal(t, path+"\n", l.Run(t, "chatlake", append([]string{"report", "--out", path}, flags...)...))
	return path
}

func openReport(t *testing.T, path string) browsertest.Page {
	t.Helper()
	address := url.URL{Scheme: "file", Path: path}
	return browsertest.Start(t).Open(t, address.String(), browsertest.Desktop)
}

func (l lake) reportWithoutTables(t *testing.T) {
	assert.Contains(t, readFile(t, l.writeReport(t)), "Put the exports in <code>"+l.Output(t, "rawUri"))
}

func (l lake) report(t *testing.T) {
	path := l.writeReport(t)
	assert.NotRegexp(t, `jo@example|secret-\d`, readFile(t, path), "an address, or a hidden topic")

	page := openReport(t, path)
	assert.Equal(t, "2,411 chats 15% unanswered 4 topics 1,202 organizations 26 Feb to 31 Mar 2024, in UTC. "+
		"Not counted: 1 deleted chat. Without an organization: 35 chats.", page.Text("#overview"))
	assert.Equal(t, []string{"Single sign-on Ongoing", "Refunds Ongoing", "Passkeys New", "Invoices Fixed"}, page.Texts(".gaps h3"))
	assert.Equal(t, "72% unanswered since 4 Mar, up from 50% 80 people. Other topics have 4%.", page.Texts("#gaps .rate")[0])
	assert.Equal(t, []string{"Why can <b>[e-mail]</b> not use Okta?", "Where is my refund?"}, page.Texts("#gaps q"))
	assert.Equal(t, []string{"Passkeys new"}, page.Texts("#rising h3"))
	assert.Equal(t, []string{"O'Neil & Sons 280 210 75%", "<script> 896 140 16%"}, page.Texts("#signals tbody tr")[:2])
	assert.Equal(t, []string{"webhook 29 2 14.5×"}, page.Texts(".rising-words tbody tr"))
	assert.Contains(t, page.Texts("#words tr"), "passkey 507")
	assert.Equal(t, "users.csv, record 9, column is_super not a boolean: [e-mail]", page.Text("#rejected tbody"))
	assert.Contains(t, page.Text("#lineage"), "No recent run has logged")

	page.Click("#fixed a", "Invoices")
	assert.Equal(t, "Handed over", page.Texts(".example .badge")[0])
	page.Click("#detail button", "All topics")
	page.Click("#gaps a", "Refunds")
	assert.Contains(t, page.Text("#detail .figures"), "1 with no reply 2 with an objection 1 judged unhelpful")
	assert.Contains(t, page.Texts(".example")[0], "Verdict It did not know. (model-written)")
	page.Click("#detail button", "All topics")

	page.Click("#gaps a", "Single sign-on")
	assert.Equal(t, "Where language is de: 100%, against 0% elsewhere", page.Texts(".ticket .cause")[0])
	assert.Contains(t, page.Text(".ticket"), "Write a guide.")
	assert.Contains(t, page.Texts(".ticket button"), "Download 84 failing chats")
	assert.Equal(t, "User About <b>sso-34-1</b>: write to [e-mail] Assistant I don't know. Unanswered 31 Mar 2024 <script> Chat sso-34-1", page.Texts(".example")[0])
	page.Click("#detail a", "<script>")
	page.Click("#detail button", "All topics")
	assert.Equal(t, []string{"84 of 112", "28 of 56", "140 of 280"}, page.Texts(".gaps .rate strong"))
	assert.Equal(t, []string{"invoice 8", "refund 2", "certainly 3"}, page.Texts("#words tbody tr"))

	l.reportAgreesWithGaps(t, map[string][]string{"007": {"Single sign-on", "Passkeys", "Invoices"}, "org_1": {"Invoices"}, "org_34": {}})
}

// reportAgreesWithGaps expects the page and the saved query to list the same labels for each organization.
func (l lake) reportAgreesWithGaps(t *testing.T, want map[string][]string) {
	t.Helper()
	browser, address := browsertest.Start(t), url.URL{Scheme: "file", Path: l.writeReport(t, "--no-examples")}
	for org, labels := range want {
		queried := []string{}
		for _, line := range l.csv(t, "gaps", "--org", org)[1:] {
			queried = append(queried, strings.Split(line, ",")[1])
		}
		assert.Equal(t, labels, queried, org)
		assert.Equal(t, labels, browser.Open(t, address.String()+"#org="+org, browsertest.Desktop).Texts(".gaps a"), org)
	}
}

// beforeTheUpgradedJobRuns takes away what an earlier job did not write.
func (l lake) beforeTheUpgradedJobRuns(t *testing.T) {
	for _, statement := range []string{
		"DROP TABLE gaps", "DROP TABLE gap_questions",
		"ALTER TABLE topics_by_day DROP COLUMN handed_over", "ALTER TABLE chat_insights DROP COLUMN handed_over",
	} {
		l.csv(t, statement)
	}
	page := openReport(t, l.writeReport(t))
	assert.Contains(t, page.Text("#gaps"), "The gaps cannot be shown. This version of the job has not yet run")
	assert.Contains(t, page.Texts("#words tr"), "passkey 507")
	for _, name := range []string{"gaps", "topics"} {
		assert.Contains(t, l.refusal(t, "query", name), "the job's next run adds what this query reads")
	}
}
