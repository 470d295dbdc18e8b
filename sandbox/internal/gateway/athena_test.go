package gateway_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
	"github.com/stretchr/testify/require"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/box"
)

type workgroup struct {
	*athena.Client
	name string // also its bucket and database
}

func newWorkgroup(t *testing.T) workgroup {
	t.Helper()
	w := workgroup{Client: athena.NewFromConfig(admin()), name: newBucket(t)}
	_, err := w.CreateWorkGroup(t.Context(), &athena.CreateWorkGroupInput{Name: &w.name, Configuration: &types.WorkGroupConfiguration{
		ResultConfiguration: &types.ResultConfiguration{OutputLocation: new("s3://" + w.name + "/results/")},
	}})
	require.NoError(t, err)
	require.NoError(t, sandbox.Moto.JSON(t.Context(), box.Home, "glue", "CreateDatabase",
		awsapi.Object{"DatabaseInput": awsapi.Object{"Name": w.name, "LocationUri": "s3://" + w.name + "/warehouse"}}, new(any)))
	return w
}

func (w workgroup) start(t *testing.T, sql string, parameters ...string) *string {
	t.Helper()
	started, err := w.StartQueryExecution(t.Context(), &athena.StartQueryExecutionInput{
		WorkGroup: &w.name, QueryString: &sql, ExecutionParameters: parameters,
		QueryExecutionContext: &types.QueryExecutionContext{Database: &w.name},
	})
	require.NoError(t, err)
	return started.QueryExecutionId
}

func (w workgroup) await(t *testing.T, id *string, state types.QueryExecutionState) (execution *types.QueryExecution) {
	t.Helper()
	require.Eventually(t, func() bool {
		got, err := w.GetQueryExecution(t.Context(), &athena.GetQueryExecutionInput{QueryExecutionId: id})
		if err != nil {
			return false
		}
		execution = got.QueryExecution
		return execution.Status.State == state || execution.Status.CompletionDateTime != nil
	}, 10*time.Minute, 50*time.Millisecond)
	require.Equal(t, state, execution.Status.State, aws.ToString(execution.Status.StateChangeReason))
	return execution
}

func TestResultsComeInPagesWithOneHeader(t *testing.T) {
	w := newWorkgroup(t)
	id := w.start(t, "-- it's a comment\nSELECT n, ? AS bound, NULL AS nothing FROM UNNEST(sequence(1, 1001)) AS t(n) ORDER BY n;", "'o''clock'")
	w.await(t, id, "SUCCEEDED")
	var lines []string
	var sizes []int
	for pages := athena.NewGetQueryResultsPaginator(w, &athena.GetQueryResultsInput{QueryExecutionId: id}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		require.NoError(t, err)
		sizes = append(sizes, len(page.ResultSet.Rows))
		first := page.ResultSet.Rows[0].Data
		lines = append(lines, *first[0].VarCharValue+" "+*first[1].VarCharValue)
		require.Equal(t, len(sizes) > 1, first[2].VarCharValue == nil)
	}
	require.Equal(t, []int{1000, 2}, sizes)
	require.Equal(t, []string{"n bound", "1000 o'clock"}, lines)

	_, err := w.DeleteWorkGroup(t.Context(), &athena.DeleteWorkGroupInput{WorkGroup: &w.name})
	refused(t, err, "InvalidRequestException", "not empty")
	_, err = w.DeleteWorkGroup(t.Context(), &athena.DeleteWorkGroupInput{WorkGroup: &w.name, RecursiveDeleteOption: new(true)})
	require.NoError(t, err)
}

func TestAStoppedQueryFreesTheEngine(t *testing.T) {
	w := newWorkgroup(t)
	numbers := "UNNEST(sequence(1, 10000))"
	id := w.start(t, "SELECT sum(a * b % c) FROM "+numbers+" x(a), "+numbers+" y(b), "+numbers+" z(c)")
	w.await(t, id, "RUNNING")
	_, err := w.StopQueryExecution(t.Context(), &athena.StopQueryExecutionInput{QueryExecutionId: id})
	require.NoError(t, err)
	w.await(t, id, "CANCELLED")
	_, err = w.GetQueryResults(t.Context(), &athena.GetQueryResultsInput{QueryExecutionId: id})
	refused(t, err, "InvalidRequestException", "CANCELLED")
	w.await(t, w.start(t, "SELECT 1"), "SUCCEEDED")
}

func TestCreateTableAsTakesNoTimeZone(t *testing.T) {
	w := newWorkgroup(t)
	const moment = "TIMESTAMP '2026-01-01 10:00:00 UTC'"
	failed := w.await(t, w.start(t, "CREATE TABLE zoned WITH (format = 'PARQUET') AS SELECT "+moment+" AS at -- as it is"), "FAILED")
	require.Contains(t, *failed.Status.StateChangeReason, "Unsupported Hive type")
	w.await(t, w.start(t, "CREATE TABLE plain AS SELECT CAST("+moment+" AS timestamp(3)) AS at"), "SUCCEEDED")
}

func TestBoto3CallsTheRESTRoutes(t *testing.T) {
	const script = `
import boto3, sys, time
athena, name = boto3.client("athena"), sys.argv[1]
arn = "arn:aws:athena:us-east-2:123456789012:workgroup/" + name
athena.tag_resource(ResourceARN=arn, Tags=[{"Key": "a", "Value": "1"}, {"Key": "b", "Value": "2"}])
athena.untag_resource(ResourceARN=arn, TagKeys=["a"])
print(athena.list_tags_for_resource(ResourceARN=arn)["Tags"])
id = athena.start_query_execution(WorkGroup=name, QueryString="VALUES 7, 8", QueryExecutionContext={"Database": name})["QueryExecutionId"]
while athena.get_query_execution(QueryExecutionId=id)["QueryExecution"]["Status"]["State"] in ("QUEUED", "RUNNING"):
    time.sleep(0.1)
print(athena.get_query_results(QueryExecutionId=id, MaxResults=2)["ResultSet"]["Rows"][-1])
athena.delete_work_group(WorkGroup=name, RecursiveDeleteOption=True)
try:
    athena.get_work_group(WorkGroup=name)
except athena.exceptions.InvalidRequestException:
    print("gone")
`
	output, err := command("python", "-c", script, newWorkgroup(t).name)
	require.NoError(t, err, output)
	require.Equal(t, "[{'Key': 'b', 'Value': '2'}]\n{'Data': [{'VarCharValue': '7'}]}\ngone\n", output)
}

func TestAQueryReadsAsItsCaller(t *testing.T) {
	w := newWorkgroup(t)
	for _, table := range []string{"open", "no_files", "no_entry"} {
		w.await(t, w.start(t, "CREATE TABLE "+table+" AS SELECT 1 AS n"), "SUCCEEDED")
	}
	role := newRole(t, "/chatlake/", emrTrust, strings.NewReplacer("NAME", w.name, "glue/", glueARN, "s3/", "arn:aws:s3:::").Replace(strings.Join([]string{
		allow("athena:StartQueryExecution athena:GetQueryExecution", "arn:aws:athena:us-east-2:123456789012:workgroup/NAME"),
		allow("glue:GetDatabase glue:GetTable", "glue/catalog glue/database/NAME glue/table/NAME/open glue/table/NAME/no_files"),
		allow("s3:GetObject", "s3/NAME/warehouse/open* s3/NAME/warehouse/no_entry*"),
		allow("s3:GetBucketLocation s3:PutObject", "s3/NAME s3/NAME/results/*"),
	}, ",")))
	w.Client = athena.NewFromConfig(as(sandbox.Gateway.Access.Issue(role)))

	id := w.start(t, "SELECT n FROM awsdatacatalog.\""+w.name+"\".open")
	require.Positive(t, *w.await(t, id, "SUCCEEDED").Statistics.DataScannedInBytes)
	w.await(t, w.start(t, `SELECT * FROM "open$snapshots"`), "SUCCEEDED")
	require.Contains(t, *w.await(t, w.start(t, "SELECT n FROM no_files"), "FAILED").Status.StateChangeReason, "s3:GetObject")
	require.Contains(t, *w.await(t, w.start(t, "SELECT n FROM no_entry"), "FAILED").Status.StateChangeReason, "glue:GetTable")
	_, err := w.GetQueryResults(t.Context(), &athena.GetQueryResultsInput{QueryExecutionId: id})
	refused(t, err, "AccessDeniedException", "athena:GetQueryResults")
}
