// Package report gathers a lake's findings and writes them as one HTML page that needs no network.
//
// Each file of sql/ is a query whose rows go into the page, and each file of web/sections/ draws a section from them.
package report

import (
	"time"

	"chatlake/cmd/chatlake/internal/lineage"
)

// Report is all that the page shows.
type Report struct {
	Database string
	// RawURI is where the exports belong, if that is known.
	RawURI  string
	Written time.Time
	// Results has an entry for each query's name.
	Results map[string]Result
	Lineage Lineage
}

// Result is a query's rows, or a sentence on why there are none.
type Result struct {
	Rows    []Row  `json:"rows,omitempty"`
	Missing string `json:"missing,omitempty"`
}

// Row has a value for each column's name.
type Row = map[string]any

// Lineage is one run's graph, or a sentence on why there is none.
type Lineage struct {
	lineage.Graph
	RunID  string
	Absent string
}

// HasTables tells whether the job has made any table that the page can show.
func (r Report) HasTables() bool {
	for _, result := range r.Results {
		if result.Missing == "" {
			return true
		}
	}
	return false
}

// WhyNoExamples is empty if the page holds questions and replies.
func (r Report) WhyNoExamples() string {
	if result := r.Results[examples]; len(result.Rows) == 0 && result.Missing == "" {
		return "There are no chats to quote."
	}
	return r.Results[examples].Missing
}
