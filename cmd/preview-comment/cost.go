package main

import (
	"fmt"

	"chatlake/internal/prices"
)

// idlePrices has each type of resource that costs money every month, used or not.
var idlePrices = map[string]float64{
	"aws:ec2/natGateway:NatGateway":          prices.NATGateway,
	"aws:ec2/eip:Eip":                        prices.Address,
	"aws:kms/key:Key":                        prices.Key,
	"aws:secretsmanager/secret:Secret":       prices.Secret,
	"aws:cloudwatch/metricAlarm:MetricAlarm": prices.Alarm,
}

// costChange is a block if the stack's idle cost changes by a cent or more, and otherwise none.
func costChange(p preview) []string {
	var change float64
	for _, s := range p.steps {
		switch {
		case s.Op == "create":
			change += idlePrices[s.token()]
		case s.Op == "delete" && s.removes():
			change -= idlePrices[s.token()]
		}
	}
	const sentence = "**The idle cost %s** by about %.2f USD a month (a list-price estimate)."
	switch {
	case change >= 0.01:
		return []string{fmt.Sprintf(sentence, "rises", change)}
	case change <= -0.01:
		return []string{fmt.Sprintf(sentence, "falls", -change)}
	}
	return nil
}
