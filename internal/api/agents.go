package api

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// SourceDaemon is the source of a problem that keeps the daemon from watching at all.
const SourceDaemon = "daemon"

// Process is what never changes about a daemon.
type Process struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Build changes with the binary.
	Build   string    `json:"build"`
	Started time.Time `json:"started"`
	// TmuxSockets is empty if all of the user's servers are watched.
	TmuxSockets []string `json:"tmux_sockets"`
}

// Status is the daemon in brief.
type Status struct {
	Process
	// Ready is false before the first look, and while the loop is stuck.
	Ready    bool                `json:"ready"`
	Seq      int64               `json:"seq"`
	States   map[agent.State]int `json:"states"`
	Problems []agent.Problem     `json:"problems"`
}

// Agents is a snapshot. The events after Seq tell all that has changed since, and the first may be in it already.
type Agents struct {
	agent.Snapshot
	Seq           int64 `json:"seq"`
	Panes         int   `json:"panes"`
	TmuxInstalled bool  `json:"tmux_installed"`
}

// List describes a look.
func List(look *watch.Look) Agents {
	return Agents{Snapshot: look.Snapshot(), Panes: look.Panes, TmuxInstalled: look.TmuxInstalled}
}

// Explanation is an agent with the reasons for its state.
type Explanation struct {
	Agent    agent.Agent      `json:"agent"`
	Winner   agent.Source     `json:"winner"`
	Reason   string           `json:"reason"`
	Evidence []agent.Evidence `json:"evidence"`
	Matches  []screen.Match   `json:"matches"`
}

// Detail is all that is known of one agent.
type Detail struct {
	Explanation
	// Screen is nil outside tmux.
	Screen *Screen `json:"screen"`
	// Log tells the session from others in the same transcript, and is empty if there is none. LogNote says why.
	Log     string `json:"log"`
	LogNote string `json:"log_note"`
}

// Describe gives what may be shown of a sighting.
func Describe(s *watch.Sighting) Detail {
	detail := Detail{LogNote: secret.Mask(s.Binding.Why), Explanation: Explanation{
		Agent: s.Agent, Winner: s.Verdict.Source, Reason: s.Verdict.Reason,
		Evidence: append([]agent.Evidence{}, s.Evidence...), Matches: []screen.Match{},
	}}
	if s.Reading != nil {
		detail.Matches = append(detail.Matches, s.Reading.Matches...)
	}
	for i, match := range detail.Matches {
		detail.Matches[i].Text = s.Secrets.MaskScreen(match.Text)
	}
	if s.Pane != nil && s.Pane.Captured {
		detail.Screen = plainScreen(s)
	}
	if s.Binding.Log != nil {
		detail.Log = s.Binding.Log.Key()
	}
	return detail
}

var errNotReady = failure(http.StatusServiceUnavailable, "the daemon has no current look; ask again in a moment, or see its problems")

func (s *server) status(*http.Request) (Status, error) {
	status := Status{Process: s.backend.Process(), States: map[agent.State]int{}, Problems: []agent.Problem{}}
	status.Seq, _ = s.journal.Last()
	for _, state := range agent.States {
		status.States[state] = 0
	}
	if look := s.backend.Look(); look != nil {
		status.Ready, status.Problems = true, append(status.Problems, look.Problems...)
		for _, sighting := range look.Sightings {
			status.States[sighting.Agent.State]++
		}
	}
	status.Problems = append(status.Problems, s.backend.Problems()...)
	return status, nil
}

func (s *server) agents(*http.Request) (Agents, error) {
	seq, _ := s.journal.Last() // before the look, so that no change falls between the two
	look := s.backend.Look()
	if look == nil {
		return Agents{}, errNotReady
	}
	agents := List(look)
	agents.Seq, agents.Problems = seq, append(agents.Problems, s.backend.Problems()...)
	return agents, nil
}

// sighting finds the agent that a request names.
func (s *server) sighting(request *http.Request) (*watch.Sighting, error) {
	look := s.backend.Look()
	if look == nil {
		return nil, errNotReady
	}
	query, socket := request.PathValue("agent"), request.URL.Query().Get(ownSocket.name)
	agents := look.Snapshot().Agents
	if socket != "" && strings.HasPrefix(query, "%") {
		agents = slices.DeleteFunc(agents, func(a agent.Agent) bool { return !tmux.SameSocket(a.Socket, socket) })
	}
	found, err := agent.Select(agents, query)
	switch {
	case errors.Is(err, agent.ErrNoSuchAgent):
		return nil, failure(http.StatusNotFound, "%v", err)
	case err != nil:
		return nil, failure(http.StatusConflict, "%v", err)
	}
	return look.Of(found), nil
}

func (s *server) agent(request *http.Request) (Detail, error) {
	found, err := s.sighting(request)
	if err != nil {
		return Detail{}, err
	}
	return Describe(found), nil
}

func (s *server) sightingWithLog(request *http.Request) (*watch.Sighting, error) {
	found, err := s.sighting(request)
	if err == nil && found.Binding.Log == nil {
		return nil, failure(http.StatusNotFound, "%s has no known transcript: %s", found.Agent.Name, found.Binding.Why)
	}
	return found, err
}

func (s *server) steps(request *http.Request) (*history.Timeline, error) {
	found, err := s.sightingWithLog(request)
	if err != nil {
		return nil, err
	}
	return history.ReadTimeline(request.Context(), *found.Binding.Log, s.backend.Rules().Prices, found.Secrets)
}

func (s *server) findings(request *http.Request) (*history.Review, error) {
	found, err := s.sightingWithLog(request)
	if err != nil {
		return nil, err
	}
	return s.backend.Review(request.Context(), found)
}

func (s *server) signal(request *http.Request, signal agent.Signal) (agent.SignalReply, error) {
	return s.backend.Signal(request.Context(), signal), nil
}
