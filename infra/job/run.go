package job

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/assets"
	"chatlake/infra/internal/fingerprint"
	"chatlake/provider/sdk"
)

// describeRun gives the request that `pulumi up` and the schedule both start.
func describeRun(args Args) sdk.JobRunArgs {
	summaryURI := pulumi.Sprintf("%s/%s", args.SummaryURI, sdk.RunIDPlaceholder+".json")
	arguments := pulumi.StringArray{pulumi.Sprintf("--raw=%s", args.Raw.URI), pulumi.Sprintf("--summary=%s", summaryURI)}
	if args.Raw.ManifestURI != nil {
		arguments = append(arguments, pulumi.Sprintf("--manifest=%s", args.Raw.ManifestURI))
	}
	return sdk.JobRunArgs{
		ApplicationID:         args.Application.ID,
		SettingsID:            args.Application.SettingsID,
		ExecutionRoleARN:      args.ExecutionRoleARN,
		Name:                  pulumi.String(args.Name),
		EntryPoint:            args.Program.Script.URI,
		Arguments:             slices.Concat(arguments, args.Program.fileArguments(), args.Program.Arguments),
		SparkSubmitParameters: args.Program.submitParameters(),
		TimeoutMinutes:        pulumi.Int(args.Settings.Timeout()),
		LogURI:                args.LogsURI,
		SummaryURI:            summaryURI,
		Tags:                  pulumi.ToStringMap(args.Tags),
	}
}

// runOnChange runs the job whenever one of its triggers changes. A preview shows which one did.
func runOnChange(ctx *pulumi.Context, name string, args Args, request sdk.JobRunArgs, opts ...pulumi.ResourceOption) (*sdk.JobRun, error) {
	codeHash, err := args.Program.hash()
	if err != nil {
		return nil, err
	}
	settingsHash := pulumi.All(args.Application.Hash, args.Raw.URI, args.Program.Arguments, args.Program.Conf).
		ApplyT(func(values []any) (string, error) { return fingerprint.Of(values) }).(pulumi.StringOutput)

	triggers := pulumi.StringMap{"code": pulumi.String(codeHash), "settings": settingsHash}
	if args.Raw.Hash != "" {
		triggers["data"] = pulumi.String(args.Raw.Hash)
	} else {
		request.DataURI = args.Raw.URI
		request.DataSkips = pulumi.String(cmp.Or(args.Program.Skips, assets.HiddenPaths()))
		request.DataAdvice = pulumi.String(cmp.Or(args.Raw.Advice, "Upload your files there."))
	}
	if args.Settings.RunID != "" {
		triggers["runId"] = pulumi.String(args.Settings.RunID)
	}
	request.Triggers, request.Settings = triggers, pulumi.ToStringMap(args.Shown)
	return sdk.NewJobRun(ctx, name, &request, opts...)
}
