package topics

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/internal/fingerprint"
	"chatlake/infra/internal/role"
	"chatlake/infra/policy"
	"chatlake/infra/upload"
	"chatlake/internal/s3uri"
	"chatlake/provider/sdk"
)

const (
	// builtFolder is the only place that the build can write to, besides its logs.
	builtFolder    = "built"
	timeoutMinutes = 30
)

// build runs the build script on the application itself, so that pip picks the wheels for the workers'
// Python and processor. It returns the archive's URI.
func build(ctx *pulumi.Context, name string, args Args, opt pulumi.ResourceOption) (pulumi.StringInput, error) {
	script := upload.File{Path: filepath.Join(args.AssetsDir, "build-topic-runtime.py")}
	pins := upload.File{Path: filepath.Join(args.AssetsDir, "topic-runtime.txt")}
	converter := upload.File{Path: filepath.Join(args.AssetsDir, "convert-model.py")}
	converterPins := upload.File{Path: filepath.Join(args.AssetsDir, "convert-model.txt")}
	// Files that are stored together share one hash, so the script's stands for all four.
	if err := args.CodeFolder.Store(ctx, []*upload.File{&script, &pins, &converter, &converterPins}, opt); err != nil {
		return nil, err
	}
	model, err := provideModel(ctx, args, opt)
	if err != nil {
		return nil, err
	}
	version, err := fingerprint.Of([]string{script.Hash, model.Hash, args.Compute.ReleaseLabel, args.Compute.Architecture})
	if err != nil {
		return nil, err
	}
	archiveURI := pulumi.Sprintf("%s/%s.tar.gz", args.CodeFolder.Sub(builtFolder).URI(), version)
	arguments := pulumi.StringArray{
		pulumi.Sprintf("--requirements=%s", pins.URI), pulumi.Sprintf("--archive=%s", archiveURI),
		pulumi.Sprintf("--converter=%s", converter.URI), pulumi.Sprintf("--converter-requirements=%s", converterPins.URI),
	}
	if model.URI != nil {
		arguments = append(arguments, pulumi.Sprintf("--model=%s", model.URI))
	}

	roleARN, err := role.New(ctx, name, role.Args{
		Prefix:              args.Name + "-build-",
		Description:         "Builds the runtime for chatlake's topics",
		Trust:               policy.TrustService("emr-serverless.amazonaws.com", args.Account.ID),
		Policy:              buildPolicy(args),
		PermissionsBoundary: args.PermissionsBoundary,
	}, opt)
	if err != nil {
		return nil, err
	}
	run, err := sdk.NewJobRun(ctx, name, &sdk.JobRunArgs{
		ApplicationID:         args.Application.ID,
		SettingsID:            args.Application.SettingsID,
		ExecutionRoleARN:      roleARN,
		Name:                  pulumi.String(args.Name + "-build"),
		EntryPoint:            script.URI,
		Arguments:             arguments,
		SparkSubmitParameters: pulumi.String("--conf spark.openlineage.disabled=true"),
		TimeoutMinutes:        pulumi.Int(timeoutMinutes),
		LogURI:                args.LogsURI,
		Tags:                  pulumi.ToStringMap(args.Tags),
	}, opt)
	if err != nil {
		return nil, err
	}
	return pulumi.StringArray{archiveURI, run.JobRunID}.ToStringArrayOutput().Index(pulumi.Int(0)), nil
}

// provideModel returns the model as the script takes it: nothing for the default, a name, or an uploaded folder.
func provideModel(ctx *pulumi.Context, args Args, opt pulumi.ResourceOption) (upload.File, error) {
	model := args.Settings.Model
	if model == "" {
		return upload.File{}, nil
	}
	if info, err := os.Stat(model); err != nil || !info.IsDir() {
		return upload.File{URI: pulumi.String(model), Hash: model}, nil //nolint:nilerr // What is no folder is a name.
	}
	weights := upload.File{Path: firstFile(model, "onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"), Name: "model.onnx"}
	tokenizer := upload.File{Path: firstFile(model, "tokenizer.json")}
	if weights.Path == "" || tokenizer.Path == "" {
		return upload.File{}, fmt.Errorf("setting topicModel is the folder %q, which must hold tokenizer.json, "+
			"and onnx/model_quantized.onnx, onnx/model.onnx or model.onnx", model)
	}
	if err := args.CodeFolder.Store(ctx, []*upload.File{&weights, &tokenizer}, opt); err != nil {
		return upload.File{}, err
	}
	folder := weights.URI.ToStringOutput().ApplyT(func(uri string) string { return strings.TrimSuffix(uri, "/"+weights.Name) })
	return upload.File{URI: folder.(pulumi.StringOutput), Hash: weights.Hash}, nil
}

func firstFile(folder string, names ...string) string {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// buildPolicy gives the build no conversation and no table, since it is the one run that fetches code from outside.
func buildPolicy(args Args) pulumi.StringOutput {
	return pulumi.StringArray{args.CodeFolder.URI(), args.LogsURI}.ToStringArrayOutput().ApplyT(func(uris []string) (string, error) {
		bucket, folder := s3uri.Split(uris[0])
		allow := func(sid, resource string, actions ...string) policy.Statement {
			return policy.Statement{Sid: sid, Effect: policy.Allow, Action: actions, Resource: []string{args.Account.S3ARN(resource)}}
		}
		statements := []policy.Statement{
			// Unconditional, since S3 says that a key is absent only to those who may list its bucket.
			allow("FindFiles", bucket, "s3:ListBucket"),
			allow("ReadRecipe", path.Join(bucket, folder, "*"), "s3:GetObject"),
			// Hadoop hands a local file to the AWS SDK's transfer manager, which lists the parts of each large upload.
			allow("WriteArchive", path.Join(bucket, folder, builtFolder, "*"),
				"s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"),
			allow("WriteLogs", path.Join(s3uri.Split(uris[1]))+"/*", "s3:PutObject"),
		}
		return policy.Document(append(statements, policy.UseKey("UseLakeKey", args.KMSKeyARN)...)...)
	}).(pulumi.StringOutput)
}
