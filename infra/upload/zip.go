package upload

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// zipPackage gives the same bytes for the same source on every machine: sorted names, one date,
// and no compression, whose output varies with the Go release.
func zipPackage(dir string) ([]byte, error) {
	parent := os.DirFS(filepath.Dir(filepath.Clean(dir)))
	files, err := List(parent, filepath.Base(dir), func(name string) bool {
		return name == "__pycache__" || strings.HasPrefix(name, ".")
	})
	if err != nil {
		return nil, err
	}
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range files {
		content, err := fs.ReadFile(parent, name)
		if err != nil {
			return nil, err
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{
			Name: name, Method: zip.Store, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
		})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(content); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return buffer.Bytes(), err
}
