package athena

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"chatlake/sandbox/internal/awsapi"
)

// routes are how newer clients call Athena. Older ones name the operation in X-Amz-Target.
var routes = map[string]string{
	"POST workgroups": "CreateWorkGroup", "GET workgroups": "ListWorkGroups", "GET workgroups/ID": "GetWorkGroup",
	"PATCH workgroups/ID": "UpdateWorkGroup", "DELETE workgroups/ID": "DeleteWorkGroup",
	"GET tags/ID": "ListTagsForResource", "POST tags/ID": "TagResource", "DELETE tags/ID": "UntagResource",
	"POST named-queries": "CreateNamedQuery", "GET named-queries": "ListNamedQueries", "GET named-queries/ID": "GetNamedQuery",
	"DELETE named-queries/ID": "DeleteNamedQuery", "POST batch-get-named-queries": "BatchGetNamedQuery",
	"POST query-executions": "StartQueryExecution", "GET query-executions": "ListQueryExecutions",
	"GET query-executions/ID": "GetQueryExecution", "POST query-executions/ID/stop": "StopQueryExecution",
	"GET query-executions/ID/results": "GetQueryResults",
}

// idFields names the field that a route's ID fills.
var idFields = map[string]string{
	"workgroups": "WorkGroup", "tags": "ResourceARN", "named-queries": "NamedQueryId", "query-executions": "QueryExecutionId",
}

// FromRoute gives a REST call's operation, and all its fields as one JSON object. The operation of an
// unknown route is its method and path.
func FromRoute(r *http.Request, body []byte) (operation string, input []byte) {
	fields := awsapi.Object{}
	if len(body) > 0 && json.Unmarshal(body, &fields) != nil {
		fields = awsapi.Object{} // The operation then reports what is missing.
	}
	parts := strings.Split(strings.Trim(r.URL.EscapedPath(), "/"), "/")
	if len(parts) > 1 {
		fields[idFields[parts[0]]], _ = url.PathUnescape(parts[1]) // The server has parsed the path.
		parts[1] = "ID"
	}
	for name, values := range r.URL.Query() {
		switch name {
		case "TagKeys":
			fields[name] = values
		case "MaxResults", "RecursiveDeleteOption":
			fields[name] = json.RawMessage(values[0])
		default:
			fields[name] = values[0]
		}
	}
	operation, known := routes[r.Method+" "+strings.Join(parts, "/")]
	if !known {
		operation = r.Method + " " + r.URL.Path
	}
	input, _ = json.Marshal(fields) // A malformed number gives no input, which Handle refuses.
	return operation, input
}
