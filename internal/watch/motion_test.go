package watch

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/program"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/tmux"
)

// follow shows pi's box with one footer a second, the last at the time given, and returns the states that they give.
func follow(t *testing.T, turn *history.Turn, last time.Time, footers ...string) (states []agent.State) {
	detectors, problems := program.Detectors(t.TempDir())
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	process := &proc.Process{PID: 1, Started: last.Add(-24 * time.Hour), Terminal: "pts/0", Foreground: true}
	s := &subject{running: &running{detector: detectors.Find("pi"), processes: []*proc.Process{process}}, turn: turn}
	w, rule := &Watcher{Detectors: detectors}, strings.Repeat("─", 60)
	for i, footer := range footers {
		now := last.Add(time.Duration(i+1-len(footers)) * time.Second)
		capture := " Done.\n\n" + rule + "\n\n" + rule + "\n~/shop " + footer + "\n"
		w.followPane(s, &tmux.Pane{Captured: true, Capture: capture, Seen: now, Activity: now})
		if s.motion != nil && now.Sub(s.motion.At) > replyPause {
			s.motion = nil
		}
		states = append(states, state.Resolve(s.evidence(now)).State)
	}
	return states
}

func TestWhatMovesInAFooter(t *testing.T) {
	midnight := time.Date(2026, 3, 24, 0, 0, 0, 0, time.FixedZone("", 5*3600+45*60))
	now := midnight.Add(7*time.Minute + 9*time.Second)
	ended := func(ago time.Duration) *history.Turn { return &history.Turn{Ended: true, Logged: now.Add(-ago)} }
	for _, c := range []struct {
		name    string
		turn    *history.Turn
		footers []string
		want    agent.State
	}{
		{"a spinner", nil, []string{"busy |", "busy /", "busy -"}, agent.Working},
		{"a timer", nil, []string{"00:00:07", "00:00:08", "00:00:09"}, agent.Working},
		{"a mark that changes once", nil, []string{"○ mcp", "● mcp", "● mcp", "● mcp", "● mcp"}, agent.Idle},
		{"a clock after midnight", nil, []string{"00:07:07", "00:07:08", "00:07:09"}, agent.Idle},
		{"the time since the last turn", ended(9500 * time.Millisecond), []string{"7s", "8s", "9s"}, agent.Idle},
		{"a turn that is not logged yet", ended(time.Minute), []string{"7s", "8s", "9s"}, agent.Unknown},
	} {
		states := follow(t, c.turn, now, c.footers...)
		for i, got := range states {
			if i == len(states)-1 && got != c.want || got == agent.Working && c.want != agent.Working {
				t.Errorf("%s: got %v, want it to end as %s", c.name, states, c.want)
			}
		}
	}
}
