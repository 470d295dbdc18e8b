package gateway

import (
	"net/http"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/emr"
)

// FaultKind is a way for a call to fail.
type FaultKind string

// The kinds of fault. Only LoseReply lets the call take effect.
const (
	Throttle       FaultKind = "throttle"
	ServerError    FaultKind = "server error"
	DropConnection FaultKind = "dropped connection"
	LoseReply      FaultKind = "lost reply"
	QuotaExceeded  FaultKind = "quota exceeded"
)

// Fault makes calls fail.
type Fault struct {
	Operation string // empty for every operation of EMR Serverless
	Kind      FaultKind
	Skip      int // calls to let through first
	Times     int // calls to fail; 0 means 1
}

// Inject adds a fault. Faults that match the same calls take their turns in order.
func (g *Gateway) Inject(fault Fault) {
	fault.Times = max(fault.Times, 1)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.faults = append(g.faults, &fault)
}

// ClearFaults drops every fault.
func (g *Gateway) ClearFaults() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.faults = nil
}

// takeFault gives the fault for a call, or "".
func (g *Gateway) takeFault(r *request) FaultKind {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, fault := range g.faults {
		matches := fault.Operation == "" && r.service == emr.Name || fault.Operation != "" && fault.Operation == r.operation
		switch {
		case !matches || fault.Times == 0:
		case fault.Skip > 0:
			fault.Skip--
		default:
			fault.Times--
			return fault.Kind
		}
	}
	return ""
}

func (kind FaultKind) refusal(service string) error {
	switch {
	case kind == Throttle && service == "s3":
		return awsapi.Errorf(http.StatusServiceUnavailable, "SlowDown", "Please reduce your request rate.")
	case kind == Throttle && service == "bedrock":
		return awsapi.Errorf(http.StatusTooManyRequests, "ThrottlingException", "Too many tokens, please wait before trying again.")
	case kind == Throttle:
		return awsapi.Errorf(http.StatusTooManyRequests, "TooManyRequestsException", "Too Many Requests")
	case kind == ServerError:
		return awsapi.Errorf(http.StatusInternalServerError, "InternalServerException", "The request failed because of an internal error.")
	case kind == QuotaExceeded:
		return awsapi.Errorf(http.StatusPaymentRequired, "ServiceQuotaExceededException", emr.QuotaReached)
	}
	return nil
}
