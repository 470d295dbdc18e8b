package sdk

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// inputsOf gives the fields of an Args struct that are set, by their `pulumi` tags.
func inputsOf[Args any](args *Args) pulumi.Map {
	inputs := pulumi.Map{}
	for field, value := range reflect.ValueOf(args).Elem().Fields() {
		if input, isSet := value.Interface().(pulumi.Input); isSet {
			inputs[field.Tag.Get("pulumi")] = input
		}
	}
	return inputs
}
