// Package lineage finds the job's own OpenLineage event in a driver's log, and reduces it to a graph for people.
package lineage

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"strings"
)

// producer marks the job's own event. The listener's events describe Spark's steps, which no user knows.
const producer = "urn:chatlake:job"

type event struct {
	Producer string
	Inputs   []reference
	Outputs  []struct {
		reference
		Facets struct {
			ColumnLineage struct {
				Fields map[string]struct{ InputFields []reference }
			}
		}
	}
}

type reference struct{ Namespace, Name string }

func (r reference) dataset(isTable bool) Dataset {
	location := strings.TrimSuffix(r.Namespace+"/"+strings.Trim(r.Name, "/"), "/")
	return Dataset{Location: location, Name: path.Base(location), IsTable: isTable}
}

// Read builds the graph from Spark's log. The graph is empty if the log has no event of the job's.
func Read(log io.Reader) (Graph, error) {
	lines := bufio.NewReader(log)
	for {
		line, err := lines.ReadBytes('\n')
		if e, ok := parseEvent(line); ok {
			return e.graph(), nil
		}
		if errors.Is(err, io.EOF) {
			return Graph{}, nil
		}
		if err != nil {
			return Graph{}, err
		}
	}
}

func parseEvent(line []byte) (e event, ok bool) {
	start := bytes.IndexByte(line, '{')
	if start < 0 || !bytes.Contains(line, []byte(producer)) {
		return e, false
	}
	err := json.Unmarshal(line[start:], &e)
	return e, err == nil && e.Producer == producer
}

func (e event) graph() Graph {
	var datasets []Dataset
	for _, input := range e.Inputs {
		datasets = append(datasets, input.dataset(false))
	}
	origins := sources{}
	for _, output := range e.Outputs {
		table := output.dataset(true)
		datasets = append(datasets, table)
		for _, column := range output.Facets.ColumnLineage.Fields {
			for _, field := range column.InputFields {
				origins.add(table.Location, field.dataset(false).Location)
			}
		}
	}
	return simplified(datasets, origins)
}
