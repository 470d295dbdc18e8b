// Package config holds the stack's settings: their types, their defaults and all validation.
package config

import (
	"maps"
	"net/url"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Settings is all that a stack can choose. docs/settings.md lists the keys.
type Settings struct {
	Data    Data
	Network Network
	Compute Compute
	Job     Job
	Topics  Topics
	Lineage Lineage

	// Protect makes Pulumi refuse to destroy the stack.
	Protect bool
	// PermissionsBoundary is the ARN of a policy that caps the stack's roles, or empty.
	PermissionsBoundary string
	// KMSKeyARN is the key that encrypts the stack's buckets and query results, or empty for S3's own.
	KMSKeyARN string
	// Lifetime is how long after its latest update a demo stack may be destroyed, or empty. See ParseLifetime.
	Lifetime string
	// ScanLimitGB is the most that one Athena query may read.
	ScanLimitGB int
	// QueriesDir is a local folder of .sql files to save in the main workgroup, or empty.
	QueriesDir string
}

// Data says where the exports are. With neither Dir nor URI, they are in the lake's own raw prefix.
type Data struct {
	// Dir is a local folder that the stack uploads.
	Dir string
	// URI is a folder in someone else's bucket, without a final slash.
	URI string
	// KMSKeyARN is the key that the files are encrypted with, if the job needs a grant for it.
	KMSKeyARN string
	// BedrockLogging has Amazon Bedrock deliver its invocation logs to the lake's own raw prefix.
	BedrockLogging bool
}

// NetworkMode says which network the job runs in.
type NetworkMode string

// The network modes.
const (
	NetworkCreate   NetworkMode = "create"
	NetworkExisting NetworkMode = "existing"
	NetworkNone     NetworkMode = "none"
)

// Network is the job's network.
type Network struct {
	Mode NetworkMode
	// SubnetIDs are the private subnets of the mode "existing".
	SubnetIDs []string
}

// Lineage says where OpenLineage events go, besides the driver's log.
type Lineage struct {
	// URL is the receiver's address, or nil. Without a path, it gets OpenLineage's usual one.
	URL *url.URL
	// APIKey is the receiver's bearer token as a Pulumi secret, or nil.
	APIKey pulumi.StringInput
	// Jar is a local copy of the listener, for a job that cannot download it.
	Jar string
	// NoListener leaves the listener out. A job's own events still reach the receiver.
	NoListener bool
	// TimeoutSeconds is how long each event waits for the receiver.
	TimeoutSeconds int
}

// Defaults returns the settings of a stack that sets nothing.
func Defaults() Settings {
	return Settings{
		Network: Network{Mode: NetworkCreate},
		// Eight vCPU in all: half of a new account's quota, so that two stacks can run at once.
		Compute: Compute{
			ReleaseLabel: "emr-7.12.0",
			Architecture: "X86_64",
			Driver:       Worker{Cores: 2, MemoryGB: 8},
			Executor:     Worker{Cores: 2, MemoryGB: 8},
			DiskGB:       20,
			MaxExecutors: 3,
			MaxCPU:       16,
			MaxMemoryGB:  64,
		},
		Job:         defaultJob(),
		Lineage:     Lineage{TimeoutSeconds: 2},
		ScanLimitGB: 10,
	}
}

// Values gives each setting that has a value by its key, for a preview to compare.
func (s Settings) Values() map[string]string { return s.settings().values() }

// settings binds every key to its field.
func (s *Settings) settings() settings {
	all := settings{
		"protect":             boolean(&s.Protect),
		"permissionsBoundary": policyARN.setting(&s.PermissionsBoundary),
		"queriesDir":          folder(&s.QueriesDir),
		"kmsKeyArn":           keyARN.setting(&s.KMSKeyARN),
		"lifetime":            lifetime(&s.Lifetime),
		"scanLimitGb":         integer(&s.ScanLimitGB, 1, 1_000_000),
	}
	for _, part := range []settings{s.Data.settings(), s.Network.settings(), s.Compute.settings(), s.Job.settings(), s.Topics.settings(), s.Lineage.settings()} {
		maps.Copy(all, part)
	}
	return all
}

func (d *Data) settings() settings {
	return settings{
		"rawDir": folder(&d.Dir), "rawUri": s3Folder(&d.URI), "rawKmsKeyArn": keyARN.setting(&d.KMSKeyARN),
		"bedrockLogging": boolean(&d.BedrockLogging),
	}
}

func (n *Network) settings() settings {
	return settings{
		"network":   oneOf(&n.Mode, NetworkCreate, NetworkExisting, NetworkNone),
		"subnetIds": list(&n.SubnetIDs, 16, `subnet-[0-9a-f]+`, "subnet ids such as subnet-0a1b2c3d"),
	}
}

func (l *Lineage) settings() settings {
	return settings{
		"lineageUrl":            receiverURL(&l.URL).private(),
		"lineageApiKey":         bearerToken(&l.APIKey).private(),
		"lineageJar":            localFile(&l.Jar, ".jar"),
		"lineageListener":       negated(&l.NoListener),
		"lineageTimeoutSeconds": integer(&l.TimeoutSeconds, 1, 60),
	}
}
