package server_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	bedrocktypes "github.com/aws/aws-sdk-go-v2/service/bedrock/types"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/emrruns"
	"chatlake/provider/sdk"
)

const (
	latency    = 100 * time.Millisecond
	transition = 5 * time.Second
	jobTime    = time.Minute
	pageSize   = 2

	summaryURI = "s3://lake/summary/" + sdk.RunIDPlaceholder + ".json"
	logURI     = "s3://logs/emr"
)

// errOutage is a fault that has outlasted the AWS SDK's own retries.
var errOutage = fmt.Errorf("exceeded maximum number of attempts: %w", io.ErrUnexpectedEOF)

// job is how a run will end. The zero value succeeds after jobTime and writes a summary.
type job struct {
	state                   types.JobRunState
	details, stdout, stderr string
	duration                time.Duration
	// summary is a format for the run's id, and "-" writes none.
	summary string
}

type run struct {
	types.JobRun
	job    job
	endsAt time.Time
	// request is nil if somebody other than the provider started the run.
	request *emrserverless.StartJobRunInput
	// code and stack are the job's script and the settings' id at the run's submission.
	code, stack string
	unlisted    bool
}

func (r *run) ended() bool { return r.EndedAt != nil }

type application struct {
	types.Application
	stopsAt time.Time
}

func (a *application) stopped() bool {
	return a.State == types.ApplicationStateCreated || a.State == types.ApplicationStateStopped
}

// fault fails the next calls of an operation, before they take effect or else after.
type fault struct {
	operation string
	err       error
	times     int
	lostReply bool
}

// fakeAWS has the states and refusals of EMR Serverless, and moves on with the clock of a synctest bubble.
// One goroutine at a time uses it.
type fakeAWS struct {
	applications map[string]*application
	runs         []*run
	objects      map[string]string
	logging      *bedrocktypes.LoggingConfig
	code, stack  string

	jobs   []job
	faults []*fault
	// before runs ahead of the next call of an operation.
	before map[string]func()

	calls          []string
	mostOwnAtOnce  int
	applicationIDs int
}

func newFakeAWS() *fakeAWS {
	return &fakeAWS{applications: map[string]*application{}, objects: map[string]string{}, before: map[string]func(){}}
}

func (f *fakeAWS) createApplication(cleanupID string) string {
	f.applicationIDs++
	id := fmt.Sprintf("app%d", f.applicationIDs)
	f.applications[id] = &application{Application: types.Application{
		ApplicationId: &id, Name: aws.String("chatlake-dev"), State: types.ApplicationStateCreated,
		Tags: map[string]string{"chatlake:cleanup": cleanupID},
	}}
	return id
}

func (f *fakeAWS) fail(operation string, times int, err error) {
	f.faults = append(f.faults, &fault{operation: operation, times: times, err: err})
}

func (f *fakeAWS) loseReply(operation string) {
	f.faults = append(f.faults, &fault{operation: operation, times: 1, err: errOutage, lostReply: true})
}

func (f *fakeAWS) nextJob() (next job) {
	if len(f.jobs) > 0 {
		next, f.jobs = f.jobs[0], f.jobs[1:]
	}
	return next
}

func (f *fakeAWS) submit(applicationID, name string, outcome job) *run {
	time.Sleep(time.Millisecond)
	f.advance()
	submitted := &run{job: outcome, code: f.code, stack: f.stack, JobRun: types.JobRun{
		ApplicationId: &applicationID, JobRunId: aws.String(fmt.Sprintf("run%d", len(f.runs)+1)),
		Name: &name, State: types.JobRunStateQueued, CreatedAt: aws.Time(time.Now()),
	}}
	f.runs = append(f.runs, submitted)
	f.applications[applicationID].State = types.ApplicationStateStarted
	f.advance()
	return submitted
}

func (f *fakeAWS) run(id string) *run {
	if i := slices.IndexFunc(f.runs, func(r *run) bool { return *r.JobRunId == id }); i >= 0 {
		return f.runs[i]
	}
	return nil
}

// unfinished lists an application's runs that have not ended, or for "" everyone's.
func (f *fakeAWS) unfinished(applicationID string) []*run {
	return slices.DeleteFunc(slices.Clone(f.runs), func(r *run) bool {
		return r.ended() || (applicationID != "" && *r.ApplicationId != applicationID)
	})
}

func (f *fakeAWS) states() (states []types.JobRunState) {
	f.advance()
	for _, r := range f.runs {
		states = append(states, r.State)
	}
	return states
}

func (f *fakeAWS) count(operation string) int {
	return len(slices.DeleteFunc(slices.Clone(f.calls), func(call string) bool { return call != operation }))
}

func (f *fakeAWS) advance() {
	own := slices.DeleteFunc(f.unfinished(""), func(r *run) bool { return r.request == nil })
	f.mostOwnAtOnce = max(f.mostOwnAtOnce, len(own))

	for id, app := range f.applications {
		if app.State == types.ApplicationStateStopping && !time.Now().Before(app.stopsAt) {
			app.State = types.ApplicationStateStopped
		}
		queues := app.SchedulerConfiguration != nil && aws.ToInt32(app.SchedulerConfiguration.MaxConcurrentRuns) == 1
		busy := false
		for _, r := range f.unfinished(id) {
			if r.State == types.JobRunStateQueued && (!busy || !queues) {
				r.State, r.endsAt = types.JobRunStateRunning, time.Now().Add(cmp.Or(r.job.duration, jobTime))
			}
			if r.State != types.JobRunStateQueued && !time.Now().Before(r.endsAt) {
				f.finish(r)
			}
			busy = busy || !r.ended()
		}
	}
}

func (f *fakeAWS) finish(r *run) {
	r.State, r.StateDetails, r.EndedAt = cmp.Or(r.job.state, types.JobRunStateSuccess), &r.job.details, &r.endsAt
	folder := fmt.Sprintf("%s/applications/%s/jobs/%s/SPARK_DRIVER/", logURI, *r.ApplicationId, *r.JobRunId)
	if r.job.stdout+r.job.stderr != "" {
		f.objects[folder+"stdout.gz"], f.objects[folder+"stderr.gz"] = gzipped(r.job.stdout), gzipped(r.job.stderr)
	}
	if r.State == types.JobRunStateSuccess && r.job.summary != "-" {
		f.objects[emrruns.SummaryURI(summaryURI, *r.JobRunId)] = fmt.Sprintf(cmp.Or(r.job.summary,
			`{"runId": %q, "rowCounts": {"chats": 3}, "topWords": [{"word": "lake", "count": 9}]}`), *r.JobRunId)
	}
}

// client is one provider process's connection to the fake.
type client struct {
	*fakeAWS
	process context.Context
}

func call[T any](ctx context.Context, c client, operation string, do func() (*T, error)) (*T, error) {
	if err := errors.Join(ctx.Err(), c.process.Err()); err != nil {
		return nil, err
	}
	time.Sleep(latency)
	if hook := c.before[operation]; hook != nil {
		delete(c.before, operation)
		hook()
	}
	c.advance()
	c.calls = append(c.calls, operation)
	for _, f := range c.faults {
		if f.operation == operation && f.times > 0 {
			f.times--
			if f.lostReply {
				_, _ = do()
			}
			return nil, f.err
		}
	}
	reply, err := do()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return reply, err
}
