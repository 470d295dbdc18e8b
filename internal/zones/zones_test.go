package zones_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"chatlake/internal/zones"
)

func TestOnlyListedZonesAreSupported(t *testing.T) {
	for _, id := range []string{"use2-az3", "use1-az6", "cac1-az4", "apne1-az4", "usw2-az4", "euc1-az1"} {
		assert.True(t, zones.Supported(id), id)
	}
	for _, id := range []string{"use1-az3", "usw1-az2", "apne1-az3", "cnn1-az4", "use1-bos1-az1", ""} {
		assert.False(t, zones.Supported(id), id)
	}
}
