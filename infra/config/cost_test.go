package config

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheIdleCostFollowsTheSettings(t *testing.T) {
	assert.Equal(t, "about 36.50 USD a month, plus storage (a list-price estimate)", Defaults().IdleCost())
	assert.Zero(t, mustLoad(t, values{"network": "none"}).IdleUSDPerMonth())
	withKey := mustLoad(t, values{"lineageUrl": "https://example.com", "lineageApiKey": "key"}, "lineageApiKey")
	assert.InDelta(t, 37.90, withKey.IdleUSDPerMonth(), 0.001)
	assert.InDelta(t, 36.50, mustLoad(t, values{"schedule": "03:00"}).IdleUSDPerMonth(), 0.001)
	assert.InDelta(t, 36.60, mustLoad(t, values{"schedule": "03:00", "alertEmail": "ops@example.com"}).IdleUSDPerMonth(), 0.001)
}

func TestOnlyAnUnprotectedDemoStackHasALifetime(t *testing.T) {
	for text, want := range map[string]time.Duration{"90m": 90 * time.Minute, "12h": 12 * time.Hour, "3d": 72 * time.Hour} {
		got, err := ParseLifetime(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"3", "0d", "-1h", "1w", "99999999999d"} {
		_, err := load(t, values{"lifetime": text})
		require.ErrorContains(t, err, "such as 90m, 12h or 3d", text)
	}

	assert.NoError(t, Settings{Lifetime: "3d"}.CheckLifetime("demo-talk"))
	assert.NoError(t, Settings{Protect: true}.CheckLifetime("prod"))
	require.ErrorContains(t, Settings{Lifetime: "3d"}.CheckLifetime("demolition"), "named demo or demo-NAME")
	_, err := load(t, values{"lifetime": "3d"})
	require.ErrorContains(t, err, "named demo or demo-NAME")
	assert.ErrorContains(t, Settings{Lifetime: "3d", Protect: true}.CheckLifetime("demo"), "unprotected")
}
