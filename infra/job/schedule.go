package job

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/scheduler"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/config"
	"chatlake/infra/internal/role"
	"chatlake/infra/policy"
	"chatlake/provider/sdk"
)

// newSchedule has EventBridge Scheduler start the job, if a schedule is set. Its runs never overlap
// others, since the application runs one at a time and queues the rest.
func newSchedule(ctx *pulumi.Context, name string, args Args, job sdk.JobRunArgs, alert alert, opt pulumi.ResourceOption) ([]pulumi.Resource, error) {
	if args.Settings.Schedule == "" {
		return nil, nil
	}
	expression, err := config.ScheduleExpression(args.Settings.Schedule)
	if err != nil {
		return nil, err
	}
	var deadLetters scheduler.ScheduleTargetDeadLetterConfigPtrInput
	queueARN := pulumi.String("").ToStringOutput()
	if alert.topicARN != nil {
		if queueARN, err = reportRefusals(ctx, name+"-refusals", args, alert.topicARN, opt); err != nil {
			return nil, err
		}
		deadLetters = scheduler.ScheduleTargetDeadLetterConfigArgs{Arn: queueARN}
	}
	roleARN, err := role.New(ctx, name, role.Args{
		Prefix:              args.Name + "-schedule-",
		Description:         "Starts the chatlake job on its schedule",
		Trust:               policy.TrustService("scheduler.amazonaws.com", args.Account.ID),
		Policy:              startPolicy(args.Application.ARN, args.ExecutionRoleARN, queueARN),
		PermissionsBoundary: args.PermissionsBoundary,
	}, opt)
	if err != nil {
		return nil, err
	}
	schedule, err := scheduler.NewSchedule(ctx, name, &scheduler.ScheduleArgs{
		Name:                       pulumi.String(args.Name),
		ScheduleExpression:         pulumi.String(expression),
		ScheduleExpressionTimezone: pulumi.String("UTC"),
		FlexibleTimeWindow:         scheduler.ScheduleFlexibleTimeWindowArgs{Mode: pulumi.String("OFF")},
		Target: scheduler.ScheduleTargetArgs{
			Arn:              pulumi.String("arn:" + args.Account.Partition + ":scheduler:::aws-sdk:emrserverless:startJobRun"),
			RoleArn:          roleARN,
			Input:            startRequest(args.Name+"-scheduled", job),
			DeadLetterConfig: deadLetters,
			// Each attempt has a token of its own, so few retries mean few doubled runs.
			RetryPolicy: scheduler.ScheduleTargetRetryPolicyArgs{
				MaximumRetryAttempts:     pulumi.Int(3),
				MaximumEventAgeInSeconds: pulumi.Int(3600),
			},
		},
	}, opt)
	return []pulumi.Resource{schedule}, err
}

func startPolicy(applicationARN, executionRoleARN, queueARN pulumi.StringInput) pulumi.StringOutput {
	return pulumi.StringArray{applicationARN, executionRoleARN, queueARN}.ToStringArrayOutput().ApplyT(func(arns []string) (string, error) {
		application, executionRole, queue := arns[0], arns[1], arns[2]
		statements := []policy.Statement{
			{Sid: "Start", Effect: policy.Allow, Action: []string{"emr-serverless:StartJobRun"}, Resource: []string{application}},
			{
				Sid: "TagTheRun", Effect: policy.Allow, Action: []string{"emr-serverless:TagResource"},
				Resource: []string{application, application + "/jobruns/*"},
			},
			{
				Sid: "PassTheJobsRole", Effect: policy.Allow, Action: []string{"iam:PassRole"}, Resource: []string{executionRole},
				Condition: policy.Condition{"StringEquals": {"iam:PassedToService": {"emr-serverless.amazonaws.com"}}},
			},
		}
		if queue != "" {
			statements = append(statements,
				policy.Statement{Sid: "ReportRefusals", Effect: policy.Allow, Action: []string{"sqs:SendMessage"}, Resource: []string{queue}})
		}
		return policy.Document(statements...)
	}).(pulumi.StringOutput)
}

// startRequest is StartJobRun's input as Scheduler takes it, in PascalCase.
func startRequest(name string, job sdk.JobRunArgs) pulumi.StringOutput {
	submit := pulumi.Map{
		"EntryPoint": job.EntryPoint, "EntryPointArguments": job.Arguments, "SparkSubmitParameters": job.SparkSubmitParameters,
	}.ToMapOutput().ApplyT(func(submit map[string]any) map[string]any {
		// AWS refuses an empty value.
		maps.DeleteFunc(submit, func(_ string, value any) bool { return value == "" })
		return submit
	})
	return pulumi.Map{
		"ApplicationId":           job.ApplicationID,
		"ClientToken":             pulumi.String("<aws.scheduler.execution-id>"),
		"ExecutionRoleArn":        job.ExecutionRoleARN,
		"ExecutionTimeoutMinutes": job.TimeoutMinutes,
		"Name":                    pulumi.String(name),
		"Tags":                    job.Tags,
		"JobDriver":               pulumi.Map{"SparkSubmit": submit},
	}.ToMapOutput().ApplyT(func(request map[string]any) (string, error) {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		// Scheduler would not find its placeholder with the angle brackets escaped.
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(request)
		return strings.TrimSpace(text.String()), err
	}).(pulumi.StringOutput)
}
