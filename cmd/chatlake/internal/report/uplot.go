package report

import (
	"io"

	"github.com/tsenart/vegeta/v12/lib/plot"
)

// uPlot returns a file of the chart library uPlot. It has no Go module of its own, and vegeta's embeds it
// unchanged, so Go fetches and verifies it like any other dependency.
func uPlot(name string) ([]byte, error) {
	file, err := plot.Assets.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
