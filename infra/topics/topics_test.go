package topics_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/glue"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/emr"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/topics"
	"chatlake/infra/upload"
)

// deploy also registers a database whose location is the archive, to show what a user of it gets.
func deploy(change func(*topics.Args)) (*mocks.Stack, error) {
	stack := &mocks.Stack{}
	return stack, stack.Run(func(ctx *pulumi.Context) error {
		args := topics.Args{
			Account: account.Account{Partition: "aws"}, Name: "chatlake-test", AssetsDir: "../../assets",
			Application: emr.Target{ID: pulumi.String("app")}, Compute: config.Defaults().Compute, HasNetwork: true,
			CodeFolder: upload.Folder{Bucket: pulumi.String("lake"), Path: "code"}, LogsURI: pulumi.String("s3://logs/emr"),
		}
		change(&args)
		runtime, err := topics.New(ctx, "runtime", args)
		if err == nil && runtime.ArchiveURI != nil {
			_, err = glue.NewCatalogDatabase(ctx, "user", &glue.CatalogDatabaseArgs{LocationUri: runtime.ArchiveURI})
		}
		return err
	})
}

func mustDeploy(t *testing.T, change func(*topics.Args)) *mocks.Stack {
	t.Helper()
	stack, err := deploy(change)
	require.NoError(t, err)
	return stack
}

func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
	}
	return folder
}

func TestTheBuildWritesOnlyItsArchiveAndReadsNoData(t *testing.T) {
	const key = "arn:aws:kms:us-east-2:111122223333:key/lake"
	stack := mustDeploy(t, func(a *topics.Args) { a.KMSKeyARN = key })
	resources := map[string][]string{}
	for _, statement := range stack.One(t, ":RolePolicy").Statements(t, "policy") {
		for _, action := range statement.Action {
			resources[action] = append(resources[action], statement.Resource...)
		}
	}
	assert.Equal(t, []string{"arn:aws:s3:::lake/code/runtime/*"}, resources["s3:GetObject"])
	assert.Equal(t, []string{"arn:aws:s3:::lake/code/runtime/built/*", "arn:aws:s3:::logs/emr/*"}, resources["s3:PutObject"])
	for _, action := range []string{"s3:ListMultipartUploadParts", "s3:AbortMultipartUpload"} {
		assert.Equal(t, []string{"arn:aws:s3:::lake/code/runtime/built/*"}, resources[action], action)
	}
	assert.Equal(t, []string{key}, resources["kms:GenerateDataKey"])

	run, user := stack.One(t, ":JobRun"), stack.One(t, ":CatalogDatabase")
	assert.Contains(t, run.Get("arguments"), "--archive="+user.Get("locationUri").(string))
	assert.True(t, user.Needs(run))
}

func TestOnlyTheReleaseTheArchitectureAndTheModelCallForANewArchive(t *testing.T) {
	arguments := func(change func(*topics.Args)) any {
		return mustDeploy(t, change).One(t, ":JobRun").Get("arguments")
	}
	before := arguments(func(*topics.Args) {})
	assert.Equal(t, before, arguments(func(a *topics.Args) { a.Compute.MaxExecutors = 1 }))
	assert.NotEqual(t, before, arguments(func(a *topics.Args) { a.Compute.ReleaseLabel = "emr-7.13.0" }))
	assert.NotEqual(t, before, arguments(func(a *topics.Args) { a.Compute.Architecture = "ARM64" }))
	assert.Contains(t, arguments(func(a *topics.Args) { a.Settings.Model = "owner/model@main" }), "--model=owner/model@main")
}

func TestEachFileOfTheRecipeReachesTheBuildAndNamesTheArchive(t *testing.T) {
	flags := map[string]string{
		"topic-runtime.txt": "--requirements", "convert-model.py": "--converter", "convert-model.txt": "--converter-requirements",
	}
	files := append(slices.Collect(maps.Keys(flags)), "build-topic-runtime.py")
	folder := folderWith(t, files...)
	build := func() *mocks.Stack { return mustDeploy(t, func(a *topics.Args) { a.AssetsDir = folder }) }

	stack := build()
	for file, flag := range flags {
		assert.Contains(t, stack.One(t, ":JobRun").Get("arguments"), flag+"=s3://lake/"+stack.Object(t, file).Name)
	}
	for _, file := range files {
		before := stack.One(t, ":CatalogDatabase").Get("locationUri")
		require.NoError(t, os.WriteFile(filepath.Join(folder, file), []byte("edited"), 0o600))
		stack = build()
		assert.NotEqual(t, before, stack.One(t, ":CatalogDatabase").Get("locationUri"), file)
	}
}

func TestALocalModelIsUploadedForTheBuild(t *testing.T) {
	stack := mustDeploy(t, func(a *topics.Args) { a.Settings.Model = folderWith(t, "tokenizer.json", "onnx/model_quantized.onnx") })
	run, weights := stack.One(t, ":JobRun"), stack.Object(t, "model.onnx")
	assert.Contains(t, run.Get("arguments"), "--model=s3://lake/"+filepath.Dir(weights.Name))
	assert.True(t, run.Needs(stack.Object(t, "tokenizer.json")))

	_, err := deploy(func(a *topics.Args) { a.Settings.Model = folderWith(t, "tokenizer.json", "model.safetensors") })
	assert.ErrorContains(t, err, "must hold tokenizer.json, and onnx/")
}

func TestALocalArchiveNeedsNoBuild(t *testing.T) {
	stack := mustDeploy(t, func(a *topics.Args) {
		a.HasNetwork, a.Settings.Runtime = false, filepath.Join(folderWith(t, "mine.tar.gz"), "mine.tar.gz")
	})
	assert.Empty(t, stack.All(":JobRun"))
	assert.Equal(t, "s3://lake/"+stack.Object(t, "mine.tar.gz").Name, stack.One(t, ":CatalogDatabase").Get("locationUri"))
}

func TestWithTopicsOffOrNoNetworkThereIsNoArchive(t *testing.T) {
	assert.Len(t, mustDeploy(t, func(a *topics.Args) { a.Settings.Off = true }).All(""), 1)
	assert.Len(t, mustDeploy(t, func(a *topics.Args) { a.HasNetwork = false }).All(""), 1)
}

func TestTheKeyAndTheBoundaryAreCheckedAsSettingsAre(t *testing.T) {
	_, err := deploy(func(a *topics.Args) { a.KMSKeyARN, a.PermissionsBoundary = "*", "boundary" })
	assert.Regexp(t, `(?s)setting kmsKeyArn .*setting permissionsBoundary `, err)
}
