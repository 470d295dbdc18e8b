package lineage

import (
	"maps"
	"slices"

	"chatlake/assets"
)

// Graph says which datasets a run made from which.
type Graph struct {
	Datasets []Dataset
	Edges    []Edge
}

// Dataset is a table, or a file or folder outside the catalog.
type Dataset struct {
	Location    string
	Name        string
	Description string
	IsTable     bool
}

// Edge leads from the location of an input to that of an output.
type Edge struct{ From, To string }

// sources has, for each location, the set of those that it is made from.
type sources map[string]map[string]bool

func (s sources) add(location, source string) {
	if s[location] == nil {
		s[location] = map[string]bool{}
	}
	if source != location {
		s[location][source] = true
	}
}

// bypass takes a location out, and joins what it was made from to what was made from it.
func (s sources) bypass(location string) {
	for made, from := range s {
		if from[location] {
			delete(from, location)
			for source := range s[location] {
				s.add(made, source)
			}
		}
	}
	delete(s, location)
}

func (s sources) leads(from, to string, seen map[string]bool) bool {
	seen[to] = true
	for source := range s[to] {
		if source == from || !seen[source] && s.leads(from, source, seen) {
			return true
		}
	}
	return false
}

// simplified leaves out the job's bookkeeping, any edge that a longer path implies, and whatever is then unconnected.
func simplified(datasets []Dataset, s sources) Graph {
	declared := map[string]assets.Table{}
	for _, table := range assets.Tables() {
		declared[table.Name] = table
	}
	for i, dataset := range datasets {
		if table := declared[dataset.Name]; dataset.IsTable {
			datasets[i].Description = table.Description
			if table.Readers == assets.Job {
				s.bypass(dataset.Location)
			}
		}
	}

	var graph Graph
	connected := map[string]bool{}
	for _, dataset := range datasets {
		to := dataset.Location
		for _, from := range slices.Sorted(maps.Keys(s[to])) {
			if delete(s[to], from); !s.leads(from, to, map[string]bool{}) {
				s.add(to, from)
				graph.Edges = append(graph.Edges, Edge{from, to})
				connected[from], connected[to] = true, true
			}
		}
	}
	for _, dataset := range datasets {
		if connected[dataset.Location] && !slices.Contains(graph.Datasets, dataset) {
			graph.Datasets = append(graph.Datasets, dataset)
		}
	}
	return graph
}
