// Package upload puts local files in S3 under a hash of their content. A new version never overwrites
// an old one, so a run that is already queued still finds the files that it was started with.
package upload

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"chatlake/infra/internal/fingerprint"
)

// Folder is a place in a bucket.
type Folder struct {
	Bucket pulumi.StringInput
	// Path has no slash at either end.
	Path string
	// After is what must be in force before the first object arrives, such as the bucket's encryption.
	After []pulumi.Resource
}

// File is a local file, or one that is in S3 already. The zero value is no file.
type File struct {
	// Path is a local file, or a Python package's folder, which is zipped.
	Path string
	// Name is the name to store it under. By default it keeps its own.
	Name string
	// URI and Hash describe the file in S3. The hash changes when the content does.
	URI  pulumi.StringInput
	Hash string
}

// URI names the folder, without a final slash.
func (f Folder) URI() pulumi.StringOutput { return pulumi.Sprintf("s3://%s/%s", f.Bucket, f.Path) }

// Sub returns a folder inside this one. Each component needs its own, or one could delete another's equal file.
func (f Folder) Sub(name string) Folder {
	f.Path = path.Join(f.Path, name)
	return f
}

// Store uploads the local ones among the files side by side, and fills in their URI and Hash. A change to
// any of them gives them all a new folder.
func (f Folder) Store(ctx *pulumi.Context, files []*File, opts ...pulumi.ResourceOption) error {
	files = slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return file.Path == "" })
	objects, hashes := make([]object, len(files)), map[string]string{}
	for i, file := range files {
		var err error
		if objects[i], err = read(file.Path); err != nil {
			return err
		}
		objects[i].name = cmp.Or(file.Name, objects[i].name)
		hashes[objects[i].name] = objects[i].hash
	}
	version, err := fingerprint.Of(hashes)
	if err != nil {
		return err
	}
	uris := make(pulumi.StringArray, len(files))
	for i := range files {
		if uris[i], err = f.Sub(version).put(ctx, objects[i], opts); err != nil {
			return err
		}
	}
	for i, file := range files {
		// Whatever uses one of the files depends on them all.
		file.URI, file.Hash = uris.ToStringArrayOutput().Index(pulumi.Int(i)), version
	}
	return nil
}

// StoreBytes uploads a small file that the program made, and returns its URI.
func (f Folder) StoreBytes(ctx *pulumi.Context, name string, content []byte, opts ...pulumi.ResourceOption) (pulumi.StringInput, error) {
	made := fromBytes(name, content)
	return f.Sub(made.hash).put(ctx, made, opts)
}

// An object is a file that is ready to upload.
type object struct {
	name, hash string
	body       s3.BucketObjectv2Args
}

func read(path string) (object, error) {
	info, err := os.Stat(path)
	if err != nil {
		return object{}, err
	}
	if info.IsDir() {
		archive, err := zipPackage(path)
		return fromBytes(info.Name()+".zip", archive), err
	}
	hash, err := fingerprint.File(path)
	return object{info.Name(), hash, s3.BucketObjectv2Args{Source: pulumi.NewFileAsset(path)}}, err
}

func fromBytes(name string, content []byte) object {
	encoded := pulumi.String(base64.StdEncoding.EncodeToString(content))
	return object{name, fingerprint.Bytes(content), s3.BucketObjectv2Args{ContentBase64: encoded}}
}

// put names the resource after its key. Under one name, a failed update would leave the old object
// waiting to be deleted, and going back to that version would upload it and then delete it.
func (f Folder) put(ctx *pulumi.Context, o object, opts []pulumi.ResourceOption) (pulumi.StringInput, error) {
	key := path.Join(f.Path, o.name)
	o.body.Bucket, o.body.Key = f.Bucket, pulumi.String(key)
	// Files come and go in a protected stack too. The job run depends on them, which keeps them from `destroy`.
	created, err := s3.NewBucketObjectv2(ctx, key, &o.body, pulumi.Composite(opts...), pulumi.DependsOn(f.After), pulumi.Protect(false))
	if err != nil {
		return nil, fmt.Errorf("uploading %s: %w", key, err)
	}
	return pulumi.Sprintf("s3://%s/%s", f.Bucket, created.Key), nil
}
