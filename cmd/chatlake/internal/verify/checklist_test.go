package verify

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheChecklistQuotesAFailureAndNamesNobody(t *testing.T) {
	t.Setenv("HOME", "/home/kim")
	output := `Updating (demo):
 +  aws:iam:Role job creating
Diagnostics:
  aws:iam:Role (job):
    error: arn:aws:sts::111122223333:assumed-role/Admin/kim@example.com with ASIAABCDEFGHIJKLMNOP was denied
    on arn:aws:kms:us-east-2:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab. Encoded authorization failure message: dZv6-f3
    in /home/kim/chatlake, through https://kim:hunter2@proxy.example.com, for kim@example.com`
	list := Checklist{
		newItem("Create", "It was made.", nil, 1400*time.Millisecond),
		newItem("Deploy", "It was deployed.", errors.New(gist(output)), time.Minute),
		{Name: "Query", Outcome: NotRun},
	}

	assert.False(t, list.Passed())
	assert.True(t, list[:1].Passed())
	assert.Equal(t, `### Title

- [x] Create (1s). It was made.
- [ ] Deploy: **FAILED** after 1m0s.

      aws:iam:Role (job):
          error: arn:aws:sts::ACCOUNT:assumed-role/NAME with ACCESS-KEY was denied
          on arn:aws:kms:us-east-2:ACCOUNT:key/KEY-ID. Encoded authorization failure message: ...
          in ~/chatlake, through https://proxy.example.com, for E-MAIL

- [ ] Query: not run.
`, list.Markdown("Title"))
}
