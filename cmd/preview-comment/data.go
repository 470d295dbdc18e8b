package main

import (
	"fmt"
	"slices"
	"strings"
)

const (
	bucketType     = "aws:s3/bucketV2:BucketV2"
	objectType     = "aws:s3/bucketObjectv2:BucketObjectv2"
	lifecycleType  = "aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2"
	versioningType = "aws:s3/bucketVersioningV2:BucketVersioningV2"
	encryptionType = "aws:s3/bucketServerSideEncryptionConfigurationV2:BucketServerSideEncryptionConfigurationV2"
	databaseType   = "aws:glue/catalogDatabase:CatalogDatabase"
	workgroupType  = "aws:athena/workgroup:Workgroup"
)

// A risk is a step that loses data, or a guard of it. Lower ranks come first and are cut last.
type risk struct {
	rank int
	text string
}

const (
	rankStore = iota
	rankTables
	rankGuard
	rankFile
)

// risksOf lists what the preview would do to the stack's data.
func risksOf(p preview) []risk {
	var risks []risk
	unprotects := false
	for _, s := range p.steps {
		if r, ok := riskOf(s); ok {
			risks = append(risks, r)
		}
		unprotects = unprotects || s.Op != "delete" && s.OldState.Protect && !s.NewState.Protect
	}
	if unprotects {
		risks = append(risks, risk{rankGuard, "**removes protection**, so that a later change or destroy can delete data"})
	}
	return risks
}

func riskOf(s step) (risk, bool) {
	verb := "**" + s.Op + "s**"
	old := s.OldState
	switch s.token() {
	case bucketType:
		return risk{rankStore, verb + " the bucket " + code(old.ID) + ": its files are lost"}, s.removes()
	case databaseType:
		return risk{rankStore, verb + " the database " + code(old.text("name")) + ": its tables are dropped"}, s.removes()
	case workgroupType:
		return risk{rankTables, verb + " the workgroup " + code(old.ID) + ": its saved queries and history are lost"}, s.removes()
	case jobRunType:
		arguments, _ := s.NewState.Inputs["arguments"].([]any)
		return risk{rankTables, "**rebuilds** the tables: " + code("rebuild") + " is set"},
			runsJob(s) && slices.Contains(arguments, any("--rebuild"))
	case lifecycleType:
		return risk{rankGuard, "**changes when files expire** in " + code(old.text("bucket"))}, s.Op == "update"
	case versioningType:
		return risk{rankGuard, "**changes whether old versions are kept** in " + code(old.text("bucket"))},
			s.Op == "update" || s.Op == "delete"
	case encryptionType:
		hadKey := strings.Contains(fmt.Sprint(old.Inputs["rules"]), ":key/")
		return risk{rankGuard, "**changes the key** of " + code(old.text("bucket")) + ": the stack's roles can no longer read its files"},
			s.Op == "update" && hadKey && s.changes("rules")
	case objectType:
		key := old.text("key")
		overwrites := s.Op == "update" && s.changes("source", "sourceHash", "etag", "content", "contentBase64")
		if overwrites {
			verb = "**overwrites**"
		}
		return risk{rankFile, verb + " the export " + code(key)}, isExport(key) && (overwrites || s.removes())
	}
	return risk{}, false
}

// isExport tells the data from the job's code, which any update can upload again.
func isExport(key string) bool { return !strings.HasPrefix(key, "code/") }
