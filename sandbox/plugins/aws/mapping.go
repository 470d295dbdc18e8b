package main

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/internal/fixup"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const version = "6.83.4"

type fields = map[string]*tfbridge.SchemaInfo

// departures are where pulumi-aws leaves the bridge's default names and shapes. A test compares
// the result with the Go SDK.
func departures(resourceName string, schema shim.SchemaMap) fields {
	object := func(inner fields) *tfbridge.SchemaInfo {
		return &tfbridge.SchemaInfo{MaxItemsOne: new(true), Elem: &tfbridge.SchemaInfo{Fields: inner}}
	}
	switch resourceName {
	case "aws_s3_bucket":
		all := blocksAsLists(schema)
		all["object_lock_configuration"].MaxItemsOne = new(true)
		return all
	case "aws_s3_bucket_lifecycle_configuration":
		return fields{"rule": {Elem: &tfbridge.SchemaInfo{Fields: fields{
			"abort_incomplete_multipart_upload": object(nil), "expiration": object(nil), "noncurrent_version_expiration": object(nil),
			"filter": object(fields{"and": object(nil), "tag": object(nil)}),
		}}}}
	case "aws_cloudwatch_metric_alarm":
		return fields{"alarm_name": {Name: "name"}}
	case "aws_security_group":
		return fields{"egress": {Name: "egress"}, "ingress": {Name: "ingress"}}
	case "aws_sns_topic_subscription":
		return fields{"topic_arn": {Name: "topic"}}
	}
	return fields{}
}

func blocksAsLists(schema shim.SchemaMap) fields {
	all := fields{}
	for key, field := range schema.Range {
		if block, ok := field.Elem().(shim.Resource); ok && field.Type() != shim.TypeMap {
			all[key] = &tfbridge.SchemaInfo{MaxItemsOne: new(false), Elem: &tfbridge.SchemaInfo{Fields: blocksAsLists(block.Schema())}}
		}
	}
	return all
}

// nameLimits are the longest generated names, where they are not 255.
var nameLimits = map[string]int{"aws_s3_bucket": 63, "aws_iam_role": 64}

func mapping(upstream shim.Provider) (tfbridge.ProviderInfo, error) {
	info := tfbridge.ProviderInfo{
		P: upstream, Name: "aws", Version: version,
		MetadataInfo: &tfbridge.MetadataInfo{Data: tfbridge.ProviderMetadata(nil)},
		Config: fields{
			"assume_role": {MaxItemsOne: new(true)}, "assume_role_with_web_identity": {MaxItemsOne: new(true)},
			"default_tags": {MaxItemsOne: new(true)}, "ignore_tags": {MaxItemsOne: new(true)},
			"skip_metadata_api_check": {Type: "boolean"},
			"region":                  {ForcesProviderReplace: new(true)},
		},
		Resources:   map[string]*tfbridge.ResourceInfo{},
		DataSources: map[string]*tfbridge.DataSourceInfo{},
	}
	for name, token := range functions {
		info.DataSources[name] = &tfbridge.DataSourceInfo{Tok: token}
	}
	for name, schema := range upstream.ResourcesMap().Range {
		token, mapped := resources[name]
		if !mapped {
			info.IgnoreMappings = append(info.IgnoreMappings, name)
			continue
		}
		info.Resources[name] = &tfbridge.ResourceInfo{Tok: token, Fields: resourceFields(name, schema.Schema())}
	}
	info.Resources["aws_s3_object"].PreCheckCallback = assetToPath
	err := fixup.Default(&info)
	return info, err
}

func resourceFields(resourceName string, schema shim.SchemaMap) fields {
	all := departures(resourceName, schema)
	name := "name"
	if resourceName == "aws_s3_bucket" {
		name = "bucket"
	}
	if field, ok := schema.GetOk(name); ok && (field.Optional() || field.Required()) {
		limit, ok := nameLimits[resourceName]
		if !ok {
			limit = 255
		}
		all[name] = autoName(name, limit)
	}
	return all
}

// autoName generates a name unless a prefix is given. pulumi-aws learns of that conflict from the
// provider's source; the plugin protocol does not carry it.
func autoName(field string, limit int) *tfbridge.SchemaInfo {
	info := tfbridge.AutoName(field, limit, "-")
	generate := info.Default.ComputeDefault
	info.Default.ComputeDefault = func(ctx context.Context, options tfbridge.ComputeDefaultOptions) (any, error) {
		if options.Properties.HasValue(resource.PropertyKey(field + "Prefix")) {
			return nil, nil
		}
		return generate(ctx, options)
	}
	return info
}

// assetToPath copies an asset to a file named after its hash, as the bridge does for pulumi-aws.
// The content then causes a diff, and the checkout's path does not.
func assetToPath(_ context.Context, inputs, _ resource.PropertyMap) (resource.PropertyMap, error) {
	source, ok := inputs["source"]
	if !ok || source.IsString() || source.IsComputed() {
		return inputs, nil
	}
	if !source.IsAsset() {
		return nil, errors.New("the sandbox takes only an asset as an object's source")
	}
	path, err := (&tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}).TranslateAsset(source.AssetValue())
	inputs = inputs.Copy()
	inputs["source"] = resource.NewPropertyValue(path)
	return inputs, err
}
