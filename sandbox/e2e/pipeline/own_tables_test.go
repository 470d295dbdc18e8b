package pipeline

import (
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	ownTable      = "quokkas"
	ownTableFile  = "tables/" + ownTable + ".sql"
	renamedTable  = "totals"
	ownTableQuery = "\ufeff-- Who asks about quokkas\nSELECT chat_id, text AS said FROM messages WHERE text ILIKE '%quokka%';\n"
)

// It leaves the file edited, for the second run.
func (l lake) anOwnTableIsThereAndAPreviewShowsItsEdit(t *testing.T) {
	assert.Equal(t, []row{{"chat_id": "007", "said": "Quokka, quokka and the wombat"}}, l.query(t, "SELECT * FROM "+ownTable))

	l.WriteFile(t, ownTableFile, "SELECT count(*) AS said FROM messages WHERE text ILIKE '%quokka%'")
	preview := l.Pulumi(t, "preview")
	assert.Regexp(t, ownTable+`\.sql +create`, preview)
	assert.Regexp(t, `JobRun +spark +update`, preview)
	assert.NotContains(t, preview, "chatlake_job.zip")
}

func (l lake) theOwnTableHasFollowed(t *testing.T) {
	assert.Equal(t, []row{{"said": 0.0}}, l.query(t, "SELECT * FROM "+ownTable), "it has the new column, and has lost the removed chat")
}

func (l lake) aRenamedTableKeepsItsFolder(t *testing.T) {
	folder := func(table string) string {
		file := l.query(t, `SELECT "$path" AS file FROM `+table)[0]["file"].(string)
		return path.Base(path.Dir(path.Dir(file)))
	}
	assert.Equal(t, []string{renamedTable, renamedTable + "-2"}, []string{folder("kept"), folder(renamedTable)})
}
