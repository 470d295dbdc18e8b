package config

import (
	"fmt"
	"strconv"
	"time"

	"chatlake/infra/names"
	"chatlake/internal/prices"
)

// IdleUSDPerMonth is what the stack costs at list prices while no job or query runs, storage aside.
func (s Settings) IdleUSDPerMonth() float64 {
	var usd float64
	if s.Network.Mode == NetworkCreate {
		usd += prices.NATGateway + prices.Address
	}
	if s.Lineage.APIKey != nil {
		usd += prices.Key + prices.Secret
	}
	if s.Job.Schedule != "" && s.Job.AlertEmail != "" {
		usd += prices.Alarm
	}
	return usd
}

// IdleCost says IdleUSDPerMonth in words.
func (s Settings) IdleCost() string {
	return fmt.Sprintf("about %.2f USD a month, plus storage (a list-price estimate)", s.IdleUSDPerMonth())
}

// ParseLifetime reads the setting lifetime.
func ParseLifetime(text string) (time.Duration, error) {
	if _, err := match(text, `[1-9]\d{0,3}[mhd]`, "a number of minutes, hours or days, such as 90m, 12h or 3d"); err != nil {
		return 0, err
	}
	last := len(text) - 1
	count, err := strconv.Atoi(text[:last])
	return time.Duration(count) * map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}[text[last]], err
}

func lifetime(field *string) setting {
	return converted(field, func(text string) (string, error) {
		_, err := ParseLifetime(text)
		return text, err
	})
}

// CheckLifetime refuses a lifetime that would never take effect, and so would leave a bill running.
func (s Settings) CheckLifetime(stack string) error {
	return refuse(s.Lifetime != "" && (s.Protect || !names.IsDemo(stack)),
		"setting lifetime is allowed only for an unprotected stack named demo or demo-NAME, since no other is ever destroyed for it")
}
