package gateway

import (
	"encoding/json"
	"net/http"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/policy"
)

// serveBucketPolicy keeps policies away from moto, where a Deny fires whatever its condition.
func (g *Gateway) serveBucketPolicy(w http.ResponseWriter, r *request) error {
	bucket, _ := bucketAndKey(r.Request)
	if _, err := g.moto.S3(r.Context(), r.caller.Scope, http.MethodHead, bucket, "", nil); err != nil {
		return awsapi.Errorf(http.StatusNotFound, "NoSuchBucket", "The specified bucket does not exist")
	}
	switch r.Method {
	case http.MethodGet:
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.bucketPolicies[bucket] == nil {
			return awsapi.Errorf(http.StatusNotFound, "NoSuchBucketPolicy", "The bucket policy does not exist")
		}
		awsapi.WriteJSON(w, http.StatusOK, json.RawMessage(g.bucketPolicies[bucket]))
		return nil
	case http.MethodPut:
		if _, err := policy.Parse(string(r.body)); err != nil {
			return awsapi.Errorf(http.StatusBadRequest, "MalformedPolicy", "%v", err)
		}
		g.setBucketPolicy(r, r.body)
	default:
		g.setBucketPolicy(r, nil)
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (g *Gateway) setBucketPolicy(r *request, document []byte) {
	bucket, _ := bucketAndKey(r.Request)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.bucketPolicies[bucket] = document
}

// checkDependents keeps a subnet or a security group while an application has it.
func (g *Gateway) checkDependents(r *request) error {
	parameter, deletes := map[string]string{"DeleteSubnet": "SubnetId", "DeleteSecurityGroup": "GroupId"}[r.operation]
	if id := r.form.Get(parameter); deletes && g.EMR.Uses(id) {
		return awsapi.Errorf(http.StatusBadRequest, "DependencyViolation", "The resource %s has a dependent object: an EMR Serverless application", id)
	}
	return nil
}

// checkKeyLength keeps to S3's limit, which a long partition value can pass.
func checkKeyLength(r *request) error {
	const longestKey = 1024
	if _, key := bucketAndKey(r.Request); r.service == "s3" && len(key) > longestKey {
		return awsapi.Errorf(http.StatusBadRequest, "KeyTooLongError", "Your key is too long")
	}
	return nil
}

// checkTableVersion refuses an update of a version that is no longer the table's. Iceberg's
// commits rely on this, and moto ignores it.
func (g *Gateway) checkTableVersion(r *request) error {
	var update struct {
		DatabaseName, VersionID string
		TableInput              struct{ Name string }
	}
	if err := json.Unmarshal(r.body, &update); err != nil {
		return awsapi.Errorf(http.StatusBadRequest, "InvalidInputException", "%v", err)
	}
	var current struct{ Table struct{ VersionID string } }
	err := g.moto.JSON(r.Context(), r.caller.Scope, "glue", "GetTable",
		awsapi.Object{"DatabaseName": update.DatabaseName, "Name": update.TableInput.Name}, &current)
	if err == nil && update.VersionID != "" && update.VersionID != current.Table.VersionID {
		return awsapi.Errorf(http.StatusBadRequest, "ConcurrentModificationException", "Update table failed due to concurrent modifications.")
	}
	return nil // moto reports a missing table itself.
}
