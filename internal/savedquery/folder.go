package savedquery

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Athena's limits on a saved query.
const (
	maxSQLBytes          = 262_144
	maxDescriptionLength = 1024
)

// Name matches what can name a saved query. No SQL statement is a single word.
var Name = regexp.MustCompile(`^\w[\w-]{0,127}$`)

// FromFolder reads a team's own queries: each NAME.sql, described by its first line if that is a comment.
func FromFolder(dir string) ([]Query, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var queries []Query
	var faults []error
	for _, entry := range entries {
		if !strings.EqualFold(filepath.Ext(entry.Name()), ".sql") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		query, err := fromFile(path, queries)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
		queries = append(queries, query)
	}
	return queries, errors.Join(faults...)
}

func fromFile(path string, others []Query) (Query, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Query{}, err
	}
	sql := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n"))
	query := Query{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Description: "From " + filepath.Base(path), sql: sql}
	firstLine, _, _ := strings.Cut(sql, "\n")
	if comment, ok := strings.CutPrefix(firstLine, "--"); ok && strings.TrimSpace(comment) != "" {
		query.Description = fmt.Sprintf("%.*s", maxDescriptionLength, strings.TrimSpace(comment))
	}

	_, isOurs := Find(query.Name)
	_, isTaken := find(others, query.Name)
	switch {
	case !Name.MatchString(query.Name):
		err = errors.New("a query's name may have only letters, digits, hyphens and underscores; rename the file")
	case isOurs || isTaken:
		err = fmt.Errorf("there is already a saved query named %s; rename the file", query.Name)
	case !utf8.ValidString(sql) || strings.ContainsRune(sql, 0):
		err = errors.New("the file is not UTF-8; save it as UTF-8")
	case sql == "":
		err = errors.New("the file is empty")
	case len(sql) > maxSQLBytes:
		err = fmt.Errorf("the file has %d bytes, and Athena saves at most %d", len(sql), maxSQLBytes)
	}
	return query, err
}
