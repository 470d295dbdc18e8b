package athena

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/policy"
)

// createTableAs captures the query of a CREATE TABLE AS.
var createTableAs = regexp.MustCompile(
	`(?is)^(?:\s|--[^\n]*|/\*.*?\*/)*CREATE\s+TABLE\s.*?\bAS\s*((?:\(|SELECT\b|WITH\b|VALUES\b|TABLE\b).*?)(?:\sWITH\s+(?:NO\s+)?DATA)?$`)

// checkNewTable refuses a column that Trino would store, and that Athena's CREATE TABLE AS does not.
func (s *Service) checkNewTable(ctx context.Context, e *execution) error {
	match := createTableAs.FindStringSubmatch(e.Query)
	if match == nil {
		return nil
	}
	// A query that fails has no columns, and the statement itself then says why.
	result, _ := s.trino.Query(ctx, e.QueryExecutionContext.Database, e.bind("SELECT * FROM ("+match[1]+"\n) LIMIT 0"))
	for _, column := range result.Columns {
		if column.TypeSignature.RawType == "timestamp with time zone" {
			return fmt.Errorf("NOT_SUPPORTED: Unsupported Hive type: %s", column.Type)
		}
	}
	return nil
}

// listDatabases is about Glue's catalog, and not about a workgroup.
func (s *Service) listDatabases(ctx context.Context, caller awsapi.Caller) (json.RawMessage, error) {
	err := s.objects.Control.Authorize(ctx, caller,
		policy.Request{Action: Name + ":ListDatabases", Resource: caller.ARN(Name, "datacatalog/AwsDataCatalog")},
		policy.Request{Action: "glue:GetDatabases", Resource: caller.ARN("glue", "catalog")})
	if err != nil {
		return nil, err
	}
	var listed struct{ DatabaseList []struct{ Name string } }
	if err := s.objects.Moto.JSON(ctx, caller.Scope, "glue", "GetDatabases", awsapi.Object{}, &listed); err != nil {
		return nil, err
	}
	return json.Marshal(listed)
}
