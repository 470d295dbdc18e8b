package athena

import (
	"regexp"
	"strings"
)

// Athena gives the cause of a failed query only as text, in the words of whichever service refused.
var denial = regexp.MustCompile(`(?i)access ?denied|permission_denied|not authorized|insufficient (lake formation )?permission`)

// IsMissingTable tells whether a query failed because a table does not exist.
func IsMissingTable(err error) bool {
	return err != nil && strings.Contains(err.Error(), "TABLE_NOT_FOUND")
}

// IsOutdated tells whether a query failed for want of a table or a column. If the query is chatlake's own,
// the job's next run adds it.
func IsOutdated(err error) bool {
	return IsMissingTable(err) || err != nil && strings.Contains(err.Error(), "COLUMN_NOT_FOUND")
}

// IsDenied tells whether a query failed for want of a permission.
func IsDenied(err error) bool {
	return err != nil && denial.MatchString(err.Error())
}
