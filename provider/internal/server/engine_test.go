package server_test

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/blang/semver"
	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/integration"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/stretchr/testify/require"

	"chatlake/internal/awsconfig"
	"chatlake/provider/internal/cloud"
	"chatlake/provider/internal/server"
)

const (
	cleanupURN  = "urn:pulumi:dev::chatlake::chatlake:index:ApplicationCleanup::cleanup"
	settingsURN = "urn:pulumi:dev::chatlake::chatlake:index:ApplicationSettings::settings"
	jobURN      = "urn:pulumi:dev::chatlake::chatlake:index:JobRun::job"
)

var errKilled = errors.New("pulumi was killed")

// stored is a resource in the stack's state. Without an id it is absent.
type stored struct {
	id              string
	inputs, outputs property.Map
	initErrors      []string
}

// stack drives the provider as Pulumi's engine does, for a program of an application, its cleanup, its
// settings and a job.
// Each command has a provider process of its own, and a killed one stores nothing more.
type stack struct {
	*fakeAWS
	t require.TestingT

	settingsInputs, jobInputs map[string]any
	triggers                  map[string]any
	// killAfter and interruptAfter apply to the next command.
	killAfter, interruptAfter time.Duration
	// outlivesEngine lets a provider go on calling AWS after a kill.
	outlivesEngine bool

	application            string
	cleanup, settings, job stored
	log                    screen

	provider integration.Server
	process  context.Context
}

func newStack(t require.TestingT) *stack {
	s := &stack{
		fakeAWS: newFakeAWS(), t: t,
		triggers: map[string]any{"code": "A", "settings": "A", "data": "A"},
		settingsInputs: map[string]any{
			"releaseLabel": "emr-7.12.0", "architecture": "X86_64", "logUri": logURI,
			"sparkDefaults": map[string]any{"spark.sql.defaultCatalog": "glue"},
			"maxCpu":        16, "maxMemoryGb": 64, "maxDiskGb": 200, "idleTimeoutMinutes": 5,
		},
		jobInputs: map[string]any{
			"executionRoleArn": "arn:aws:iam::123456789012:role/job", "name": "chatlake-dev",
			"entryPoint": "s3://lake/code/job.py", "arguments": []any{"--database=chatlake_dev"},
			"sparkSubmitParameters": "--py-files s3://lake/code/job.zip", "logUri": logURI, "summaryUri": summaryURI,
			"timeoutMinutes": 30, "tags": map[string]any{"chatlake:stack": "dev"},
		},
	}
	// Without an engine to send them to, the provider's messages go to the default logger.
	slog.SetDefault(slog.New(&s.log))
	return s
}

// scenario runs a test on a new stack, with a clock that jumps over every wait.
func scenario(t *testing.T, name string, test func(*testing.T, *stack)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, newStack(t)) }) })
}

func props(values ...map[string]any) property.Map {
	all := map[string]any{}
	for _, more := range values {
		maps.Copy(all, more)
	}
	return resource.FromResourcePropertyMap(resource.NewPropertyMapFromMap(all))
}

func (s *stack) command(steps func() error) error {
	process, kill := context.WithCancelCause(context.Background())
	defer kill(nil)
	connection := client{s.fakeAWS, process}
	if s.outlivesEngine {
		connection.process = context.Background()
	}
	provider, err := integration.NewServer(process, server.Name, semver.MustParse(server.Version),
		integration.WithProvider(server.New(func(context.Context, awsconfig.Settings) (cloud.Clients, error) {
			return cloud.Clients{EMR: connection, S3: connection, Bedrock: connection}, nil
		})))
	require.NoError(s.t, err)
	require.NoError(s.t, provider.Configure(p.ConfigureRequest{}))
	if s.killAfter > 0 {
		defer time.AfterFunc(s.killAfter, func() { kill(errKilled) }).Stop()
	}
	if s.interruptAfter > 0 {
		defer time.AfterFunc(s.interruptAfter, func() { _ = provider.Cancel() }).Stop()
	}
	s.provider, s.process, s.killAfter, s.interruptAfter, s.log = provider, process, 0, 0, screen{}
	return errors.Join(steps(), context.Cause(process))
}

func (s *stack) wantedSettings() property.Map {
	return props(map[string]any{"applicationId": s.application}, s.settingsInputs)
}

func (s *stack) wantedJob() property.Map {
	return props(map[string]any{"applicationId": s.application, "settingsId": s.settings.id, "triggers": s.triggers}, s.jobInputs)
}

func (s *stack) tryUp() error {
	return s.command(func() error {
		if err := s.deploy(cleanupURN, &s.cleanup, props(map[string]any{"name": "chatlake-dev"})); err != nil {
			return err
		}
		if s.application == "" {
			s.application = s.createApplication(s.cleanup.id)
		}
		if err := s.deploy(settingsURN, &s.settings, s.wantedSettings()); err != nil {
			return err
		}
		s.code, s.stack = s.triggers["code"].(string), s.settings.id
		return s.deploy(jobURN, &s.job, s.wantedJob())
	})
}

func (s *stack) up() { require.NoError(s.t, s.tryUp()) }

// killedUp is killed while the job runs.
func (s *stack) killedUp() {
	s.killAfter = jobTime / 2
	require.ErrorIs(s.t, s.tryUp(), errKilled)
}

func (s *stack) plan(urn resource.URN, old stored, wanted property.Map) (property.Map, p.DiffResponse, error) {
	checked, err := s.provider.Check(p.CheckRequest{Urn: urn, State: old.inputs, Inputs: wanted})
	require.Empty(s.t, checked.Failures)
	if err != nil || old.id == "" {
		return checked.Inputs, p.DiffResponse{}, err
	}
	diff, err := s.provider.Diff(p.DiffRequest{Urn: urn, ID: old.id, State: old.outputs, OldInputs: old.inputs, Inputs: checked.Inputs})
	return checked.Inputs, diff, err
}

func (s *stack) deploy(urn resource.URN, state *stored, wanted property.Map) error {
	inputs, diff, err := s.plan(urn, *state, wanted)
	if err != nil {
		return err
	}
	next := stored{id: state.id, inputs: inputs}
	var partial *p.InitializationFailed
	switch {
	case state.id == "":
		var created p.CreateResponse
		created, err = s.provider.Create(p.CreateRequest{Urn: urn, Properties: inputs})
		next.id, next.outputs, partial = created.ID, created.Properties, created.PartialState
	case diff.HasChanges || len(state.initErrors) > 0:
		var updated p.UpdateResponse
		updated, err = s.provider.Update(p.UpdateRequest{Urn: urn, ID: state.id, State: state.outputs, Inputs: inputs})
		next.outputs, partial = updated.Properties, updated.PartialState
		if partial != nil {
			next.inputs = state.inputs
		}
	default:
		return nil
	}
	if partial != nil {
		next.initErrors, err = partial.Reasons, errors.New(strings.Join(partial.Reasons, "\n"))
	}
	if s.process.Err() == nil && (err == nil || partial != nil) {
		*state = next
	}
	return errors.Join(err, s.process.Err())
}

// preview returns the paths that differ, and the job's outputs as far as they can be known.
func (s *stack) preview() (paths []string, outputs property.Map) {
	require.NoError(s.t, s.command(func() error {
		_, settings, err := s.plan(settingsURN, s.settings, s.wantedSettings())
		require.NoError(s.t, err)
		inputs, job, err := s.plan(jobURN, s.job, s.wantedJob())
		require.NoError(s.t, err)
		paths = append(slices.Sorted(maps.Keys(settings.DetailedDiff)), slices.Sorted(maps.Keys(job.DetailedDiff))...)
		if s.job.id == "" {
			created, err := s.provider.Create(p.CreateRequest{Urn: jobURN, Properties: inputs, DryRun: true})
			outputs = created.Properties
			return err
		}
		updated, err := s.provider.Update(p.UpdateRequest{Urn: jobURN, ID: s.job.id, State: s.job.outputs, Inputs: inputs, DryRun: true})
		outputs = updated.Properties
		return err
	}))
	return paths, outputs
}

func (s *stack) changes() []string {
	paths, _ := s.preview()
	return paths
}

func (s *stack) refresh() error {
	return s.command(func() error {
		if s.applications[s.application] == nil {
			s.application = ""
		}
		return errors.Join(s.read(settingsURN, &s.settings), s.read(jobURN, &s.job))
	})
}

func (s *stack) read(urn resource.URN, state *stored) error {
	if state.id == "" {
		return nil
	}
	read, err := s.provider.Read(p.ReadRequest{Urn: urn, ID: state.id, Inputs: state.inputs, Properties: state.outputs})
	if err != nil && read.PartialState == nil {
		return err
	}
	*state = stored{id: read.ID, inputs: read.Inputs, outputs: read.Properties}
	if read.PartialState != nil {
		state.initErrors = read.PartialState.Reasons
	}
	return nil
}

func (s *stack) destroy() error {
	return s.command(func() error {
		if err := s.deleteJobAndSettings(); err != nil {
			return err
		}
		s.application = ""
		return s.delete(cleanupURN, &s.cleanup)
	})
}

func (s *stack) deleteJobAndSettings() error {
	if err := s.delete(jobURN, &s.job); err != nil {
		return err
	}
	return s.delete(settingsURN, &s.settings)
}

func (s *stack) delete(urn resource.URN, state *stored) error {
	if state.id == "" {
		return nil
	}
	err := errors.Join(s.provider.Delete(p.DeleteRequest{Urn: urn, ID: state.id, Properties: state.outputs}), s.process.Err())
	if err == nil {
		*state = stored{}
	}
	return err
}

func (s *stack) output(name string) any {
	return resource.ToResourcePropertyMap(s.job.outputs).Mappable()[name]
}

// screen keeps what a command showed, one "LEVEL text" a line.
type screen struct {
	slog.Handler
	text string
}

func (*screen) Enabled(context.Context, slog.Level) bool { return true }
func (s *screen) WithAttrs([]slog.Attr) slog.Handler     { return s }
func (s *screen) Handle(_ context.Context, record slog.Record) error {
	s.text += record.Level.String() + " " + record.Message + "\n"
	return nil
}
