package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/infra/names"
	"chatlake/infra/policy"
	"chatlake/internal/awsretry"
	"chatlake/internal/savedquery"
)

const (
	// iamPath holds every role and policy of a stack.
	iamPath = "/chatlake/"
	// A new role and its policy take some seconds to reach every service.
	iamDelay = 2 * time.Minute
)

// queryAsAnalyst makes a role that has the analysts' policy and nothing else, and removes it again.
func (t *Trial) queryAsAnalyst(ctx context.Context) (_ string, err error) {
	trust, err := policy.Document(policy.Statement{
		Effect: policy.Allow, Action: []string{"sts:AssumeRole"},
		Principal: policy.Principal{"AWS": "arn:" + t.Caller.Partition + ":iam::" + t.Caller.AccountID + ":root"},
	})
	if err != nil {
		return "", err
	}
	// An interrupt must not lose the answer to a call that made something.
	regardless, name, grant := context.WithoutCancel(ctx), names.Prefix(t.Stack)+"-analyst", &t.first.AnalystPolicyARN
	created, err := t.IAM.CreateRole(regardless, &iam.CreateRoleInput{RoleName: &name, Path: aws.String(iamPath), AssumeRolePolicyDocument: &trust})
	if err != nil {
		return "", fmt.Errorf("creating a role for the analyst: %w", err)
	}
	defer func() {
		_, failure := t.IAM.DeleteRole(regardless, &iam.DeleteRoleInput{RoleName: &name})
		err = errors.Join(err, failure)
	}()
	if _, err := t.IAM.AttachRolePolicy(regardless, &iam.AttachRolePolicyInput{RoleName: &name, PolicyArn: grant}); err != nil {
		return "", fmt.Errorf("attaching the analysts' policy: %w", err)
	}
	defer func() {
		_, failure := t.IAM.DetachRolePolicy(regardless, &iam.DetachRolePolicyInput{RoleName: &name, PolicyArn: grant})
		err = errors.Join(err, failure)
	}()

	api := awsathena.New(t.Athena.Options(), func(o *awsathena.Options) {
		o.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(t.STS, *created.Role.Arn))
	})
	return "The analysts' policy reads the counts of topics, and not the chats.",
		checkAnalyst(ctx, athena.Client{API: api, Workgroup: t.first.AnalystWorkgroup, Database: names.Database(t.Stack)})
}

func checkAnalyst(ctx context.Context, analyst athena.Client) error {
	read := func(table string) error {
		_, err := analyst.Run(ctx, savedquery.Statement{SQL: "SELECT * FROM " + table + " LIMIT 1"})
		return err
	}

	started := time.Now()
	err := awsretry.Poll(ctx, func() (bool, error) {
		err := read("topics_by_day")
		if athena.IsDenied(err) && time.Since(started) < iamDelay {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return fmt.Errorf("reading the counts of topics: %w", err)
	}
	switch err := read(chats); {
	case err == nil:
		return errors.New("the analysts' policy can read " + chats)
	case !athena.IsDenied(err):
		return fmt.Errorf("reading %s should have been denied, but: %w", chats, err)
	}
	return nil
}
