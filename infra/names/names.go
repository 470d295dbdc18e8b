// Package names derives AWS names from a stack's name, so that many stacks share an account.
package names

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// maxStack leaves room in the tightest limit: the 37 characters of a bucket's prefix.
const (
	maxStack  = 19
	maxPrefix = len("chatlake-") + maxStack
)

var (
	separators  = regexp.MustCompile(`[^a-z0-9]+`)
	validPrefix = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
)

// Prefix returns a name of lower-case letters, digits and hyphens that is the stack's alone.
// A stack whose name had to be changed or cut gets a hash, which keeps "My.Demo" and "my-demo" apart.
func Prefix(stack string) string {
	slug := strings.Trim(separators.ReplaceAllString(strings.ToLower(stack), "-"), "-")
	if slug == stack && len(slug) <= maxStack {
		return "chatlake-" + slug
	}
	sum := sha256.Sum256([]byte(stack))
	suffix := fmt.Sprintf("-%x", sum[:3])
	return strings.TrimRight("chatlake-"+slug[:min(len(slug), maxStack-len(suffix))], "-") + suffix
}

// CheckPrefix refuses a prefix that cannot start a bucket's name.
func CheckPrefix(prefix string) error {
	if !validPrefix.MatchString(prefix) || len(prefix) > maxPrefix {
		return fmt.Errorf("its Prefix is %q, but must be up to %d lower-case letters, digits and hyphens", prefix, maxPrefix)
	}
	return nil
}

// IsDemo tells whether a stack is one that GitHub's workflows may destroy.
func IsDemo(stack string) bool { return stack == "demo" || strings.HasPrefix(stack, "demo-") }

// Database returns the Glue database's name. Glue would take a hyphen, but Iceberg refuses it.
func Database(stack string) string {
	return strings.ReplaceAll(Prefix(stack), "-", "_")
}

// Tags returns the tags that every resource of a stack carries.
func Tags(project, stack string) map[string]string {
	return map[string]string{"chatlake:project": project, "chatlake:stack": stack}
}
