package report

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// fetchedLength is where the queries cut a text, and shownLength where the page does. Both count characters.
	fetchedLength = 2000
	shownLength   = 400
	// A number with fewer digits is more likely a year, a price or an error code than anyone's own.
	longNumber = 6
)

// quotingColumns hold people's text, in whichever query they appear.
var quotingColumns = []string{"question", "reply", "reason"}

var (
	emailAddress = regexp.MustCompile(`[\pL\pM\pN._%+'-]+(?:@|＠|%40)[\pL\pM\pN-]+(?:\.[\pL\pM\pN-]+)*`)
	webAddress   = regexp.MustCompile(`(?i)(?:\b[a-z][a-z0-9+]*://|\bwww\.|\b[a-z0-9.-]+\.[a-z]{2,}/)[!-~]*[\w/=]`)
	ipAddress    = regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}\b|(?i)\b[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){3,7}\b`)
	token        = regexp.MustCompile(`[\w-]{20,}`)
	// Telephone, card and account numbers are typed with all kinds of separator.
	digits  = regexp.MustCompile(`[+(]?\p{Nd}(?:[ ./()\p{Pd}]{0,3}\p{Nd})+`)
	isoDate = regexp.MustCompile(`^(?:19|20)\d\d-[01]\d-[0-3]\d(?: \d\d)?$`)
	// cutOff is what may be the start of an address or a number at the end of a text.
	cutOff = regexp.MustCompile(`[\p{Nd} ]*[!-~]{0,200}$`)
)

func maskRow(row Row) {
	for _, column := range quotingColumns {
		if text, ok := row[column].(string); ok {
			row[column] = excerpt(text)
		}
	}
}

func dropQuotations(results map[string]Result) {
	for _, result := range results {
		for _, row := range result.Rows {
			for _, column := range quotingColumns {
				delete(row, column)
			}
		}
	}
}

// excerpt masks before it shortens, so that no cut leaves half an address unmasked.
func excerpt(text string) string {
	wasCut := utf8.RuneCountInString(text) >= fetchedLength
	if wasCut {
		text = cutOff.ReplaceAllString(text, "")
	}
	shown := []rune(mask(strings.Join(strings.Fields(text), " ")))
	if len(shown) > shownLength || wasCut {
		return string(shown[:min(len(shown), shownLength)]) + "…"
	}
	return string(shown)
}

func mask(text string) string {
	text = webAddress.ReplaceAllString(text, "[link]")
	text = emailAddress.ReplaceAllString(text, "[e-mail]")
	text = ipAddress.ReplaceAllString(text, "[address]")
	text = token.ReplaceAllStringFunc(text, func(word string) string {
		if digitsIn(word) < 3 {
			return word
		}
		return "[number]"
	})
	return digits.ReplaceAllStringFunc(text, func(number string) string {
		if digitsIn(number) < longNumber || isoDate.MatchString(number) {
			return number
		}
		return "[number]"
	})
}

func digitsIn(text string) (count int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			count++
		}
	}
	return count
}
