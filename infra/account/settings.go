package account

import (
	"maps"
	"reflect"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/internal/awssettings"
)

// awsArgsFromStack hands every aws:* setting to an explicit provider, which reads none by itself.
// It walks the SDK's own list of them: a list kept here could miss a guard such as allowedAccountIds.
func awsArgsFromStack(ctx *pulumi.Context, tags map[string]string) (*aws.ProviderArgs, error) {
	args := &aws.ProviderArgs{}
	decoded := reflect.New(args.ElementType())
	_, err := awssettings.Decode(func(key string) string {
		text, _ := ctx.GetConfig("aws:" + key)
		return text
	}, decoded.Interface())
	if err != nil {
		return nil, err
	}

	allTags := map[string]string{}
	for field, value := range decoded.Elem().Fields() {
		if value.IsZero() {
			continue
		}
		if defaults, ok := value.Interface().(*aws.ProviderDefaultTags); ok {
			maps.Copy(allTags, defaults.Tags)
		}
		input := pulumi.ToOutput(value.Interface())
		if ctx.IsConfigSecret("aws:" + field.Tag.Get("pulumi")) {
			input = pulumi.ToSecret(input)
		}
		reflect.ValueOf(args).Elem().FieldByName(field.Name).Set(reflect.ValueOf(input))
	}
	maps.Copy(allTags, tags)
	args.DefaultTags = aws.ProviderDefaultTagsArgs{Tags: pulumi.ToStringMap(allTags)}
	return args, nil
}
