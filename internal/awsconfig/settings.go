// Package awsconfig signs in to AWS as pulumi-aws would with the same settings, so that the provider and the
// chatlake command reach the account that holds the stack.
package awsconfig

import "chatlake/internal/awssettings"

// Settings say which account and region to sign in to, and how.
type Settings awssettings.Settings

// AssumeRole is a role to take on before any other call.
type AssumeRole = awssettings.AssumeRole

// Parse reads the settings from a stack. get gives the stored text of aws:KEY, or "".
func Parse(get func(key string) string) (Settings, error) {
	var settings awssettings.Settings
	_, err := settings.Fill(get)
	return Settings(settings), err
}
