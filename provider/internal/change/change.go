// Package change describes the difference between two sets of inputs in Pulumi's terms.
package change

import (
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// Set maps property paths to how they changed. An input that a preview cannot know yet arrives as its zero
// value, and so counts as changed.
type Set map[string]p.PropertyDiff

// Value records a change to a plain property.
func Value[T comparable](s Set, name string, before, after T) {
	if before != after {
		s[name] = p.PropertyDiff{Kind: p.Update}
	}
}

// Map records the changes to a map key by key.
func Map(s Set, name string, before, after map[string]string) {
	path := func(key string) string { return resource.PropertyPath{name, key}.String() }
	for key := range before {
		if _, kept := after[key]; !kept {
			s[path(key)] = p.PropertyDiff{Kind: p.Delete}
		}
	}
	for key, value := range after {
		if old, existed := before[key]; existed {
			Value(s, path(key), old, value)
		} else {
			s[path(key)] = p.PropertyDiff{Kind: p.Add}
		}
	}
}

// Response is the set as the answer to a Diff.
func (s Set) Response() p.DiffResponse {
	return p.DiffResponse{HasChanges: len(s) > 0, DetailedDiff: s}
}
