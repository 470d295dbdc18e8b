package job

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Code is chatlake's own program in S3, as a lake with an AssetsDir hands it to an application.
// A new Pulumi program gives a Program to New instead.
type Code struct {
	EntryPointURI pulumi.StringInput
	PackageURI    pulumi.StringInput
	StopwordsURI  pulumi.StringInput
	// ListenerURI is nil unless a local listener was uploaded.
	ListenerURI pulumi.StringInput
	// Hash changes exactly when one of the files does.
	Hash string
}
