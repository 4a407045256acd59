package watch

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
)

// askingAbout is an agent whose dialog shows the end of a command that a hook has announced.
func askingAbout(command string) *subject {
	stake := &agent.Stake{Clipped: true, Parts: []string{command[max(len(command)-40, 0):]}}
	return &subject{
		running: &running{detector: fakeDetector{}, processes: []*proc.Process{{PID: 1}}},
		reading: &screen.Reading{Stake: stake},
		heard:   []risk.Call{{Step: &agent.Step{Kind: agent.StepCommand, Command: command, Dir: "/home/dev/shop"}}},
	}
}

type fakeDetector struct{ screen.Detector }

func (fakeDetector) Info() screen.Info { return screen.Info{Program: "claude"} }

func TestAHeavyCommandDelaysNoOtherDialog(t *testing.T) {
	woken := make(chan *subject, 2)
	w := &Watcher{Now: time.Now, onJudged: func(s *subject) { woken <- s }}
	heavy := askingAbout("git push --force origin main; " + strings.Repeat("cd a;", 40_000))
	light := askingAbout("mkdir -p build && touch build/stamp")

	heavyJudgements <- struct{}{} // it stays unjudged for as long as the test likes
	w.weigh(t.Context(), heavy, state.Verdict{})
	w.weigh(t.Context(), light, state.Verdict{})
	if <-woken != light {
		t.Fatal("the heavy command was judged out of turn")
	}
	w.weigh(t.Context(), light, state.Verdict{})
	w.weigh(t.Context(), heavy, state.Verdict{})
	if got := light.weighing.risk; got.Level != agent.RiskNone {
		t.Errorf("the light command: %+v", got)
	}
	if got := heavy.weighing.risk; got.Level != agent.RiskUnknown || !got.Awaited {
		t.Errorf("while it is being judged: %+v", got)
	}

	<-heavyJudgements
	w.weigh(t.Context(), <-woken, state.Verdict{})
	if got := heavy.weighing.risk; got.Level != agent.RiskHigh || got.Awaited {
		t.Errorf("once it is judged: %+v", got)
	}
}
