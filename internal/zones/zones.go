// Package zones knows where EMR Serverless runs, from "Endpoints and quotas" in its User Guide.
package zones

import (
	"slices"
	"strings"
)

// Most regions have it in their first three zones. These are the others, by the start of their zones' ids.
var (
	usual      = []string{"az1", "az2", "az3"}
	exceptions = map[string][]string{
		"use1":  {"az1", "az2", "az4", "az5", "az6"},
		"usw1":  {"az1", "az3"},
		"usw2":  {"az1", "az2", "az3", "az4"},
		"apne1": {"az1", "az2", "az4"},
		"apne2": {"az1", "az2", "az3", "az4"},
		"cac1":  {"az1", "az2", "az4"},
		"cnn1":  {"az1", "az2"},
	}
)

// Supported goes by a zone's id, such as use1-az2, since each account has names of its own for the zones.
func Supported(id string) bool {
	region, zone, _ := strings.Cut(id, "-")
	listed, differs := exceptions[region]
	if !differs {
		listed = usual
	}
	return slices.Contains(listed, zone)
}
