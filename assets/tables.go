// Package assets gives Go the job's declarations: its tables, and which files it reads.
package assets

import (
	_ "embed"
	"encoding/json"
	"slices"
)

//go:embed chatlake_job/tables.json
var declaration []byte

// Readers is a group of people. Each group may also read the tables of the groups before it.
type Readers string

// The groups, from the least trusted to the most. Job marks the job's own bookkeeping.
const (
	Analysts    Readers = "analysts"
	ChatReaders Readers = "chatReaders"
	Owners      Readers = "owners"
	Job         Readers = "job"
)

var byTrust = []Readers{Analysts, ChatReaders, Owners, Job}

// Table is an Iceberg table that the job writes.
type Table struct {
	Name        string
	Description string
	// Readers is the least trusted group that may read the table.
	Readers       Readers
	PartitionedBy []string
	Columns       []Column
}

// Column is a column of a Table.
type Column struct {
	Name string
	// Type is the column's type in Spark SQL.
	Type        string
	Description string
	// Personal marks a column that holds people's text.
	Personal bool
	// Copies and DerivedFrom name the column's sources, each as table.column.
	Copies      string
	DerivedFrom []string
}

// Tables returns every table, in the declaration's order.
func Tables() []Table {
	var tables []Table
	if err := json.Unmarshal(declaration, &tables); err != nil {
		panic("assets/chatlake_job/tables.json: " + err.Error())
	}
	return tables
}

// ReadableBy returns the names of the tables that a group may read.
func ReadableBy(group Readers) []string {
	allowed := byTrust[:slices.Index(byTrust, group)+1]
	var names []string
	for _, table := range Tables() {
		if slices.Contains(allowed, table.Readers) {
			names = append(names, table.Name)
		}
	}
	return names
}
