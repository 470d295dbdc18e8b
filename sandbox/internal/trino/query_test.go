package trino

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAQueryWaitsForTheNodeAndForNothingElse(t *testing.T) {
	replies := []string{
		`{"error": {"errorName": "NO_NODES_AVAILABLE", "message": "No nodes available to run query"}}`,
		`{"error": {"errorName": "GENERIC_INTERNAL_ERROR", "message": "No nodes available"}}`,
		`{"error": {"errorName": "GENERIC_INTERNAL_ERROR", "message": "Something else"}}`,
		`{}`,
	}
	var calls atomic.Int32
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, replies[calls.Add(1)-1])
	}))
	defer fake.Close()

	_, err := (&Server{url: fake.URL}).Query(t.Context(), "default", "SELECT 1")
	require.ErrorContains(t, err, "Something else")
}
