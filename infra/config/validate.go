package config

import (
	"cmp"
	"errors"
	"slices"
)

// Validate checks the settings against each other. Load calls it, and each component checks its own part.
func (s Settings) Validate() error {
	hasNetwork := s.Network.Mode != NetworkNone
	faults := []error{
		s.Data.Check(), s.Network.Check(), s.Compute.Check(), s.Topics.Check(), s.Lineage.Check(hasNetwork),
		refuse(s.Data.BedrockLogging && s.Job.Source != bedrockSource,
			"setting bedrockLogging delivers Bedrock's logs, so source must be bedrock: run `pulumi config rm source`"),
	}
	for _, uses := range []struct{ key, value, service string }{
		{"languageModel", string(s.Job.LanguageModel), "Bedrock"}, {"digestEmail", s.Job.DigestEmail, "SNS"},
	} {
		faults = append(faults,
			refuse(uses.value != "" && !hasNetwork,
				"setting "+uses.key+" needs "+uses.service+", which network none cannot reach: set network to create or existing"),
			refuse(uses.value != "" && s.Topics.Off, "setting "+uses.key+" needs topics, but they are off"))
	}
	return errors.Join(faults...)
}

// Check refuses more than one source.
func (d Data) Check() error {
	conflict := func(both string) string {
		return "settings " + both + " are both set, but the data has one source: remove one with `pulumi config rm`"
	}
	return errors.Join(
		refuse(d.Dir != "" && d.URI != "", conflict("rawDir and rawUri")),
		refuse(d.BedrockLogging && d.Dir != "", conflict("bedrockLogging and rawDir")),
		refuse(d.BedrockLogging && d.URI != "", conflict("bedrockLogging and rawUri")))
}

// Check refuses subnets that do not go with the mode. An empty mode means NetworkCreate.
func (n Network) Check() error {
	return errors.Join(
		refuse(!slices.Contains([]NetworkMode{"", NetworkCreate, NetworkExisting, NetworkNone}, n.Mode),
			"setting network must be one of create, existing, none"),
		refuse(n.Mode == NetworkExisting && len(n.SubnetIDs) == 0,
			"setting network is existing, which needs subnetIds: subnets with a route to the internet"),
		refuse(n.Mode != NetworkExisting && len(n.SubnetIDs) > 0,
			"setting subnetIds is allowed only when network is existing"))
}

// Check refuses a receiver that cannot be reached, and a key without one.
func (l Lineage) Check(hasNetwork bool) error {
	return errors.Join(
		refuse(!hasNetwork && l.URL != nil,
			"setting lineageUrl needs the internet, which network none lacks: set network to create or existing"),
		refuse(l.APIKey != nil && l.URL == nil,
			"setting lineageApiKey is allowed only with lineageUrl, the receiver that it is for"))
}

// Timeout is TimeoutSeconds, or its default.
func (l Lineage) Timeout() int { return cmp.Or(l.TimeoutSeconds, Defaults().Lineage.TimeoutSeconds) }

func refuse(when bool, message string) error {
	if when {
		return errors.New(message)
	}
	return nil
}
