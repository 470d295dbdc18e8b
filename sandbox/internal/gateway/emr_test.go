package gateway_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/emr"
	"chatlake/sandbox/internal/gateway"
	"chatlake/sandbox/internal/moto"
)

func TestAStartedApplicationMustBeStoppedFirst(t *testing.T) {
	a, ctx := newApplication(t), t.Context()
	blocked, _ := gate(t)
	id := a.start(t, a.input(t, blocked))
	await(t, id, "RUNNING")
	update := &emrserverless.UpdateApplicationInput{ApplicationId: a.id, ReleaseLabel: new("emr-7.11.0")}
	_, err := a.UpdateApplication(ctx, update)
	refused(t, err, "ValidationException", "[CREATED, STOPPED]")
	_, err = a.DeleteApplication(ctx, &emrserverless.DeleteApplicationInput{ApplicationId: a.id})
	refused(t, err, "ValidationException", "[CREATED, STOPPED]")
	_, err = a.StopApplication(ctx, &emrserverless.StopApplicationInput{ApplicationId: a.id})
	refused(t, err, "ValidationException", "RUNNING")

	cancel := &emrserverless.CancelJobRunInput{ApplicationId: a.id, JobRunId: id}
	_, err = a.CancelJobRun(ctx, cancel)
	require.NoError(t, err)
	await(t, id, "CANCELLED")
	_, err = a.CancelJobRun(ctx, cancel)
	refused(t, err, "ValidationException", "terminal")
	_, err = a.StopApplication(ctx, &emrserverless.StopApplicationInput{ApplicationId: a.id})
	require.NoError(t, err)
	a.reaches(t, "STOPPED")
	updated, err := a.UpdateApplication(ctx, update)
	require.NoError(t, err)
	require.Equal(t, "emr-7.11.0", *updated.Application.ReleaseLabel)
	require.Len(t, updated.Application.RuntimeConfiguration, 1, "an update keeps what it does not name")

	_, err = a.DeleteApplication(ctx, &emrserverless.DeleteApplicationInput{ApplicationId: a.id})
	require.NoError(t, err)
	_, err = a.StartJobRun(ctx, a.input(t, ""))
	refused(t, err, "ValidationException", "TERMINATED")
}

func TestRunsPastALimitAreRefused(t *testing.T) {
	a := newApplication(t)
	submit := func(in *emrserverless.StartJobRunInput) *types.SparkSubmit {
		return &in.JobDriver.(*types.JobDriverMemberSparkSubmit).Value
	}
	for cause, change := range map[string]func(*emrserverless.StartJobRunInput){
		"clientToken":             func(in *emrserverless.StartJobRunInput) { in.ClientToken = new("03:00") },
		"tags":                    func(in *emrserverless.StartJobRunInput) { in.Tags = map[string]string{"a": "b,c"} },
		"'name'":                  func(in *emrserverless.StartJobRunInput) { in.Name = new(strings.Repeat("n", 257)) },
		"executionTimeoutMinutes": func(in *emrserverless.StartJobRunInput) { in.ExecutionTimeoutMinutes = new(int64(1_000_001)) },
		"blank":                   func(in *emrserverless.StartJobRunInput) { submit(in).EntryPointArguments = []string{" "} },
		"--master":                func(in *emrserverless.StartJobRunInput) { submit(in).SparkSubmitParameters = new("--master yarn") },
		"worker size":             func(in *emrserverless.StartJobRunInput) { submit(in).SparkSubmitParameters = new("--driver-memory 8g") },
		"1024": func(in *emrserverless.StartJobRunInput) {
			in.ConfigurationOverrides = &types.ConfigurationOverrides{ApplicationConfiguration: sparkDefaults(map[string]string{"a": strings.Repeat("v", 1025)})}
		},
	} {
		input := a.input(t, "")
		change(input)
		_, err := a.StartJobRun(t.Context(), input)
		refused(t, err, "ValidationException", cause)
	}
}

func TestALostReplyTakesEffectAndItsTokenGivesTheSameRun(t *testing.T) {
	a := newApplication(t)
	input, before := a.input(t, ""), len(sandbox.Gateway.EMR.Runs())
	for _, kind := range []gateway.FaultKind{gateway.Throttle, gateway.ServerError, gateway.DropConnection, gateway.QuotaExceeded, gateway.LoseReply} {
		require.Len(t, sandbox.Gateway.EMR.Runs(), before)
		sandbox.Gateway.Inject(gateway.Fault{Operation: "StartJobRun", Kind: kind})
		_, err := a.StartJobRun(t.Context(), input)
		require.Error(t, err, kind)
	}
	first := sandbox.Gateway.EMR.Runs()[before]
	require.Equal(t, first.ID, *a.start(t, input))
	input.Name = new("other")
	_, err := a.StartJobRun(t.Context(), input)
	refused(t, err, "ConflictException", "token")
	await(t, &first.ID, "SUCCESS")
}

func TestRunsQueueBehindTheLimit(t *testing.T) {
	a := newApplication(t, func(in *emrserverless.CreateApplicationInput) {
		in.SchedulerConfiguration = &types.SchedulerConfiguration{MaxConcurrentRuns: new(int32(1))}
	})
	blocked, open := gate(t)
	first, second := a.start(t, a.input(t, blocked)), a.start(t, a.input(t, ""))
	await(t, first, "RUNNING")
	await(t, second, "QUEUED")
	page, err := a.ListJobRuns(t.Context(), &emrserverless.ListJobRunsInput{ApplicationId: a.id, States: []types.JobRunState{"QUEUED"}})
	require.NoError(t, err)
	require.Len(t, page.JobRuns, 1)
	require.NoError(t, os.WriteFile(open, nil, 0o600))
	await(t, second, "SUCCESS")
	require.Equal(t, emr.Peaks{Active: 1, Unfinished: 2}, sandbox.Gateway.EMR.Peaks())

	got, err := a.GetJobRun(t.Context(), &emrserverless.GetJobRunInput{ApplicationId: a.id, JobRunId: second})
	require.NoError(t, err)
	require.GreaterOrEqual(t, *got.JobRun.BilledResourceUtilization.VCPUHour, 4.0/60-1e-9, "four vCPUs for at least a minute")
}

func TestATimeoutEndsInCancelled(t *testing.T) {
	a := newApplication(t)
	sandbox.Gateway.EMR.SetMinute(50 * time.Millisecond)
	defer sandbox.Gateway.EMR.SetMinute(time.Minute)
	blocked, _ := gate(t)
	input := a.input(t, blocked)
	input.ExecutionTimeoutMinutes = new(int64(5))
	require.Contains(t, await(t, a.start(t, input), "CANCELLED").StateDetails, "timeout")
	a.reaches(t, "STOPPED")
}

func TestWorkersMustFitTheApplicationAndTheQuota(t *testing.T) {
	a := newApplication(t, func(in *emrserverless.CreateApplicationInput) {
		in.MaximumCapacity = &types.MaximumAllowedResources{Cpu: new("20 vCPU"), Memory: new("400 GB")}
	})
	require.Equal(t, "SUCCESS", a.run(t, "", "--num-executors 15").State)
	require.Equal(t, emr.QuotaReached, a.run(t, "", "--num-executors 16").StateDetails)
	require.Contains(t, a.run(t, "", "--num-executors 20").StateDetails, "maximumCapacity")

	// A run's own spark-defaults drop the application's small workers for AWS's four of 4 vCPUs.
	sandbox.Gateway.EMR.SetQuota(15)
	defer sandbox.Gateway.EMR.SetQuota(16)
	input := a.input(t, "")
	input.ConfigurationOverrides = &types.ConfigurationOverrides{ApplicationConfiguration: sparkDefaults(map[string]string{"a": "b"})}
	require.Equal(t, emr.QuotaReached, await(t, a.start(t, input), "FAILED").StateDetails)
}

func TestTheRoleMustExistAndTrustTheService(t *testing.T) {
	const text = "Could not assume runtime role"
	a := newApplication(t)
	sandbox.Gateway.EMR.RefuseRole(1, emr.AsAPIError)
	_, err := a.StartJobRun(t.Context(), a.input(t, ""))
	refused(t, err, "ValidationException", text)
	sandbox.Gateway.EMR.RefuseRole(1, emr.AsFailedRun)
	require.Contains(t, a.run(t, "").StateDetails, text)
	require.Equal(t, "SUCCESS", a.run(t, "").State)

	for _, a.role = range []string{
		"arn:aws:iam::123456789012:role/missing",
		newRole(t, "/", strings.Replace(emrTrust, "emr-serverless", "ec2", 1)),
		newRole(t, "/", strings.Replace(emrTrust, "{", `{"Condition": {"StringEquals": {"aws:SourceAccount": "999999999999"}},`, 1)),
	} {
		require.Contains(t, a.run(t, "").StateDetails, text)
	}
}

func TestAnApplicationBelongsToItsRegion(t *testing.T) {
	a := newApplication(t)
	_, err := a.GetApplication(t.Context(), &emrserverless.GetApplicationInput{ApplicationId: a.id},
		func(o *emrserverless.Options) { o.Region = "eu-west-1" })
	refused(t, err, "ResourceNotFoundException", *a.id)
}

func TestTheNetworkGivesPackagesAndIsHeldByTheApplication(t *testing.T) {
	const listener = "--packages io.openlineage:openlineage-spark_2.12:1.53.0"
	require.Contains(t, newApplication(t).run(t, "", listener).Stderr, "cannot reach Maven")

	vpc := moto.First(query(t, "ec2", "CreateVpc", "CidrBlock", "10.0.0.0/16"), "vpcId")
	subnet := moto.First(query(t, "ec2", "CreateSubnet", "VpcId", vpc, "CidrBlock", "10.0.0.0/24", "AvailabilityZone", "us-east-2a"), "subnetId")
	group := moto.First(query(t, "ec2", "CreateSecurityGroup", "VpcId", vpc, "GroupName", "g", "GroupDescription", "g"), "groupId")
	network := &types.NetworkConfiguration{SubnetIds: []string{subnet}, SecurityGroupIds: []string{group}}
	a := newApplication(t, func(in *emrserverless.CreateApplicationInput) { in.NetworkConfiguration = network })
	require.Equal(t, "SUCCESS", a.run(t, "", listener).State)

	output, err := command("aws", "ec2", "delete-subnet", "--subnet-id", subnet)
	require.Error(t, err)
	require.Contains(t, output, "DependencyViolation")
	inventory, err := sandbox.Gateway.Inventory(t.Context())
	require.NoError(t, err)
	require.Subset(t, inventory, []string{"vpc " + vpc, "subnet " + subnet, "security-group " + group, "application test"})

	query(t, "ec2", "AuthorizeSecurityGroupIngress", "GroupId", group, "IpProtocol", "-1", "CidrIp", "0.0.0.0/0")
	_, err = a.CreateApplication(t.Context(), &emrserverless.CreateApplicationInput{
		Type: new("spark"), ReleaseLabel: new("emr-7.12.0"), NetworkConfiguration: network,
	})
	refused(t, err, "ValidationException", "open to the public")
}
