package savedquery

import (
	"regexp"
	"slices"
	"strings"

	"chatlake/assets"
)

var source = regexp.MustCompile(`(?i)\b(?:FROM|JOIN)\s+"?(\w+)`)

// For lists the saved queries that a group can run.
func For(group assets.Readers) []Query {
	return slices.DeleteFunc(slices.Clone(All), func(q Query) bool {
		// A query that takes any table is of use to those who may read them all.
		takesAnyTable := strings.Contains(q.sql, table.slot())
		return group != assets.Owners && (takesAnyTable || len(Forbidden(q.sql, group)) > 0)
	})
}

// Forbidden names the declared tables after FROM or JOIN that a group may not read.
// It serves to choose and explain. The policies are what enforces.
func Forbidden(sql string, group assets.Readers) []string {
	allowed, declared := assets.ReadableBy(group), assets.ReadableBy(assets.Job)
	var names []string
	for _, match := range source.FindAllStringSubmatch(sql, -1) {
		name := strings.ToLower(match[1])
		if slices.Contains(declared, name) && !slices.Contains(allowed, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
