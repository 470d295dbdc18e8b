package job

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"chatlake/assets"
	"chatlake/infra/upload"
)

// maxOwnTables keeps a run's request, which names each file, well within EMR's limits.
const maxOwnTables = 100

var tableName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,127}$`)

// ownTables finds the .sql files below a folder. It refuses in a preview what the job would refuse
// without reading the SQL: see own_tables/files.py.
func ownTables(dir string) ([]File, error) {
	if dir == "" {
		return nil, nil
	}
	found, err := upload.List(os.DirFS(dir), ".", assets.IsHidden)
	if err != nil {
		return nil, fmt.Errorf("setting tablesDir: %w", err)
	}
	found = slices.DeleteFunc(found, func(name string) bool { return !strings.EqualFold(path.Ext(name), ".sql") })
	if len(found) > maxOwnTables {
		return nil, fmt.Errorf("setting tablesDir: %s holds %d .sql files, and may hold %d", dir, len(found), maxOwnTables)
	}
	var files []File
	var taken []string
	var faults []error
	for _, relative := range found {
		local, table := filepath.Join(dir, relative), strings.TrimSuffix(path.Base(relative), path.Ext(relative))
		if err := checkOwnTable(local, table, taken); err != nil {
			faults = append(faults, fmt.Errorf("setting tablesDir: %s: %w", local, err))
		}
		taken = append(taken, table)
		files = append(files, File{upload.File{Path: local}, "--tables"})
	}
	return files, errors.Join(faults...)
}

func checkOwnTable(local, table string, taken []string) error {
	sql, err := os.ReadFile(local)
	switch {
	case err != nil:
		return err
	case !tableName.MatchString(table):
		return errors.New("a table's name starts with a letter, and has only lower-case letters, digits and underscores; rename the file")
	case slices.Contains(assets.ReadableBy(assets.Job), table) || strings.HasPrefix(table, "state_"):
		return fmt.Errorf("the name %s is reserved for a table of chatlake; rename the file", table)
	case slices.Contains(taken, table):
		return errors.New("another file has the same name; rename one of them")
	case !utf8.Valid(sql) || bytes.ContainsRune(sql, 0):
		return errors.New("the file is not UTF-8; save it as UTF-8")
	case len(bytes.TrimSpace(bytes.TrimPrefix(sql, []byte("\ufeff")))) == 0:
		return errors.New("the file is empty")
	}
	return nil
}
