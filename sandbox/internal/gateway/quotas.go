package gateway

import (
	"encoding/json"
	"net/http"

	"chatlake/sandbox/internal/awsapi"
)

// serveQuota gives a new account's quotas, of which moto knows only some.
func (g *Gateway) serveQuota(w http.ResponseWriter, r *request) error {
	var in struct{ ServiceCode, QuotaCode string }
	_ = json.Unmarshal(r.body, &in) // A malformed body names no quota.
	name := in.ServiceCode + "/" + in.QuotaCode
	value, known := map[string]int{
		"emr-serverless/L-D05C8A75": g.EMR.Quota(), // vCPUs at once
		"vpc/L-F678F1CE":            5,             // VPCs
		"ec2/L-0263D0A3":            5,             // elastic addresses
	}[name]
	if !known || r.operation != "GetServiceQuota" {
		return awsapi.Unsupported(r.operation + " for " + name)
	}
	awsapi.WriteJSON(w, http.StatusOK, awsapi.Object{"Quota": awsapi.Object{"Value": value}})
	return nil
}
