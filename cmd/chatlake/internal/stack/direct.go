package stack

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/config"
)

// OpenLake is Open for a command that needs only Athena. Given a workgroup and a database, it does
// without Pulumi, and signs in as any AWS tool does.
func (s Selector) OpenLake(ctx context.Context) (*Stack, error) {
	if s.Workgroup == "" || s.Database == "" {
		return s.Open(ctx)
	}
	if s.Name != "" || s.Dir != "" {
		return nil, errors.New("choose the lake either with --stack and --cwd, or with --workgroup and --database")
	}
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(s.Region))
	if err != nil {
		return nil, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if loaded.Region == "" {
		return nil, errors.New("no AWS region: pass --region, or set AWS_REGION")
	}
	return &Stack{Outputs: Outputs{Region: loaded.Region, Workgroup: s.Workgroup, Database: s.Database}, config: loaded}, nil
}

// HasProject tells whether the outputs came from Pulumi. If not, only the workgroup and the database are known.
func (s *Stack) HasProject() bool { return s.ApplicationID != "" }
