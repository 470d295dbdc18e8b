package athena

import (
	"context"
	"fmt"

	awsathena "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"
)

// SavedQueries lists the queries that are saved in the workgroup.
func (c Client) SavedQueries(ctx context.Context) ([]types.NamedQuery, error) {
	var queries []types.NamedQuery
	// A page has at most as many ids as a batch takes.
	pages := awsathena.NewListNamedQueriesPaginator(c.API, &awsathena.ListNamedQueriesInput{WorkGroup: &c.Workgroup})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the saved queries of %s: %w", c.Workgroup, err)
		}
		if len(page.NamedQueryIds) == 0 {
			continue
		}
		batch, err := c.API.BatchGetNamedQuery(ctx, &awsathena.BatchGetNamedQueryInput{NamedQueryIds: page.NamedQueryIds})
		if err != nil {
			return nil, fmt.Errorf("reading the saved queries of %s: %w", c.Workgroup, err)
		}
		queries = append(queries, batch.NamedQueries...)
	}
	return queries, nil
}
