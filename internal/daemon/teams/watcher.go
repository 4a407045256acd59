// Package teams is the team watcher: it joins the rules of judge/team to the rosters, the store and the leads.
package teams

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/team"
	"agentwatch/internal/pause"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

const lookEvery = 2 * time.Second

// Watcher tells the leads. Set its fields, then call Run.
type Watcher struct {
	Surveyor
	Log      *slog.Logger
	Settings func() config.Team
	// Look is nil while there is no current one.
	Look func() *watch.Look
	// Send is the safe send, for a lead that must not be at work. It records its own event.
	Send     func(ctx context.Context, lead *watch.Sighting, text string) agent.Delivery
	Announce func(agentID string, event agent.Event)

	lock sync.Mutex
	// followed is by team.
	followed map[string]*followed
	// problems are those of the teams that are in use.
	problems []agent.Problem
}

type followed struct {
	// busy is set while a turn runs, to which the record then belongs.
	busy     bool
	record   *record
	troubles []string
	// logged are the problems that the log has.
	logged []string
}

// Run watches until the context ends.
func (w *Watcher) Run(ctx context.Context) {
	defer w.begin(nil) // the teams' problems end with the watch
	var turns sync.WaitGroup
	defer turns.Wait()
	for pause.For(ctx, lookEvery) {
		if look := w.Look(); look != nil {
			// Each team has its own turn, so that a slow lead holds back no other.
			for t, f := range w.begin(w.survey(look, w.Settings(), "", time.Now())) {
				turns.Go(func() { w.turn(ctx, t, f) })
			}
		}
	}
}

// begin notes the teams' problems, and gives those whose turn it is.
func (w *Watcher) begin(teams []*surveyed) map[*surveyed]*followed {
	w.lock.Lock()
	defer w.lock.Unlock()
	before, due := w.followed, map[*surveyed]*followed{}
	w.followed, w.problems = map[string]*followed{}, nil
	for _, t := range teams {
		f := before[t.key()]
		if f == nil {
			f = &followed{}
		}
		w.followed[t.key()] = f
		w.noteProblems(t, f)
		if t.lead != nil && !f.busy {
			due[t], f.busy = f, true
		}
	}
	maps.DeleteFunc(before, func(_ string, f *followed) bool { return !f.busy })
	maps.Copy(w.followed, before)
	return due
}

func (w *Watcher) noteProblems(t *surveyed, f *followed) {
	problems := t.describe(f.troubles, time.Now()).Problems
	for _, problem := range problems {
		if !slices.Contains(f.logged, problem) {
			w.Log.Warn("team problem", "project", t.project(), "problem", problem)
		}
		// Working alone in a project that has a roster is no fault.
		if t.lead != nil || len(t.Roster.Seats) == 0 || slices.ContainsFunc(t.Members, func(m team.Member) bool { return m.Agent != nil }) {
			w.problems = append(w.problems, agent.Problem{Source: "team", Message: "the team of " + t.project() + ": " + problem})
		}
	}
	f.logged = problems
}

func (w *Watcher) turn(ctx context.Context, t *surveyed, f *followed) {
	if f.record == nil {
		f.record = loadRecord(ctx, w.Dirs.State, t)
	}
	step := team.Decide(&t.Team, f.record.memory, time.Now())
	// The notice goes first, while what it says is fresh.
	if notice := step.Notice; notice != nil && ctx.Err() == nil {
		delivery, earlier := w.deliver(ctx, t.lead, notice.Text), step.Verdicts
		step = team.Conclude(step.Memory, notice, delivery, time.Now())
		step.Verdicts = append(earlier, step.Verdicts...)
	}
	for _, alert := range step.Alerts {
		w.Announce(alert.Agent.ID, alert)
	}
	f.record.keep(context.WithoutCancel(ctx), w.Dirs.State, t, step, time.Now())
	for _, verdict := range step.Verdicts {
		w.Log.Info("team verdict", "project", t.project(), "lead", secret.Line(t.Lead.Name), "verdict", verdict)
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	f.busy, f.troubles = false, f.record.troubles()
}

// Problems are the standing problems of the teams that are watched.
func (w *Watcher) Problems() []agent.Problem {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.problems
}

// Teams describes the teams of a look, with what has gone wrong in telling their leads.
func (w *Watcher) Teams(ctx context.Context, look *watch.Look, query Query) agent.Teams {
	return w.show(ctx, look, w.Settings(), query, func(t *surveyed) []string {
		w.lock.Lock()
		defer w.lock.Unlock()
		if f := w.followed[t.key()]; f != nil {
			return slices.Clone(f.troubles)
		}
		return nil
	})
}
