package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"

	"chatlake/cmd/chatlake/internal/jobruns"
	"chatlake/cmd/chatlake/internal/lineage"
)

// chats is the table that a load must fill, and that an analyst must not read.
const chats = "chat_conversations"

type outputs struct {
	JobRunID, AnalystPolicyARN, AnalystWorkgroup string
	Summary                                      struct{ RowCounts map[string]int64 }
}

func (t *Trial) up(ctx context.Context) (o outputs, err error) {
	if err := t.pulumi(ctx, "up", "--yes", "--skip-preview", "--suppress-outputs"); err != nil {
		return o, err
	}
	err = t.selector().Ask(ctx, &o, "stack", "output", "--json")
	return o, err
}

func (t *Trial) load(ctx context.Context) (_ string, err error) {
	if t.first, err = t.up(ctx); err != nil {
		return "", err
	}
	counts := t.first.Summary.RowCounts
	if counts[chats] == 0 {
		return "", fmt.Errorf("the job loaded no chats; its row counts are %v", counts)
	}
	return fmt.Sprintf("The job loaded %d chats, and has %d tables.", counts[chats], len(counts)), nil
}

func (t *Trial) loadAgain(ctx context.Context) (string, error) {
	if err := t.pulumi(ctx, "config", "set", "runId", "again"); err != nil {
		return "", err
	}
	second, err := t.up(ctx)
	switch {
	case err != nil:
		return "", err
	case second.JobRunID == t.first.JobRunID:
		return "", errors.New("a new runId started no run")
	case !maps.Equal(second.Summary.RowCounts, t.first.Summary.RowCounts):
		return "", fmt.Errorf("the row counts went from %v to %v", t.first.Summary.RowCounts, second.Summary.RowCounts)
	}
	return "A second run left every row count as it was.", nil
}

// findLineage reads the first run's log, as the report does.
func (t *Trial) findLineage(ctx context.Context) (string, error) {
	deployed, err := t.selector().Open(ctx)
	if err != nil {
		return "", err
	}
	application := deployed.Application()
	run, err := application.Run(ctx, t.first.JobRunID)
	if err != nil {
		return "", err
	}
	var log bytes.Buffer
	if err := application.CopyLog(ctx, &log, run, jobruns.Stderr); err != nil {
		return "", err
	}
	graph, err := lineage.Read(&log)
	if err != nil {
		return "", err
	}
	for _, dataset := range graph.Datasets {
		if dataset.IsTable && dataset.Name == chats && len(graph.Edges) > 0 {
			return fmt.Sprintf("The driver's log links %d datasets by %d edges.", len(graph.Datasets), len(graph.Edges)), nil
		}
	}
	return "", errors.New("no OpenLineage event in the driver's log leads to " + chats)
}
