package watch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text"
)

// mostCandidates bounds the reading for an agent that has run for a long time beside many short ones.
const mostCandidates = 64

// candidates are the conversations of the subject's folder that have changed since it began and are nobody else's.
func (b *binder) candidates(s *subject) []transcript.Log {
	var found []transcript.Log
	started, examined := s.started(), 0
	for _, log := range b.logsOf(s) {
		if log.Modified.Before(started) || examined == mostCandidates {
			break
		}
		if log.Subagent || b.owners[log.Key()] != nil || s.report.Candidates != nil && !s.report.Candidates(log) {
			continue
		}
		examined++
		switch t := b.turnOf(log); {
		case t == nil:
		case t.Session.Dir == "": // it may be the agent's own, in a new format
			b.look.addUnread(t)
		case t.Session.Agent == "" && sameFolder(t.Session.Dir, s.dir()):
			found = append(found, log)
		}
	}
	return found
}

func sameFolder(a, b string) bool {
	if resolved, err := filepath.EvalSymlinks(a); err == nil && a != b {
		a = resolved
	}
	return a != "" && a == b
}

func (b *binder) turnOf(log transcript.Log) *history.Turn {
	turn, read := b.turns[log.Key()]
	if !read {
		var err error
		if turn, err = history.ReadTurn(b.ctx, log); err != nil {
			turn = nil // it cannot be shown to be anyone's
		}
		b.turns[log.Key()] = turn
	}
	return turn
}

// bindByElimination binds a log to an agent only if neither could be anyone else's.
func (b *binder) bindByElimination(subjects []*subject) {
	candidates, showing := map[*subject][]transcript.Log{}, map[*subject][]transcript.Log{}
	claimants, viewers := map[string]int{}, map[string]int{}
	for _, s := range subjects {
		candidates[s] = b.candidates(s)
		var visible string
		if s.reading != nil && len(candidates[s]) > 0 {
			visible = letters(text.Safe(s.pane.Capture))
		}
		for _, log := range candidates[s] {
			claimants[log.Key()]++
			if showsTurn(visible, b.turnOf(log)) {
				showing[s] = append(showing[s], log)
				viewers[log.Key()]++
			}
		}
	}
	for _, s := range subjects {
		logs, seen := candidates[s], showing[s]
		// An idle screen shows the end of its own conversation. If it does not, the log may be that of an agent
		// that has exited, or from before a /clear.
		mayBeOthers := s.reading != nil && s.reading.State == agent.Idle && s.report.Candidates == nil
		kept := slices.IndexFunc(logs, func(log transcript.Log) bool { return log.Key() == b.earlier[s] })
		switch {
		case len(seen) == 1 && viewers[seen[0].Key()] == 1:
			b.bind(s, seen[0], "of the logs of its folder, its screen shows this one's last turn")
		case len(logs) == 1 && claimants[logs[0].Key()] == 1 && !mayBeOthers:
			b.bind(s, logs[0], cmp.Or(s.report.Proof, "it is the only log of its folder that has changed since it began"))
		case kept >= 0 && len(seen) == 0 && viewers[b.earlier[s]] == 0 && (!mayBeOthers || b.turnOf(logs[kept]).Open()):
			b.bind(s, logs[kept], "an earlier look showed it to be its own")
		case len(logs) == 0:
			s.binding.Why = "no log of its folder has changed since it began"
		case len(logs) == 1 && claimants[logs[0].Key()] == 1:
			s.binding.Why = "its screen does not show the one log of its folder that has changed, so none is bound"
		default:
			s.binding.Why = fmt.Sprintf("%d log(s) of its folder could be its own or another's, so none is bound", len(logs))
		}
		if s.binding.Log != nil {
			s.turn = b.turnOf(*s.binding.Log)
		}
	}
	for _, s := range subjects {
		if s.binding.Log == nil && s.reading != nil {
			s.mayOwn = b.strayTurns(s, candidates)
		}
	}
}

// strayTurns are the open turns that may be the subject's, unless other agents that are seen at work account for them.
// A long reply pushes its prompt off the screen, so an agent in the middle of a turn often cannot be bound.
func (b *binder) strayTurns(s *subject, candidates map[*subject][]transcript.Log) []*history.Turn {
	var turns []*history.Turn
	others := map[*subject]bool{}
	for _, log := range candidates[s] {
		// The agent that took the prompt was running then, and has drawn something since. Both times are whole seconds.
		t := b.turnOf(log)
		asked := cmp.Or(t.Prompt.Time, t.Logged)
		couldTake := asked.Sub(s.running.launcher().Started) > time.Second && asked.Sub(s.pane.Activity) <= 2*time.Second
		if b.owners[log.Key()] != nil || !t.Open() || !couldTake {
			continue
		}
		turns = append(turns, t)
		for other, logs := range candidates {
			claims := slices.ContainsFunc(logs, func(l transcript.Log) bool { return l.Key() == log.Key() })
			if other != s && other.binding.Log == nil && claims && (other.reading == nil || other.reading.State != agent.Idle) {
				others[other] = true
			}
		}
	}
	if len(turns) <= len(others) {
		return nil
	}
	return turns
}

// letters drops all that Markdown, wrapping and frames change.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

const (
	// leastTelling is the length below which a text could be on any screen.
	leastTelling = 12
	sampleBytes  = 48
)

// showsTurn reports whether the visible words hold enough of the ends of the turn's prompt and reply.
func showsTurn(visible string, t *history.Turn) bool {
	found := 0
	for _, said := range []string{t.Prompt.Text, t.Reply} {
		said = letters(said[max(len(said)-8*sampleBytes, 0):])
		if sample := said[max(len(said)-sampleBytes, 0):]; strings.Contains(visible, sample) {
			found += len(sample)
		}
	}
	return found >= leastTelling
}
