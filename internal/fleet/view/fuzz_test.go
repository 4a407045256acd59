package view

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/fleet"
)

// FuzzStored holds that whatever one machine stores stays its own, and cannot keep the fleet from being listed.
func FuzzStored(f *testing.F) {
	const beat = `{"v": 1, "body": {"sent": "2026-12-01T12:00:00Z", "problems": [{"source": "tmux", "message": "slow"}]}}`
	f.Add(beat, `{"id": "a", "host": "laptop", "state": "idle", "since": "2026-12-01T11:00:00Z", "dialog": {"risk": {}}, "context_used": 7}`)
	f.Add(beat, `{"id": "a", "state": "asleep", "since": "9999-12-31T23:00:00Z", "muted": {"until": "9999-12-31T23:00:00Z"}}`)
	f.Add(`{"v": 1, "body": {"sent": "9999-12-01T12:00:00Z"}}`, `{"id": "a", "pulse": {"counts": [1]}}`)
	f.Add(`{"v": 2}`, `{"id": "a", "since": "2026-12-01T11:00:00+24:00"}`)
	f.Fuzz(func(t *testing.T, beat, told string) {
		now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
		stored := func(subject, data string) *fleet.Stored {
			return &fleet.Stored{Host: "box", Subject: subject, Data: []byte(data), Time: now}
		}
		v := New("laptop")
		readUpdate(stored(fleet.AgentKey("box", "a"), `{"v": 1, "body": {"agent": `+told+`}}`), time.Now(), 0).apply(v.hosts)
		readUpdate(stored(fleet.BeatKey("box"), beat), time.Now(), 0).apply(v.hosts)
		list := v.List()
		event, isNew := v.newEventReader().read(stored(fleet.EventsOf("box"), `{"v": 1, "body": {"event": {"time": "9999-01-01T00:00:00Z", "agent": `+told+`}}}`))
		if isNew {
			list.Agents = append(list.Agents, event.Agent)
		}
		for _, a := range list.Agents {
			if a.Host != "box" || !a.Remote || !slices.Contains(agent.States, a.State) {
				t.Fatalf("listed as %+v", a)
			}
		}
		for _, served := range []any{list, event} {
			if _, err := json.Marshal(served); err != nil {
				t.Fatal(err)
			}
		}
	})
}
