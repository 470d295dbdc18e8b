package main

import (
	"slices"

	"chatlake/infra/bedrock"
	"chatlake/infra/policy"
)

const boundaryName = "boundary"

// boundary caps the roles of every stack: the job's, the build's and the schedule's. The deploy role can
// make no role without it, so whatever policy it writes, the result is no stronger than this.
func (s scope) boundary() grant {
	readable := s.objects()
	for _, bucket := range s.rawBuckets {
		readable = append(readable, s.arns("s3", bucket+"/*")...)
	}
	var invoke []policy.Statement
	for _, model := range s.languageModels {
		invoke = append(invoke, bedrock.Parse(model).Invoke(s.partition, "*", s.account)...)
	}
	return grant{boundaryName, slices.Concat(invoke, s.useLakeKeys(), useKeys("ReadRawKeys", "Decrypt", s.rawKeys), []policy.Statement{
		allow("ListFiles", do("s3", "ListBucket"), s.bucketsAndRawBuckets(), unconditional),
		allow("ReadFiles", do("s3", "GetObject"), readable, unconditional),
		allow("WriteFiles", do("s3", "PutObject DeleteObject AbortMultipartUpload ListMultipartUploadParts"), s.objects(), unconditional),
		allow("Tables", do("glue", "GetDatabase GetTable CreateTable UpdateTable"),
			s.arns("glue", "catalog", "database/"+databasePrefix+"*", "table/"+databasePrefix+"*/*"), unconditional),
		allow("DescribeCatalog", do("glue", "GetCatalog"), s.arns("glue", "catalog"), unconditional),
		allow("ProbeDefaultDatabase", do("glue", "GetDatabase"), s.arns("glue", "catalog", "database/default"), unconditional),
		allow("SendDigests", do("sns", "Publish"), s.arns("sns", namePrefix+"*-digest"), unconditional),
		allow("StartRuns", do("emr-serverless", "StartJobRun TagResource"), s.applications(), ifTagged),
		allow("TagRuns", do("emr-serverless", "TagResource"), s.arns("emr-serverless", "/applications/*/jobruns/*"), ifTagsIt),
		allow("ReportRefusedStarts", do("sqs", "SendMessage"), s.arns("sqs", namePrefix+"*"), unconditional),
		allow("PassJobRole", do("iam", "PassRole"), s.roles(),
			policy.Condition{"StringEquals": {"iam:PassedToService": {emrService}}}),
	})}
}
