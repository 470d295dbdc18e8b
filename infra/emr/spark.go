package emr

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/config"
)

const (
	bundledIceberg = "/usr/share/aws/iceberg/lib/iceberg-spark3-runtime.jar"
	// By default the JVM spends half of a short run compiling code that Spark will not call again.
	laterCompilation = "-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=10000 " +
		"-XX:Tier4InvocationThreshold=200000 -XX:Tier4MinInvocationThreshold=20000 " +
		"-XX:Tier4CompileThreshold=400000 -XX:Tier4BackEdgeThreshold=400000"
)

// sparkDefaults is the whole Spark configuration. It belongs to the application, so that a job
// started by hand gets it too.
func sparkDefaults(args Args, lineage pulumi.StringMap) pulumi.StringMap {
	conf := pulumi.StringMap{
		"spark.jars": pulumi.String(bundledIceberg),
		// Python's S3 clients would otherwise start at us-east-1, which a worker may not reach.
		"spark.executorEnv.AWS_REGION": pulumi.String(args.Account.Region),
		// Spark's own pattern would let "apiKey" through to its UI and event log.
		"spark.redaction.regex": pulumi.String("(?i)secret|password|token|access[.]?key|api.?key"),
	}
	maps.Copy(conf, iceberg(args.WarehouseURI))
	maps.Copy(conf, workers(args.Compute))
	maps.Copy(conf, lineage)
	maps.Copy(conf, pulumi.ToStringMap(args.Compute.SparkConf))
	return conf
}

func iceberg(warehouseURI pulumi.StringInput) pulumi.StringMap {
	conf := pulumi.ToStringMap(map[string]string{
		"spark.sql.extensions":                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		"spark.sql.defaultCatalog":            "glue",
		"spark.sql.catalog.glue":              "org.apache.iceberg.spark.SparkCatalog",
		"spark.sql.catalog.glue.catalog-impl": "org.apache.iceberg.aws.glue.GlueCatalog",
		"spark.sql.catalog.glue.io-impl":      "org.apache.iceberg.aws.s3.S3FileIO",
	})
	conf["spark.sql.catalog.glue.warehouse"] = warehouseURI
	return conf
}

// workers replaces EMR's sizes, which fill a new account's whole quota and then ask for more.
func workers(c config.Compute) pulumi.StringMap {
	conf := map[string]string{
		"spark.executor.instances":                 "1",
		"spark.dynamicAllocation.initialExecutors": "1",
		"spark.dynamicAllocation.maxExecutors":     strconv.Itoa(c.MaxExecutors),
	}
	for role, worker := range map[string]config.Worker{"driver": c.Driver, "executor": c.Executor} {
		// Python runs outside the heap, and needs more than EMR's default tenth.
		overheadGB := (worker.MemoryGB + 3) / 4
		conf["spark."+role+".cores"] = strconv.Itoa(worker.Cores)
		conf["spark."+role+".memory"] = fmt.Sprintf("%dg", worker.MemoryGB-overheadGB)
		conf["spark."+role+".memoryOverhead"] = fmt.Sprintf("%dg", overheadGB)
		conf["spark."+role+".extraJavaOptions"] = laterCompilation
		conf["spark.emr-serverless."+role+".disk"] = fmt.Sprintf("%dG", c.DiskGB)
	}
	return pulumi.ToStringMap(conf)
}
