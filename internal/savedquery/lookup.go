package savedquery

import (
	"fmt"
	"slices"
	"strings"
)

// Lookup lets a user give a name in place of an id.
type Lookup struct {
	noun string
	// sql selects the ids of all whose id or name matches its parameter.
	sql    string
	advice string
}

var (
	organizationLookup = &Lookup{
		noun: "organization",
		// A chat may name an organization that no export describes.
		sql: `SELECT id
FROM (SELECT DISTINCT organization_id AS id FROM topics_by_day) FULL JOIN organization_names USING (id)
WHERE lower(trim(?)) IN (lower(id), lower(trim(name)))
ORDER BY id`,
		advice: `chatlake query "SELECT * FROM organization_names" lists them`,
	}
	topicLookup = &Lookup{
		noun: "topic",
		sql: `SELECT topic_id
FROM (SELECT topic_id, label FROM topics UNION ALL VALUES (0, 'none'))
WHERE lower(trim(?)) IN (CAST(topic_id AS varchar), lower(label))
ORDER BY topic_id`,
		advice: "chatlake query topics lists them",
	}
)

// Statement finds the ids that match what the user typed.
func (l *Lookup) Statement(typed string) Statement {
	return Statement{SQL: l.sql, Parameters: []string{Quote(typed)}}
}

// Choose returns the id that the user meant. An exact id outranks any name.
func (l *Lookup) Choose(typed string, ids []string) (string, error) {
	switch {
	case slices.Contains(ids, typed):
		return typed, nil
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) == 0:
		return "", fmt.Errorf("no %s has the id or name %q; %s", l.noun, typed, l.advice)
	}
	return "", fmt.Errorf("%d %ss are named %q; give one of their ids: %s", len(ids), l.noun, typed, strings.Join(ids, ", "))
}
