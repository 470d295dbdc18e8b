package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// reservedProperties are the Spark properties that sparkConf may not set, each with the reason.
var reservedProperties = []struct{ pattern, reason string }{
	{`spark\.(driver|executor)\.(cores|memory|memoryOverhead|memoryOverheadFactor)`, "use driverCores, driverMemoryGb, executorCores or executorMemoryGb"},
	{`spark\.executor\.instances|spark\.dynamicAllocation\.(enabled|(initial|min|max)Executors)`, "use maxExecutors, which is checked against the application's caps"},
	{`spark\.emr-serverless\.(driver|executor)\.disk`, "use workerDiskGb"},
	{`spark\.sql\.(defaultCatalog|extensions|catalog\.glue(\.(type|catalog-impl|io-impl|warehouse))?)`, "the job would not find its tables"},
	{`spark\.(master|submit\..*|archives|jars|jars\.packages)`, "the job would not find its code and libraries"},
	{`spark\.extraListeners|spark\.openlineage\.transport\..*`, "use lineageListener, lineageUrl, lineageApiKey or lineageTimeoutSeconds"},
	{`spark\.sql\.(shuffle\.partitions|session\.timeZone)`, "the job sets it itself"},
	{`spark\.redaction\.regex`, "it keeps the lineage key out of Spark's logs"},
}

func checkSparkConf(conf map[string]string) error {
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		for _, reserved := range reservedProperties {
			if whole(reserved.pattern).MatchString(key) {
				faults = append(faults, fmt.Errorf("setting sparkConf cannot set %s: %s", key, reserved.reason))
			}
		}
	}
	return errors.Join(faults...)
}
