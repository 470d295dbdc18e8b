package upload

import (
	"fmt"
	"io/fs"
	"path"
)

// maxListed ends a walk through the wrong folder, or through a link that leads back to its own.
const maxListed = 20_000

// List returns the files below a folder in sorted order, following links as the job does. It leaves out
// the files and folders whose names are to be skipped.
func List(root fs.FS, folder string, skip func(name string) bool) ([]string, error) {
	entries, err := fs.ReadDir(root, folder)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		if skip(entry.Name()) {
			continue
		}
		name := path.Join(folder, entry.Name())
		info, err := fs.Stat(root, name)
		if err != nil {
			return nil, err
		}
		found := []string{name}
		if info.IsDir() {
			if found, err = List(root, name, skip); err != nil {
				return nil, err
			}
		}
		if files = append(files, found...); len(files) > maxListed {
			return nil, fmt.Errorf("it holds more than %d files", maxListed)
		}
	}
	return files, nil
}
