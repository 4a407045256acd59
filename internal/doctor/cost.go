package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

func (x *exam) examineCost(ctx context.Context) (results []Result) {
	settings, err := x.config()
	if err != nil {
		return nil // the config's area reports it
	}
	prices := history.Prices(settings.Prices)
	if len(settings.Prices) > 0 {
		results = x.examinePrices(ctx, prices)
	}
	if settings.Budget.IsSet() {
		results = append(results, x.examineBudget(ctx, prices)...)
	}
	return results
}

// searchTimeout limits the search of the logs for a model that the history does not have yet.
const searchTimeout = 8 * time.Second

func (x *exam) examinePrices(ctx context.Context, prices *cost.Table) (results []Result) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	models := x.storedModels(ctx)
	unmatched := prices.Unmatched(models)
	logs, _ := x.logs() // the logs' area reports what cannot be listed
	for i := 0; i < len(logs) && len(unmatched) > 0 && ctx.Err() == nil; i++ {
		if summary := summarise(ctx, logs[i], transcript.UsageOnly, prices); summary != nil {
			models = appendNew(models, summary.Models)
			unmatched = prices.Unmatched(models)
		}
	}
	where := "in the price table or in any log"
	if ctx.Err() != nil {
		where = "in the price table, the history or the latest logs"
	}
	for _, key := range unmatched {
		results = append(results,
			Result{Status: Warning, Message: fmt.Sprintf("the price for %q matches no model %s", key, where),
				Fix: "spell it as 'agentwatch report --by model' does, or remove it"})
	}
	if len(results) == 0 {
		return []Result{fine("each of your prices matches a model")}
	}
	return results
}

func appendNew(list, more []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(list, more...))))
}

func (x *exam) storedModels(ctx context.Context) (models []string) {
	var model string
	// The database's area reports a failure.
	_ = database.Read(ctx, filepath.Join(x.dirs.State, store.FileName), func(s database.Snapshot) error {
		return s.Each(store.ModelsQuery, nil, []any{&model}, func() { models = append(models, model) })
	})
	return models
}

// summarise is nil if the log cannot be read.
func summarise(ctx context.Context, log transcript.Log, detail transcript.Detail, prices *cost.Table) *history.Summary {
	session := history.NewSession(log, detail, prices)
	if session.Read(ctx, func(agent.Entry) {}) != nil {
		return nil
	}
	return new(session.Summary())
}

func (x *exam) examineBudget(ctx context.Context, prices *cost.Table) (results []Result) {
	look, err := x.look()
	if err != nil {
		return nil // the agents' area reports it
	}
	for _, s := range look.Sightings {
		gap := s.BudgetGap(summariseSession(ctx, s.Binding.Log, prices))
		result := Result{Status: Warning, Fix: gap.Fix,
			Message: fmt.Sprintf("the budget cannot see what %s spends: %s", s.Agent.ID, gap.Cause)}
		switch inTurn := s.Agent.State == agent.Working || s.Agent.State == agent.Blocked; {
		case gap.Kind == "":
			continue
		case gap.Kind == watch.GapNoLog && !inTurn:
			result.Status, result.Fix = Note, "nothing, if it has had no prompt yet; otherwise "+gap.Fix
		case gap.Kind == watch.GapNoUsage && inTurn:
			result.Status, result.Fix = Note, "nothing, if they come when its calls end; otherwise "+gap.Fix
		}
		results = append(results, result)
	}
	if len(results) == 0 {
		return []Result{fine("no running agent is hidden from the budget")}
	}
	return results
}

// summariseSession takes in the subagents. It is nil without a log.
func summariseSession(ctx context.Context, log *transcript.Log, prices *cost.Table) *history.Summary {
	if log == nil {
		return nil
	}
	summary := summarise(ctx, *log, transcript.UsageOnly, prices)
	if summary != nil && summary.Tokens == nil { // only its steps show whether a model has answered
		summary = summarise(ctx, *log, transcript.Steps, prices)
	}
	for _, child := range history.Subagents(*log) {
		if subagent := summarise(ctx, child, transcript.UsageOnly, prices); summary != nil && subagent != nil {
			summary.Include(*subagent)
		}
	}
	return summary
}
