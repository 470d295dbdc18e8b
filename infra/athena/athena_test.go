package athena_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/assets"
	"chatlake/infra/athena"
	"chatlake/infra/internal/mocks"
	"chatlake/internal/savedquery"
)

func deploy(t *testing.T, readers assets.Readers) *mocks.Stack {
	t.Helper()
	return mocks.Run(t, func(ctx *pulumi.Context) error {
		_, err := athena.New(ctx, "queries", athena.Args{
			Name:           "chatlake-test",
			Database:       pulumi.String("chatlake_test"),
			ResultsURI:     pulumi.String("s3://results/owner/"),
			ScanLimitBytes: 5 << 30,
			Readers:        readers,
		}, pulumi.Protect(true))
		return err
	})
}

func TestWorkgroupEnforcesEncryptedResultsAndTheScanLimit(t *testing.T) {
	stack := deploy(t, assets.Owners)
	stack.RequireAllUnder(t, "chatlake:athena:Workgroup")

	workgroup := stack.One(t, "workgroup:Workgroup")
	for path, want := range map[string]any{
		"name":         "chatlake-test",
		"forceDestroy": true,
		"configuration.enforceWorkgroupConfiguration":                                true,
		"configuration.bytesScannedCutoffPerQuery":                                   float64(5 << 30),
		"configuration.engineVersion.selectedEngineVersion":                          "Athena engine version 3",
		"configuration.resultConfiguration.outputLocation":                           "s3://results/owner/",
		"configuration.resultConfiguration.encryptionConfiguration.encryptionOption": "SSE_S3",
	} {
		assert.Equal(t, want, workgroup.Get(path), path)
	}
}

func TestEveryQueryIsSavedInTheWorkgroupAndCanBeReplaced(t *testing.T) {
	stack := deploy(t, assets.Owners)
	workgroup := stack.One(t, "workgroup:Workgroup")

	require.Len(t, stack.All(":NamedQuery"), len(savedquery.All))
	for _, query := range savedquery.All {
		saved := stack.Named(t, ":NamedQuery", "queries-"+query.Name)
		assert.Equal(t, query.Name, saved.Get("name"))
		assert.Equal(t, query.ConsoleSQL(), saved.Get("query"))
		assert.Equal(t, "chatlake_test", saved.Get("database"))
		assert.Equal(t, "chatlake-test", saved.Get("workgroup"))
		assert.True(t, saved.Needs(workgroup))
		assert.Equal(t, new(false), saved.Protect)
	}
}

func TestAnalystsGetWhatTheyCanRun(t *testing.T) {
	var names []any
	for _, saved := range deploy(t, assets.Analysts).All(":NamedQuery") {
		names = append(names, saved.Get("name"))
		assert.NotRegexp(t, `FROM "?(organizations|users|chat_conversations|rejected_rows)`, saved.Get("query"))
	}
	assert.ElementsMatch(t, []any{"gaps", "topics", "rising-topics"}, names)
}

func TestTheKeyIsCheckedAsTheSettingIs(t *testing.T) {
	err := new(mocks.Stack).Run(func(ctx *pulumi.Context) error {
		_, err := athena.New(ctx, "queries", athena.Args{ScanLimitBytes: 1 << 30, KMSKeyARN: "alias/lake"})
		return err
	})
	require.ErrorContains(t, err, "the ARN of a KMS key")
}
