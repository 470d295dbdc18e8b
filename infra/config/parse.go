package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func whole(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + pattern + `)$`)
}

// converted is a setting whose field holds what convert makes of the text.
func converted[T ~string](field *T, convert func(text string) (T, error)) setting {
	return setting{
		text: func() string { return string(*field) },
		parse: func(text string) (err error) {
			*field, err = convert(text)
			return err
		},
	}
}

// match returns the text if it fits the pattern, and otherwise what is allowed as an error.
func match(text, pattern, allowed string) (string, error) {
	if !whole(pattern).MatchString(text) {
		return "", errors.New(allowed)
	}
	return text, nil
}

func matching(field *string, pattern, allowed string) setting {
	return converted(field, func(text string) (string, error) { return match(text, pattern, allowed) })
}

func oneOf[T ~string](field *T, choices ...T) setting {
	return converted(field, func(text string) (T, error) {
		var names []string
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				return choice, nil
			}
			names = append(names, string(choice))
		}
		return "", fmt.Errorf("one of %s", strings.Join(names, ", "))
	})
}

// boolean is false by default. Its flag is given when it is true.
func boolean(field *bool) setting { return onWhen(true, field) }

// negated is true by default, so its field says that it is off. Its flag is given when it is false.
func negated(field *bool) setting { return onWhen(false, field) }

func onWhen(typed bool, field *bool) setting {
	return setting{
		text: func() string { return strconv.FormatBool(*field == typed) },
		parse: func(text string) error {
			value, err := strconv.ParseBool(text)
			if err != nil {
				return errors.New("true or false")
			}
			*field = value == typed
			return nil
		},
		arguments: func(flag string) []string {
			if *field {
				return []string{flag}
			}
			return nil
		},
	}
}

// optionalBoolean leaves the default to the job. It gives --flag or --no-flag only when it is set.
func optionalBoolean(field **bool) setting {
	return setting{
		text: func() string {
			if *field == nil {
				return ""
			}
			return strconv.FormatBool(**field)
		},
		parse: func(text string) error {
			*field = new(bool)
			return boolean(*field).parse(text)
		},
		arguments: func(flag string) []string {
			switch {
			case *field == nil:
				return nil
			case **field:
				return []string{flag}
			default:
				return []string{"--no-" + strings.TrimPrefix(flag, "--")}
			}
		},
	}
}

// integer counts as unset at 0, unless 0 is allowed.
func integer(field *int, least, most int) setting {
	return setting{
		text: func() string {
			if *field == 0 && least > 0 {
				return ""
			}
			return strconv.Itoa(*field)
		},
		parse: func(text string) (err error) {
			if *field, err = strconv.Atoi(text); err != nil || *field < least || *field > most {
				return fmt.Errorf("a whole number from %d to %d", least, most)
			}
			return nil
		},
	}
}

func folder(field *string) setting {
	return converted(field, func(text string) (string, error) {
		if info, err := os.Stat(text); err != nil || !info.IsDir() {
			return "", errors.New("a folder that exists; a relative path starts at Pulumi.yaml")
		}
		return filepath.Clean(text), nil
	})
}

func localFile(field *string, suffix string) setting {
	return converted(field, func(text string) (string, error) {
		if info, err := os.Stat(text); err != nil || info.IsDir() || !strings.HasSuffix(strings.ToLower(text), suffix) {
			return "", fmt.Errorf("a local %s file that exists; a relative path starts at Pulumi.yaml", suffix)
		}
		return filepath.Clean(text), nil
	})
}

// s3Folder refuses the characters that an IAM policy or Hadoop would take for a pattern.
func s3Folder(field *string) setting {
	const pattern = `s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/*?$\[\]{}\\\pC]+)*`
	return converted(field, func(text string) (string, error) {
		return match(strings.TrimRight(text, "/"), pattern, `a folder such as s3://bucket/exports, with none of * ? $ [ ] { } \`)
	})
}

// ScheduleExpression takes a time of day, or one of EventBridge Scheduler's recurring expressions.
func ScheduleExpression(text string) (string, error) {
	const (
		cron = `cron\([\w*,/-]+ [\w*,/-]+ (\? [\w*,/-]+ [\w*,/#-]+|[\w*,/-]+ [\w*,/-]+ \?) [\w*,/-]+\)`
		rate = `rate\([1-9]\d* (minute|hour|day)s?\)`
	)
	if daily, err := time.Parse("15:04", text); err == nil {
		return fmt.Sprintf("cron(%d %d * * ? *)", daily.Minute(), daily.Hour()), nil
	}
	return match(text, cron+"|"+rate, "a UTC time of day such as 03:30, cron(30 3 * * ? *) or rate(1 day)")
}

func receiverURL(field **url.URL) setting {
	return setting{parse: func(text string) (err error) {
		*field, err = url.Parse(text)
		if err != nil || (*field).Hostname() == "" || !slices.Contains([]string{"http", "https"}, (*field).Scheme) ||
			(*field).User != nil || strings.ContainsAny(text, "?#") {
			return errors.New("an http or https address with no user, password or query; a key goes in lineageApiKey")
		}
		return nil
	}}
}

func bearerToken(field *pulumi.StringInput) setting {
	return setting{
		parse: func(text string) error {
			if !whole(`[!-~]+`).MatchString(text) {
				return errors.New("the key alone, in ASCII and without spaces, since it goes into an HTTP header")
			}
			*field = pulumi.ToSecret(pulumi.String(text)).(pulumi.StringOutput)
			return nil
		},
	}
}
