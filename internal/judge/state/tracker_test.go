package state

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

// play runs a script such as "0 screen:idle; 100 hook:ask", in milliseconds, and gives the states that settle.
func play(t *testing.T, script string) string {
	var tracker Tracker
	var settled []string
	latest := map[agent.Source]agent.Evidence{}
	for step := range strings.SplitSeq(script, ";") {
		when, claim, _ := strings.Cut(strings.TrimSpace(step), " ")
		offset, err := time.ParseDuration(when + "ms")
		if err != nil {
			t.Fatal(err)
		}
		now, e := time.Unix(1000, 0).Add(offset), said(claim)[0]
		if e.At = now; e.Source == agent.SourceHook {
			tracker.Hear(agent.Signal{Kind: agent.SignalKind(e.State), Time: now})
		} else {
			latest[e.Source] = e
		}
		if offset == 0 {
			tracker.Start(e.State, now)
		}
		var evidence []agent.Evidence
		for _, e := range latest {
			evidence = append(evidence, e)
		}
		if change := tracker.Observe(Resolve(tracker.WithHook(evidence, now)), now); change != nil {
			settled = append(settled, when+" "+string(change.To))
		}
	}
	return strings.Join(settled, "; ")
}

func TestTracker(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"a dialog shows at once": {
			"0 screen:working; 10 screen:blocked", "10 blocked"},
		"the gap between queued turns is no event": {
			"0 screen:working; 100 screen:idle; 600 screen:working; 1100 screen:idle; 1700 screen:idle", "1700 idle"},
		"a redraw is no event": {
			"0 screen:idle; 500 screen:unknown; 1500 screen:unknown; 2000 screen:idle", ""},
		"an error that is retried is no event": {
			"0 screen:working; 500 screen:error; 1000 screen:working", ""},
		"a denial goes straight to idle": {
			"0 screen:blocked; 500 screen:working; 700 screen:idle; 1300 screen:idle", "1300 idle"},
		"a hook is ahead of the screen": {
			"0 screen:idle; 100 hook:prompt; 150 screen:idle; 300 hook:ask; 400 screen:working; 900 screen:blocked",
			"100 working; 300 blocked"},
		"a permission hook, no further hook, and a spinner": {
			"0 screen:working; 100 hook:ask; 300 screen:blocked; 5000 screen:working; 5300 screen:working", "100 blocked; 5300 working"},
		"the same with a dialog that was never seen": {
			"0 screen:working; 100 hook:ask; 1700 screen:working; 2000 screen:working", "100 blocked; 2000 working"},
		"a permission hook, then an empty box": {
			"0 screen:working; 100 hook:ask; 2000 screen:idle; 2600 screen:idle", "100 blocked; 2600 idle"},
		"a bare box does not end a hook's turn": {
			"0 screen:idle?; 100 hook:prompt; 500 screen:working; 9000 screen:idle?; 20000 screen:idle?", "100 working"},
		"after two silent minutes that turn is unknown": {
			"0 screen:idle?; 100 hook:prompt; 130000 screen:idle?; 134000 screen:idle?", "100 working; 134000 unknown"},
		"a stop hook ends it": {
			"0 screen:idle?; 100 hook:prompt; 9000 hook:stop; 9100 screen:idle?; 9700 screen:idle?", "100 working; 9700 idle"},
		"so does the transcript": {
			"0 screen:idle?; 100 hook:prompt; 9000 transcript:idle; 9700 screen:idle?", "100 working; 9700 idle"},
		"so does the mark of an interruption": {
			"0 screen:idle?; 100 hook:prompt; 9000 screen:idle; 9700 screen:idle?", "100 working; 9700 idle"},
		"a call in that turn may have been allowed or denied": {
			"0 screen:idle?; 100 hook:prompt; 200 hook:ask; 2000 screen:idle?; 5000 screen:idle?",
			"100 working; 200 blocked; 5000 unknown"},
		"a stop hook does not hide a subagent": {
			"0 session:working; 100 hook:stop; 2000 screen:idle; 9000 screen:idle", ""},
		"a stop hook does not prove an unknown screen idle": {
			"0 screen:unknown; 100 hook:stop; 2000 screen:unknown", ""},
		"an idle reminder changes nothing": {
			"0 session:idle; 100 hook:other; 60000 hook:other", ""},
		"without a screen, the transcript ends a wait": {
			"0 transcript:working; 100 hook:ask; 9000 transcript:idle; 9600 hook:other", "100 blocked; 9600 idle"},
	} {
		if got := play(t, c.script); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWorkWithoutProgressIsHung(t *testing.T) {
	var tracker Tracker
	now := time.Unix(1000, 0)
	after := func(wait time.Duration, progress string) agent.State {
		now = now.Add(wait)
		return Resolve(append(said("screen:working session:working"), tracker.Stillness(progress, now)...)).State
	}
	for i, c := range []struct {
		wait     time.Duration
		progress string
		want     agent.State
	}{
		{0, "10 tokens", agent.Working},
		{HungAfter, "11 tokens", agent.Working},
		{HungAfter, "11 tokens", agent.Error},
		{time.Second, "", agent.Working},
		{2 * HungAfter, "", agent.Working},
	} {
		if got := after(c.wait, c.progress); got != c.want {
			t.Errorf("look %d: got %s, want %s", i, got, c.want)
		}
	}
}
