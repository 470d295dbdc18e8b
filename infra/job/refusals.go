package job

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const (
	// A refusal goes before the next daily start, so that the alarm clears and can tell of that one too.
	refusalSeconds = 12 * 60 * 60
	alarmSeconds   = 300
)

// reportRefusals tells the alert's topic of a scheduled start that AWS refuses. No run exists then, and so no
// event of one: Scheduler only leaves the request and the error in a dead-letter queue.
func reportRefusals(ctx *pulumi.Context, name string, args Args, topicARN pulumi.StringInput, opt pulumi.ResourceOption) (queueARN pulumi.StringOutput, err error) {
	queue, err := sqs.NewQueue(ctx, name, &sqs.QueueArgs{
		Name:                    pulumi.String(refusalsName(args)),
		MessageRetentionSeconds: pulumi.Int(refusalSeconds),
		SqsManagedSseEnabled:    pulumi.Bool(true),
	}, opt)
	if err != nil {
		return queueARN, err
	}
	alarm, err := cloudwatch.NewMetricAlarm(ctx, name, &cloudwatch.MetricAlarmArgs{
		Name: pulumi.String(refusalsName(args)),
		AlarmDescription: pulumi.Sprintf("AWS refused a scheduled start of %s, so its tables were not updated. For the cause, run within 12 hours: "+
			"aws sqs receive-message --message-attribute-names All --queue-url %s", args.Name, queue.Url),
		Namespace:          pulumi.String("AWS/SQS"),
		MetricName:         pulumi.String("ApproximateNumberOfMessagesVisible"),
		Dimensions:         pulumi.StringMap{"QueueName": queue.Name},
		Statistic:          pulumi.String("Maximum"),
		Period:             pulumi.Int(alarmSeconds),
		EvaluationPeriods:  pulumi.Int(1),
		ComparisonOperator: pulumi.String("GreaterThanThreshold"),
		Threshold:          pulumi.Float64(0),
		// An idle queue reports nothing.
		TreatMissingData: pulumi.String("notBreaching"),
		AlarmActions:     pulumi.Array{topicARN},
	}, opt)
	if err != nil {
		return queueARN, err
	}
	// Whatever uses the queue depends on its alarm too.
	return pulumi.StringArray{queue.Arn, alarm.Name}.ToStringArrayOutput().Index(pulumi.Int(0)), nil
}

func refusalsName(args Args) string { return args.Name + "-refused-starts" }
