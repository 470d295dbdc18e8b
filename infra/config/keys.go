package config

// arn is the form of a setting that lands in a policy, where a slip could widen a grant.
type arn struct{ pattern, allowed string }

var (
	// A policy's Resource cannot name a key's alias.
	keyARN    = arn{`arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[a-z0-9-]+`, "the ARN of a KMS key, not of an alias"}
	policyARN = arn{`arn:aws[\w-]*:iam::(\d{12}|aws):policy/[!-~]+`, "the ARN of an IAM policy"}
)

func (a arn) setting(field *string) setting { return matching(field, a.pattern, a.allowed) }

func (a arn) check(key, value string) error {
	if _, err := match(value, a.pattern, a.allowed); value != "" && err != nil {
		return badSetting(key, value, err)
	}
	return nil
}

// CheckKey checks a component's KMS key, which may be empty, and names the setting that it comes from.
func CheckKey(setting, arn string) error { return keyARN.check(setting, arn) }

// CheckBoundary checks a component's permissions boundary, which may be empty.
func CheckBoundary(arn string) error { return policyARN.check("permissionsBoundary", arn) }
