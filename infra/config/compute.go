package config

import (
	"cmp"
	"errors"
	"fmt"
)

// Compute is the EMR Serverless application's release, size and configuration.
type Compute struct {
	ReleaseLabel string
	// Architecture is X86_64 or ARM64.
	Architecture string
	Driver       Worker
	Executor     Worker
	// DiskGB is each worker's disk, which holds its shuffle files.
	DiskGB       int
	MaxExecutors int
	// MaxCPU and MaxMemoryGB cap all the application's workers together.
	MaxCPU      int
	MaxMemoryGB int
	// SparkConf adds to the application's Spark defaults, or overrides them.
	SparkConf map[string]string
}

func (c *Compute) settings() settings {
	return settings{
		"releaseLabel":     matching(&c.ReleaseLabel, `emr-7\.(1[2-9]|[2-9]\d)\.\d+`, "emr-7.12.0 or a later 7.x release"),
		"architecture":     oneOf(&c.Architecture, "X86_64", "ARM64"),
		"driverCores":      integer(&c.Driver.Cores, 1, 16),
		"driverMemoryGb":   integer(&c.Driver.MemoryGB, 2, 120),
		"executorCores":    integer(&c.Executor.Cores, 1, 16),
		"executorMemoryGb": integer(&c.Executor.MemoryGB, 2, 120),
		"workerDiskGb":     integer(&c.DiskGB, 20, 200),
		"maxExecutors":     integer(&c.MaxExecutors, 1, 10_000),
		"maxCpu":           integer(&c.MaxCPU, 2, 100_000),
		"maxMemoryGb":      integer(&c.MaxMemoryGB, 4, 1_000_000),
		// EMR takes 100 properties, of which the stack needs up to 40.
		"sparkConf": mapping(&c.SparkConf, 60, `spark\.[\w.-]{1,200}=\PC{1,1000}`, "spark.* properties with their values").private(),
	}
}

// Worker is the size of a Spark driver or executor.
type Worker struct {
	Cores int
	// MemoryGB is the worker's whole memory, as AWS bills it.
	MemoryGB int
}

// workerMemory is the memory in GB that EMR Serverless offers with each number of cores.
var workerMemory = map[int]struct{ least, most, step int }{
	1:  {2, 8, 1},
	2:  {4, 16, 1},
	4:  {8, 30, 1},
	8:  {16, 60, 4},
	16: {32, 120, 8},
}

func (w Worker) validate(role string) error {
	offered, exists := workerMemory[w.Cores]
	if !exists {
		return fmt.Errorf("setting %sCores is %d, but must be one of 1, 2, 4, 8, 16", role, w.Cores)
	}
	if w.MemoryGB < offered.least || w.MemoryGB > offered.most || w.MemoryGB%offered.step != 0 {
		return fmt.Errorf("setting %[1]sMemoryGb is %[2]d, but must be from %[3]d to %[4]d in steps of %[5]d when %[1]sCores is %[6]d",
			role, w.MemoryGB, offered.least, offered.most, offered.step, w.Cores)
	}
	return nil
}

// WithDefaults fills in the fields that are unset.
func (c Compute) WithDefaults() Compute {
	usual := Defaults().Compute
	worker := func(w, usual Worker) Worker {
		return Worker{cmp.Or(w.Cores, usual.Cores), cmp.Or(w.MemoryGB, usual.MemoryGB)}
	}
	c.ReleaseLabel, c.Architecture = cmp.Or(c.ReleaseLabel, usual.ReleaseLabel), cmp.Or(c.Architecture, usual.Architecture)
	c.Driver, c.Executor = worker(c.Driver, usual.Driver), worker(c.Executor, usual.Executor)
	c.DiskGB, c.MaxExecutors = cmp.Or(c.DiskGB, usual.DiskGB), cmp.Or(c.MaxExecutors, usual.MaxExecutors)
	c.MaxCPU, c.MaxMemoryGB = cmp.Or(c.MaxCPU, usual.MaxCPU), cmp.Or(c.MaxMemoryGB, usual.MaxMemoryGB)
	return c
}

// Check refuses workers that exceed the application's cap: such a run would wait for executors that never come.
func (c Compute) Check() error {
	c = c.WithDefaults()
	if err := errors.Join(c.Driver.validate("driver"), c.Executor.validate("executor"), checkSparkConf(c.SparkConf)); err != nil {
		return err
	}
	var faults []error
	if need := c.Driver.Cores + c.MaxExecutors*c.Executor.Cores; need > c.MaxCPU {
		faults = append(faults, fmt.Errorf("setting maxCpu is %d, but the driver and %d executors need %d vCPU: "+
			"raise it, or lower maxExecutors, executorCores or driverCores", c.MaxCPU, c.MaxExecutors, need))
	}
	if need := c.Driver.MemoryGB + c.MaxExecutors*c.Executor.MemoryGB; need > c.MaxMemoryGB {
		faults = append(faults, fmt.Errorf("setting maxMemoryGb is %d, but the driver and %d executors need %d GB: "+
			"raise it, or lower maxExecutors, executorMemoryGb or driverMemoryGb", c.MaxMemoryGB, c.MaxExecutors, need))
	}
	return errors.Join(faults...)
}
