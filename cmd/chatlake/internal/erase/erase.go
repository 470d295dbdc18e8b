// Package erase has the command's part of an erasure: the preview, the list of ids and S3's old versions.
// The job removes the rows and the snapshots.
package erase

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"chatlake/internal/s3uri"
)

// Kinds are what an id can name.
var Kinds = []string{"user", "chat", "organization"}

// Subject is a user, a chat or an organization to erase.
type Subject struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// Key stands for the subject in queries, in file names and in the job, so that none of those holds the id.
func (s Subject) Key() string { return fmt.Sprintf("%s/%x", s.Kind, sha256.Sum256([]byte(s.ID))) }

// S3 is the part of S3's client that an erasure uses.
type S3 interface {
	s3.ListObjectVersionsAPIClient
	GetObject(context.Context, *s3.GetObjectInput, ...func(*s3.Options)) (*s3.GetObjectOutput, error)
	PutObject(context.Context, *s3.PutObjectInput, ...func(*s3.Options)) (*s3.PutObjectOutput, error)
	DeleteObjects(context.Context, *s3.DeleteObjectsInput, ...func(*s3.Options)) (*s3.DeleteObjectsOutput, error)
}

// AddToList stores a file for each subject, so that two commands at once cannot lose each other's.
func AddToList(ctx context.Context, client S3, listURI string, subjects []Subject) error {
	for _, subject := range subjects {
		body, err := json.Marshal(subject)
		if err != nil {
			return err
		}
		bucket, key := s3uri.Split(listURI + "/" + subject.Key())
		_, err = client.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &bucket, Key: &key, Body: bytes.NewReader(body), ContentType: aws.String("application/json"),
		})
		if err != nil {
			return fmt.Errorf("adding to the list in %s: %w", listURI, err)
		}
	}
	return nil
}

// Summary is what a run reports of an erasure.
type Summary struct {
	// PurgedTables hold nothing of the listed ids, in any current file.
	PurgedTables []string
	Warnings     []string
}

// ReadSummary fails unless the run has finished an erasure.
func ReadSummary(ctx context.Context, client S3, uri string) (summary Summary, err error) {
	bucket, key := s3uri.Split(uri)
	object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if err != nil {
		return Summary{}, fmt.Errorf("reading %s: %w", uri, err)
	}
	defer object.Body.Close()
	if err := json.NewDecoder(object.Body).Decode(&summary); err != nil {
		return Summary{}, fmt.Errorf("reading %s: %w", uri, err)
	}
	if len(summary.PurgedTables) == 0 {
		return Summary{}, fmt.Errorf("the run succeeded, but %s reports no erasure", uri)
	}
	return summary, nil
}
