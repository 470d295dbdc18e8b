package config

import (
	"fmt"
	"maps"
	"slices"
)

// A setting binds a key to its field.
type setting struct {
	// parse stores a typed value. Its error says what is allowed.
	parse func(text string) error
	// text gives the field for a flag or a preview, or "" if it is unset. A private setting needs none.
	text func() string
	// arguments gives the field as the job's command line takes it, after a flag. Nil means one, of the text.
	arguments func(flag string) []string

	flagName string
	// unquoted keeps the value out of errors, since it may hold a credential.
	unquoted bool
}

// settings maps keys to their settings.
type settings map[string]setting

// flag passes the setting on to the job.
func (s setting) flag(name string) setting {
	s.flagName = name
	return s
}

func (s setting) private() setting {
	s.unquoted = true
	return s
}

func (all settings) keys() []string { return slices.Sorted(maps.Keys(all)) }

func (all settings) set(key, text string) error {
	switch err := all[key].parse(text); {
	case err == nil:
		return nil
	case all[key].unquoted:
		return fmt.Errorf("setting %s must be %w", key, err)
	default:
		return badSetting(key, text, err)
	}
}

func badSetting(key, text string, allowed error) error {
	return fmt.Errorf("setting %s is %.80q, but must be %w", key, text, allowed)
}

// flags joins each value to its flag, so that none is blank or is taken for another flag.
func (all settings) flags() []string {
	var list []string
	for _, key := range all.keys() {
		switch s := all[key]; {
		case s.flagName == "":
		case s.arguments != nil:
			list = append(list, s.arguments(s.flagName)...)
		case s.text() != "":
			list = append(list, s.flagName+"="+s.text())
		}
	}
	return list
}

// values leaves out what is unset, and what may hold a credential.
func (all settings) values() map[string]string {
	values := map[string]string{}
	for key, s := range all {
		if !s.unquoted && s.text() != "" {
			values[key] = s.text()
		}
	}
	return values
}
