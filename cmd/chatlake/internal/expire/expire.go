// Package expire finds the demo stacks that have outlived their setting lifetime.
package expire

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"chatlake/cmd/chatlake/internal/stack"
	"chatlake/infra/config"
	"chatlake/infra/names"
)

// Verdict says whether a stack is to be destroyed, and why.
type Verdict struct {
	Expired bool
	Reason  string
}

// update is an entry of `pulumi stack history`. The backend keeps the settings of each one, a failed
// one too, so a stack whose settings file was never committed can be judged.
type update struct {
	Kind      string
	StartTime time.Time
	Config    stack.Config
}

type resource struct{ Protect bool }

// Candidates lists the demo stacks that hold resources.
func Candidates(ctx context.Context, project stack.Selector) ([]stack.Listed, error) {
	stacks, err := project.List(ctx)
	return slices.DeleteFunc(stacks, func(s stack.Listed) bool { return !names.IsDemo(path.Base(s.Name)) || s.ResourceCount == 0 }), err
}

// Judge reads a stack's history and its state.
func Judge(ctx context.Context, selector stack.Selector, now time.Time) (Verdict, error) {
	var history []update
	if err := selector.Ask(ctx, &history, "stack", "history", "--json", "--page-size=1000"); err != nil {
		return Verdict{}, err
	}
	var state struct {
		Deployment struct{ Resources []resource }
	}
	if err := selector.Ask(ctx, &state, "stack", "export"); err != nil {
		return Verdict{}, err
	}
	return judge(history, state.Deployment.Resources, now), nil
}

// judge counts from the latest `pulumi up`, so that neither a refresh nor a failed destroy buys time.
// The history has the newest first.
func judge(history []update, resources []resource, now time.Time) Verdict {
	if slices.Contains(resources, resource{Protect: true}) {
		return Verdict{Reason: "it is protected"}
	}
	latest := slices.IndexFunc(history, func(u update) bool { return u.Kind == "update" })
	if latest < 0 {
		return Verdict{Reason: "no update of it has ended"}
	}
	lifetime, err := config.ParseLifetime(history[latest].Config[stack.Project+":lifetime"].Value)
	if err != nil {
		return Verdict{Reason: "its latest update set no valid lifetime"}
	}
	end := history[latest].StartTime.Add(lifetime)
	when := end.UTC().Format("2006-01-02 15:04 UTC")
	if now.Before(end) {
		return Verdict{Reason: fmt.Sprintf("its lifetime ends at %s", when)}
	}
	return Verdict{Expired: true, Reason: fmt.Sprintf("its lifetime ended at %s", when)}
}
