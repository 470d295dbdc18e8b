package iam

import (
	"slices"
	"strings"

	"chatlake/infra/account"
	"chatlake/infra/bedrock"
	"chatlake/infra/policy"
	"chatlake/internal/s3uri"
)

// grants turns intents into statements.
type grants struct{ account.Account }

type jobScope struct {
	database, raw, code, warehouse, summary, logs, erasures, digest, lakeKey, rawKey string
	model                                                                            bedrock.Model
}

func (g grants) job(s jobScope) []policy.Statement {
	statements := []policy.Statement{
		// Unconditional, since S3 says that a key is absent only to those who may list its bucket.
		allow("FindFiles", g.buckets(s.raw, s.warehouse), "s3:ListBucket"),
		allow("ReadInput", g.objects(s.raw, s.code), "s3:GetObject"),
		// Large files need no more: neither Iceberg nor S3A lists the parts of an upload.
		allow("WriteOutput", g.objects(s.warehouse, s.summary),
			"s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"),
		allow("WriteLogs", g.objects(s.logs), "s3:PutObject"),
		allow("CommitTables", g.tables(s.database, "*"),
			"glue:GetDatabase", "glue:GetTable", "glue:CreateTable", "glue:UpdateTable"),
		// EMR's build of Iceberg calls this, and warns when it is denied.
		allow("DescribeCatalog", []string{g.ARN("glue", "catalog")}, "glue:GetCatalog"),
		// Glue's Hive client looks for it, in a job that somebody starts by hand.
		allow("ProbeDefaultDatabase", g.tables("default"), "glue:GetDatabase"),
	}
	// When a folder is empty, Hadoop asks whether its name is a file's.
	if bucket, folder := s3uri.Split(s.raw); folder != "" {
		statements = append(statements, allow("ProbeRawFolder", []string{g.S3ARN(bucket + "/" + folder)}, "s3:GetObject"))
	}
	if bucket, folder := s3uri.Split(s.erasures); folder != "" {
		statements = append(statements, allow("ProbeErasures", []string{g.S3ARN(bucket + "/" + folder)}, "s3:GetObject"))
	}
	if s.digest != "" {
		statements = append(statements, allow("SendDigest", []string{s.digest}, "sns:Publish"))
	}
	if s.model != "" {
		statements = append(statements, s.model.Invoke(g.Partition, g.Region, g.ID)...)
	}
	return slices.Concat(statements, policy.UseKey("UseLakeKey", s.lakeKey), policy.DecryptWith("ReadRawKey", s.rawKey))
}

func allow(sid string, resources []string, actions ...string) policy.Statement {
	return policy.Statement{Sid: sid, Effect: policy.Allow, Action: actions, Resource: resources}
}

// list allows listing some folders of one bucket.
func (g grants) list(sid string, uris ...string) policy.Statement {
	var prefixes []string
	for _, uri := range uris {
		_, folder := s3uri.Split(uri)
		prefixes = append(prefixes, folder+"/*")
	}
	statement := allow(sid, g.buckets(uris...), "s3:ListBucket")
	statement.Condition = policy.Condition{"StringLike": {"s3:prefix": prefixes}}
	return statement
}

func (g grants) buckets(uris ...string) (arns []string) {
	for _, uri := range uris {
		bucket, _ := s3uri.Split(uri)
		arns = append(arns, g.S3ARN(bucket))
	}
	return slices.Compact(arns)
}

func (g grants) objects(uris ...string) (arns []string) {
	for _, uri := range uris {
		arns = append(arns, g.S3ARN(strings.TrimPrefix(uri, "s3://")+"/*"))
	}
	return arns
}

// tables names tables with their ancestors, all of which Glue checks.
func (g grants) tables(database string, names ...string) []string {
	arns := []string{g.ARN("glue", "catalog"), g.ARN("glue", "database/"+database)}
	for _, name := range names {
		arns = append(arns, g.ARN("glue", "table/"+database+"/"+name))
	}
	return arns
}
