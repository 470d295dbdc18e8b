package awssettings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// forms says what the settings that are often mistyped should look like.
var forms = map[string]string{
	"assumeRole":             "an object with a roleArn, and only the fields that the AWS provider documents",
	"defaultTags":            "an object whose field tags maps names to values",
	"endpoints":              "a list of objects that map services to URLs",
	"sharedConfigFiles":      "a list of paths",
	"sharedCredentialsFiles": "a list of paths",
}

// Decode fills the struct that target points to, whose pulumi tags name the settings. get gives the
// stored text of aws:KEY, or "". It returns the settings that are set, as plain maps, lists and scalars.
// An error never quotes a value, since it may be secret.
func Decode(get func(key string) string, target any) (map[string]any, error) {
	values := map[string]any{}
	var problems []error
	for field, value := range reflect.ValueOf(target).Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("pulumi"), ",")
		text := get(key)
		if text == "" {
			continue
		}
		plain, form, err := parse(text, field.Type)
		if err == nil {
			err = store(plain, value.Addr().Interface())
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("aws:%s must be %s", key, cmp.Or(forms[key], form)))
		} else if plain != nil {
			values[key] = plain
		}
	}
	return values, errors.Join(problems...)
}

// parse reads a setting as Pulumi stores it: a scalar as text, and anything else as JSON.
func parse(text string, as reflect.Type) (value any, form string, err error) {
	switch as {
	case reflect.TypeFor[*string]():
		return text, "text", nil
	case reflect.TypeFor[*bool]():
		value, err = strconv.ParseBool(text)
		return value, "true or false", err
	case reflect.TypeFor[*int]():
		value, err = strconv.Atoi(text)
		return value, "a whole number", err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return leavesAsText(value), "in the form that the AWS provider documents", err
}

// store relies on each field having its setting's name, but for letter case, which JSON ignores.
// A field that nothing would read is refused: a misspelt roleArn would deploy to the wrong account.
func store(plain, field any) error {
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(field)
}

// leavesAsText undoes the guess of `pulumi config set --path`, which stores a tag or an account id of 1234 as
// a number. Inside the AWS provider's lists and objects, every value is text.
func leavesAsText(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = leavesAsText(field)
		}
	case []any:
		for i, item := range value {
			value[i] = leavesAsText(item)
		}
	case json.Number, bool:
		return fmt.Sprint(value)
	}
	return value
}
