package job

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sns"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/policy"
)

// An alert is empty if no address is set.
type alert struct {
	topicARN pulumi.StringInput
	// parts must all exist before a run starts, or its failure would go unheard.
	parts []pulumi.Resource
}

// newAlert sends an e-mail when any run on the application does not succeed, if an address is set.
func newAlert(ctx *pulumi.Context, name string, args Args, opt pulumi.ResourceOption) (alert, error) {
	if args.Settings.AlertEmail == "" {
		return alert{}, nil
	}
	// The topic is not encrypted: a message holds only ids, and EventBridge cannot use the key that AWS manages.
	topic, err := sns.NewTopic(ctx, name, &sns.TopicArgs{Name: pulumi.String(args.Name)}, opt)
	if err != nil {
		return alert{}, err
	}
	publishable, err := sns.NewTopicPolicy(ctx, name, &sns.TopicPolicyArgs{
		Arn:    topic.Arn,
		Policy: topic.Arn.ApplyT(func(arn string) (string, error) { return topicPolicy(args, arn) }).(pulumi.StringOutput),
	}, opt)
	if err != nil {
		return alert{}, err
	}
	subscription, err := sns.NewTopicSubscription(ctx, name, &sns.TopicSubscriptionArgs{
		Topic:    topic.Arn,
		Protocol: pulumi.String("email"),
		Endpoint: pulumi.String(args.Settings.AlertEmail),
	}, opt)
	if err != nil {
		return alert{}, err
	}

	rule, err := cloudwatch.NewEventRule(ctx, name, &cloudwatch.EventRuleArgs{
		Name:        pulumi.String(args.Name),
		Description: pulumi.String("A chatlake run failed or timed out"),
		EventPattern: pulumi.JSONMarshal(map[string]any{
			"source":      []string{"aws.emr-serverless"},
			"detail-type": []string{"EMR Serverless Job Run State Change"},
			"detail": map[string]any{
				"applicationId": pulumi.StringArray{args.Application.ID},
				// A run that times out ends as CANCELLED.
				"state": []string{"FAILED", "CANCELLED"},
			},
		}),
	}, opt)
	if err != nil {
		return alert{}, err
	}
	target, err := cloudwatch.NewEventTarget(ctx, name, &cloudwatch.EventTargetArgs{
		Rule:     rule.Name,
		TargetId: pulumi.String("email"),
		Arn:      topic.Arn,
		InputTransformer: cloudwatch.EventTargetInputTransformerArgs{
			InputPaths:    pulumi.ToStringMap(map[string]string{"run": "$.detail.jobRunId", "state": "$.detail.state"}),
			InputTemplate: pulumi.String(`"Run <run> of ` + args.Name + ` ended as <state>. For the cause, run: chatlake logs <run>"`),
		},
	}, opt)
	return alert{topic.Arn, []pulumi.Resource{publishable, subscription, target}}, err
}

func topicPolicy(args Args, topicARN string) (string, error) {
	publish := func(sid, service string, condition policy.Condition) policy.Statement {
		return policy.Statement{
			Sid: sid, Effect: policy.Allow, Principal: policy.Principal{"Service": service},
			Action: []string{"sns:Publish"}, Resource: []string{topicARN}, Condition: condition,
		}
	}
	alarmARN := args.Account.ARN("cloudwatch", "alarm:"+refusalsName(args))
	return policy.Document(
		// EventBridge supports no condition in a topic's policy.
		publish("PublishFromEventBridge", "events.amazonaws.com", nil),
		publish("PublishFromTheAlarm", "cloudwatch.amazonaws.com", policy.Condition{"ArnLike": {"aws:SourceArn": {alarmARN}}}))
}
