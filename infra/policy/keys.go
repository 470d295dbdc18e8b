package policy

import "strings"

// UseKey lets a role read and write objects under a KMS key. An empty ARN gives no statement.
func UseKey(sid, keyARN string) []Statement {
	return throughS3(sid, keyARN, "kms:Decrypt", "kms:GenerateDataKey")
}

// DecryptWith lets a role read objects under a KMS key. An empty ARN gives no statement.
func DecryptWith(sid, keyARN string) []Statement { return throughS3(sid, keyARN, "kms:Decrypt") }

// throughS3 leaves it to the role's S3 grants which objects the key opens: the role cannot call KMS itself.
func throughS3(sid, keyARN string, actions ...string) []Statement {
	if keyARN == "" {
		return nil
	}
	return []Statement{{
		Sid: sid, Effect: Allow, Action: actions, Resource: []string{keyARN},
		Condition: Condition{"StringEquals": {"kms:ViaService": {"s3." + RegionOf(keyARN) + ".amazonaws.com"}}},
	}}
}

// RegionOf is the region in an ARN, or "".
func RegionOf(arn string) string {
	if fields := strings.Split(arn, ":"); len(fields) > 3 {
		return fields[3]
	}
	return ""
}
