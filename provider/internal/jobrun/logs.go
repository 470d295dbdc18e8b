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

// A failure goes into the state and into CI's logs, so a job that handles private data ends with a message that
// starts in this way, and puts any of that data in quotation marks.
var (
	lastWords = regexp.MustCompile(`^(Refused|Failed): `)
	quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*(?:"|\\?$)|\B'.*'\B|\B'.*`)
)

// driverOutput quotes the job's last words, or else the end of its stdout, or else the errors in the driver's stderr.
func (r *Resource) driverOutput(ctx context.Context, folder string) (quote string, hasLastWords bool) {
	name := "stdout"
	lines, err := r.endOfLog(ctx, folder+"stdout.gz", stdoutLines, logRetries, javaFrame)
	if len(lines) == 0 && (err == nil || errors.Is(err, emrruns.ErrNoLog)) {
		name = "stderr"
		lines, err = r.endOfLog(ctx, folder+"stderr.gz", stderrLines, 0, sparkChatter)
	}
	if len(lines) > 0 && lastWords.MatchString(lines[0]) {
		return "\n" + withoutQuotations(lines...) + "\n", true
	}
	if len(lines) > 0 {
		quote = fmt.Sprintf("\nThe driver's %s ends:\n  %s\n", name, strings.Join(lines, "\n  "))
	}
	if err != nil && !errors.Is(err, emrruns.ErrNoLog) {
		quote += fmt.Sprintf("\nThe driver's %s could not be read: %s\n", name, display.Line(err.Error()))
	}
	return quote, false
}

func withoutQuotations(lines ...string) string {
	for i, line := range lines {
		lines[i] = quotation.ReplaceAllString(line, `"…"`)
	}
	return strings.Join(lines, "\n")
}

func (r *Resource) endOfLog(ctx context.Context, uri string, count, retries int, skip *regexp.Regexp) (lines []string, err error) {
	read := func() error {
		return emrruns.ReadLog(ctx, r.AWS.S3, uri, func(text io.Reader) (err error) {
			lines, err = lastLines(text, count, skip)
			return err
		})
	}
	for err = read(); errors.Is(err, emrruns.ErrNoLog) && retries > 0 && awsretry.Sleep(ctx, logWait) == nil; retries-- {
		err = read()
	}
	return lines, err
}

// lastLines returns the end of a log, or the start of its last words, fit to print. A log that breaks off still gives what it had.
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
		switch {
		case lastWords.Match(line):
			lines = []string{string(line)}
		case len(lines) < count:
			lines = append(lines, string(line))
		case !lastWords.MatchString(lines[0]):
			lines = append(lines[1:], string(line))
		}
	}
	for i, line := range lines {
		lines[i] = display.Line(line)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}
