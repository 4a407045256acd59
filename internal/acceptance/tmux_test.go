package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

// otherServer starts a second tmux server with a blocked agent, and returns the server's pid.
func (u *user) otherServer(socket string) string {
	u.WriteFile("asking", permissionScreen("make deploy"))
	u.WriteFile(lab.Bin+"/claude", fakeScript)
	u.Must("tmux", "-S", socket, "new-session", "-d", "-x", "100", "SCREEN=~/asking claude")
	u.WaitUntil("it has drawn", func() bool {
		return strings.Contains(u.Must("tmux", "-S", socket, "capture-pane", "-p"), "make deploy")
	})
	return u.Must("tmux", "-S", socket, "display-message", "-p", "#{pid}")
}

func TestEveryServerIsFoundUnlessOneIsNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fakeClaude(idleScreen, lab.Options{})
	const socket = lab.Home + "/my own.sock"
	u.otherServer(socket)

	all := u.status()
	equal(t, "agents", len(all.Agents), 2)
	equal(t, "problems", len(all.Problems), 0)
	equal(t, "socket of the blocked one", all.Agents[0].Socket, socket)
	equal(t, "exit code for a pane id that both have", u.Agentwatch("explain", "%0").Code, 3)
	inside := u.Exec(lab.Command{Args: []string{"agentwatch", "explain", "%0"}, Env: []string{"TMUX=" + socket + ",1,0"}})
	contains(t, inside.Stdout, "make deploy")

	equal(t, "agents on one socket", len(u.status("--tmux-socket", socket).Agents), 1)
	byVariable := u.Exec(lab.Command{Args: []string{"agentwatch"}, Env: []string{"AGENTWATCH_TMUX_SOCKET=" + lab.Socket}})
	if !strings.Contains(byVariable.Stdout, "idle") || strings.Contains(byVariable.Stdout, "blocked") {
		t.Errorf("with AGENTWATCH_TMUX_SOCKET:\n%s", byVariable.Stdout)
	}
	contains(t, fmt.Sprint(u.status("--tmux-socket", "/tmp/typo").Problems), "/tmp/typo", "no tmux server")
}

func TestAHungServerIsReportedAndTheRestShown(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(idleScreen, lab.Options{})
	u.Must("sh", "-c", "kill -STOP "+u.otherServer("/tmp/tmux-1000/hung"))

	snapshot := u.status()
	contains(t, fmt.Sprint(snapshot.Problems), "/tmp/tmux-1000/hung", "did not answer")
	equal(t, "agents", len(snapshot.Agents), 2)
	equal(t, "pane of the one that can be seen", *snapshot.Agents[0].Pane, p.ID)
	equal(t, "state of the other", snapshot.Agents[1].State, agent.Unknown)
}

// interceptTmux puts a script in front of the real tmux, for agentwatch alone, and returns the variable to run it with.
func (u *user) interceptTmux(script string) string {
	u.WriteFile("front/tmux", "#!/bin/sh\ntmux="+u.Must("sh", "-c", "command -v tmux")+"\n"+script+"\n")
	return "PATH=" + lab.Home + "/front:" + u.Must("sh", "-c", "echo $PATH")
}

func TestAPaneThatDiesMidReadLeavesTheOthersRight(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	doomed := u.fakeClaude(idleScreen, lab.Options{})
	u.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	// The script's first line comes after the list, and before any capture.
	path := u.interceptTmux(`{ read -r first; $tmux kill-pane -t ` + doomed.ID + `; echo "$first"; cat; } | $tmux "$@"`)

	table := u.Exec(lab.Command{Args: []string{"agentwatch"}, Env: []string{path}})
	contains(t, table.Stdout, "blocked", "make deploy")
	if table.Code != 0 || table.Stderr != "" || strings.Contains(table.Stdout, "idle") {
		t.Errorf("got %+v", table)
	}
}

// manyAgents fills one session with agents, a window each.
func (u *user) manyAgents(count int, screens ...string) {
	u.fakeClaude(screens[0], lab.Options{Session: "many"})
	for i, screen := range screens {
		u.WriteFile(fmt.Sprintf("many%d", i), screen)
	}
	u.Must("sh", "-c", fmt.Sprintf(`for i in $(seq 2 %d); do tmux new-window -d -t many "SCREEN=~/many$(((i - 1) %% %d)) exec claude"; done`, count, len(screens)))
	u.WaitUntil("all have drawn", func() bool {
		agents := u.status().Agents
		return len(agents) == count && agents[count-1].State != agent.Unknown
	})
}

func TestTmuxProcessesDoNotGrowWithThePanes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.manyAgents(50, idleScreen, workingScreen)
	path := u.interceptTmux(`echo run >>~/runs; exec $tmux "$@"`)
	// Panes that have only just drawn are looked at several times, but all together.
	u.WaitUntil("one tmux process reads all panes", func() bool {
		u.WriteFile("runs", "")
		table := u.Exec(lab.Command{Args: []string{"agentwatch"}, Env: []string{path}}).Stdout
		equal(t, "idle rows", strings.Count(table, "\nidle"), 25)
		runs := strings.Count(u.ReadFile("runs"), "run")
		if runs >= 25 {
			t.Fatalf("%d tmux processes for 25 idle panes", runs)
		}
		return runs == 1
	})
}

func BenchmarkStatusOver100Panes(b *testing.B) {
	history := strings.Repeat("  The cart keeps one line for each product, with a price in cents and a quantity.\n", 28)
	u := newUser(b)
	u.manyAgents(100, history+idleScreen, history+workingScreen, history+errorScreen, history+permissionScreen("rm -rf dist"))
	for b.Loop() {
		u.Agentwatch("status")
	}
}

func TestJumpGoesDownTheListOfNeed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	home := u.Shell(lab.Options{Session: "home"})
	working := u.fakeClaude(workingScreen, lab.Options{})
	idle := u.fakeClaude(idleScreen, lab.Options{})
	blocked := u.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	u.Tmux("new-window", "-t", blocked.Session) // so that its window has to be selected too
	u.InstallAgentwatch()
	u.Tmux("bind-key", "a", "run-shell", "agentwatch jump")

	// A pane of another server stands in for the user's terminal.
	terminal := func(args ...string) { u.Must(append([]string{"tmux", "-S", lab.Home + "/terminal"}, args...)...) }
	terminal("new-session", "-d", "-x", "120", "-y", "40", "env -u TMUX tmux -u attach -t home")
	arrivesAt := func(p *lab.Pane) {
		t.Helper()
		u.Eventually(func() error {
			if at := u.Tmux("list-clients", "-F", "#{pane_id} #{pane_in_mode}"); at != p.ID+" 0" {
				return fmt.Errorf("the client is at %q, want %s", at, p.ID)
			}
			return nil
		})
	}
	arrivesAt(home)
	for _, next := range []*lab.Pane{blocked, idle, working, blocked, idle} {
		terminal("send-keys", "C-b", "a")
		arrivesAt(next)
	}

	equal(t, "exit code", u.Agentwatch("jump", "home:0.0").Code, 0)
	arrivesAt(home)
	terminal("send-keys", "C-b", "a")
	arrivesAt(blocked)
}
