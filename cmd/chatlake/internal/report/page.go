package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"
	"time"
)

//go:embed web
var web embed.FS

// policy lets the page's own script and style run, known by their hashes, and lets nothing be loaded or sent.
const policy = "default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; " +
	"require-trusted-types-for 'script'"

var page = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"date":          func(t time.Time) string { return t.UTC().Format("2 January 2006") },
	"wideDrawing":   wideDrawing,
	"narrowDrawing": narrowDrawing,
}).ParseFS(web, "web/page.html"))

// Write writes the page.
func (r Report) Write(w io.Writer) error {
	script, err := bundle("web/format.js", "web/dom.js", "web/lake.js", "web/lib/*.js", "web/sections/*.js", "web/main.js")
	if err != nil {
		return err
	}
	style, err := bundle("web/page.css")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Report
		Policy string
		Script template.JS
		Style  template.CSS
		Data   map[string]any
	}{
		r, fmt.Sprintf(policy, hashSource(script), hashSource(style)), template.JS(script), template.CSS(style),
		map[string]any{"written": r.Written.UTC().Format(time.DateOnly), "results": r.Results},
	})
}

// bundle joins the files, those of each pattern in the order of their names.
func bundle(patterns ...string) (string, error) {
	var parts []string
	for _, pattern := range patterns {
		names, err := fs.Glob(web, pattern)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			text, err := web.ReadFile(name)
			if err != nil {
				return "", err
			}
			parts = append(parts, string(text))
		}
	}
	// A browser hashes the text with Unix line ends, whatever Git made of them.
	return strings.ReplaceAll(strings.Join(parts, "\n"), "\r\n", "\n"), nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
