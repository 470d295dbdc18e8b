package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"chatlake/cmd/chatlake/internal/athena"
	"chatlake/internal/savedquery"
)

// A request is what the user asked to run, checked as far as that can be without AWS.
// It gives the statement once there is a client to look names up with.
type request func(context.Context, athena.Client) (savedquery.Statement, error)

func requestFor(argument string, values map[string]string, stdin io.Reader) (request, error) {
	if query, ok := savedquery.Find(argument); ok {
		_, err := query.Bind(values)
		return func(ctx context.Context, client athena.Client) (savedquery.Statement, error) {
			return bindSaved(ctx, client, query, values)
		}, err
	}
	sql := argument
	if argument == "-" {
		text, err := io.ReadAll(stdin)
		if err != nil {
			return nil, fmt.Errorf("reading standard input: %w", err)
		}
		sql = strings.TrimPrefix(string(text), "\ufeff")
	}
	switch sql = strings.TrimSpace(sql); {
	case sql == "":
		return nil, errors.New("the query is empty")
	case len(values) > 0 && savedquery.Name.MatchString(sql):
		return nil, fmt.Errorf("no saved query that takes values is named %q; chatlake query lists them", sql)
	case len(values) > 0:
		return nil, errors.New("only a saved query takes values as flags; write them into the SQL")
	case savedquery.Name.MatchString(sql):
		return func(ctx context.Context, client athena.Client) (savedquery.Statement, error) {
			return savedInWorkgroup(ctx, client, sql)
		}, nil
	}
	return func(context.Context, athena.Client) (savedquery.Statement, error) {
		return savedquery.Statement{SQL: sql}, nil
	}, nil
}

func bindSaved(ctx context.Context, client athena.Client, query savedquery.Query, values map[string]string) (savedquery.Statement, error) {
	statement, err := query.Bind(values)
	if err != nil {
		return statement, err
	}
	if tables := savedquery.Forbidden(statement.SQL, client.Readers); len(tables) > 0 {
		return statement, fmt.Errorf("%s reads %s, which the policy of the workgroup %s does not allow",
			query.Name, strings.Join(tables, " and "), client.Workgroup)
	}
	ids := maps.Clone(values)
	for _, value := range query.Values {
		if typed, given := values[value.Name]; given && value.Lookup != nil {
			if ids[value.Name], err = lookUp(ctx, client, value.Lookup, typed); err != nil {
				return statement, err
			}
		}
	}
	return query.Bind(ids)
}

func lookUp(ctx context.Context, client athena.Client, lookup *savedquery.Lookup, typed string) (id string, err error) {
	result, err := client.Run(ctx, lookup.Statement(typed))
	// A lake that an earlier release wrote has no names until the job runs again.
	if athena.IsMissingTable(err) {
		return typed, nil
	}
	if err != nil {
		return "", fmt.Errorf("looking up %q: %w", typed, err)
	}
	var ids []string
	for row, err := range result.Rows {
		if err != nil {
			return "", err
		}
		ids = append(ids, aws.ToString(row[0]))
	}
	return lookup.Choose(typed, ids)
}

// savedInWorkgroup finds a team's own query, from the setting queriesDir or from the console.
func savedInWorkgroup(ctx context.Context, client athena.Client, name string) (savedquery.Statement, error) {
	saved, err := client.SavedQueries(ctx)
	if err != nil {
		return savedquery.Statement{}, err
	}
	var names, matches []string
	for _, query := range saved {
		if names = append(names, aws.ToString(query.Name)); aws.ToString(query.Name) == name {
			matches = append(matches, aws.ToString(query.QueryString))
		}
	}
	switch len(matches) {
	case 0:
		slices.Sort(names)
		return savedquery.Statement{}, fmt.Errorf("no saved query is named %q; the workgroup has %s", name, strings.Join(names, ", "))
	case 1:
		return savedquery.Statement{SQL: matches[0]}, nil
	}
	return savedquery.Statement{}, fmt.Errorf("%d saved queries are named %q; rename all but one in Athena's console", len(matches), name)
}
