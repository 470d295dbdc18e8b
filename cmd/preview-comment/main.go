// Command preview-comment renders previews of one or more stacks as a pull request's comment.
//
//	preview-comment [-commit SHA] [-log URL] FOLDER...
//
// Each folder is named after its stack and holds what .github/scripts/preview.sh saved there.
// The command imports no other module, so it still builds when the stack does not.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "preview-comment:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	var c comment
	flags := flag.NewFlagSet("preview-comment", flag.ContinueOnError)
	flags.StringVar(&c.commit, "commit", "", "the `SHA` of the previewed commit")
	flags.Func("log", "the `URL` of the workflow's log", func(value string) error {
		link, err := url.Parse(value)
		if err != nil || link.Scheme != "https" {
			return errors.New("not an https URL")
		}
		c.log = link
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return errors.New("name the folder of at least one preview")
	}

	for _, folder := range flags.Args() {
		p, err := loadPreview(folder)
		if err != nil {
			return err
		}
		c.previews = append(c.previews, p)
	}
	body, err := c.render()
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, body)
	return err
}
