package main

import "chatlake/infra/policy"

// preview is all that `pulumi preview` calls. Anyone who can push a branch can use it.
func (s scope) preview() grant {
	state := s.state("meta.yaml", "stacks/"+project+"/*")
	return grant{"preview", append(s.useBedrockLogging("Get"), []policy.Statement{
		allow("ListState", do("s3", "ListBucket"), s.arns("s3", s.stateBucket), unconditional),
		allow("ReadState", do("s3", "GetObject"), state, unconditional),
		allow("DecryptSettings", do("kms", "Decrypt"), []string{s.secretsKey}, unconditional),
		allow("LookUpNetwork", do("ec2", "DescribeAvailabilityZones DescribeSubnets"), anything, unconditional),
		// Whether the job will run depends on the listing of the exports, and on its last run.
		allow("ListRuns", do("emr-serverless", "GetApplication ListJobRuns"), s.applications(), ifTagged),
		allow("ListExports", do("s3", "ListBucket"), s.bucketsAndRawBuckets(), unconditional),
		// A denial holds even where a bucket's own policy lets the role in.
		{Sid: "NeverReadData", Effect: policy.Deny, Action: do("s3", "GetObject GetObjectVersion"), NotResource: state},
	}...)}
}

// state names files of Pulumi's S3 backend. Naming the project keeps this program's own state out
// of reach: whoever could edit that would steer an administrator's next update.
func (s scope) state(paths ...string) []string {
	var arns []string
	for _, path := range paths {
		arns = append(arns, s.arns("s3", s.stateBucket+"/.pulumi/"+path)...)
	}
	return arns
}
