package athena

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/trino"
)

// The reasons for which a query ends as CANCELLED, in Athena's words.
var (
	errStopped   = errors.New("Query cancelled by user")          //nolint:staticcheck // Athena's text.
	errScanLimit = errors.New("Bytes scanned limit was exceeded") //nolint:staticcheck // Athena's text.
)

var (
	// firstWord skips comments and opening parentheses.
	firstWord     = regexp.MustCompile(`^(?:[\s(]|--.*|(?s:/\*.*?\*/))*([A-Za-z]*)`)
	statementType = map[string]string{
		"SELECT": "DML", "WITH": "DML", "VALUES": "DML", "TABLE": "DML", "INSERT": "DML", "UPDATE": "DML", "DELETE": "DML", "MERGE": "DML",
		"SHOW": "UTILITY", "DESCRIBE": "UTILITY", "EXPLAIN": "UTILITY",
	}
)

type queryContext struct {
	Catalog  string `json:",omitempty"`
	Database string `json:",omitempty"`
}

type execution struct {
	ID                              string `json:"QueryExecutionId"`
	Query, StatementType, WorkGroup string
	ExecutionParameters             []string `json:",omitempty"`
	QueryExecutionContext           queryContext
	ResultConfiguration             resultConfiguration
	EngineVersion                   engineVersion
	Status                          struct {
		State              string
		StateChangeReason  string `json:",omitempty"`
		SubmissionDateTime float64
		CompletionDateTime float64       `json:",omitempty"`
		AthenaError        awsapi.Object `json:",omitempty"`
	}
	Statistics struct{ DataScannedInBytes, EngineExecutionTimeInMillis, TotalExecutionTimeInMillis int64 }

	caller awsapi.Caller
	token  string
	cutoff *int64
	stop   context.CancelCauseFunc
	result table
}

func (w *workgroup) execution(id string) *execution {
	if i := slices.IndexFunc(w.executions, func(e *execution) bool { return e.ID == id }); i >= 0 {
		return w.executions[i]
	}
	return nil
}

func checkExecution(c call) error {
	err := cmp.Or(checkLength("queryString", c.QueryString, 1, longestQuery), checkLength("clientRequestToken", c.ClientRequestToken, 32, 128))
	for _, parameter := range c.ExecutionParameters {
		err = cmp.Or(err, checkLength("executionParameters", parameter, 1, 1024))
	}
	switch catalog := c.QueryExecutionContext.Catalog; {
	case c.ExecutionParameters != nil && len(c.ExecutionParameters) == 0:
		return invalid("Value at 'executionParameters' failed to satisfy constraint: Member must have length greater than or equal to 1")
	case c.group.State != "ENABLED":
		return invalid("WorkGroup %s is disabled", c.group.Name)
	case catalog != "" && !strings.EqualFold(catalog, trino.Catalog):
		return invalid("Catalog '%s' does not exist", catalog)
	}
	return err
}

func (s *Service) startExecution(c call) (any, error) {
	if err := checkExecution(c); err != nil {
		return nil, err
	}
	for _, first := range c.group.executions {
		if first.token == c.ClientRequestToken {
			return awsapi.Object{"QueryExecutionId": first.ID}, nil
		}
	}
	config := c.group.Configuration
	results := cmp.Or(c.ResultConfiguration, config.ResultConfiguration)
	if *config.EnforceWorkGroupConfiguration {
		results = cmp.Or(config.ResultConfiguration, results)
	}
	if results.OutputLocation == "" {
		return nil, invalid("No output location provided.")
	}
	if err := s.objects.CheckBucket(c.ctx, c.caller, results.OutputLocation); err != nil {
		return nil, invalid("Unable to verify/create output bucket of %s: %v", results.OutputLocation, err)
	}
	e := &execution{
		ID: uuid.NewString(), Query: strings.TrimRight(c.QueryString, "; \t\r\n"), WorkGroup: c.group.Name,
		StatementType:       cmp.Or(statementType[strings.ToUpper(firstWord.FindStringSubmatch(c.QueryString)[1])], "DDL"),
		ExecutionParameters: c.ExecutionParameters, QueryExecutionContext: c.QueryExecutionContext, ResultConfiguration: results,
		EngineVersion: config.EngineVersion, caller: c.caller, token: c.ClientRequestToken, cutoff: config.BytesScannedCutoffPerQuery,
	}
	e.ResultConfiguration.OutputLocation = strings.TrimSuffix(results.OutputLocation, "/") + "/" + e.ID + ".csv"
	e.Status.State, e.Status.SubmissionDateTime = "QUEUED", awsapi.Seconds(time.Now())
	var ctx context.Context
	ctx, e.stop = context.WithCancelCause(s.ctx)
	c.group.executions = append(c.group.executions, e)
	s.active.Go(func() { s.finish(e, cmp.Or(s.execute(ctx, e), context.Cause(ctx))) })
	return awsapi.Object{"QueryExecutionId": e.ID}, nil
}

func (s *Service) execute(ctx context.Context, e *execution) (err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.trino == nil {
		if s.trino, err = s.startTrino(s.ctx); err != nil {
			return err
		}
	}
	s.mu.Lock()
	if e.Status.State == "QUEUED" {
		e.Status.State = "RUNNING"
	}
	s.current = e
	s.mu.Unlock()

	started := time.Now()
	var result trino.Result
	if err = s.checkNewTable(ctx, e); err == nil {
		result, err = s.trino.Query(ctx, e.QueryExecutionContext.Database, e.bind(e.Query))
	}
	s.mu.Lock()
	s.current, e.result = nil, tabulate(result, e.StatementType == "DML")
	e.Statistics.DataScannedInBytes, e.Statistics.EngineExecutionTimeInMillis = result.BytesScanned, time.Since(started).Milliseconds()
	s.mu.Unlock()
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	if e.cutoff != nil && result.BytesScanned > *e.cutoff {
		return errScanLimit
	}
	return s.objects.PutWith(ctx, e.caller, e.ResultConfiguration.OutputLocation, e.result.csv(), e.ResultConfiguration.encryption())
}

// bind gives SQL the parameters, which are SQL expressions, as Athena does.
func (e *execution) bind(sql string) string {
	if len(e.ExecutionParameters) == 0 {
		return sql
	}
	return "EXECUTE IMMEDIATE '" + strings.ReplaceAll(sql, "'", "''") + "' USING " + strings.Join(e.ExecutionParameters, ", ")
}

func (s *Service) finish(e *execution, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.end(err)
}

func (e *execution) end(err error) {
	e.stop(err)
	status := &e.Status
	if status.CompletionDateTime != 0 {
		return
	}
	status.CompletionDateTime = awsapi.Seconds(time.Now())
	e.Statistics.TotalExecutionTimeInMillis = int64((status.CompletionDateTime - status.SubmissionDateTime) * 1000)
	switch {
	case err == nil:
		status.State = "SUCCEEDED"
	case errors.Is(err, errStopped), errors.Is(err, errScanLimit):
		status.State, status.StateChangeReason = "CANCELLED", err.Error()
	default:
		const userError = 2
		status.State, status.StateChangeReason = "FAILED", err.Error()
		status.AthenaError = awsapi.Object{"ErrorCategory": userError, "ErrorMessage": err.Error()}
	}
}

// Running gives the caller of the query that Trino is running, and a way to fail that query.
func (s *Service) Running() (caller awsapi.Caller, fail func(error), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return awsapi.Caller{}, nil, false
	}
	return s.current.caller, s.current.stop, true
}

func (s *Service) getExecution(c call) (any, error) {
	return awsapi.Object{"QueryExecution": c.group.execution(c.QueryExecutionID)}, nil
}

func (s *Service) stopExecution(c call) (any, error) {
	c.group.execution(c.QueryExecutionID).end(errStopped)
	return awsapi.Object{}, nil
}

func (s *Service) listExecutions(c call) (any, error) {
	var ids []string
	for _, e := range slices.Backward(c.group.executions) {
		ids = append(ids, e.ID)
	}
	ids, next, err := page(c, ids, largestPage)
	return awsapi.Object{"QueryExecutionIds": ids, "NextToken": next}, err
}
