package config

// keyARN takes no alias, which a policy's Resource cannot name.
func keyARN(field *string) setting {
	return matching(field, `arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[a-z0-9-]+`, "the ARN of a KMS key, not of an alias")
}

// CheckKey validates a component's key as the setting kmsKeyArn is validated. It may be empty.
func CheckKey(arn string) error {
	_, err := reparse(arn, "", func(field *string) settings { return settings{"kmsKeyArn": keyARN(field)} })
	return err
}
