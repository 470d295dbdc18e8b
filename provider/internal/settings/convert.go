package settings

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
)

const (
	sparkDefaults = "spark-defaults"
	// queueTimeoutMinutes is the most that AWS allows: a queued run should wait rather than be lost.
	queueTimeoutMinutes = 720
)

// updateRequest leaves the client token to the AWS SDK, which makes one per call and keeps it for retries.
func updateRequest(want State, current *types.Application) *emrserverless.UpdateApplicationInput {
	// AWS replaces these two as a whole, so what others added to them is sent back.
	runtime := []types.Configuration{{Classification: aws.String(sparkDefaults), Properties: want.SparkDefaults}}
	for _, configuration := range current.RuntimeConfiguration {
		if aws.ToString(configuration.Classification) != sparkDefaults {
			runtime = append(runtime, configuration)
		}
	}
	var monitoring types.MonitoringConfiguration
	if current.MonitoringConfiguration != nil {
		monitoring = *current.MonitoringConfiguration
	}
	monitoring.S3MonitoringConfiguration = &types.S3MonitoringConfiguration{LogUri: &want.LogURI}
	monitoring.ManagedPersistenceMonitoringConfiguration = &types.ManagedPersistenceMonitoringConfiguration{Enabled: new(!want.ManagedLogsOff)}

	return &emrserverless.UpdateApplicationInput{
		ApplicationId:           &want.ApplicationID,
		ReleaseLabel:            &want.ReleaseLabel,
		Architecture:            types.Architecture(want.Architecture),
		RuntimeConfiguration:    runtime,
		MonitoringConfiguration: &monitoring,
		MaximumCapacity: &types.MaximumAllowedResources{
			Cpu:    aws.String(fmt.Sprintf("%d vCPU", want.MaxCPU)),
			Memory: aws.String(fmt.Sprintf("%d GB", want.MaxMemoryGB)),
			Disk:   aws.String(fmt.Sprintf("%d GB", want.MaxDiskGB)),
		},
		AutoStartConfiguration: &types.AutoStartConfig{Enabled: aws.Bool(true)},
		AutoStopConfiguration: &types.AutoStopConfig{
			Enabled:            aws.Bool(true),
			IdleTimeoutMinutes: aws.Int32(int32(want.IdleTimeoutMinutes)),
		},
		SchedulerConfiguration: &types.SchedulerConfiguration{
			MaxConcurrentRuns:   aws.Int32(int32(want.MaxConcurrentRuns)),
			QueueTimeoutMinutes: aws.Int32(queueTimeoutMinutes),
		},
	}
}

func stateOf(application *types.Application) State {
	state := State{Args: Args{
		ApplicationID: aws.ToString(application.ApplicationId),
		ReleaseLabel:  aws.ToString(application.ReleaseLabel),
		Architecture:  string(application.Architecture),
	}}
	for _, configuration := range application.RuntimeConfiguration {
		if aws.ToString(configuration.Classification) == sparkDefaults {
			state.SparkDefaults = configuration.Properties
		}
	}
	if monitoring := application.MonitoringConfiguration; monitoring != nil && monitoring.S3MonitoringConfiguration != nil {
		state.LogURI = aws.ToString(monitoring.S3MonitoringConfiguration.LogUri)
	}
	if monitoring := application.MonitoringConfiguration; monitoring != nil && monitoring.ManagedPersistenceMonitoringConfiguration != nil {
		enabled := monitoring.ManagedPersistenceMonitoringConfiguration.Enabled
		state.ManagedLogsOff = enabled != nil && !*enabled
	}
	if capacity := application.MaximumCapacity; capacity != nil {
		state.MaxCPU, state.MaxMemoryGB, state.MaxDiskGB = amount(capacity.Cpu), amount(capacity.Memory), amount(capacity.Disk)
	}
	if autoStop := application.AutoStopConfiguration; autoStop != nil && aws.ToBool(autoStop.Enabled) {
		state.IdleTimeoutMinutes = int(aws.ToInt32(autoStop.IdleTimeoutMinutes))
	}
	if scheduler := application.SchedulerConfiguration; scheduler != nil {
		state.MaxConcurrentRuns = int(aws.ToInt32(scheduler.MaxConcurrentRuns))
	}
	return state
}

// amount reads "16 vCPU" or "64GB", and is zero for no limit.
func amount(text *string) int {
	var number int
	_, _ = fmt.Sscanf(aws.ToString(text), "%d", &number)
	return number
}
