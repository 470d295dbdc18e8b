package stack

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"

	"chatlake/internal/emrruns"
)

// Job is the stack's job, as the last successful update started it.
type Job struct {
	emrruns.Request
	// SummaryURI is where each run writes its summary, as emrruns.SummaryURI takes it.
	SummaryURI string
	// WarehouseURI and ErasuresURI are the s3:// folders of the tables and of the list of erased ids.
	WarehouseURI, ErasuresURI string
}

// Job copies the request of the run that the output jobRunId names.
func (s *Stack) Job(ctx context.Context) (Job, error) {
	if s.JobRunID == "" || s.WarehouseURI == "" {
		return Job{}, errors.New("no update of this release has run the job yet: run pulumi up first")
	}
	run, err := s.Application().Run(ctx, s.JobRunID)
	if err != nil {
		return Job{}, fmt.Errorf("%w\nIf the last update failed, finish it with pulumi up", err)
	}
	driver, isSpark := run.JobDriver.(*types.JobDriverMemberSparkSubmit)
	if !isSpark {
		return Job{}, fmt.Errorf("run %s is no Spark job", s.JobRunID)
	}
	name, _, _ := strings.Cut(aws.ToString(run.Name), "-up-")
	job := Job{WarehouseURI: s.WarehouseURI, Request: emrruns.Request{
		Name: name, ExecutionRoleARN: aws.ToString(run.ExecutionRole), Tags: run.Tags,
		EntryPoint: aws.ToString(driver.Value.EntryPoint), Arguments: driver.Value.EntryPointArguments,
		SparkSubmitParameters: aws.ToString(driver.Value.SparkSubmitParameters), TimeoutMinutes: int(aws.ToInt64(run.ExecutionTimeoutMinutes)),
	}}
	if job.SummaryURI, job.ErasuresURI = job.flag("--summary"), job.flag("--erasures"); job.ErasuresURI == "" {
		return Job{}, errors.New("the stack's job reads no list of erased ids")
	}
	return job, nil
}

func (j Job) flag(name string) string {
	for _, argument := range j.Arguments {
		if value, found := strings.CutPrefix(argument, name+"="); found {
			return value
		}
	}
	return ""
}
