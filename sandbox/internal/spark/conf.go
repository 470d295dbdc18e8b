package spark

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Conf is a Spark configuration.
type Conf map[string]string

var propertyOfOption = map[string]string{
	"--py-files": "spark.submit.pyFiles", "--jars": "spark.jars", "--packages": "spark.jars.packages",
	"--driver-cores": "spark.driver.cores", "--driver-memory": "spark.driver.memory", "--name": "spark.app.name",
	"--executor-cores": "spark.executor.cores", "--executor-memory": "spark.executor.memory",
	"--num-executors": "spark.executor.instances", "--archives": "spark.archives",
}

// ParseParameters reads a run's sparkSubmitParameters.
func ParseParameters(parameters string) (Conf, error) {
	words, err := shellquote.Split(parameters)
	if err != nil {
		return nil, fmt.Errorf("reading sparkSubmitParameters: %w", err)
	}
	conf := Conf{}
	for pair := range slices.Chunk(words, 2) {
		if len(pair) < 2 {
			return nil, fmt.Errorf("option %s has no value", pair[0])
		}
		if key, value, ok := strings.Cut(pair[1], "="); ok && pair[0] == "--conf" {
			conf[key] = value
		} else if key, ok := propertyOfOption[pair[0]]; ok {
			conf[key] = pair[1]
		} else {
			return nil, fmt.Errorf("option %s %s is not supported", pair[0], pair[1])
		}
	}
	return conf, nil
}

// Size is the capacity of one or more workers.
type Size struct {
	CPU, MemoryGB, DiskGB float64
}

// The memory that EMR Serverless allows a worker, in GB by vCPUs.
var memoryRange = map[float64][2]float64{1: {2, 8}, 2: {4, 16}, 4: {8, 30}, 8: {16, 60}, 16: {32, 120}}

// InitialSize is what the driver and the first executors take together.
func (c Conf) InitialSize() (Size, error) {
	driver, err := c.worker("driver")
	if err != nil {
		return Size{}, err
	}
	executor, err := c.worker("executor")
	if err != nil {
		return Size{}, err
	}
	count := c.number("spark.executor.instances", 3)
	if c["spark.dynamicAllocation.enabled"] != "false" {
		count = max(count, c.number("spark.dynamicAllocation.initialExecutors", 3))
		if limit := c.number("spark.dynamicAllocation.maxExecutors", count); count > limit {
			return Size{}, fmt.Errorf("the initial number of executors, %v, exceeds spark.dynamicAllocation.maxExecutors, %v", count, limit)
		}
	}
	return Size{
		CPU:      driver.CPU + count*executor.CPU,
		MemoryGB: driver.MemoryGB + count*executor.MemoryGB,
		DiskGB:   driver.DiskGB + count*executor.DiskGB,
	}, nil
}

func (c Conf) worker(role string) (Size, error) {
	heap := c.number("spark."+role+".memory", 14)
	size := Size{
		CPU:      c.number("spark."+role+".cores", 4),
		MemoryGB: heap + c.number("spark."+role+".memoryOverhead", heap/10),
		DiskGB:   c.number("spark.emr-serverless."+role+".disk", 20),
	}
	allowed, ok := memoryRange[size.CPU]
	if !ok || heap <= 0 || size.MemoryGB > allowed[1] {
		return Size{}, fmt.Errorf("a %s of %v vCPU and %.1f GB, overhead included, is not a supported worker size", role, size.CPU, size.MemoryGB)
	}
	size.MemoryGB = max(size.MemoryGB, allowed[0])
	return size, nil
}

var quantity = regexp.MustCompile(`(?i)^(\d+)(?:([mg])b?)?$`)

// number reads a count, or a size in GB. Any other text is 0, which no worker can have.
func (c Conf) number(key string, fallback float64) float64 {
	text, set := c[key]
	if !set {
		return fallback
	}
	match := quantity.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	value, _ := strconv.ParseFloat(match[1], 64)
	if strings.EqualFold(match[2], "m") {
		return value / 1024
	}
	return value
}

// take removes a comma-separated property and returns its items.
func (c Conf) take(key string) []string {
	defer delete(c, key)
	return strings.FieldsFunc(c[key], func(r rune) bool { return r == ',' })
}

// properties is the configuration as a Java properties file.
func (c Conf) properties() []byte {
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, " ", `\ `, "=", `\=`, ":", `\:`)
	var file []byte
	for _, key := range slices.Sorted(maps.Keys(c)) {
		file = fmt.Appendf(file, "%s=%s\n", escape.Replace(key), escape.Replace(c[key]))
	}
	return file
}
