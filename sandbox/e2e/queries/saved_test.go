package queries_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/internal/savedquery"
)

func (l lake) savedQueries(t *testing.T) {
	const (
		chatsHeading = "chat_id,day,organization,signals,question,reply,model_written_verdict"
		gapsHeading  = "topic_id,label,state,since,signal,percent,before,usual,people"
		signOn       = "3,Single sign-on,ongoing,2024-03-04,unanswered,72.3,50.0,4.0,80"
		refunds      = "2,Refunds,ongoing,2024-02-26,unanswered,48.0,,4.0,60"
		passkeys     = "4,Passkeys,new,2024-03-25,thumbs down,50.0,,10.0,28"
		invoices     = "1,Invoices,fixed,2024-03-11,handed over,0.1,30.0,1.0,1"
	)
	for command, want := range map[string][]string{
		"row-counts": {
			"table_name,row_count", "organizations,3", "users,2", "chat_conversations,5",
			"word_counts_global,3", "word_counts_by_org_role,5", "word_counts_by_day,19", "rejected_rows,1",
		},
		"gaps":              {gapsHeading, signOn, refunds, passkeys, invoices},
		"gaps --org 007":    {gapsHeading, signOn, passkeys, invoices},
		"gaps --org org_1":  {gapsHeading, invoices},
		"gaps --org org_34": {gapsHeading},
		"gap-questions": {
			"topic_id,label,state,chats,people,chat_id,question",
			"3,Single sign-on,ongoing,84,80,sso-09-2,Why can <b>jo@example.com</b> not use Okta?", "2,Refunds,ongoing,70,60,refund-07-1,Where is my refund?",
		},
		"gap-breakdown --topic 3": {
			"topic_id,label,field,value,chats,people,failing,percent,others_percent,stands_out",
			"3,Single sign-on,language,de,84,84,84,100.0,0.0,true", "3,Single sign-on,model,small,56,56,56,100.0,50.0,true",
			"3,Single sign-on,language,en,28,28,0,0.0,100.0,false", "3,Single sign-on,model,large,56,56,28,50.0,100.0,false",
			"3,Single sign-on,organization,<script>,112,112,84,75.0,,false",
		},
		"gap-briefs": {"topic_id,label,written_by,want,failure,fix", "3,Single sign-on,a-model,Okta.,It declines.,Write a guide."},
		"topic-models --org 007": {
			"topic_id,label,model,chats,unanswered,handed_over,no_reply,objected,thumbs_down,failed",
			"1,Invoices,large,350,0,70,0,0,0,0", "1,Invoices,small,350,35,70,0,0,0,0",
			"3,Single sign-on,large,70,35,0,0,0,0,0", "3,Single sign-on,small,70,70,0,0,0,0,0",
			"4,Passkeys,large,28,0,0,0,0,0,0", "4,Passkeys,small,28,0,0,0,0,28,7",
		},
		"topics": {
			"topic_id,label,chats,unanswered,percent,handed_over,no_reply,objected,thumbs_down,failed,judged,unhelpful",
			"1,Invoices,1900,35,1.8,142,0,0,0,0,0,0", "2,Refunds,140,70,50.0,0,1,2,0,0,2,1",
			"3,Single sign-on,140,105,75.0,0,0,0,0,0,0,0", "4,Passkeys,56,0,0.0,0,0,0,28,7,0,0",
		},
		"rising-topics": {"topic_id,label,this_week,weeks_before,usual,week_ending", "4,Passkeys,56,0,0.0,2024-03-31"},
		"topic-chats --topic refunds --limit 1": {
			chatsHeading, `refund-34-1,2024-03-31,O'Neil & Sons,"unanswered, unhelpful",About <b>refund-34-1</b>: write to jo@example.com,I don't know.,It did not know.`,
		},
		"topic-chats --topic 2 --from 2024-02-27 --to 2024-03-01 --outcome objected": {
			chatsHeading, "refund-01-3,2024-02-27,O'Neil & Sons,objected,About <b>refund-01-3</b>: write to jo@example.com,Here is how.,",
		},
		"topic-chats --topic none --to 2024-02-26 --outcome good": {
			chatsHeading, "stray-00-1,2024-02-26,,,About <b>stray-00-1</b>: write to jo@example.com,Here is how.,",
		},
		"chat --chat refund-34-1": {
			"position,role,text", "0,user,Hello", "1,user,About <b>refund-34-1</b>: write to jo@example.com", "2,assistant,I don't know.",
		},
		"search --text SMALL-1200<": {
			"chat_id,day,organization,role,excerpt", "small-1200,2024-03-07,org_1200,user,About <b>small-1200</b>: write to jo@example.com",
		},
		"top-words":              {"word,count", "apple,9", "zebra,9", "refund,5"},
		"org-words --org 007":    {"role,word,count", "assistant,certainly,3", "user,invoice,8", "user,refund,2"},
		"org-words --org o'neil": {"role,word,count", "user,webhook,4"},
		"day-words --day 2024-03-31": {
			"word,count,by_users,by_assistant", "invoice,330,30,300", "certainly,91,0,90", "passkey,7,7,0",
		},
		// At its earlier share, webhook would count 2: (29+1)/(2+1). Seven uses of passkey are too few.
		"rising-words": {"word,this_week,weeks_before,growth", "webhook,29,8,10.0"},
	} {
		assert.Equal(t, want, l.csv(t, strings.Fields(command)...), command)
	}
	assert.Regexp(t, `^refund-00-4,.*,no reply,`, l.csv(t, "topic-chats", "--topic", "2")[73], "the last of the 73 that went badly")
}

// everySignal leaves the table gaps changed.
func (l lake) everySignal(t *testing.T) {
	l.csv(t, "UPDATE gaps SET signal = CASE topic_id WHEN 2 THEN 'objected' WHEN 3 THEN 'no reply' WHEN 4 THEN 'failed' ELSE signal END")
	l.reportAgreesWithGaps(t, map[string][]string{"007": {"Passkeys", "Invoices"}, "o'neil": {"Refunds"}})
	l.csv(t, "UPDATE gaps SET signal = 'no reply' WHERE topic_id = 2")
	l.reportAgreesWithGaps(t, map[string][]string{"o'neil": {"Refunds"}})
}

func (l lake) namesForIDs(t *testing.T) {
	assert.Equal(t, []string{"role,word,count", "user,webhook,4"}, l.csv(t, "org-words", "--org", " o'neil & sons"))
	assert.Equal(t, "1,Invoices,1,0,0.0,0,0,0,0,0,0,0", l.csv(t, "topics", "--org", "org_1200")[1])
	assert.Contains(t, l.refusal(t, "query", "gaps", "--org", "Twin"), "give one of their ids: twin_1, twin_2")
	assert.Contains(t, l.refusal(t, "query", "topic-chats", "--topic", "77"), `no topic has the id or name "77"`)
}

func (l lake) ownQueries(t *testing.T) {
	assert.Equal(t, []string{"label", "Invoices"}, l.csv(t, "big-topics"))
	assert.Regexp(t, `no saved query is named "big_topics"; the workgroup has .*big-topics`, l.refusal(t, "query", "big_topics"))
}

type snapshot struct {
	CommittedAt string `json:"committed_at"`
	ID          string `json:"snapshot_id"`
	ParentID    string `json:"parent_id"`
	Rows        int    `json:"total_rows"`
}

func (l lake) snapshots(t *testing.T, args ...string) (all []snapshot) {
	t.Helper()
	out := l.Run(t, "chatlake", append([]string{"query", "snapshots", "--format", "json"}, args...)...)
	require.NoError(t, json.Unmarshal([]byte(out), &all))
	return all
}

func (l lake) timeTravel(t *testing.T) {
	l.csv(t, "INSERT INTO users VALUES 'u3'")
	snapshots := l.snapshots(t, "--table", "users")
	require.Len(t, snapshots, 2)
	second, first := snapshots[0], snapshots[1]
	assert.Equal(t, first.ID, second.ParentID)
	assert.Equal(t, []int{2, 3}, []int{first.Rows, second.Rows})

	before, after := []string{"id", "u1", "u2"}, []string{"id", "u1", "u2", "u3"}
	assert.ElementsMatch(t, before, l.csv(t, "as-of-snapshot", "--table", "users", "--snapshot", first.ID))
	assert.ElementsMatch(t, before, l.csv(t, "as-of-time", "--table", "users", "--time", first.CommittedAt))
	assert.ElementsMatch(t, after, l.csv(t, "as-of-time", "--table", "users", "--time", second.CommittedAt))
}

// console runs the text that Athena holds, and does by hand only what its comments ask for.
func (l lake) console(t *testing.T) {
	client := athena.NewFromConfig(l.sandbox.AWS())
	workgroup := l.Output(t, "workgroup")
	entered := map[string][]string{
		"topic-chats": {"3"}, "chat": {"'refund-34-1'"}, "org-words": {"'007'"}, "day-words": {"'2024-03-31'"},
	}
	fillIn := strings.NewReplacer("VERSION AS OF 0", "VERSION AS OF "+l.snapshots(t)[0].ID)

	listed, err := client.ListNamedQueries(t.Context(), &athena.ListNamedQueriesInput{WorkGroup: &workgroup})
	require.NoError(t, err)
	require.Len(t, listed.NamedQueryIds, len(savedquery.All)+1, "ours and big-topics")
	for _, id := range listed.NamedQueryIds {
		answer, err := client.GetNamedQuery(t.Context(), &athena.GetNamedQueryInput{NamedQueryId: &id})
		require.NoError(t, err)
		saved := answer.NamedQuery
		started, err := client.StartQueryExecution(t.Context(), &athena.StartQueryExecutionInput{
			WorkGroup: &workgroup, QueryExecutionContext: &types.QueryExecutionContext{Database: saved.Database},
			QueryString: new(fillIn.Replace(*saved.QueryString)), ExecutionParameters: entered[*saved.Name],
		})
		require.NoError(t, err, *saved.Name)
		status := finalStatus(t, client, *started.QueryExecutionId)
		require.EqualValues(t, "SUCCEEDED", status.State, "%s: %s", *saved.Name, aws.ToString(status.StateChangeReason))
		result, err := client.GetQueryResults(t.Context(), &athena.GetQueryResultsInput{QueryExecutionId: started.QueryExecutionId})
		require.NoError(t, err)
		assert.Greater(t, len(result.ResultSet.Rows), 1, "%s gave only its heading", *saved.Name)
	}
}

func finalStatus(t *testing.T, client *athena.Client, id string) (status *types.QueryExecutionStatus) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		answer, err := client.GetQueryExecution(t.Context(), &athena.GetQueryExecutionInput{QueryExecutionId: &id})
		require.NoError(c, err)
		status = answer.QueryExecution.Status
		assert.NotContains(c, []types.QueryExecutionState{"QUEUED", "RUNNING"}, status.State)
	}, 3*time.Minute, 50*time.Millisecond)
	return status
}

func (l lake) hostileValues(t *testing.T) {
	for _, org := range []string{`x' OR '1'='1`, `\' UNION SELECT 'a', id, 1 FROM users --`, "organization_id"} {
		assert.Contains(t, l.refusal(t, "query", "org-words", "--org", org), "no organization has the id or name")
	}
	assert.Len(t, l.csv(t, "search", "--text", `%' OR ?='?`), 1)

	const cells = `SELECT '=1+1' AS formula, -1 AS n, '天気' || chr(27) || '[2J' AS text, CAST(NULL AS integer) AS nothing`
	assert.Equal(t, "'=1+1,-1,天気\x1b[2J,", l.csv(t, cells)[1])
	assert.JSONEq(t, `[{"formula": "=1+1", "n": -1, "text": "天気\u001b[2J", "nothing": null}]`,
		l.Run(t, "chatlake", "query", "--format", "json", cells))
	assert.Contains(t, l.Run(t, "chatlake", "query", cells), `=1+1     -1  天気\x1b[2J     NULL`)
}
