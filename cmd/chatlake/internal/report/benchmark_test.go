package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"chatlake/internal/browsertest"
)

// BenchmarkLargeLake measures the file, and the CPU time to load it, open a topic, and choose a period and an organization.
func BenchmarkLargeLake(b *testing.B) {
	chromium := browsertest.Start(b)
	for _, cellsEach := range []int{20, 100} {
		b.Run(fmt.Sprintf("%d counts", 5000*cellsEach), func(b *testing.B) {
			address, size := save(b, largeLake(cellsEach))
			totals := map[string]float64{}
			for b.Loop() {
				page := chromium.Open(b, address, browsertest.Desktop)
				page.CPUSeconds()
				page.Do(chromedp.Reload())
				used := page.CPUSeconds()
				totals["load-cpu-s"] += used
				for _, step := range []string{"topic=3", "from=2025-03-08", "org=org_7"} {
					page.Strings(`new Promise(done => { addEventListener("popstate", () => done([])); location.hash = "` + step + `"; })`)
					page.Do()
					choice, _, _ := strings.Cut(step, "=")
					before := used
					used = page.CPUSeconds()
					totals[choice+"-cpu-s"] += used - before
				}
			}
			b.ReportMetric(float64(size)/1e6, "MB")
			for unit, total := range totals {
				b.ReportMetric(total/float64(b.N), unit)
			}
		})
	}
}
