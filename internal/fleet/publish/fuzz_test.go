package publish

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
)

// FuzzRequest holds that a machine which may only look changes nothing, even with a ticket of one that may control.
func FuzzRequest(f *testing.F) {
	for _, operation := range []string{"detail", "screen", "findings", "ticket", "send", "answer", "mute", "unmute", "ack", "new"} {
		f.Add([]byte(`{"v": 1, "body": {"id": "r", "operation": "` + operation + `", "agent_id": "a", "caller": {"host": "boss"}, "answer": {"options": ["1"]}}}`))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p := New(Machine{
			Log:      slog.New(slog.DiscardHandler),
			Snapshot: func() *agent.Snapshot { return &agent.Snapshot{Agents: []agent.Agent{{ID: "a"}}} },
			Config: func() config.Config {
				return config.Config{Fleet: config.Fleet{AllowScreens: config.Machines{"guest"}, AllowControl: config.Machines{"boss"}}}
			},
			API: api.ClientOf(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet {
					t.Errorf("it has caused %s %s", r.Method, r.URL)
				}
			})),
		})
		request, isRequest := readRequest("guest", data)
		if !isRequest {
			return
		}
		request.Ticket = p.tickets.issue("boss").Ticket
		if response := p.respond(t.Context(), "box", request); response.Fault == "" && !response.Forgotten {
			t.Errorf("it was answered with %+v", response)
		}
		if subject := fleet.TellSubject("guest", "box", request.ID); strings.Count(subject, ".") != 4 || strings.ContainsAny(subject, "*> \r\n") {
			t.Errorf("the answer would go to %q", subject)
		}
	})
}
