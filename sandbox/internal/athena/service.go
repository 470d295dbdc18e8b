// Package athena serves the Athena API, with Trino as its engine.
package athena

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/policy"
	"chatlake/sandbox/internal/trino"
)

// Name is the service's name in signatures, ARNs and policies.
const Name = "athena"

// Service holds every account's workgroups, with their queries.
type Service struct {
	objects    access.Objects
	startTrino func(context.Context) (*trino.Server, error)
	ctx        context.Context
	stop       context.CancelFunc
	active     sync.WaitGroup
	// One query runs at a time, so that each call from Trino has a known caller.
	turn  chan struct{}
	trino *trino.Server // nil until the first query; guarded by turn

	mu         sync.Mutex
	workgroups []*workgroup
	current    *execution
}

// New makes a service that starts Trino at its first query.
func New(objects access.Objects, startTrino func(context.Context) (*trino.Server, error)) *Service {
	s := &Service{objects: objects, startTrino: startTrino, turn: make(chan struct{}, 1)}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s
}

// Close ends every query and stops Trino.
func (s *Service) Close() {
	s.stop()
	s.active.Wait()
	if s.trino != nil {
		s.trino.Close()
	}
}

// request has the fields of every operation.
type request struct {
	Name, WorkGroup, ResourceARN, State string
	Description                         *string
	Configuration                       configuration
	ConfigurationUpdates                configurationUpdates
	RecursiveDeleteOption               bool
	Tags                                []tag
	TagKeys                             []string
	NamedQueryID, QueryExecutionID      string
	NamedQueryIDs                       []string
	Database, QueryString               string
	ClientRequestToken, NextToken       string
	MaxResults                          int
	ExecutionParameters                 []string
	QueryExecutionContext               queryContext
	ResultConfiguration                 resultConfiguration
}

// call is a request with the workgroup that it is about.
type call struct {
	request
	ctx    context.Context
	caller awsapi.Caller
	group  *workgroup
}

var operations = map[string]func(*Service, call) (any, error){
	"CreateWorkGroup": (*Service).createWorkGroup, "GetWorkGroup": (*Service).getWorkGroup,
	"UpdateWorkGroup": (*Service).updateWorkGroup, "DeleteWorkGroup": (*Service).deleteWorkGroup,
	"ListWorkGroups": (*Service).listWorkGroups, "ListTagsForResource": (*Service).listTags,
	"TagResource": (*Service).tag, "UntagResource": (*Service).untag,
	"CreateNamedQuery": (*Service).createNamedQuery, "GetNamedQuery": (*Service).getNamedQuery,
	"BatchGetNamedQuery": (*Service).batchGetNamedQuery, "ListNamedQueries": (*Service).listNamedQueries,
	"DeleteNamedQuery": (*Service).deleteNamedQuery, "ListQueryExecutions": (*Service).listExecutions,
	"StartQueryExecution": (*Service).startExecution, "GetQueryExecution": (*Service).getExecution,
	"StopQueryExecution": (*Service).stopExecution, "GetQueryResults": (*Service).getResults,
}

// Handle answers a request with JSON.
func (s *Service) Handle(ctx context.Context, caller awsapi.Caller, operation string, body []byte) (json.RawMessage, error) {
	if operation == "ListDatabases" {
		return s.listDatabases(ctx, caller)
	}
	handle, ok := operations[operation]
	if !ok {
		return nil, awsapi.Unsupported(operation)
	}
	c := call{ctx: ctx, caller: caller}
	if err := json.Unmarshal(body, &c.request); err != nil {
		return nil, invalid("%v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if c.group, err = s.subject(c, operation); err != nil {
		return nil, err
	}
	if err := s.objects.Control.Authorize(ctx, caller, policy.Request{Action: Name + ":" + operation, Resource: c.group.arn()}); err != nil {
		return nil, err
	}
	reply, err := handle(s, c)
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}

// subject finds the workgroup that a call is about, which is what policies name.
func (s *Service) subject(c call, operation string) (*workgroup, error) {
	switch operation {
	case "CreateWorkGroup":
		return &workgroup{Name: c.Name, scope: c.caller.Scope}, nil
	case "ListWorkGroups":
		return &workgroup{Name: "*", scope: c.caller.Scope}, nil
	}
	for _, group := range s.workgroups {
		if group.scope == c.caller.Scope && (group.Name == c.WorkGroup || group.arn() == c.ResourceARN ||
			group.execution(c.QueryExecutionID) != nil || group.namedQuery(c.NamedQueryID) != nil ||
			slices.ContainsFunc(c.NamedQueryIDs, func(id string) bool { return group.namedQuery(id) != nil })) {
			return group, nil
		}
	}
	switch {
	case c.NamedQueryID != "" || len(c.NamedQueryIDs) > 0:
		return nil, invalid("NamedQuery %s does not exist", c.NamedQueryID)
	case c.QueryExecutionID != "":
		return nil, invalid("QueryExecution %s was not found", c.QueryExecutionID)
	case c.WorkGroup+c.ResourceARN == "":
		return nil, awsapi.Unsupported("the primary workgroup")
	}
	return nil, invalid("WorkGroup %s is not found.", c.WorkGroup+c.ResourceARN)
}

// Workgroups names those that exist in a scope.
func (s *Service) Workgroups(scope awsapi.Scope) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var names []string
	for _, group := range s.workgroups {
		if group.scope == scope {
			names = append(names, group.Name)
		}
	}
	return names
}

func invalid(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "InvalidRequestException", format, args...)
}

// page cuts the page that a call asks for.
func page[T any](c call, items []T, largest int) ([]T, *string, error) {
	if c.MaxResults < 0 || c.MaxResults > largest {
		return nil, nil, invalid("MaxResults is more than maximum allowed length %d", largest)
	}
	if c.MaxResults == 0 {
		c.MaxResults = largest
	}
	items, next, ok := awsapi.Page(items, c.NextToken, c.MaxResults)
	if !ok {
		return nil, nil, invalid("Malformed nextPageToken %s", c.NextToken)
	}
	return items, next, nil
}
