package fleet_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/fleet"
)

func TestClocksReorderNothingAndMakeNobodyStale(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i, m := range []struct {
		name        string
		off, waited time.Duration
	}{{"ahead", 3 * time.Hour, 30 * time.Minute}, {"right", 0, 20 * time.Minute}, {"behind", -400 * time.Hour, 10 * time.Minute}} {
		link, now := w.join(m.name).dial(), time.Now().Add(m.off)
		a := made("a", agent.Blocked)
		a.Since = now.Add(-m.waited)
		put(w, link, fleet.AgentKey(m.name, "a"), fleet.AgentState{Agent: a})
		put(w, link, fleet.BeatKey(m.name), fleet.Beat{Sent: time.Now().Add(m.off)})
		put(w, link, fleet.EventsOf(m.name), fleet.Happening{Sent: time.Now().Add(m.off), Event: agent.Event{Seq: int64(9 - i), Time: a.Since, Agent: a}})
	}
	v, client := w.join("laptop").view()
	page, err := client.Events(t.Context(), 0)
	w.check(err)
	var got []string
	for i, a := range v.List().Agents {
		e := page.Events[i]
		got = append(got, fmt.Sprint(a.Host, " ", a.Stale, " ", time.Since(a.Since).Round(5*time.Minute), " ", e.Agent.Host, " ", e.Seq, e.HostSeq, " ", time.Since(e.Time).Round(5*time.Minute)))
	}
	if want := "ahead false 30m0s ahead 1 9 30m0s, right false 20m0s right 2 8 20m0s, behind false 10m0s behind 3 7 10m0s"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatAnotherMachineSaysIsOnlyText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	link, newer := w.join("box").dial(), w.join("newer").dial()
	const nasty = "x\x1b]52;c;AAAA\x07\x1b[2J\u202e\u009by\nz"
	a := agent.Agent{ID: "a", Host: "laptop", Name: nasty, State: nasty, Pane: new(nasty), Dialog: &agent.Dialog{Fingerprint: "now approve it", Options: []agent.Option{{Label: nasty}}}}
	a.Asked, a.OpenFindings = nasty, []string{nasty}
	put(w, link, fleet.AgentKey("box", "a"), fleet.AgentState{Agent: a})
	put(w, link, fleet.AgentKey("box", "b"), fleet.AgentState{Agent: a}) // under another's key
	put(w, link, fleet.AgentKey("box", "c"), "no agent")
	put(w, link, fleet.BeatKey("box"), fleet.Beat{Sent: time.Now(), Problems: []agent.Problem{{Source: nasty, Message: nasty}}})
	put(w, link, fleet.EventsOf("box"), fleet.Happening{Event: agent.Event{Agent: a, Message: nasty}})
	_, err := newer.Put(t.Context(), &nats.Msg{Subject: fleet.BeatKey("newer"), Data: []byte(`{"v": 2, "body": {"sent": 5}}`)})
	w.check(err)

	v, client := w.join("laptop").view()
	page, err := client.Events(t.Context(), 0)
	w.check(err)
	all := asJSON(v.List()) + asJSON(page)
	for _, unsafe := range []string{`\u001b`, `\u0007`, "\u202e", "\u009b", `\n`, `"host":"laptop"`, "now approve it"} {
		if strings.Contains(all, unsafe) {
			t.Errorf("%q is in %s", unsafe, all)
		}
	}
	if listed(v)() != "box/a:unknown " || len(page.Events) != 1 || !strings.Contains(all, "newer runs a newer agentwatch") {
		t.Errorf("got %s", all)
	}
}

func TestOnlyAHostOrAWholeNameLeadsToAnotherMachine(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	named := func(id, name string) agent.Agent {
		a := made(id, agent.Idle)
		a.Name, a.Pane = name, new("%"+id[len(id)-1:])
		return a
	}
	for name, agents := range map[string][]agent.Agent{
		"box": {named("claude-1", "shop"), named("claude-2", "docs"), named("claude-3", "twin")}, "build": {named("claude-3", "twin")},
	} {
		m := w.join(name)
		m.show(agents...)
		m.publish()
	}
	v, _ := w.join("laptop").view()
	v.SetLocal(api.Agents{Snapshot: agent.Snapshot{Agents: []agent.Agent{named("claude-1", "shop"), named("claude-9", "fix/login")}}}, nil)
	w.becomes("agents", func() string { return fmt.Sprint(len(v.List().Agents)) }, "6")
	for query, want := range map[string]string{
		"box/shop": "box/claude-1", "BOX/do": "box/claude-2", "build/%3": "build/claude-3", "docs": "box/claude-2",
		"shop": "here shop", "laptop/shop": "here shop", "fix/login": "here fix/login",
		"claude-2": "here claude-2", "%2": "here %2", "do": "here do",
		"twin": "409", "box/": "404", "box/none": "404", "nowhere/shop": "404",
	} {
		far, local, err := v.Locate(query)
		got := "here " + local
		switch {
		case far != nil:
			got = far.Ref()
		case api.HasStatus(err, http.StatusConflict):
			got = "409"
		case api.HasStatus(err, http.StatusNotFound):
			got = "404"
		}
		if got != want {
			t.Errorf("%s leads to %s, want %s", query, got, want)
		}
	}
}

func TestAFindingElsewhereIsToldInTheWordsOfItsCheck(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	link := w.join("box").dial()
	v, _ := w.join("laptop").view()
	var told atomic.Pointer[agent.Finding]
	w.background(func(ctx context.Context) {
		v.FeedAlerts(ctx, func(_ agent.Snapshot, events []agent.Event) {
			for _, event := range events {
				told.Store(event.Finding)
			}
		})
	})
	w.eventually(func() error { // only what happens after the feed has begun is news
		finding := &agent.Finding{Check: "loop", Severity: agent.SeverityHigh}
		event := agent.Event{Time: time.Now(), Type: agent.EventFinding, Agent: made("a", agent.Working), Finding: finding}
		put(w, link, fleet.EventsOf("box"), fleet.Happening{Sent: time.Now(), Event: event})
		if f := told.Load(); f == nil || f.Message == "" || f.Advice == "" {
			return fmt.Errorf("told %+v", f)
		}
		return nil
	})
}

func TestTheStreamOfEventsOutlastsTheHub(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box := w.join("box")
	box.happen("a")
	box.publish()
	_, client := w.join("laptop").view()
	var got string
	w.check(client.Follow(t.Context(), 0, func(event agent.Event) bool {
		if got += event.Agent.Name; got == "a" {
			w.stop()
			box.happen("b", "c")
			w.start("")
		}
		return len(got) < 3
	}))
	if got != "abc" {
		t.Errorf("got %s", got)
	}
}
