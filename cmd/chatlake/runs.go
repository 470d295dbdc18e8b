package main

import (
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/spf13/cobra"

	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/cmd/chatlake/internal/tabular"
	"chatlake/internal/prices"
)

var runColumns = []tabular.Column{
	{Name: "run_id"},
	{Name: "name"},
	{Name: "state"},
	{Name: "submitted"},
	{Name: "seconds", Kind: tabular.Number},
	{Name: "vcpu_hours", Kind: tabular.Number},
	{Name: "memory_gb_hours", Kind: tabular.Number},
	{Name: "storage_gb_hours", Kind: tabular.Number},
	{Name: "list_price_usd", Kind: tabular.Number},
}

func runsCommand(selector *stack.Selector) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "runs",
		Short:             "List the job's runs with state, duration, billed resources and a list-price estimate",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format := formatFlag(cmd)
	limit := cmd.Flags().UintP("limit", "n", 20, "list the newest `runs`, this many; 0 for all")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		deployed, err := selector.OpenRuns(cmd.Context())
		if err != nil {
			return err
		}
		application := deployed.Application()
		summaries, err := application.Runs(cmd.Context())
		if err != nil {
			return err
		}
		if *limit > 0 {
			summaries = summaries[:min(*limit, uint(len(summaries)))]
		}
		var rows []tabular.Row
		for _, summary := range summaries {
			run, err := application.Run(cmd.Context(), *summary.Id)
			if err != nil {
				return err
			}
			rows = append(rows, runRow(run))
		}
		return tabular.Write(cmd.OutOrStdout(), *format, runColumns, tabular.FromSlice(rows))
	}
	return cmd
}

// runRow leaves NULL what EMR reports only once a run has ended.
func runRow(run *types.JobRun) tabular.Row {
	var seconds *string
	if run.TotalExecutionDurationSeconds != nil {
		seconds = new(strconv.Itoa(int(*run.TotalExecutionDurationSeconds)))
	}
	var billed types.ResourceUtilization
	if run.BilledResourceUtilization != nil {
		billed = *run.BilledResourceUtilization
	}
	return tabular.Row{
		run.JobRunId, run.Name, new(string(run.State)), new(run.CreatedAt.UTC().Format(time.RFC3339)),
		seconds, hours(billed.VCPUHour), hours(billed.MemoryGBHour), hours(billed.StorageGBHour), usd(billed),
	}
}

func usd(billed types.ResourceUtilization) *string {
	if billed.VCPUHour == nil {
		return nil
	}
	price := prices.Workers(*billed.VCPUHour, aws.ToFloat64(billed.MemoryGBHour), aws.ToFloat64(billed.StorageGBHour))
	return new(strconv.FormatFloat(price, 'f', 4, 64))
}

func hours(value *float64) *string {
	if value == nil {
		return nil
	}
	return new(strconv.FormatFloat(*value, 'f', 3, 64))
}
