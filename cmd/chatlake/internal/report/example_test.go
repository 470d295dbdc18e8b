package report_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"chatlake/cmd/chatlake/internal/lineage"
	"chatlake/cmd/chatlake/internal/report"
)

// firstDay is 1 March 2025, in days since 1970. The example's last day is 34 days later, on 4 April.
const firstDay = 20148

func rows(rows ...report.Row) report.Result { return report.Result{Rows: rows} }

// daily writes one cell for each of the example's days from the one given on.
func daily(from int, topic string, chats, unanswered int) string {
	var cells []string
	for day := from; day < 35; day++ {
		cells = append(cells, fmt.Sprintf("%d,%s,%d,%d", firstDay+day, topic, chats, unanswered))
	}
	return strings.Join(cells, " ")
}

func counts(id, name any, cells ...string) report.Row {
	return report.Row{"by_organization": true, "organization_id": id, "name": name, "cells": strings.Join(cells, " ")}
}

func chat(topic any, id, organization string, signal any, question, reply string) report.Row {
	return report.Row{
		"topic_id": topic, "chat_id": id, "day": "2025-04-04", "organization_id": organization,
		"signal": signal, "question": question, "reply": reply,
	}
}

func gap(topic int, state, since, signal string, rate float64, before any, people int) report.Row {
	first, last := since, "2025-04-04"
	if state == "fixed" {
		first, last = "2025-03-01", "2025-03-19"
	}
	return report.Row{
		"topic_id": topic, "state": state, "since": since, "signal": signal,
		"rate": rate, "rate_before": before, "usual_rate": 0.04, "people": people, "first_day": first, "last_day": last,
	}
}

// example has 1,494 chats, of which 283 are unanswered. The gaps' rates count people, so they are not the chats' rates.
// Topic 9 is hidden.
func example() report.Report {
	return report.Report{
		Database: "chatlake_dev", RawURI: "s3://lake/raw", Written: time.Date(2025, 4, 5, 9, 0, 0, 0, time.UTC),
		Results: map[string]report.Result{
			"topics": rows(
				report.Row{"topic_id": 1, "label": "Invoices"},
				report.Row{"topic_id": 2, "label": "Refunds", "merged_ids": "7"},
				report.Row{"topic_id": 3, "label": "Single sign-on"},
				report.Row{"topic_id": 4, "label": "Passkeys"},
				report.Row{"topic_id": 5, "label": "Fax"},
			),
			"gaps": rows(
				gap(3, "ongoing", "2025-03-01", "unanswered", 0.78, nil, 120),
				gap(2, "new", "2025-03-26", "unanswered", 0.52, 0.2, 18),
				gap(1, "fixed", "2025-03-20", "unanswered", 0.05, 0.3, 1),
			),
			"gap-questions": rows(
				report.Row{"topic_id": 3, "chats": 90, "question": "Can we sign in with Okta?"},
				report.Row{"topic_id": 3, "chats": 50, "question": "Where is the SAML certificate?"},
			),
			"briefs": rows(report.Row{
				"topic_id": 3, "model": "a-model", "want": "To sign in with Okta.", "failure": "It does not know.", "fix": "Write a guide.",
			}),
			"breakdown": rows(
				report.Row{"topic_id": 3, "field": "language", "value": "de", "chats": 100, "failing": 95, "others_percent": 60, "stands_out": true},
				report.Row{"topic_id": 3, "field": "language", "value": "en", "chats": 75, "failing": 45, "others_percent": 95, "stands_out": false},
			),
			"counts": rows(
				counts("org_a", "Acme", daily(0, "1", 20, 1), daily(0, "3", 4, 3), daily(28, "4", 8, 0), fmt.Sprintf("%d,5,3,3", firstDay)),
				counts("org_b", "Bolt", daily(0, "1", 10, 1), daily(0, "2", 4, 2), daily(0, "3", 1, 1), daily(0, "9", 1, 0)),
				counts(nil, nil, daily(0, "", 1, 0)),
			),
			"examples": rows(
				chat(1, "chat_11", "org_a", nil, "Where do I find my receipt?", "Under Billing."),
				chat(3, "chat_31", "org_a", "unanswered", "How do I set up SAML with Okta?", "I don't have information about that."),
				chat(3, "chat_32", "org_b", nil, "Is SSO in my plan?", "Yes, in every paid plan."),
			),
			"deleted-chats": rows(report.Row{"chats": 18}),
			"role-words": rows(
				report.Row{"role": "user", "words": "invoice:1234567 请求:900000 " + strings.Repeat("w", 40) + ":640000 فاتورة:300000 don't:1"},
				report.Row{"role": "assistant", "words": "certainly:12"},
			),
			"organization-words": rows(report.Row{"organization_id": "org_b", "role": "user", "words": "refund:9"}),
			"word-days":          rows(report.Row{"day": "2025-04-04", "times": 100}, report.Row{"day": "2025-03-20", "times": 400}),
			"saved:rising-words": rows(
				report.Row{"word": "passkey", "this_week": 65, "weeks_before": 0},
				report.Row{"word": "webhook", "this_week": 29, "weeks_before": 8},
			),
			"saved:row-counts": rows(report.Row{"table_name": "chat_conversations", "row_count": 1512}),
			"rejected-rows": rows(report.Row{
				"file": strings.Repeat("folder", 20) + "/users.csv", "record": 7, "column": "id", "reason": "no id", "total": 30,
			}),
		},
		Lineage: report.Lineage{RunID: "run1", Graph: graphOf(
			"chats.csv", "chat_conversations", "users.csv", "users", "chat_conversations", "messages",
			"messages", "word_counts_by_org_role", "messages", "chat_insights", "chat_insights", "topics_by_day",
		)},
	}
}

// largeLake has 500 topics, 20 gaps, 5,000 organizations, and as many examples as a page holds, at full length.
func largeLake(cellsEach int) report.Report {
	content := example()
	var topics, gaps, organizations, examples []report.Row
	for i := range 500 {
		topics = append(topics, report.Row{"topic_id": i, "label": fmt.Sprintf("Subject %d", i)})
		for range 5 {
			examples = append(examples, chat(i, "chat", "org_0", "unanswered", strings.Repeat("why ", 100), strings.Repeat("sorry", 80)))
		}
	}
	for i := range 20 {
		gaps = append(gaps, gap(i, "ongoing", "2025-01-11", "unanswered", 1, nil, 200))
	}
	content.Results["gaps"] = rows(gaps...)
	for i := range 5000 {
		var cells []string
		for j := range cellsEach {
			topic, unanswered := (i+j*7)%500, 0
			if topic < 20 {
				unanswered = 1
			}
			cells = append(cells, fmt.Sprintf("%d,%d,1,%d", firstDay+34-(i/7+j)%90, topic, unanswered))
		}
		organizations = append(organizations, counts(fmt.Sprintf("org_%d", i), fmt.Sprintf("Company %d", i), cells...))
	}
	content.Results["topics"], content.Results["counts"], content.Results["examples"] = rows(topics...), rows(organizations...), rows(examples...)
	return content
}

// graphOf takes the two ends of each edge in turn.
func graphOf(ends ...string) lineage.Graph {
	var graph lineage.Graph
	seen := map[string]bool{}
	for i, name := range ends {
		if !seen[name] {
			seen[name] = true
			graph.Datasets = append(graph.Datasets, lineage.Dataset{Location: name, Name: name, IsTable: !strings.HasSuffix(name, ".csv")})
		}
		if i%2 == 1 {
			graph.Edges = append(graph.Edges, lineage.Edge{From: ends[i-1], To: name})
		}
	}
	return graph
}

// save writes the page, and returns its address and size.
func save(t testing.TB, content report.Report) (string, int) {
	t.Helper()
	var html bytes.Buffer
	require.NoError(t, content.Write(&html))
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, html.Bytes(), 0o600))
	return "file://" + path, html.Len()
}
