package queries_test

import (
	"net/url"
	"os"
	"path/filepath"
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
	assert.NotRegexp(t, `jo@example|Secret project|secret-\d`, readFile(t, path), "an address, or a hidden topic")

	page := openReport(t, path)
	assert.Equal(t, "2,411 chats 15% unanswered 4 topics 1,202 organizations 26 Feb to 31 Mar 2024, in UTC. "+
		"Not counted: 1 deleted chat. Without an organization: 35 chats.", page.Text("#overview"))
	assert.Equal(t, []string{"Single sign-on", "Refunds", "Passkeys"}, page.Texts("#gaps h3"), "as the saved query gaps ranks them")
	assert.Equal(t, []string{"Passkeys new"}, page.Texts("#rising h3"))
	assert.Equal(t, []string{"O'Neil & Sons 280 210 75%", "<script> 896 140 16%"}, page.Texts("#unanswered tbody tr")[:2])
	assert.Equal(t, []string{"webhook 29 2 14.5×", "passkey 7 0 new"}, page.Texts(".rising-words tbody tr"))
	assert.Contains(t, page.Texts("#words tr"), "passkey 507")
	assert.Equal(t, "users.csv, record 9, column is_super not a boolean: [e-mail]", page.Text("#rejected tbody"))
	assert.Contains(t, page.Text("#lineage"), "No recent run has logged")

	page.Click("#gaps a", "Single sign-on")
	examples := page.Texts(".example")
	require.Len(t, examples, 5)
	assert.Equal(t, "User About <b>sso-34-1</b>: write to [e-mail] Assistant I don't know. Unanswered 31 Mar 2024 <script> Chat sso-34-1", examples[0])
	page.Click("dialog a", "<script>")
	page.Click("dialog button", "Close")
	assert.Equal(t, []string{"Single sign-on", "Passkeys"}, page.Texts("#gaps h3"), "as gaps --org 007 has it")
	assert.Equal(t, []string{"invoice 8", "refund 2", "certainly 3"}, page.Texts("#words tbody tr"))
}
