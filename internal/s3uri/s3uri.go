// Package s3uri takes s3:// addresses apart.
package s3uri

import "strings"

// Split does not parse a URL, because an S3 key may hold #, ? or % as themselves.
func Split(uri string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(uri, "s3://"), "/")
	return bucket, key
}
