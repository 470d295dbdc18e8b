package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"chatlake/infra/bedrock"
)

type settings struct {
	subjectPrefix     string
	deployFrom        []string
	existingProvider  bool
	bedrockLogging    bool
	stateBucket       string
	secretsKey        string
	rawBuckets        []string
	languageModels    []string
	lakeKeys, rawKeys []string
}

// No pattern lets a wildcard through: each of these values lands in a policy.
const (
	subjectPrefixPattern = `repo:[\w.-]+/[\w.-]+|repo:[\w.-]+@\d+/[\w.-]+@\d+`
	deployFromPattern    = `(ref:refs/(heads|tags)/|environment:)[\w./-]+`
	bucketPattern        = `[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]`
	keyPattern           = `arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[a-z0-9-]+`
)

// loadSettings reports all the bad settings at once.
func loadSettings(ctx *pulumi.Context) (settings, error) {
	var faults []error
	get := func(key string) string { return strings.TrimSpace(config.Get(ctx, key)) }
	check := func(key, value, pattern, want string) string {
		if !regexp.MustCompile(`^(?:` + pattern + `)$`).MatchString(value) {
			faults = append(faults, fmt.Errorf("setting %s is %.80q, but must be %s", key, value, want))
		}
		return value
	}
	one := func(key, pattern, want string) string { return check(key, get(key), pattern, want) }
	list := func(key, pattern, want string) []string {
		values := strings.FieldsFunc(get(key), isListPunctuation)
		for _, value := range values {
			check(key, value, pattern, want)
		}
		return values
	}
	isOn := func(key string) bool {
		on, err := strconv.ParseBool(cmp.Or(get(key), "false"))
		if err != nil {
			faults = append(faults, fmt.Errorf("setting %s is %.80q, but must be true or false", key, get(key)))
		}
		return on
	}

	s := settings{
		subjectPrefix:  one("subjectPrefix", subjectPrefixPattern, "repo:OWNER/NAME or repo:OWNER@ID/NAME@ID"),
		deployFrom:     list("deployFrom", deployFromPattern, "a list such as ref:refs/heads/main, environment:prod"),
		stateBucket:    one("stateBucket", bucketPattern, "a bucket's name"),
		secretsKey:     one("secretsKey", keyPattern, "the ARN of a KMS key, not of an alias"),
		rawBuckets:     list("rawBuckets", bucketPattern, "a list of buckets' names"),
		lakeKeys:       list("lakeKeys", keyPattern, "a list of ARNs of KMS keys"),
		rawKeys:        list("rawKeys", keyPattern, "a list of ARNs of KMS keys"),
		languageModels: list("languageModels", bedrock.Pattern, "a list of Bedrock's models or inference profiles"),

		existingProvider: isOn("existingProvider"),
		bedrockLogging:   isOn("bedrockLogging"),
	}
	if len(s.deployFrom) == 0 {
		s.deployFrom = []string{"ref:refs/heads/main"}
	}
	if strings.HasPrefix(s.stateBucket, namePrefix) {
		faults = append(faults, fmt.Errorf(
			"setting stateBucket must not start with %s: the deploy role and the job may delete from such buckets", namePrefix))
	}
	return s, errors.Join(faults...)
}

// isListPunctuation splits "a, b" and a YAML list, which arrives as JSON, alike.
func isListPunctuation(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`,[]"`, r)
}

// subjects returns the OIDC subjects of the repository's workflows in the given contexts.
func (s settings) subjects(contexts ...string) []string {
	var subjects []string
	for _, context := range contexts {
		subjects = append(subjects, s.subjectPrefix+":"+context)
	}
	return subjects
}
