package moto

import (
	"context"

	"chatlake/sandbox/internal/awsapi"
)

// Key is what decides who may use a KMS key.
type Key struct {
	KeyMetadata struct {
		Arn, KeyID, KeyState string
		CreationDate         float64
	}
	Policy  string
	Tags    []Tag
	Aliases []struct{ AliasName string }
}

// Tag is a tag as KMS writes it.
type Tag struct{ TagKey, TagValue string }

// Key reads a key by its id, its ARN or an alias.
func (s *Server) Key(ctx context.Context, scope awsapi.Scope, id string) (Key, error) {
	var key Key
	for _, operation := range []string{"DescribeKey", "GetKeyPolicy", "ListResourceTags", "ListAliases"} {
		if err := s.JSON(ctx, scope, "kms", operation, awsapi.Object{"KeyId": id, "PolicyName": "default"}, &key); err != nil {
			return Key{}, err
		}
		id = key.KeyMetadata.KeyID
	}
	return key, nil
}
