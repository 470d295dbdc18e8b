package sdk

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// BedrockLoggingArgs say where Bedrock delivers its logs. The bucket's policy must already let it.
type BedrockLoggingArgs struct {
	Bucket pulumi.StringInput `pulumi:"bucket"`
	// Prefix has no final slash.
	Prefix pulumi.StringInput `pulumi:"prefix"`
	// KMSKeyARN is the bucket's key, if it has one.
	KMSKeyARN pulumi.StringInput `pulumi:"kmsKeyArn"`
}

// BedrockLogging turns on model invocation logging for the whole account and region. Unlike pulumi-aws's
// resource, it neither replaces nor deletes a configuration that points elsewhere.
type BedrockLogging struct {
	pulumi.CustomResourceState
	// Bucket resolves once logging is on.
	Bucket pulumi.StringOutput `pulumi:"bucket"`
}

// NewBedrockLogging registers the logging.
func NewBedrockLogging(ctx *pulumi.Context, name string, args *BedrockLoggingArgs, opts ...pulumi.ResourceOption) (*BedrockLogging, error) {
	logging := &BedrockLogging{}
	if err := ctx.RegisterResource("chatlake:index:BedrockLogging", name, inputsOf(args), logging, opts...); err != nil {
		return nil, fmt.Errorf("registering Bedrock logging %s: %w", name, err)
	}
	return logging, nil
}
