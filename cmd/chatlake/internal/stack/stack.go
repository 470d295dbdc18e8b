// Package stack finds a deployed stack through the pulumi command, and connects to its AWS account.
package stack

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/emrserverless"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/infra/names"
	"chatlake/internal/awsconfig"
)

// Selector names a stack as pulumi's --stack and --cwd do. Empty fields mean what they mean there.
type Selector struct {
	Name string
	Dir  string
	// Workgroup, if set, takes the place of the stack's own.
	Workgroup string
	// Database, with Workgroup and perhaps Region, names a lake without Pulumi.
	Database string
	Region   string
}

// Stack is a deployed stack.
type Stack struct {
	Outputs

	settings awsconfig.Settings
	config   aws.Config
}

// Open reads the stack's outputs and AWS settings.
func (s Selector) Open(ctx context.Context) (*Stack, error) {
	if s.Database != "" || s.Region != "" {
		return nil, errors.New("--database and --region are only for query and report, and need --workgroup and --database together")
	}
	stack := &Stack{}
	var group errgroup.Group
	group.Go(func() (err error) {
		stack.Outputs, err = s.outputs(ctx)
		return err
	})
	group.Go(func() (err error) {
		stack.settings, err = s.awsSettings(ctx)
		return err
	})
	err := group.Wait()
	if err != nil {
		return nil, err
	}

	stack.Workgroup = cmp.Or(s.Workgroup, stack.Workgroup)
	// The setting may have changed since the stack was deployed, or have come from the environment.
	stack.settings.Region = &stack.Region
	stack.config, err = awsconfig.Load(ctx, stack.settings)
	return stack, err
}

// Athena runs queries in the stack's workgroup and database.
func (s *Stack) Athena() athena.Client {
	api := awsathena.NewFromConfig(s.config, func(o *awsathena.Options) {
		o.BaseEndpoint = s.settings.Endpoint("athena", o.BaseEndpoint)
	})
	return athena.Client{API: api, Workgroup: s.Workgroup, Database: s.Database, Readers: names.ReadersOf(s.Workgroup)}
}

// Application is the stack's EMR Serverless application.
func (s *Stack) Application() jobruns.Application {
	emr := emrserverless.NewFromConfig(s.config, func(o *emrserverless.Options) {
		o.BaseEndpoint = s.settings.Endpoint("emrserverless", o.BaseEndpoint)
	})
	return jobruns.Application{EMR: emr, S3: s.S3(), ID: s.ApplicationID, LogsURI: s.LogsURI}
}

// S3 reaches the stack's buckets.
func (s *Stack) S3() *s3.Client { return s3.NewFromConfig(s.config, s.settings.S3Options) }
