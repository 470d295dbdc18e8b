// Package prices holds AWS's list prices in USD, for US East and x86 workers. Other regions cost somewhat
// more, and ARM64 workers less, so whatever shows a sum calls it an estimate.
package prices

// HoursPerMonth is the month of AWS's own estimates.
const HoursPerMonth = 730

// What these cost each month, used or not.
const (
	NATGateway = 0.045 * HoursPerMonth
	Address    = 0.005 * HoursPerMonth
	Key        = 1.00
	Secret     = 0.40
	Alarm      = 0.10
)

// Workers is what EMR Serverless charges for the resources that it billed.
func Workers(vCPUHours, memoryGBHours, storageGBHours float64) float64 {
	return vCPUHours*0.052624 + memoryGBHours*0.0057785 + storageGBHours*0.000111
}
