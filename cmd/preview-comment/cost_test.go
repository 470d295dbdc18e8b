package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCommentSaysWhenTheIdleCostChanges(t *testing.T) {
	network := func(op string) []object {
		return []object{change(op, "aws:ec2/natGateway:NatGateway", "nat", nil), change(op, "aws:ec2/eip:Eip", "address", nil)}
	}
	key := change("create", "aws:kms/key:Key", "key", nil)

	assert.Contains(t, commentOn(t, previewed(t, "dev", network("create")...)),
		"**The idle cost rises** by about 36.50 USD a month (a list-price estimate).")
	assert.Contains(t, commentOn(t, previewed(t, "dev", append(network("delete"), key)...)), "**The idle cost falls** by about 35.50 USD")
	alarm := change("create", "aws:cloudwatch/metricAlarm:MetricAlarm", "alarm", nil)
	assert.Contains(t, commentOn(t, previewed(t, "dev", alarm)), "**The idle cost rises** by about 0.10 USD")
	assert.NotContains(t, commentOn(t, previewed(t, "dev", network("replace")...)), "idle cost")
}

func TestOnlyLeavingAKeyPutsFilesAtRisk(t *testing.T) {
	from := func(key string) string {
		inputs := object{"bucket": "lake", "rules": []object{{"applyServerSideEncryptionByDefault": object{"kmsMasterKeyId": key}}}}
		return commentOn(t, previewed(t, "dev", change("update", encryptionType, "lake", inputs, "rules[0].bucketKeyEnabled")))
	}
	assert.Contains(t, from("arn:aws:kms:us-east-2:111122223333:key/1a"), "**changes the key** of `lake`")
	assert.Contains(t, from(""), "No data is deleted or replaced")
}
