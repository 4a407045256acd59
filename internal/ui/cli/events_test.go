package cli

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

func TestAnEventShowsItsNewStateOnANarrowTerminal(t *testing.T) {
	event := agent.Event{Seq: 7, Type: agent.EventState, Agent: agent.Agent{Name: "Update the API guide"}, From: agent.Working, To: agent.Blocked}
	for columns := 44; columns <= 100; columns++ {
		var out strings.Builder
		(&env{stdout: &out, now: time.Now, columns: columns}).printEvent(&event)
		if line := strings.TrimSuffix(out.String(), "\n"); !strings.Contains(line, "working → blocked") || text.Width(line) > columns {
			t.Errorf("at %d columns: %q", columns, line)
		}
	}
}

func TestEventsTellApartAgentsOfOneName(t *testing.T) {
	event := agent.Event{Type: agent.EventState, Agent: agent.Agent{Name: "shop", ID: "opencode-4194303"}, From: agent.Idle, To: agent.Working}
	for _, columns := range []int{0, 100, 200} {
		var out strings.Builder
		(&env{stdout: &out, now: time.Now, columns: columns}).printEvent(&event)
		if !strings.Contains(out.String(), "opencode-4194303  idle → working") {
			t.Errorf("at %d columns: %q", columns, out.String())
		}
	}
}
