package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/check/health"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

// WasteFinder runs the health checks on the logs of a period and keeps what they find in the store.
type WasteFinder struct {
	Store *store.Store
	Rules Rules
	// Build names the running program. A log is reviewed again when that, the rules or the log itself changes.
	Build string
	// Progress, if set, is told how many bytes have been read.
	Progress func(done, total int64)
}

type reviewedLog struct {
	store.Review
	err error
}

// Find reviews those of the logs that need it, on all cores. They must have been indexed. It returns the errors of
// the logs that could not be read apart from an error that stopped it.
func (f WasteFinder) Find(ctx context.Context, logs []transcript.Log, period Period) (problems []error, err error) {
	f.Rules.Health, f.Rules.Security = true, false
	options, err := json.Marshal(f.Rules.Options)
	if err != nil {
		return nil, err
	}
	rules := fmt.Sprintf("%.8x", sha256.Sum256(append(options, f.Build...)))
	stale, err := f.Store.Unreviewed(ctx, period.Start(), period.End(), rules)
	if err != nil {
		return nil, err
	}
	logs = slices.DeleteFunc(slices.Clone(logs), func(log transcript.Log) bool { return !stale[log.Key()] })
	var done, total int64
	for _, log := range logs {
		total += log.Size
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var batch []store.Review
	for reviewed := range f.reviewAll(ctx, logs) {
		if reviewed.err == nil {
			batch = append(batch, reviewed.Review)
		} else if ctx.Err() == nil && !errors.Is(reviewed.err, fs.ErrNotExist) {
			problems = append(problems, reviewed.err)
		}
		if len(batch) == batchLogs {
			if err := f.Store.SaveReviews(ctx, rules, batch); err != nil {
				return problems, err
			}
			batch = nil
		}
		if done += reviewed.Size; f.Progress != nil {
			f.Progress(done, total)
		}
	}
	if len(batch) > 0 {
		err = f.Store.SaveReviews(ctx, rules, batch)
	}
	return problems, cmp.Or(err, ctx.Err())
}

func (f WasteFinder) reviewAll(ctx context.Context, logs []transcript.Log) <-chan reviewedLog {
	todo, results := make(chan transcript.Log, len(logs)), make(chan reviewedLog, logsAhead)
	for _, log := range logs {
		todo <- log
	}
	close(todo)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(logs)) {
		workers.Go(func() {
			for log := range todo {
				if !send(ctx, results, f.review(ctx, log)) || ctx.Err() != nil {
					return
				}
			}
		})
	}
	go func() {
		workers.Wait()
		close(results)
	}()
	return results
}

func (f WasteFinder) review(ctx context.Context, log transcript.Log) reviewedLog {
	futile := map[int]bool{}
	engine := check.New(append(f.Rules.Checks(), health.MarkFutile(futile)), f.Rules.Options)
	reader := transcript.NewReader(log, transcript.Steps)
	var paidBy []string // each step's response
	err := reader.Read(ctx, func(entry agent.Entry) {
		if step, started := entry.(agent.StepStarted); started {
			paidBy = append(paidBy, step.ResponseID)
		}
		engine.Feed(entry)
	})
	review := store.Review{Key: log.Key(), Program: reader.Session().Program, Size: log.Size, Modified: log.Modified}
	findings := engine.Findings()
	for i := range findings {
		findings[i].Steps = slices.DeleteFunc(findings[i].Steps, func(step int) bool { return !futile[step] })
	}
	review.Episodes, review.Traced = episodesOf(findings, paidBy)
	return reviewedLog{review, err}
}

// episodesOf gives each step behind a finding to one episode, with an equal share of the response that made it.
func episodesOf(findings []agent.Finding, paidBy []string) (episodes []store.Episode, traced bool) {
	if len(findings) == 0 {
		return nil, true
	}
	calls := map[string]float64{}
	for _, response := range paidBy {
		calls[response]++
	}
	for i := range findings {
		findings[i].Active = false // so that the gravest leads
	}
	traced = true
	counted := map[int]bool{}
	for _, problem := range score.Problems(findings) {
		shares := map[string]float64{}
		for _, step := range problem.Steps {
			if response := paidBy[step-1]; !counted[step] {
				counted[step], traced = true, traced && response != ""
				shares[response] += 1 / calls[response]
			}
		}
		if len(shares) > 0 {
			episodes = append(episodes, store.Episode{
				Check: problem.Lead().Check, Severity: problem.Lead().Severity,
				FirstStep: problem.Steps[0], LastStep: problem.Steps[len(problem.Steps)-1], Shares: shares,
			})
		}
	}
	return episodes, traced
}

// Episode is a stretch of wasted steps, with what it cost in a report's period.
type Episode struct {
	Check      string         `json:"check"`
	Severity   agent.Severity `json:"severity"`
	FirstStep  int            `json:"first_step"`
	LastStep   int            `json:"last_step"`
	Program    string         `json:"program"`
	Session    string         `json:"session"`
	Project    string         `json:"project"`
	Transcript string         `json:"transcript"`
	CostUSD    float64        `json:"cost_usd"`
}

// costliestEpisodes is how many episodes a report names.
const costliestEpisodes = 3

// AddWaste prices what a WasteFinder has stored. Without it, all waste in the report is unknown.
func (r *Report) AddWaste(ctx context.Context, db *store.Store, prices *cost.Table) error {
	wasted, episodes := map[Key]float64{}, map[Episode]float64{}
	known, err := db.EachWaste(ctx, r.Period.Start(), r.Period.End(), func(waste store.Waste) {
		usd, priced := priceOf(waste.Spending, prices)
		if !priced {
			return
		}
		key := r.keyOf(waste.Spending)
		wasted[key] += usd * waste.Share
		episodes[Episode{
			Check: waste.Episode.Check, Severity: waste.Episode.Severity, FirstStep: waste.Episode.FirstStep, LastStep: waste.Episode.LastStep,
			Program: key.Program, Session: key.Session, Project: key.Project, Transcript: waste.Log,
		}] += usd * waste.Share
	})
	if err != nil {
		return err
	}
	r.wasted = map[Key]cost.Sum{}
	reviewed := map[Key]bool{}
	for session := range known {
		reviewed[Key{Program: session.Program, Session: session.ID}] = true
	}
	for key, sum := range r.sums {
		if sum.USD() != nil && (reviewed[Key{Program: key.Program, Session: key.Session}] || wasted[key] > 0) {
			var waste cost.Sum
			waste.Add(key.Model, agent.Usage{}, wasted[key], true)
			r.wasted[key], r.Waste = waste, r.Waste.Plus(waste)
		}
	}
	if len(r.sums) == 0 && len(r.WithoutUsage) == 0 {
		r.Waste.Add("", agent.Usage{}, 0, true) // nothing was spent
	}
	r.Episodes = slices.SortedFunc(maps.Keys(episodes), func(a, b Episode) int {
		return cmp.Or(cmp.Compare(episodes[b], episodes[a]), cmp.Compare(a.Transcript, b.Transcript), cmp.Compare(a.FirstStep, b.FirstStep))
	})
	r.Episodes = r.Episodes[:min(len(r.Episodes), costliestEpisodes)]
	for i, episode := range r.Episodes {
		r.Episodes[i].CostUSD = math.Round(episodes[episode]*1e9) / 1e9
	}
	return nil
}
