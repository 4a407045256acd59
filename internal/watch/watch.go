// Package watch wires the sources to the judges: one look at every agent on this machine.
package watch

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Watcher looks at the agents of the user who runs it.
type Watcher struct {
	Detectors screen.Catalog
	// Sockets restricts the tmux servers. If it is empty, all of the user's are watched.
	Sockets []string
	// AllPanes adds the panes that run no agent.
	AllPanes bool
	// Checks tunes the checks that judge what a dialog would allow.
	Checks check.Options
	Getenv func(string) string
	Now    func() time.Time

	// onJudged, if set, is called when a dialog's risk is known, and a look then need not wait for it.
	onJudged func(*subject)
}

// Look is what one look found.
type Look struct {
	// Sightings has the agent most in need first.
	Sightings []*Sighting
	Problems  []agent.Problem
	Quotas    []agent.QuotaUse
	// Panes counts all panes, with or without an agent.
	Panes         int
	TmuxInstalled bool

	ownSocket string
	demo      bool
}

// Sighting is an agent with all that was seen of it.
type Sighting struct {
	Agent    agent.Agent
	Evidence []agent.Evidence
	Verdict  state.Verdict
	// Binding says how the transcript was found, or why none was.
	Binding Binding
	// Started is when the agent's process began, erring on the early side. It is zero for a pane without an agent.
	Started time.Time
	// Dir is its folder and SessionName the name that its conversation was given, if any. Neither is masked.
	Dir, SessionName string
	// Headless is set for a run without a screen, and Interrupted if the user ended its last turn.
	Headless, Interrupted bool

	// Pane is nil outside tmux. Its capture is not masked.
	Pane   *tmux.Pane
	Server tmux.Server
	// Reading is nil if the pane does not show the agent.
	Reading *screen.Reading

	// Secrets are the values that its session has given away so far.
	Secrets *secret.Known
	// In a single look, subject and unmasked let ReadSecrets mask the sighting again.
	subject  *subject
	unmasked *Sighting

	// process is empty for a pane without an agent.
	process session.Running
	// currentState gives an agent's state from a newer look of the kind that made this sighting.
	currentState func(ctx context.Context, id string) agent.State
}

// Snapshot is the look without its reasons.
func (l *Look) Snapshot() agent.Snapshot {
	snapshot := agent.Snapshot{Agents: make([]agent.Agent, len(l.Sightings)), Problems: append([]agent.Problem{}, l.Problems...)}
	snapshot.Quotas, snapshot.Demo = l.Quotas, l.demo
	for i, s := range l.Sightings {
		snapshot.Agents[i] = s.Agent
	}
	return snapshot
}

// Select finds the sighting that a user means. A pane without an agent is found only if no agent fits.
func (l *Look) Select(query string) (*Sighting, error) {
	for _, s := range l.Sightings {
		// Every server has a %0. Inside tmux it means the one of that server.
		if s.Pane != nil && s.Pane.ID == query && tmux.SameSocket(s.Server.Socket, l.ownSocket) {
			return s, nil
		}
	}
	all := l.Snapshot().Agents
	found, err := agent.Select(slices.DeleteFunc(slices.Clone(all), func(a agent.Agent) bool { return !a.IsAgent() }), query)
	if errors.Is(err, agent.ErrNoSuchAgent) {
		found, err = agent.Select(all, query)
	}
	if err != nil {
		return nil, err
	}
	return l.Of(found), nil
}

// Of returns the sighting of one of the snapshot's agents, or nil if it is not in this look.
func (l *Look) Of(a *agent.Agent) *Sighting {
	if i := slices.IndexFunc(l.Sightings, func(s *Sighting) bool { return s.Agent.ID == a.ID }); i >= 0 {
		return l.Sightings[i]
	}
	return nil
}

// AddProblem reports a source that could not be read, once.
func (l *Look) AddProblem(source string, err error) {
	problem := agent.Problem{Source: source, Message: secret.Line(transcript.Brief(err).Error())}
	if !slices.Contains(l.Problems, problem) {
		l.Problems = append(l.Problems, problem)
	}
}

// Look observes every agent once. Only the process list is indispensable; any other source that fails is a problem in
// the result.
func (w *Watcher) Look(ctx context.Context) (*Look, error) {
	look := w.newLook()
	subjects, err := w.observeAll(ctx, look)
	if err != nil {
		return nil, err
	}
	host, now := hostname(), w.Now()
	for _, s := range subjects {
		sighting := s.withSecretsMasked(s.conclude(s.evidence(now), host, now), true)
		sighting.currentState = w.currentState
		look.add(s, sighting)
	}
	look.sort()
	return look, ctx.Err()
}

func (w *Watcher) currentState(ctx context.Context, id string) agent.State {
	if look, err := w.Look(ctx); err == nil {
		if s := look.Of(&agent.Agent{ID: id}); s != nil {
			return s.Agent.State
		}
	}
	return agent.Unknown
}

func (w *Watcher) newLook() *Look {
	return &Look{ownSocket: tmux.OwnSocket(w.Getenv), demo: w.Getenv(DemoVariable) != ""}
}

func (w *Watcher) observeAll(ctx context.Context, look *Look) ([]*subject, error) {
	processes, err := proc.Read(ctx)
	if err != nil {
		return nil, err
	}
	subjects := w.findInPanes(ctx, look, processes, w.agentsIn(processes))
	firstLook := time.Now()
	readOpenFiles(ctx, subjects)
	inParallel(subjects, w.observe)
	subjects = slices.DeleteFunc(subjects, (*subject).isHelper)
	bindTranscripts(ctx, look, subjects, nil)
	inParallel(subjects, func(s *subject) { s.readSubagents(ctx, w.Now()) })
	w.lookAgain(ctx, subjects, firstLook)
	inParallel(subjects, func(s *subject) { w.weigh(ctx, s, state.Resolve(s.evidence(w.Now()))) })
	w.learnAllSecrets(ctx, subjects)
	return subjects, nil
}

func hostname() string {
	host, _ := os.Hostname() // an agent is no less there without it
	return secret.Line(host)
}

func (l *Look) add(s *subject, sighting *Sighting) {
	if s.sessionErr != nil {
		l.AddProblem(string(agent.SourceSession), s.sessionErr)
	}
	l.addUnread(s.turn)
	l.Sightings = append(l.Sightings, sighting)
}

func (l *Look) sort() {
	slices.SortStableFunc(l.Sightings, func(a, b *Sighting) int { return state.CompareNeed(&a.Agent, &b.Agent) })
}

// inParallel calls do for each item, on as many goroutines as there are cores.
func inParallel[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	queue := make(chan T)
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for item := range queue {
				do(item)
			}
		})
	}
	for _, item := range items {
		queue <- item
	}
	close(queue)
	group.Wait()
}
