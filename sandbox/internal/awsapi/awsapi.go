// Package awsapi holds what AWS's wire protocols have in common.
package awsapi

import (
	"crypto/rand"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Scope is where a regional resource lives.
type Scope struct {
	Account, Region string
}

// ARN names a resource of a service in this scope.
func (s Scope) ARN(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, s.Region, s.Account, resource)
}

// Caller is who made a request. RoleARN is empty for an administrator's own key.
type Caller struct {
	Scope
	AccessKey, RoleARN string
}

// Error is a refusal as an AWS client sees it.
type Error struct {
	Status        int
	Code, Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf makes a refusal.
func Errorf(status int, code, format string, args ...any) error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses what AWS may allow but the sandbox does not implement. Clients do not retry it.
func Unsupported(what string) error {
	return Errorf(http.StatusBadRequest, "NotImplemented", "The sandbox does not implement %s.", what)
}

// Message is a refusal's text without its code.
func Message(err error) string {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Message
	}
	return err.Error()
}

// WriteError replies with an error in the protocol of the service.
func WriteError(w http.ResponseWriter, service string, err error) {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		refusal = &Error{Status: http.StatusInternalServerError, Code: "InternalServerException", Message: err.Error()}
	}
	detail := fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", refusal.Code, html.EscapeString(refusal.Message))
	switch service {
	case "s3":
		WriteXML(w, refusal.Status, detail)
	case "ec2":
		WriteXML(w, refusal.Status, "<Response><Errors>"+detail+"</Errors></Response>")
	case "iam", "sts", "sns", "monitoring":
		WriteXML(w, refusal.Status, "<ErrorResponse>"+detail+"</ErrorResponse>")
	default:
		w.Header().Set("X-Amzn-Errortype", refusal.Code)
		// Services differ in how they spell the field, and some clients read only their own spelling.
		WriteJSON(w, refusal.Status, map[string]string{"__type": refusal.Code, "message": refusal.Message, "Message": refusal.Message})
	}
}

// WriteXML replies with a document.
func WriteXML(w http.ResponseWriter, status int, document string) {
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(status)
	fmt.Fprint(w, xml.Header, document)
}

// WriteJSON replies with a value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // The client has gone.
}

// Object is a JSON object.
type Object = map[string]any

// Seconds is a time as the JSON protocols write it.
func Seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// NewID makes an id of 16 lower-case letters and digits.
func NewID() string { return "00" + strings.ToLower(rand.Text()[:14]) }

// Page cuts the page that starts at token, and gives the next page's token, or nil after the last.
func Page[T any](items []T, token string, size int) (page []T, next *string, ok bool) {
	start := 0
	if token != "" {
		var err error
		if start, err = strconv.Atoi(token); err != nil || start < 0 || start > len(items) {
			return nil, nil, false
		}
	}
	end := min(start+size, len(items))
	if end < len(items) {
		next = new(strconv.Itoa(end))
	}
	return append([]T{}, items[start:end]...), next, true
}

// SplitS3 splits s3://bucket/key.
func SplitS3(uri string) (bucket, key string, ok bool) {
	path, ok := strings.CutPrefix(uri, "s3://")
	bucket, key, _ = strings.Cut(path, "/")
	return bucket, key, ok && bucket != ""
}
