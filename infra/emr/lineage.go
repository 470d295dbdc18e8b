package emr

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/upload"
)

// Before 1.46, the listener cannot name an Iceberg table in Glue.
const listenerPackage = "io.openlineage:openlineage-spark_2.12:1.53.0"

// provideLineage stores what OpenLineage needs in AWS, and returns its Spark properties.
func provideLineage(ctx *pulumi.Context, name string, args Args, applicationARN pulumi.StringOutput, parent pulumi.Resource) (pulumi.StringMap, error) {
	// The key comes and goes in a protected stack too. The settings depend on it, which keeps it from `destroy`.
	keyReference, err := storeAPIKey(ctx, name, args, applicationARN, pulumi.Composite(pulumi.Parent(parent), pulumi.Protect(false)))
	if err != nil {
		return nil, fmt.Errorf("storing the lineage key: %w", err)
	}
	conf := destinations(args, keyReference)
	if args.Lineage.NoListener {
		return conf, nil
	}

	jar := upload.File{Path: args.Lineage.Jar}
	if jar.Path != "" {
		if err := args.CodeFolder.Sub(name).Store(ctx, []*upload.File{&jar}, pulumi.Parent(parent)); err != nil {
			return nil, fmt.Errorf("uploading the listener: %w", err)
		}
	}
	switch {
	case jar.URI != nil:
		conf["spark.jars"] = pulumi.Sprintf("%s,%s", bundledIceberg, jar.URI)
	case args.SubnetIDs != nil:
		conf["spark.jars.packages"] = pulumi.String(listenerPackage)
	default:
		_ = ctx.Log.Info("The lineage listener is off: with network none, it must come from lineageJar.", &pulumi.LogArgs{Resource: parent})
		return conf, nil
	}
	maps.Copy(conf, pulumi.ToStringMap(map[string]string{
		"spark.extraListeners":                 "io.openlineage.spark.agent.OpenLineageSparkListener",
		"spark.openlineage.capturedProperties": "spark.sql.defaultCatalog",
	}))
	return conf, nil
}

// destinations say where events go, and how they name things. A job's own event follows them too.
func destinations(args Args, keyReference pulumi.StringInput) pulumi.StringMap {
	conf := pulumi.ToStringMap(map[string]string{
		"spark.openlineage.namespace": args.Name,
		// Events always reach the driver's log, from which `chatlake report` draws its graph.
		"spark.openlineage.transport.type":                "composite",
		"spark.openlineage.transport.transports.log.type": "console",
		// Without these, the listener asks the instance metadata service and STS.
		"spark.emr-serverless.driverEnv.AWS_REGION": args.Account.Region,
		"spark.glue.accountId":                      args.Account.ID,
	})
	const receiver = "spark.openlineage.transport.transports.receiver."
	if address := args.Lineage.URL; address != nil {
		conf[receiver+"type"] = pulumi.String("http")
		conf[receiver+"url"] = pulumi.String(address.Scheme + "://" + address.Host)
		// The listener would add the usual path too, but it takes a final slash for a path.
		conf[receiver+"endpoint"] = pulumi.String(cmp.Or(strings.TrimRight(address.EscapedPath(), "/"), "/api/v1/lineage"))
		conf[receiver+"timeoutInMillis"] = pulumi.String(strconv.Itoa(args.Lineage.Timeout() * 1000))
	}
	if keyReference != nil {
		conf[receiver+"auth.type"] = pulumi.String("api_key")
		conf[receiver+"auth.apiKey"] = keyReference
	}
	return conf
}
