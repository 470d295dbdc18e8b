// Package glue provides the database that holds the Iceberg tables.
package glue

import (
	"fmt"
	"regexp"

	awsglue "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/glue"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Glue would take a hyphen, and the job would then fail.
var validName = regexp.MustCompile(`^[a-z0-9_]{1,252}$`)

// Args configures a Catalog.
type Args struct {
	// Database has lower-case letters, digits and underscores only, as Iceberg demands.
	Database string
	// WarehouseURI is the s3:// folder in which each table gets a folder of its name.
	WarehouseURI pulumi.StringInput
}

// Catalog is a Glue database. It declares no table: the job creates them, and an update from
// Pulumi would erase a table's pointer to its Iceberg metadata.
type Catalog struct {
	pulumi.ResourceState

	Database pulumi.StringOutput
}

// New creates the database.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Catalog, error) {
	if !validName.MatchString(args.Database) {
		return nil, fmt.Errorf("catalog %s: its Database is %q, but must be lower-case letters, digits and underscores", name, args.Database)
	}
	c := &Catalog{}
	if err := ctx.RegisterComponentResource("chatlake:glue:Catalog", name, c, opts...); err != nil {
		return nil, fmt.Errorf("registering catalog %s: %w", name, err)
	}
	database, err := awsglue.NewCatalogDatabase(ctx, name, &awsglue.CatalogDatabaseArgs{
		Name:        pulumi.String(args.Database),
		Description: pulumi.String("Assistant conversations and their word counts"),
		LocationUri: args.WarehouseURI,
	}, pulumi.Parent(c),
		// A new name, as after `pulumi stack rename`, would replace the database and drop its tables.
		pulumi.IgnoreChanges([]string{"name"}))
	if err != nil {
		return nil, fmt.Errorf("creating database %s: %w", args.Database, err)
	}
	c.Database = database.Name
	return c, ctx.RegisterResourceOutputs(c, pulumi.Map{"database": c.Database})
}
