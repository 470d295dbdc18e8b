package gateway

import (
	"encoding/json"
	"net/http"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// moto starts a ciphertext with its key's id.
const keyIDLength = 36

type kmsInput struct {
	KeyID, Policy                  string
	CiphertextBlob                 []byte
	Tags                           []moto.Tag
	BypassPolicyLockoutSafetyCheck bool
}

// authorizeKMS holds a call to the policy of its key, and to the caller's.
func (g *Gateway) authorizeKMS(r *request) error {
	var in kmsInput
	_ = json.Unmarshal(r.body, &in) // moto refuses a malformed body.
	need := policy.Request{Action: "kms:" + r.operation, Resource: "*", Context: map[string]string{}, Tagged: true}
	for _, tag := range in.Tags {
		need.Context["aws:RequestTag/"+tag.TagKey] = tag.TagValue
	}
	if len(in.CiphertextBlob) > keyIDLength {
		in.KeyID = string(in.CiphertextBlob[:keyIDLength])
	}
	if r.operation == "CreateKey" {
		return g.authorizeNewKey(r, in, need)
	}
	if in.KeyID == "" {
		return g.Access.Authorize(r.Context(), r.caller, need)
	}
	key, err := g.Access.Key(r.Context(), r.caller.Scope, in.KeyID)
	if err != nil {
		return awsapi.Errorf(http.StatusBadRequest, "NotFoundException", "Key '%s' does not exist", in.KeyID)
	}
	return g.Access.AuthorizeKey(r.Context(), r.caller, key, need)
}

// authorizeNewKey also makes KMS's lockout check: the caller must be able to change the new key's policy.
func (g *Gateway) authorizeNewKey(r *request, in kmsInput, create policy.Request) error {
	needs := []policy.Request{create}
	if len(in.Tags) > 0 {
		create.Action = "kms:TagResource"
		needs = append(needs, create)
	}
	if err := g.Access.Authorize(r.Context(), r.caller, needs...); err != nil || in.Policy == "" || in.BypassPolicyLockoutSafetyCheck {
		return err
	}
	key := moto.Key{Policy: in.Policy}
	key.KeyMetadata.Arn = r.caller.ARN("kms", "key/new")
	if g.Access.AuthorizeKey(r.Context(), r.caller, key, policy.Request{Action: "kms:PutKeyPolicy"}) != nil {
		return awsapi.Errorf(http.StatusBadRequest, "MalformedPolicyDocumentException",
			"The new key policy will not allow you to update the key policy in the future.")
	}
	return nil
}
