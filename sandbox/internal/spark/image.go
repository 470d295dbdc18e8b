package spark

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"chatlake/sandbox/internal/awsapi"
)

const (
	bundledIceberg = "/usr/share/aws/iceberg/lib/iceberg-spark3-runtime.jar"
	// Runs are short and cores are few, so the optimizing compiler costs more than it gains.
	cheapJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
)

// workspace is one run's folder, and plays the part of EMR's image.
type workspace struct {
	*Engine
	job    Job
	dir    string
	keys   aws.Credentials
	caller awsapi.Caller
}

// download copies an object into the workspace, as the execution role.
func (w workspace) download(ctx context.Context, uri string) (string, error) {
	content, err := w.Objects.Get(ctx, w.caller, uri)
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", uri, err)
	}
	local := filepath.Join(w.dir, path.Base(uri))
	return local, os.WriteFile(local, content, 0o600)
}

// jobJars takes the jars and packages out of conf and gives their local paths.
func (w workspace) jobJars(ctx context.Context, conf Conf) ([]string, error) {
	var jars []string
	for _, uri := range conf.take("spark.jars") {
		local := w.jar("iceberg-spark-runtime-3.5_2.12")
		if uri != bundledIceberg {
			var err error
			if local, err = w.download(ctx, uri); err != nil {
				return nil, err
			}
		}
		jars = append(jars, local)
	}
	for _, coordinates := range conf.take("spark.jars.packages") {
		if !w.job.HasNetwork {
			return nil, fmt.Errorf("unresolved dependency %s: an application without subnets cannot reach Maven", coordinates)
		}
		if !slices.Contains(w.Packages, coordinates) {
			return nil, fmt.Errorf("unresolved dependency %s: the sandbox has only those of tools/jars.txt", coordinates)
		}
		jars = append(jars, w.jar(strings.Split(coordinates, ":")[1]))
	}
	return jars, nil
}

func (w workspace) jar(artifact string) string { return filepath.Join(w.Jars, artifact+".jar") }

// localize makes conf run in one JVM, against the sandbox.
func (w workspace) localize(conf Conf, jars, pyFiles []string) {
	// Only what EMR's image always has is on the system class path. Spark's child class loader takes the rest.
	classPath := []string{w.jar("hadoop-aws"), w.jar("aws-java-sdk-bundle"), w.jar("iceberg-aws-bundle")}
	for _, key := range slices.Collect(maps.Keys(conf)) {
		if catalog, ok := strings.CutSuffix(key, ".catalog-impl"); ok {
			conf[catalog+".glue.endpoint"], conf[catalog+".s3.endpoint"] = w.Endpoint, w.Endpoint
			conf[catalog+".s3.path-style-access"] = "true"
		}
	}
	maps.Copy(conf, Conf{
		"spark.master":                  "local[2]",
		"spark.jars":                    strings.Join(jars, ","),
		"spark.submit.pyFiles":          strings.Join(pyFiles, ","),
		"spark.driver.memory":           "3g",
		"spark.driver.host":             "127.0.0.1",
		"spark.driver.bindAddress":      "127.0.0.1",
		"spark.driver.extraClassPath":   strings.Join(append(w.log4jOfSpark(), classPath...), ":"),
		"spark.driver.extraJavaOptions": fmt.Sprintf("%s -Djava.io.tmpdir=%q %s", cheapJVM, w.dir, conf["spark.driver.extraJavaOptions"]),
		"spark.local.dir":               w.dir,
		"spark.ui.enabled":              "false",

		"spark.hadoop.fs.s3.impl":                      "org.apache.hadoop.fs.s3a.S3AFileSystem",
		"spark.hadoop.fs.s3a.endpoint":                 w.Endpoint,
		"spark.hadoop.fs.s3a.endpoint.region":          w.job.Scope.Region,
		"spark.hadoop.fs.s3a.path.style.access":        "true",
		"spark.hadoop.fs.s3a.buffer.dir":               w.dir,
		"spark.hadoop.fs.s3a.aws.credentials.provider": "com.amazonaws.auth.EnvironmentVariableCredentialsProvider",
	})
}

// wayOut matches the variables by which this machine reaches package indexes and model hubs.
var wayOut = regexp.MustCompile(`^(PIP_\w+|HF_ENDPOINT|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|(?i:https_proxy|no_proxy))=`)

// environment is all that the driver gets. Of the sandbox's own environment, a run with a network gets the way out.
func (w workspace) environment(conf Conf) []string {
	env := []string{
		"PATH=" + filepath.Join(w.ToolEnv, "bin") + ":/usr/bin:/bin", "HOME=" + w.dir, "TMPDIR=" + w.dir, "LANG=C.UTF-8", "TZ=UTC",
		"JAVA_HOME=" + filepath.Join(w.ToolEnv, "lib", "jvm"), "PYSPARK_PYTHON=" + w.python(), "PYTHONUNBUFFERED=1",
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LAUNCHER_OPTS=" + cheapJVM, "SERVERLESS_EMR_JOB_ID=" + w.job.ID,
		"AWS_REGION=" + w.job.Scope.Region, "AWS_ACCESS_KEY_ID=" + w.keys.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY=" + w.keys.SecretAccessKey, "AWS_SESSION_TOKEN=" + w.keys.SessionToken,
	}
	for _, variable := range os.Environ() {
		if w.job.HasNetwork && wayOut.MatchString(variable) {
			env = append(env, variable)
		}
	}
	for key, value := range conf {
		if name, ok := strings.CutPrefix(key, "spark.emr-serverless.driverEnv."); ok {
			env = append(env, name+"="+value)
		}
	}
	return append(env, "AWS_ENDPOINT_URL="+w.Endpoint, "AWS_EC2_METADATA_DISABLED=true")
}

// log4jOfSpark must precede the copy in iceberg-aws-bundle, which would start each run's output with a warning.
func (w workspace) log4jOfSpark() []string {
	jars, _ := fs.Glob(os.DirFS(w.ToolEnv), "lib/python*/site-packages/pyspark/jars/log4j-api-*.jar") // The pattern is valid.
	for i, jar := range jars {
		jars[i] = filepath.Join(w.ToolEnv, jar)
	}
	return jars
}

func (w workspace) python() string { return filepath.Join(w.ToolEnv, "bin", "python") }
