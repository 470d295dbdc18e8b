package lake_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"chatlake/infra/account"
	"chatlake/infra/config"
	"chatlake/infra/internal/mocks"
	"chatlake/infra/lake"
	"chatlake/infra/policy"
)

type files = map[string]string

func folder(t *testing.T, sets ...files) string {
	t.Helper()
	all, dir := files{}, t.TempDir()
	for _, set := range sets {
		maps.Copy(all, set)
	}
	for name, content := range all {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func tryLake(t *testing.T, args lake.Args) (stack *mocks.Stack, made *lake.Lake, err error) {
	t.Helper()
	args.Account, args.Prefix = account.Account{Partition: "aws"}, "chatlake-test"
	args.Reads = config.Job{}.Reads
	stack = &mocks.Stack{}
	err = stack.Run(func(ctx *pulumi.Context) (err error) {
		made, err = lake.New(ctx, "lake", args)
		return err
	})
	return stack, made, err
}

func newLake(t *testing.T, args lake.Args) (*mocks.Stack, *lake.Lake) {
	t.Helper()
	stack, made, err := tryLake(t, args)
	require.NoError(t, err)
	return stack, made
}

func TestEveryBucketIsPrivateEncryptedAndTLSOnly(t *testing.T) {
	stack, _ := newLake(t, lake.Args{})
	stack.RequireAllUnder(t, "chatlake:lake:Lake")
	require.Len(t, stack.All(":BucketV2"), 3)
	for _, bucket := range stack.All(":BucketV2") {
		assert.Equal(t, false, bucket.Get("forceDestroy"))
		assert.Contains(t, bucket.IgnoreChanges, "bucketPrefix")

		block := stack.Named(t, ":BucketPublicAccessBlock", bucket.Name)
		for _, flag := range []string{"blockPublicAcls", "blockPublicPolicy", "ignorePublicAcls", "restrictPublicBuckets"} {
			assert.Equal(t, true, block.Get(flag), flag)
		}
		encryption := stack.Named(t, ":BucketServerSideEncryptionConfigurationV2", bucket.Name)
		assert.Equal(t, "AES256", encryption.Get("rules[0].applyServerSideEncryptionByDefault.sseAlgorithm"))

		arn := "arn:aws:s3:::" + bucket.Name + "-bucket"
		deny := stack.Named(t, ":BucketPolicy", bucket.Name).Statements(t, "policy")[0]
		assert.Equal(t, policy.Deny, deny.Effect)
		assert.Equal(t, []string{arn, arn + "/*"}, deny.Resource)
		assert.Equal(t, []string{"false"}, deny.Condition["Bool"]["aws:SecureTransport"])
	}
}

func TestLifecycleRulesExpireOldVersionsButNoLiveData(t *testing.T) {
	stack, _ := newLake(t, lake.Args{})
	assert.Equal(t, "Enabled", stack.Named(t, ":BucketVersioningV2", "lake").Get("versioningConfiguration.status"))

	lifecycle := stack.Named(t, ":BucketLifecycleConfigurationV2", "lake")
	oldVersionDays := map[any]any{}
	for i := range lifecycle.Get("rules").([]any) {
		rule := fmt.Sprintf("rules[%d].", i)
		if lifecycle.Get(rule+"filter.prefix") != "summary/" {
			assert.Nil(t, lifecycle.Get(rule+"expiration.days"))
		}
		assert.Nil(t, lifecycle.Get(rule+"transitions"))
		oldVersionDays[lifecycle.Get(rule+"filter.prefix")] = lifecycle.Get(rule + "noncurrentVersionExpiration.noncurrentDays")
	}
	assert.EqualValues(t, 30, oldVersionDays["raw/"])
	assert.EqualValues(t, 3, oldVersionDays["warehouse/"])
	for _, other := range stack.All("") {
		assert.False(t, other.Needs(lifecycle), "%s waits for the lifecycle rules", other.Name)
	}
}

func TestResultsExpireButATableThatAQueryMadeDoesNot(t *testing.T) {
	stack, _ := newLake(t, lake.Args{})
	lifecycle := stack.Named(t, ":BucketLifecycleConfigurationV2", "lake-results")
	expires := func(key string) bool {
		for i := range lifecycle.Get("rules").([]any) {
			rule := fmt.Sprintf("rules[%d].", i)
			if lifecycle.Get(rule+"expiration.days") != nil && strings.HasPrefix(key, lifecycle.Get(rule+"filter.prefix").(string)) {
				return true
			}
		}
		return false
	}
	for _, key := range []string{"queries/0c1d.csv", "queries/f9e8.csv.metadata", "analysts/a.csv", "chat-readers/7.csv"} {
		assert.True(t, expires(key), key)
	}
	assert.False(t, expires("queries/tables/0c1d/data.parquet"))
}

func TestALocalFolderIsUploadedBeforeItsManifest(t *testing.T) {
	exports := files{"Users.CSV": "a", "chat_conversations/day 1.csv.gz": "b"}
	upload := func(extra files) (*mocks.Stack, *lake.Lake) {
		return newLake(t, lake.Args{Data: config.Data{Dir: folder(t, exports, extra)}})
	}
	stack, made := upload(files{".env": "private", "_old/users.csv": "c", "salaries.csv": "d", "users/notes.txt": "e"})

	manifest := stack.Object(t, "raw-dir.json")
	list, err := base64.StdEncoding.DecodeString(manifest.Get("contentBase64").(string))
	require.NoError(t, err)
	assert.JSONEq(t, `["Users.CSV", "chat_conversations/day 1.csv.gz"]`, string(list))
	assert.Len(t, stack.All(":BucketObjectv2"), 3, "two exports and the manifest")
	for name := range exports {
		object := stack.Named(t, ":BucketObjectv2", "lake/raw-dir/"+name)
		assert.True(t, manifest.Needs(object))
		assert.Equal(t, new(false), object.Protect)
	}

	_, elsewhere := upload(nil)
	_, edited := upload(files{"Users.CSV": "edited"})
	assert.Equal(t, made.Raw.Hash, elsewhere.Raw.Hash)
	assert.NotEqual(t, made.Raw.Hash, edited.Raw.Hash)
}

func TestOtherSourcesUploadNoData(t *testing.T) {
	for _, data := range []config.Data{{}, {URI: "s3://theirs/exports"}} {
		stack, made := newLake(t, lake.Args{Data: data})
		assert.Empty(t, stack.All(":BucketObjectv2"))
		assert.Empty(t, made.Raw.Hash)
	}
}

func TestTheWrongFolderIsRefused(t *testing.T) {
	_, _, err := tryLake(t, lake.Args{Data: config.Data{Dir: folder(t, files{"users.xlsx": ""})}})
	require.ErrorContains(t, err, "rawDir")
	require.ErrorContains(t, err, `no file that the job reads (see docs/your-data.md). Found: ["users.xlsx"]`)

	many := files{}
	for i := range 1001 {
		many[fmt.Sprintf("users/%d.csv", i)] = ""
	}
	_, _, err = tryLake(t, lake.Args{Data: config.Data{Dir: folder(t, many)}})
	assert.ErrorContains(t, err, "more than 1000 files")
}
