package jobrun

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A data trigger ends in the number of files and a mark of the first one. The state cannot hold every
// name, and these two tell of most losses: when old files expire as new ones arrive, the number stays,
// but the first of dated names is the first to go.

func markOf(path string) string { return digest(path)[:fingerprintLength] }

func (l listing) trigger() string {
	if len(l.paths) == 0 {
		return noData
	}
	return fmt.Sprintf("%x:%d:%s", l.hash, len(l.paths), markOf(l.paths[0]))
}

// loss says what has gone since the listing that gave a trigger, or is empty.
func (l listing) loss(trigger string) string {
	parts := strings.Split(trigger, ":")
	if len(parts) != 3 || len(l.paths) == 0 {
		return ""
	}
	count, _ := strconv.Atoi(parts[1])
	switch {
	case len(l.paths) < count:
		return fmt.Sprintf("there were %d, and there are %d", count, len(l.paths))
	case !slices.ContainsFunc(l.paths, func(path string) bool { return markOf(path) == parts[2] }):
		return "the first by name is no longer there"
	}
	return ""
}
