package acceptance

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

func TestRealCodexWithASubcommandAsAValue(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Must("mkdir", "-p", lab.Project+"/review")
	p := u.StartCodex(lab.Options{Args: []string{"--sandbox", "workspace-write", "--add-dir", "review"}})
	u.awaitState(p, agent.Idle)
}

func TestRealClaudeListsNoSpareProcess(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{})
	p.Ask("Say hello", model.Say("Hello there."))
	p.WaitFor(`Hello there`)
	u.Must("agentwatch", "daemon", "start")
	id := u.awaitState(p, agent.Idle).ID

	p.Keys("Left")
	u.WaitUntil("a spare is ready", func() bool {
		ready := u.Run("grep", "-rq", `"spare":true`, ".claude/sessions").Code == 0
		// With a socket named, status looks for itself.
		for _, look := range []agent.Snapshot{u.status(), u.status("--tmux-socket", lab.Socket)} {
			if len(look.Agents) != 1 {
				t.Fatalf("got %+v\n%s", look.Agents, u.Run("ps", "-efww").Stdout)
			}
		}
		return ready
	})
	u.Must("agentwatch", "daemon", "stop")
	equal(t, "agents", len(u.status().Agents), 1)
	for line := range strings.Lines(u.Agentwatch("events", "--json").Stdout) {
		contains(t, line, `"id":"`+id+`"`)
	}
}

// BenchmarkNewServer measures how long after the start of a tmux server the daemon lists its agent in its pane.
func BenchmarkNewServer(b *testing.B) {
	u := newUser(b)
	u.WriteFile("screen", workingScreen)
	u.WriteFile(lab.Bin+"/claude", fakeScript)
	u.Must("sh", "-c", "for i in $(seq 500); do sleep 1000 >/dev/null 2>&1 & done") // as on a desktop
	u.Must("agentwatch", "daemon", "start")
	var sum, longest time.Duration
	const rounds = 12
	for b.Loop() {
		for round := range rounds {
			time.Sleep(time.Second + time.Duration(round)*70*time.Millisecond) // to fall anywhere between its ticks
			socket := newSockets[round%len(newSockets)]
			u.startServerWithAgent(socket)
			began := time.Now()
			u.WaitUntil("the agent is listed in its pane", u.listsOneAgentInAPane)
			sum, longest = sum+time.Since(began), max(longest, time.Since(began))
			u.Must(append(append([]string{"tmux"}, socket...), "kill-server")...)
			u.WaitUntil("it has gone", func() bool { return len(u.status().Agents) == 0 })
		}
	}
	b.ReportMetric(float64(sum.Milliseconds())/float64(rounds*b.N), "ms-mean")
	b.ReportMetric(float64(longest.Milliseconds()), "ms-longest")
}
