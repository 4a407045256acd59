package state

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

// said turns "screen:idle session:working" into evidence. A question mark makes it weak.
func said(claims string) []agent.Evidence {
	var evidence []agent.Evidence
	for claim := range strings.FieldsSeq(claims) {
		source, state, _ := strings.Cut(claim, ":")
		state, weak := strings.CutSuffix(state, "?")
		e := agent.Evidence{Source: agent.Source(source), State: agent.State(state), Weak: weak}
		if state == "hung" {
			e.State, e.Hung = agent.Error, true
		}
		evidence = append(evidence, e)
	}
	return evidence
}

func TestResolve(t *testing.T) {
	for claims, want := range map[string]string{
		"":                                             "process:unknown",
		"process: session: screen:":                    "process:unknown",
		"process:unknown session:working":              "process:unknown",
		"session:working screen:blocked":               "screen:blocked",
		"session:blocked screen:idle":                  "session:blocked",
		"session:working screen:idle":                  "session:working",
		"session:idle screen:working":                  "screen:working",
		"session:idle screen:error":                    "screen:error",
		"session:working screen:error":                 "session:working",
		"session:working screen:hung":                  "screen:error",
		"session:idle subagent:working":                "subagent:working",
		"session:idle screen:unknown":                  "session:idle",
		"screen:idle motion:working":                   "motion:working",
		"screen:idle transcript:error":                 "transcript:error",
		"screen:idle? transcript:working":              "transcript:working",
		"screen:idle? transcript:working?":             "transcript:unknown",
		"screen:idle? transcript:unknown":              "transcript:unknown",
		"screen:idle? hook:working?":                   "hook:working",
		"screen:idle? hook:unknown?":                   "hook:unknown",
		"screen:idle? motion:working?":                 "motion:working",
		"screen:idle? motion:unknown":                  "motion:unknown",
		"screen:idle? transcript:idle":                 "screen:idle",
		"screen:working?":                              "screen:working",
		"screen:working? transcript:idle":              "screen:unknown",
		"screen:working? session:idle":                 "session:idle",
		"screen:idle? session:idle transcript:working": "session:idle",
		"screen:unknown transcript:idle":               "screen:unknown",
		"process:working transcript:idle":              "process:working",
		"screen: transcript:idle":                      "transcript:idle",
		"screen:working transcript:error":              "screen:working",
		"session:blocked transcript:error":             "session:blocked",
	} {
		verdict := Resolve(said(claims))
		if got := string(verdict.Source) + ":" + string(verdict.State); got != want || verdict.Reason == "" || verdict.Detail == "" {
			t.Errorf("%s: got %+v, want %s", claims, verdict, want)
		}
	}
}

func TestTheEndOfATurnOnTheScreenOutweighsOnlyAnOlderLog(t *testing.T) {
	for age, want := range map[time.Duration]string{time.Second: "working", time.Minute: "idle"} {
		evidence := said("screen:idle transcript:working")
		evidence[0].At = evidence[1].At.Add(age)
		verdict := Resolve(evidence)
		if string(verdict.State) != want || strings.Contains(verdict.Reason, "no source disagrees") {
			t.Errorf("with a log of %s ago: got %+v, want %s", age, verdict, want)
		}
	}
}

func TestSince(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, 1, 1, 10, minute, 0, 0, time.UTC) }
	clocks := Clocks{ProcessStarted: at(1), Prompted: at(2), LastLogged: at(3), LastOutput: at(4), Now: at(9)}
	resumed := clocks
	resumed.ProcessStarted = at(3)
	bySession := said("screen:idle session:idle")
	bySession[1].Since = at(5)
	fromTheFuture := said("session:idle")
	fromTheFuture[0].Since = at(30)
	for name, c := range map[string]struct {
		evidence []agent.Evidence
		clocks   Clocks
		minute   int
		exact    bool
	}{
		"the session's own time":   {bySession, clocks, 5, true},
		"never in the future":      {fromTheFuture, clocks, 9, true},
		"work since the prompt":    {said("screen:working"), clocks, 2, true},
		"idle since the last line": {said("screen:idle"), clocks, 3, true},
		"a menu is not in the log": {said("screen:blocked"), clocks, 4, false},
		"a resumed log is too old": {said("screen:idle"), resumed, 4, false},
		"nothing to go by":         {nil, Clocks{Now: at(9)}, 9, false},
	} {
		if since, exact := Resolve(c.evidence).Since(c.clocks); !since.Equal(at(c.minute)) || exact != c.exact {
			t.Errorf("%s: got %s, %t", name, since, exact)
		}
	}
}

func TestNextFollowsTheOrderOfNeed(t *testing.T) {
	early, pane := time.Unix(1, 0), new("%1")
	agents := []agent.Agent{
		{ID: "shell", Program: agent.Shell, State: agent.Idle},
		{ID: "working", State: agent.Working, Pane: pane},
		{ID: "outside", State: agent.Error},
		{ID: "newer", State: agent.Blocked, Pane: pane, Since: early.Add(time.Hour)},
		{ID: "older", State: agent.Blocked, Pane: pane, Since: early, Dialog: &agent.Dialog{Fingerprint: "a"}},
	}
	slices.SortFunc(agents, func(a, b agent.Agent) int { return CompareNeed(&a, &b) })
	var order, visited []string
	press := func() {
		var next *agent.Agent
		next, visited = Next(agents, visited)
		order = append(order, next.ID)
	}
	press()
	press()
	agents[0].Dialog.Fingerprint = "b"
	press()
	press()
	press()
	if got := strings.Join(order, " "); got != "older newer older working older" || agents[4].ID != "shell" {
		t.Errorf("got %s, of %+v", got, agents)
	}
}
