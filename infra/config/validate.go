package config

import "errors"

// Validate checks each setting, and the settings against each other, with defaults for those that are unset.
// Load calls it, and each component checks its own part, so a program that fills in Settings needs it
// only to hear of every fault at once.
func (s Settings) Validate() error {
	s, err := reparse(s, Defaults(), (*Settings).settings)
	if err != nil {
		return err
	}
	return errors.Join(s.Data.validate(), s.Network.validate(), s.Compute.validate(), s.Topics.validate(),
		s.Lineage.validate(s.Network.Mode != NetworkNone),
		refuse(s.Data.BedrockLogging && s.Job.Source != bedrockSource,
			"setting bedrockLogging delivers Bedrock's logs, so source must be bedrock: run `pulumi config rm source`"))
}

// Checked validates the fields as settings are validated.
func (d Data) Checked() (Data, error) {
	return checked(d, Data{}, (*Data).settings, Data.validate)
}

// Checked validates the fields as settings are validated, and gives unset ones their defaults.
func (n Network) Checked() (Network, error) {
	return checked(n, Defaults().Network, (*Network).settings, Network.validate)
}

// Checked validates the fields as settings are validated, and gives unset ones their defaults.
func (c Compute) Checked() (Compute, error) {
	return checked(c, Defaults().Compute, (*Compute).settings, Compute.validate)
}

// Checked validates the fields as settings are validated, and gives unset ones their defaults.
func (l Lineage) Checked(hasNetwork bool) (Lineage, error) {
	return checked(l, Defaults().Lineage, (*Lineage).settings, func(l Lineage) error { return l.validate(hasNetwork) })
}

func checked[T any](given, defaults T, bind func(*T) settings, validate func(T) error) (T, error) {
	given, err := reparse(given, defaults, bind)
	if err != nil {
		return given, err
	}
	return given, validate(given)
}

func (d Data) validate() error {
	conflict := func(both string) string {
		return "settings " + both + " are both set, but the data has one source: remove one with `pulumi config rm`"
	}
	return errors.Join(
		refuse(d.Dir != "" && d.URI != "", conflict("rawDir and rawUri")),
		refuse(d.BedrockLogging && d.Dir != "", conflict("bedrockLogging and rawDir")),
		refuse(d.BedrockLogging && d.URI != "", conflict("bedrockLogging and rawUri")))
}

func (n Network) validate() error {
	return errors.Join(
		refuse(n.Mode == NetworkExisting && len(n.SubnetIDs) == 0,
			"setting network is existing, which needs subnetIds: private subnets with a route to the internet"),
		refuse(n.Mode != NetworkExisting && len(n.SubnetIDs) > 0,
			"setting subnetIds is allowed only when network is existing"))
}

func (l Lineage) validate(hasNetwork bool) error {
	return errors.Join(
		refuse(!hasNetwork && l.URL != nil,
			"setting lineageUrl needs the internet, which network none lacks: set network to create or existing"),
		refuse(l.APIKey != nil && l.URL == nil,
			"setting lineageApiKey is allowed only with lineageUrl, the receiver that it is for"))
}

func refuse(when bool, message string) error {
	if when {
		return errors.New(message)
	}
	return nil
}
