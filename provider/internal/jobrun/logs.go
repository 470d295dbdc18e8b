package jobrun

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"chatlake/internal/awsretry"
	"chatlake/internal/emrruns"
	"chatlake/provider/internal/display"
)

const (
	stdoutLines = 40
	stderrLines = 15
	// maxLineBytes bounds memory: a lineage event is one line, and can be megabytes long.
	maxLineBytes = 4096

	// A run's logs can reach S3 a little after it ends.
	logRetries = 3
	logWait    = 2 * time.Second
)

// These lines would crowd out what went wrong. PySpark prints a Java exception's frames to stdout too.
var (
	javaFrame    = regexp.MustCompile(`^\s+(at \S+\(.*\)|\.\.\. \d+ (more|common frames omitted))`)
	sparkChatter = regexp.MustCompile(`^(\S+ ){0,2}(TRACE|DEBUG|INFO|WARN) |` + javaFrame.String())
)

// driverOutput quotes the end of the driver's stdout, and the errors in its stderr.
func (r *Resource) driverOutput(ctx context.Context, folder string) string {
	return r.quoteLog(ctx, folder, "stdout", stdoutLines, logRetries, javaFrame) +
		r.quoteLog(ctx, folder, "stderr", stderrLines, 0, sparkChatter)
}

func (r *Resource) quoteLog(ctx context.Context, folder, name string, count, retries int, skip *regexp.Regexp) string {
	var lines []string
	read := func() error {
		return emrruns.ReadLog(ctx, r.AWS.S3, folder+name+".gz", func(text io.Reader) (err error) {
			lines, err = lastLines(text, count, skip)
			return err
		})
	}
	err := read()
	for ; errors.Is(err, emrruns.ErrNoLog) && retries > 0 && awsretry.Sleep(ctx, logWait) == nil; retries-- {
		err = read()
	}

	var quote string
	if len(lines) > 0 {
		quote = fmt.Sprintf("\nThe driver's %s ends:\n  %s\n", name, strings.Join(lines, "\n  "))
	}
	if err != nil && !errors.Is(err, emrruns.ErrNoLog) {
		quote += fmt.Sprintf("\nThe driver's %s could not be read: %s\n", name, display.Line(err.Error()))
	}
	return quote
}

// lastLines returns the end of a log, fit to print. A log that breaks off still gives what it had.
func lastLines(text io.Reader, count int, skip *regexp.Regexp) ([]string, error) {
	var err error
	reader := bufio.NewReaderSize(text, maxLineBytes)
	var lines []string
	for continued := false; err == nil; {
		var line []byte
		isRest := continued
		line, continued, err = reader.ReadLine()
		if isRest || strings.TrimSpace(string(line)) == "" || skip.Match(line) {
			continue
		}
		lines = append(lines[max(0, len(lines)+1-count):], string(line))
	}
	for i, line := range lines {
		lines[i] = display.Line(line)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}
