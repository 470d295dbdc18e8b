package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// list takes a list in the stack's file, or items separated by commas. Its flag is repeated for each item.
func list(field *[]string, most int, pattern, items string) setting {
	return setting{
		text:      func() string { return strings.Join(*field, ", ") },
		arguments: func(flag string) []string { return repeated(flag, *field) },
		parse: func(text string) error {
			values := splitList(text)
			if len(values) > most {
				return fmt.Errorf("a list of at most %d %s", most, items)
			}
			valid := whole(pattern)
			*field = nil
			for _, value := range values {
				if value = strings.TrimSpace(value); value == "" || slices.Contains(*field, value) {
					continue
				}
				if !valid.MatchString(value) {
					return fmt.Errorf("a list of %s, which %.80q is not", items, value)
				}
				*field = append(*field, value)
			}
			return nil
		},
	}
}

// sentences is a list whose items may hold commas, so a text that is no list is one item.
func sentences(field *[]string, most int, pattern, items string) setting {
	s := list(field, most, pattern, items)
	parseList := s.parse
	s.parse = func(text string) error {
		if !strings.HasPrefix(text, "[") || !json.Valid([]byte(text)) {
			quoted, _ := json.Marshal([]string{text}) // No string fails.
			text = string(quoted)
		}
		return parseList(text)
	}
	return s
}

// splitList takes items of any type, because YAML turns an item such as true or null into something else than text.
func splitList(text string) []string {
	var listed []json.RawMessage
	if json.Unmarshal([]byte(text), &listed) != nil || listed == nil {
		return strings.Split(text, ",")
	}
	var values []string
	for _, item := range listed {
		values = append(values, asTyped(item))
	}
	return values
}

// asTyped returns a JSON string's text, and any other value as it is written.
func asTyped(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

// mapping takes a map in the stack's file, or KEY=VALUE pairs separated by commas. Its flag is repeated
// with each pair, and the pattern is matched against each.
func mapping(field *map[string]string, most int, pattern, pairs string) setting {
	return setting{
		text:      func() string { return strings.Join(joinPairs(*field), ", ") },
		arguments: func(flag string) []string { return repeated(flag, joinPairs(*field)) },
		parse: func(text string) error {
			*field = map[string]string{}
			if !flatten(*field, "", json.RawMessage(text)) {
				for _, pair := range splitList(text) {
					key, value, _ := strings.Cut(pair, "=")
					if strings.TrimSpace(pair) != "" {
						(*field)[strings.TrimSpace(key)] = strings.TrimSpace(value)
					}
				}
			}
			if len(*field) > most {
				return fmt.Errorf("a map of at most %d %s", most, pairs)
			}
			valid := whole(pattern)
			for _, key := range slices.Sorted(maps.Keys(*field)) {
				if !valid.MatchString(key + "=" + (*field)[key]) {
					return fmt.Errorf("a map of %s, which the entry for %.80q is not", pairs, key)
				}
			}
			return nil
		},
	}
}

// examples takes a map from names to lists of sentences. Its flag is repeated with NAME=SENTENCE.
func examples(field *map[string][]string, mostNames, mostSentences int) setting {
	pairs := func() (pairs []string) {
		for _, name := range slices.Sorted(maps.Keys(*field)) {
			pairs = append(pairs, repeated(name, (*field)[name])...)
		}
		return pairs
	}
	return setting{
		text:      func() string { return strings.Join(pairs(), ", ") },
		arguments: func(flag string) []string { return repeated(flag, pairs()) },
		parse: func(text string) error {
			entries := map[string]string{}
			if !flatten(entries, "", json.RawMessage(text)) || len(entries) > mostNames {
				return fmt.Errorf("a map of at most %d names, each with a list of example questions", mostNames)
			}
			*field = map[string][]string{}
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				var listed []string
				err := sentences(&listed, mostSentences, `\PC{1,400}`, "lines of up to 400 characters").parse(entries[name])
				if err != nil || len(listed) == 0 || !whole(`[^=\pC]{1,100}`).MatchString(strings.TrimSpace(name)) {
					return fmt.Errorf("a map of names without =, each with 1 to %d questions of one line, which the entry for %.80q is not", mostSentences, name)
				}
				(*field)[strings.TrimSpace(name)] = listed
			}
			return nil
		},
	}
}

// flatten copies a JSON object, and reports whether it was one. `pulumi config set --path` nests a key
// that has dots, so nested keys are joined again.
func flatten(into map[string]string, prefix string, object json.RawMessage) bool {
	var entries map[string]json.RawMessage
	if json.Unmarshal(object, &entries) != nil || entries == nil {
		return false
	}
	for key, value := range entries {
		if !flatten(into, prefix+key+".", value) {
			into[prefix+key] = asTyped(value)
		}
	}
	return true
}

func joinPairs(entries map[string]string) []string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		pairs = append(pairs, key+"="+entries[key])
	}
	return pairs
}

func repeated(flag string, values []string) []string {
	var arguments []string
	for _, value := range values {
		arguments = append(arguments, flag+"="+value)
	}
	return arguments
}
