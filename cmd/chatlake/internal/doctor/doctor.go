// Package doctor looks for what would stop a stack's first update. It only reads.
package doctor

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"chatlake/cmd/chatlake/internal/account"
	"chatlake/infra/config"
)

// Status is how a check came out.
type Status string

// A Problem would fail an update or a run. A Warning may, or would lose data later.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "PROBLEM"
	Unknown Status = "unknown"
)

// Finding is the result of one check.
type Finding struct {
	Check  string
	Status Status
	Text   string
	// Advice says what to do. Only a finding that is OK has none.
	Advice string
}

// Doctor examines an account for one stack.
type Doctor struct {
	*account.Account
	Stack    string
	Settings config.Settings
	// AWSSetting gives the stored text of aws:KEY, or "".
	AWSSetting func(key string) string
}

type check struct {
	name string
	// needs lists the permissions that it uses.
	needs string
	run   func(context.Context) (Finding, error)
}

func (d Doctor) checks() []check {
	return slices.Concat(d.accountChecks(), d.networkChecks(), d.dataChecks(), d.modelChecks())
}

// Examine runs the checks in turn. One that cannot be made does not stop the others.
func (d Doctor) Examine(ctx context.Context) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, c := range d.checks() {
			finding, err := c.run(ctx)
			switch {
			case ctx.Err() != nil:
				return
			case account.Denied(err):
				finding = Finding{Status: Unknown, Text: "AWS denied this check.", Advice: "Ask someone who has " + c.needs + " to run it."}
			case err != nil:
				finding = Finding{Status: Unknown, Text: fmt.Sprintf("This check failed: %v", err), Advice: "Run it again, or look in the AWS console."}
			}
			if finding.Check = c.name; !yield(finding) {
				return
			}
		}
	}
}

func ok(format string, args ...any) (Finding, error) {
	return Finding{Status: OK, Text: fmt.Sprintf(format, args...)}, nil
}

func (s Status) because(format string, args ...any) Finding {
	return Finding{Status: s, Text: fmt.Sprintf(format, args...)}
}

func (f Finding) advise(format string, args ...any) (Finding, error) {
	f.Advice = fmt.Sprintf(format, args...)
	return f, nil
}
