package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAddressesAndLongNumbersAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"Write to o'neil+x@mail.example.co.uk.":          "Write to [e-mail].",
		"josé@exämple.de or bob%40example.com":           "[e-mail] or [e-mail]",
		"See https://example.com/a?key=1, www.x.io/b.":   "See [link], [link].",
		"(example.com/u/jane) postgres://me:pw@db/x":     "([link]) [link]",
		"from 10.0.0.1 and 2001:db8::8a2e:370:7334":      "from [address] and [address]",
		"Call +1 (415) 555-0132 or 030/123456":           "Call [number] or [number]",
		"card 4111\u00a01111\u20111111\n1111 please":     "card [number] please",
		"电话１３８００１３８０００。":                                 "电话[number]。",
		"order A123456, key sk-aB3dE5fG7hI9jK1lM3nO5pQ7": "order A[number], key [number]",
	} {
		assert.Equal(t, want, excerpt(text))
	}
}

func TestOrdinaryFiguresStay(t *testing.T) {
	for _, text := range []string{
		"Error 404 since 2025-03-04 10:30:15", "It costs $1,299.99 in v3.5.6 @ 20% off", "spark.sql.shuffle.partitions and/or max_concurrent_connections",
	} {
		assert.Equal(t, text, excerpt(text))
	}
}

func TestNoCutLeavesPartOfAnAddress(t *testing.T) {
	for _, secret := range []string{"jane.doe@example.com", "4111 1111 1111 1111"} {
		for end := 1; end <= len(secret); end++ {
			// White space shrinks, which brings the end of what was fetched into view.
			fetched := "hi" + strings.Repeat(" ", fetchedLength-2-end) + secret[:end]
			assert.Equal(t, "hi…", excerpt(fetched))
			assert.NotRegexp(t, `j|4`, excerpt(strings.Repeat("é", shownLength-end-1)+" "+secret))
		}
	}
}

func TestExamplesAreFetchedAtTheLengthThatMaskingExpects(t *testing.T) {
	queries, err := allQueries()
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(queries[examples], fmt.Sprintf("substr(text, 1, %d)", fetchedLength)))
}
