package policy

import (
	"fmt"
	"slices"
	"strings"
)

// knownKeys are the condition keys that the sandbox sets wherever AWS does, so that their absence
// from a request means something. Any other key can be evaluated only in a request that has it.
var knownKeys = []string{
	"aws:calledvia", "aws:principalaccount", "aws:principalarn", "aws:requestedregion", "aws:resourceaccount",
	"aws:securetransport", "aws:sourceaccount", "aws:sourcearn", "ec2:createaction", "iam:passedtoservice",
	"iam:permissionsboundary", "kms:resourcealiases", "kms:viaservice",
	"s3:delimiter", "s3:prefix", "s3:resourceaccount", "sts:externalid",
}

func (r Request) knows(key string) bool {
	isTag := strings.HasPrefix(key, "aws:requesttag/") || strings.HasPrefix(key, "aws:resourcetag/")
	return r.Tagged && isTag || slices.Contains(knownKeys, key)
}

type operator struct {
	matches func(pattern, value string) bool
	negated bool
}

func equal(a, b string) bool { return a == b }

var operators = map[string]operator{
	"StringEquals":           {matches: equal},
	"StringNotEquals":        {matches: equal, negated: true},
	"StringEqualsIgnoreCase": {matches: strings.EqualFold},
	"StringLike":             {matches: like},
	"StringNotLike":          {matches: like, negated: true},
	"ArnEquals":              {matches: arnLike},
	"ArnLike":                {matches: arnLike},
	"ArnNotEquals":           {matches: arnLike, negated: true},
	"ArnNotLike":             {matches: arnLike, negated: true},
	"Bool":                   {matches: strings.EqualFold},
}

func conditionsHold(conditions map[string]map[string]list[any], request Request) (bool, error) {
	all := true
	for name, keys := range conditions {
		for key, values := range keys {
			holds, err := conditionHolds(name, key, values, request)
			if err != nil {
				return false, err
			}
			all = all && holds
		}
	}
	return all, nil
}

func conditionHolds(name, key string, values []any, request Request) (bool, error) {
	value, present := lookUp(request.Context, key)
	if !present && !request.knows(strings.ToLower(key)) {
		return false, fmt.Errorf("cannot evaluate the condition key %s", key)
	}
	patterns := make([]string, len(values))
	for i, listed := range values {
		if patterns[i] = fmt.Sprint(listed); strings.Contains(patterns[i], "${") {
			return false, fmt.Errorf("cannot evaluate the policy variable in %s", patterns[i])
		}
	}
	if name == "Null" {
		return slices.Contains(patterns, fmt.Sprint(!present)), nil
	}
	// No key has more than one value here, so the set operators matter only when it is absent.
	base, forAny := strings.CutPrefix(name, "ForAnyValue:")
	base, forAll := strings.CutPrefix(base, "ForAllValues:")
	base, ifExists := strings.CutSuffix(base, "IfExists")
	op, known := operators[base]
	if !known {
		return false, fmt.Errorf("cannot evaluate the condition operator %s", name)
	}
	if !present {
		return ifExists || forAll || op.negated && !forAny, nil
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return op.matches(pattern, value) }) != op.negated, nil
}

func lookUp(context map[string]string, key string) (string, bool) {
	for name, value := range context {
		if strings.EqualFold(name, key) {
			return value, true
		}
	}
	return "", false
}
