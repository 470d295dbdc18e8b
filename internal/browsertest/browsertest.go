// Package browsertest uses a page in headless Chromium, as a reader would.
package browsertest

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The widths of the windows that pages are tested in.
const (
	Phone   = 360
	Desktop = 1280
)

// patience ends the wait for an element that never appears.
const patience = 3 * time.Minute

// Browser is a running Chromium that can reach no network.
type Browser struct{ ctx context.Context }

// Start starts a browser that closes when the test ends.
func Start(t testing.TB) Browser {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.WSURLReadTimeout(patience),
	})
	// GitHub's runners have both browsers, and only this one can start there.
	if path, err := exec.LookPath("google-chrome"); err == nil {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(closeBrowser)
	require.NoError(t, chromedp.Do(ctx), "starting Chromium, which `make browser` installs")
	return Browser{ctx}
}

// Page is an open tab.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open shows a file:// address. By the end of the test the page must have requested, logged and thrown nothing.
// With CHATLAKE_SCREENSHOTS set to a folder, a picture of its last state is left there.
func (b Browser) Open(t testing.TB, address string, width int64) Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	var mutex sync.Mutex
	var faults []string
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; !strings.HasPrefix(address, url) && !strings.HasPrefix(url, "data:") {
				faults = append(faults, url)
			}
		case *log.EventEntryAdded: // where whatever the page's own policy blocks shows up
			faults = append(faults, event.Entry.Text)
		case *runtime.EventExceptionThrown:
			faults = append(faults, event.ExceptionDetails.Exception.Description)
		}
	}))
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800, chromedp.EmulateTouch)))
	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	page := Page{t, ctx}
	t.Cleanup(func() {
		page.takePicture()
		mutex.Lock()
		defer mutex.Unlock()
		assert.Empty(t, faults, "requests, log entries and exceptions")
	})
	page.Do(chromedp.Navigate(address))
	return page
}

func (p Page) takePicture() {
	if folder := os.Getenv("CHATLAKE_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		require.NoError(p.t, err)
		require.NoError(p.t, os.WriteFile(filepath.Join(folder, strings.ReplaceAll(p.t.Name(), "/", "-")+".png"), picture, 0o600))
	}
}

// Do acts, and waits until the page has drawn the result.
func (p Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, actions...))
	p.Strings(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done([]))))`)
}

// Strings evaluates a script that gives an array of strings, or a promise of one.
func (p Page) Strings(script string) []string {
	p.t.Helper()
	values, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]string](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err, script)
	return values
}

func visible(selector string) string {
	return `[...document.querySelectorAll(` + quote(selector) + `)].filter(e => e.checkVisibility() && e.getClientRects().length)`
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // no string fails
	return string(quoted)
}

// Texts gives what a reader sees in each matching element, on one line.
func (p Page) Texts(selector string) []string {
	p.t.Helper()
	return p.Strings(visible(selector) + `.map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim())`)
}

// Text joins Texts.
func (p Page) Text(selector string) string {
	p.t.Helper()
	return strings.Join(p.Texts(selector), " ")
}

// Place scrolls to the first matching element that has the text, and gives a point at that share of its width.
func (p Page) Place(selector, text string, share float64) (x, y float64) {
	p.t.Helper()
	box, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]float64](visible(selector)+`.filter(e => e.textContent.includes(`+quote(text)+`)).slice(0, 1)
		.flatMap(e => { e.scrollIntoView({block: "center"}); const box = e.getClientRects()[0]; return [box.x, box.width, box.y + box.height / 2]; })`))
	require.NoError(p.t, err)
	require.NotEmpty(p.t, box, "no %s has the text %q", selector, text)
	return box[0] + share*box[1], box[2]
}

// Click clicks the first matching element that has the text.
func (p Page) Click(selector, text string) {
	p.t.Helper()
	p.Do(chromedp.MouseClickXY(p.Place(selector, text, 0.5)))
}

// Type presses keys in an element. In a menu, that chooses the entry which starts with them.
func (p Page) Type(selector, keys string) {
	p.t.Helper()
	p.Do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// Press presses keys wherever the focus is.
func (p Page) Press(keys string) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(keys))
}

// AsPrinted lays the page out as for paper.
func (p Page) AsPrinted() {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(p.t, err)
}

// CPUSeconds is the CPU time that the page's main thread has used since the first call.
func (p Page) CPUSeconds() float64 {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{})
	require.NoError(p.t, err)
	result, err := chromedp.Call(p.ctx, performance.GetMetrics, cdp.Empty{})
	require.NoError(p.t, err)
	i := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ThreadTime" })
	require.GreaterOrEqual(p.t, i, 0)
	return result.Metrics[i].Value
}

// Address is the page's address now.
func (p Page) Address() string {
	p.t.Helper()
	return p.Strings(`[location.href]`)[0]
}
