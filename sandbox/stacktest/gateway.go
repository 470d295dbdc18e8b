package stacktest

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/emr"
	"chatlake/sandbox/internal/gateway"
)

type (
	// JobRun is a run as the gateway knows it: ID, ApplicationID, Account, Region, Name, State,
	// StateDetails, ClientToken, RoleARN, EntryPoint, Arguments, Parameters, Tags and, once it
	// has ended, the driver's Stdout and Stderr.
	JobRun = emr.RunInfo
	// Call is a request that the gateway received: Service (the signing name, such as
	// "emr-serverless"), Operation, AccessKey, RoleARN, Account, Region, Status (0 without a
	// reply) and, for EMR Serverless and Athena, the request's Body.
	Call = gateway.Call
	// Decision is one check of a role's policies: RoleARN, Action, Resource, Allowed and Reason.
	Decision = access.Decision
	// Fault makes calls fail: after Skip good ones, the next Times calls (0 means 1) of Operation
	// (such as "StartJobRun"; "" means every operation of EMR Serverless) fail as Kind says.
	Fault = gateway.Fault
	// Mail is what SNS has sent to an address: To, Subject and Body.
	Mail = gateway.Mail
	// Prompt is a call of Converse: ModelID, System, User and Tool.
	Prompt = gateway.Prompt
	// FaultKind is a way for a call to fail.
	FaultKind = gateway.FaultKind
	// RoleRefusal is a way for EMR Serverless to report a role that it cannot assume.
	RoleRefusal = emr.RoleRefusal
)

// The kinds of Fault. Only LoseReply lets the call take effect.
const (
	Throttle       = gateway.Throttle
	ServerError    = gateway.ServerError
	DropConnection = gateway.DropConnection
	LoseReply      = gateway.LoseReply
	QuotaExceeded  = gateway.QuotaExceeded
)

// The kinds of RoleRefusal.
const (
	AsAPIError  = emr.AsAPIError
	AsFailedRun = emr.AsFailedRun
)

// Runs lists every job run, oldest first, those of deleted applications too.
func (s *Sandbox) Runs() []JobRun { return s.box.Gateway.EMR.Runs() }

// WaitForRun waits until the nth run, counted from 1, is in one of the states.
func (s *Sandbox) WaitForRun(t testing.TB, n int, states ...string) JobRun {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pollInterval) {
		runs := s.Runs()
		if len(runs) < n {
			continue
		}
		run := runs[n-1]
		if slices.Contains(states, run.State) {
			return run
		}
		if run.Ended() {
			t.Fatalf("run %d ended %s, not %v: %s\n%s", n, run.State, states, run.StateDetails, run.Stdout)
		}
	}
	t.Fatalf("run %d did not reach %v within %s", n, states, patience)
	return JobRun{}
}

// MostActiveRuns is the most runs that one application had at once, not counting queued ones.
func (s *Sandbox) MostActiveRuns() int { return s.box.Gateway.EMR.Peaks().Active }

// MostUnfinishedRuns is MostActiveRuns with submitted and queued runs counted.
func (s *Sandbox) MostUnfinishedRuns() int { return s.box.Gateway.EMR.Peaks().Unfinished }

// Calls lists the calls of the named operations, or with no names all calls, oldest first.
func (s *Sandbox) Calls(operations ...string) []Call {
	return slices.DeleteFunc(s.box.Gateway.Calls(), func(call Call) bool {
		return len(operations) > 0 && !slices.Contains(operations, call.Operation)
	})
}

// Decisions lists the distinct checks made for roles under the path /chatlake/, oldest first.
func (s *Sandbox) Decisions() []Decision { return s.box.Gateway.Access.Decisions() }

// LineageURL is the receiver's origin. It takes events at any path that ends in /api/v1/lineage.
func (s *Sandbox) LineageURL() string { return s.box.Gateway.URL }

// ExpectLineageKey makes the receiver answer 401 to an event without this bearer token.
func (s *Sandbox) ExpectLineageKey(key string) { s.box.Gateway.Lineage.ExpectKey(key) }

// LineageEvents lists the events that the receiver accepted, oldest first.
func (s *Sandbox) LineageEvents() []json.RawMessage { return s.box.Gateway.Lineage.Events() }

// Mails lists what SNS has sent to e-mail subscribers, oldest first.
func (s *Sandbox) Mails() []Mail { return s.box.Gateway.Mailbox.Mails() }

// AnswerWith takes the place of Bedrock's models. A map becomes the input of the forced tool, and a string a plain text.
func (s *Sandbox) AnswerWith(answer func(Prompt) any) { s.box.Gateway.AnswerWith(answer) }

// Inject adds a fault. The SDKs retry most faults themselves, and each try counts as a call.
func (s *Sandbox) Inject(fault Fault) { s.box.Gateway.Inject(fault) }

// RefuseRole makes the next few StartJobRun calls find their role not yet assumable.
func (s *Sandbox) RefuseRole(times int, how RoleRefusal) { s.box.Gateway.EMR.RefuseRole(times, how) }

// ClearFaults drops what is left of Inject and RefuseRole.
func (s *Sandbox) ClearFaults() {
	s.box.Gateway.ClearFaults()
	s.RefuseRole(0, AsAPIError)
}

// SetVCPUQuota changes the quota of concurrent vCPUs from its default of 16. A run whose driver
// and first executors do not fit it fails.
func (s *Sandbox) SetVCPUQuota(vCPUs int) { s.box.Gateway.EMR.SetQuota(vCPUs) }

// SetMinute sets how long a minute of EMR Serverless's execution, queue and idle timeouts lasts.
func (s *Sandbox) SetMinute(length time.Duration) { s.box.Gateway.EMR.SetMinute(length) }
