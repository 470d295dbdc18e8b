package trino

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Column describes a column of a result.
type Column struct {
	Name, Type    string
	TypeSignature struct{ RawType string }
}

// Result is a query's answer. Numbers in it are json.Number.
type Result struct {
	Columns      []Column
	Rows         [][]any
	BytesScanned int64
}

// Trino takes queries some seconds before it has discovered its own node. The error's name depends on the scheduler that notices.
var noNodes = regexp.MustCompile(`^(NO_NODES_AVAILABLE|GENERIC_INTERNAL_ERROR: No nodes available)`)

const discoveryLimit = time.Minute

// Query runs a statement to its end, or until ctx ends.
func (s *Server) Query(ctx context.Context, schema, sql string) (Result, error) {
	deadline := time.Now().Add(discoveryLimit)
	for {
		result, err := s.attempt(ctx, schema, sql)
		if err == nil || !noNodes.MatchString(err.Error()) || time.Now().After(deadline) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func (s *Server) attempt(ctx context.Context, schema, sql string) (Result, error) {
	var result Result
	// The first call is not interrupted: only its reply says how to stop the query.
	body, err := send(context.WithoutCancel(ctx), http.MethodPost, s.url+"/v1/statement", schema, sql)
	for err == nil {
		var page struct {
			NextURI string
			Columns []Column
			Data    [][]any
			Stats   struct{ PhysicalInputBytes int64 }
			Error   *struct{ ErrorName, Message string }
		}
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		if err := decoder.Decode(&page); err != nil {
			return result, err
		}
		if page.Error != nil {
			return result, fmt.Errorf("%s: %s", page.Error.ErrorName, page.Error.Message)
		}
		result = Result{Columns: page.Columns, Rows: append(result.Rows, page.Data...), BytesScanned: page.Stats.PhysicalInputBytes}
		if page.NextURI == "" {
			return result, nil
		}
		if body, err = send(ctx, http.MethodGet, page.NextURI, schema, ""); err != nil {
			_, _ = send(context.WithoutCancel(ctx), http.MethodDelete, page.NextURI, schema, "") // It may have ended already.
		}
	}
	return result, err
}

func send(ctx context.Context, method, url, schema, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"X-Trino-User": {"athena"}, "X-Trino-Catalog": {Catalog}, "X-Trino-Schema": {schema},
		"X-Trino-Time-Zone": {"UTC"}, "X-Trino-Client-Capabilities": {"PARAMETRIC_DATETIME"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("trino answered %s: %s", response.Status, reply)
	}
	return reply, err
}
