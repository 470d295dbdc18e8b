// Package digest provides the SNS topic to which the job sends its digest of the gaps.
package digest

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Args configures a Digest.
type Args struct {
	// Prefix starts the topic's name.
	Prefix string
	// Email is subscribed to the topic. Without it there is no topic.
	Email string
}

// Digest is a topic with one subscription. Others may add their own.
type Digest struct {
	pulumi.ResourceState

	// TopicARN resolves once the address is subscribed. It is nil without one.
	TopicARN pulumi.StringInput
}

// New creates the topic, if there is an address.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Digest, error) {
	d := &Digest{}
	if args.Email == "" {
		return d, nil
	}
	// The digest comes and goes in a protected stack too. The job's role depends on it, which keeps it from `destroy`.
	if err := ctx.RegisterComponentResource("chatlake:digest:Digest", name, d, pulumi.Composite(opts...), pulumi.Protect(false)); err != nil {
		return nil, fmt.Errorf("registering digest %s: %w", name, err)
	}
	// The topic is not encrypted: SNS keeps no message, and sends each on as plain e-mail.
	topic, err := sns.NewTopic(ctx, name, &sns.TopicArgs{Name: pulumi.String(args.Prefix + "-digest")}, pulumi.Parent(d))
	if err != nil {
		return nil, fmt.Errorf("creating the digest's topic: %w", err)
	}
	subscription, err := sns.NewTopicSubscription(ctx, name, &sns.TopicSubscriptionArgs{
		Topic: topic.Arn, Protocol: pulumi.String("email"), Endpoint: pulumi.String(args.Email),
	}, pulumi.Parent(d))
	if err != nil {
		return nil, fmt.Errorf("subscribing to the digest: %w", err)
	}
	d.TopicARN = subscription.Topic
	return d, ctx.RegisterResourceOutputs(d, pulumi.Map{"topicArn": d.TopicARN})
}
