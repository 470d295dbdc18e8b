package jobrun

import (
	"maps"
	"reflect"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	p "github.com/pulumi/pulumi-go-provider"

	"chatlake/internal/runcause"
	"chatlake/provider/internal/change"
)

// An input is a field of Args, under its name in Pulumi.
type input struct {
	name  string
	field any
}

// inputs lists the fields in order, so that Args is the provider's only list of them.
func (a *Args) inputs() []input {
	var all []input
	for field, value := range reflect.ValueOf(a).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("pulumi"), ",")
		all = append(all, input{name, value.Addr().Interface()})
	}
	return all
}

// text is the same for equal values, and differs for any others.
func (i input) text() string {
	switch field := i.field.(type) {
	case *string:
		return *field
	case **string:
		return aws.ToString(*field)
	case *int:
		return strconv.Itoa(*field)
	case *[]string:
		return digest(*field...)
	case *map[string]string:
		return digestMap(*field)
	}
	panic("input " + i.name + " has a type that cannot be compared")
}

func changes(before, after Args) change.Set {
	set, old := change.Set{}, before.inputs()
	for i, input := range after.inputs() {
		if entries, isMap := input.field.(*map[string]string); isMap {
			change.Map(set, input.name, *old[i].field.(*map[string]string), *entries)
		} else {
			change.Value(set, input.name, old[i].text(), input.text())
		}
	}
	return set
}

// causes lists the changes that call for a new run.
func causes(before, after Args) change.Set {
	set := changes(before, after)
	maps.DeleteFunc(set, func(path string, _ p.PropertyDiff) bool { return !runcause.IsCause(path) })
	return set
}
