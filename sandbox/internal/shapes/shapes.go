// Package shapes checks a request against a service's model, as botocore ships it.
package shapes

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"
)

type reference struct{ Shape string }

type shape struct {
	Type, Pattern      string
	Union, Document    bool
	Required, Enum     []string
	Members            map[string]reference
	Member, Key, Value reference
	Min, Max           *float64
}

// Model has a service's shapes by name.
type Model map[string]shape

// Load reads the model of the botocore in a tool environment.
func Load(toolEnv, service string) (Model, error) {
	paths, _ := filepath.Glob(filepath.Join(toolEnv, "lib/python*/site-packages/botocore/data", service, "*/service-2.json.gz")) // The pattern is valid.
	if len(paths) == 0 {
		return nil, fmt.Errorf("botocore has no model of %s", service)
	}
	file, err := os.Open(paths[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var model struct{ Shapes Model }
	err = json.NewDecoder(text).Decode(&model)
	return model.Shapes, err
}

// Check says how a decoded JSON value departs from the shape of that name.
func (m Model) Check(name string, value any) error {
	s := m[name]
	if s.Document {
		return nil
	}
	var size float64
	var types []string
	var faults []error
	switch value := value.(type) {
	case map[string]any:
		size, types, faults = float64(len(value)), []string{"structure", "map"}, m.checkEntries(name, value)
	case []any:
		size, types = float64(len(value)), []string{"list"}
		for _, item := range value {
			faults = append(faults, m.Check(s.Member.Shape, item))
		}
	case string:
		size, types = float64(utf8.RuneCountInString(value)), []string{"string", "blob"}
		// A few patterns are beyond Go's syntax.
		pattern, err := regexp.Compile("^(?:" + s.Pattern + ")$")
		if s.Pattern != "" && err == nil && !pattern.MatchString(value) || s.Enum != nil && !slices.Contains(s.Enum, value) {
			faults = append(faults, fmt.Errorf("%s cannot be %q", name, value))
		}
	case float64:
		size, types = value, []string{"integer", "long", "float", "double"}
	case bool:
		types = []string{"boolean"}
	}
	switch {
	case !slices.Contains(types, s.Type):
		return fmt.Errorf("%s must be a %s", name, s.Type)
	case s.Min != nil && size < *s.Min || s.Max != nil && size > *s.Max:
		return fmt.Errorf("%s is out of bounds at %v", name, size)
	}
	return errors.Join(faults...)
}

func (m Model) checkEntries(name string, entries map[string]any) (faults []error) {
	s := m[name]
	for key, value := range entries {
		switch member, known := s.Members[key]; {
		case s.Type == "map":
			faults = append(faults, m.Check(s.Key.Shape, key), m.Check(s.Value.Shape, value))
		case known:
			faults = append(faults, m.Check(member.Shape, value))
		default:
			faults = append(faults, fmt.Errorf("%s has no member %s", name, key))
		}
	}
	for _, key := range s.Required {
		if entries[key] == nil {
			faults = append(faults, fmt.Errorf("%s needs %s", name, key))
		}
	}
	if s.Union && len(entries) != 1 {
		faults = append(faults, fmt.Errorf("%s must have exactly one member", name))
	}
	return faults
}
