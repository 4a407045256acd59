package acceptance

import (
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

// farShell opens a pane in which a command with a relay's name shows a shell on a terminal of its own. There, "draw
// FILE" shows a screen until Enter is pressed, and no process has an agent's name.
func (u *user) farShell(relay, args string) *lab.Pane {
	u.t.Helper()
	u.Require("script")
	u.WriteFile(lab.Bin+"/"+relay, "#!/bin/sh\nscript -qc 'PS1=\"far> \" sh' /dev/null\n")
	u.WriteFile(lab.Bin+"/draw", "#!/bin/sh\nprintf '\\033[H\\033[2J%s\\n' \"$(cat ~/\"$1\")\"\nread -r _\n")
	p := u.Shell(lab.Options{})
	p.Submit(relay + " " + args)
	p.WaitFor(`^far>`)
	return p
}

func TestAnAgentBehindARelayIsListedFromItsScreen(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Must("git", "init", "--quiet", lab.Project)
	u.WriteFile("asks", permissionScreen("git push --force origin main"))
	p := u.farShell("docker", "exec -it -e MODE=dev web bash")
	if a := u.agentIn(p); a != nil {
		t.Fatalf("a shell is listed: %+v", a)
	}

	p.Submit("draw asks")
	p.WaitFor("Do you want to proceed")
	u.claudeLog("local", "A prompt on this machine")
	a := u.expect(p, agent.Blocked)
	equal(t, "program", a.Program, "claude")
	equal(t, "via", a.Via, "docker")
	equal(t, "name", a.Name, "web")
	equal(t, "subject", a.Dialog.Subject, "git push --force origin main")
	equal(t, "risk", a.Dialog.Risk.NeedsCare(), true)
	if a.Transcript != nil || a.SessionID != nil || a.Dir != "" || a.Project != "" {
		t.Errorf("it has been given something of this machine: %+v", a)
	}
	contains(t, u.Agentwatch("status").Stdout, "VIA", "docker")
	contains(t, u.Agentwatch("explain", "web").Stdout, "listed from the screen that docker")
	equal(t, "panes with --all", len(u.status("--all").Agents), 1)

	before := p.Capture()
	u.refused(p, "seen only through docker", "answer", "1")
	u.refused(p, "seen only through docker", "send", "Go on")
	equal(t, "screen", p.Capture(), before)

	p.Keys("Enter")
	p.WaitFor(`Do you want to proceed(?s:.*)^far>`)
	if a := u.agentIn(p); a != nil {
		t.Fatalf("a dialog that is left over is listed: %+v", a)
	}
}

func TestARelayedAgentComesAndGoesWithItsScreen(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile("works", workingScreen)
	u.WriteFile("asks", permissionScreen("make"))
	early := u.farShell("ssh", "-p 2222 build-1")
	early.Submit("draw asks")
	early.WaitFor("Do you want to proceed")
	u.Must("agentwatch", "daemon", "start")
	late := u.farShell("kubectl", "-n dev exec -it api-0 -- sh")

	events := &story{u: u, pane: late}
	late.Submit("draw works")
	events.then("working")
	equal(t, "name", u.agentIn(late).Name, "api-0")
	late.Keys("Enter")
	u.WaitUntil("it has left", func() bool { return u.agentIn(late) == nil })
	late.Submit("draw asks")
	u.awaitState(late, agent.Blocked)

	events = &story{u: u, pane: early}
	events.then("blocked")
	early.Close()
	events.then("gone")
}

func TestAScriptThatHostsAnAgent(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Require("node")
	u.WriteFile("idle", idleScreen)
	u.WriteFile("host.js", `console.clear()
console.log(require('fs').readFileSync(process.argv[2], 'utf8'))
process.stdin.resume()`)
	p := u.Shell(lab.Options{})
	p.Submit("node ~/host.js ~/idle")
	p.WaitFor("for shortcuts")
	u.Must("agentwatch", "daemon", "start")
	a := u.awaitState(p, agent.Idle)
	equal(t, "via", a.Via, "node")

	// Once the agent's own file names the process, it is an agent like any other.
	u.sessionFile(a.PID, `"status": "busy"`)
	proved := u.await(p, "its own folder", func(a *agent.Agent) bool {
		return a.Dir == lab.Project && a.State == agent.Working
	})
	equal(t, "via", proved.Via, "")
	equal(t, "id", proved.ID, a.ID)
}

func TestANewServerIsSeenBesideADaemon(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile("screen", workingScreen)
	u.WriteFile(lab.Bin+"/claude", fakeScript)
	u.Must("agentwatch", "daemon", "start")
	// The second round finds each socket left behind by the first.
	for range 2 {
		for _, socket := range newSockets {
			u.startServerWithAgent(socket)
			u.WaitUntil("the agent is listed in its pane", u.listsOneAgentInAPane)
			u.Must(append(append([]string{"tmux"}, socket...), "kill-server")...)
			u.WaitUntil("it has gone", func() bool { return len(u.status().Agents) == 0 })
		}
	}
}

var newSockets = [][]string{{"-L", "default"}, {"-L", "other"}, {"-S", lab.Home + "/my socket"}}

func (u *user) startServerWithAgent(socket []string) {
	u.t.Helper()
	u.Must(append(append([]string{"tmux"}, socket...), "new-session", "-d", "SCREEN=~/screen claude")...)
}

func (u *user) listsOneAgentInAPane() bool {
	agents := u.status().Agents
	return len(agents) == 1 && agents[0].Pane != nil
}

// container opens a pane with a command named like a container's client. As with the real ones, the agent that it shows
// runs on a terminal of its own and is no descendant of the pane. The prefix is put before the agent's command.
func (u *user) container(client, prefix string) *lab.Pane {
	u.t.Helper()
	u.Require("script", "setsid", "unshare")
	u.WriteFile("screen", workingScreen)
	u.WriteFile(lab.Bin+"/claude", fakeScript)
	u.WriteFile(lab.Bin+"/"+client, "#!/bin/sh\nmkfifo ~/in ~/out\n"+
		"SCREEN=~/screen setsid -f sh -c \"exec script -qc '"+prefix+" claude' /dev/null <>~/in >~/out\"\ncat ~/out\n")
	p := u.Shell(lab.Options{})
	p.Submit(client + " exec -it web claude")
	p.WaitFor("esc to interrupt")
	return p
}

func TestAnAgentInAContainerIsListedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if u.Run("unshare", "-cpf", "true").Code != 0 {
		lab.Skip(t, "the lab cannot make namespaces of its own")
	}
	p := u.container("podman", "unshare -cpf")
	for _, daemon := range []string{"start", "stop"} {
		u.Must("agentwatch", "daemon", daemon)
		equal(t, "via", u.awaitState(p, agent.Working).Via, "podman")
		equal(t, "agents", len(u.status().Agents), 1)
	}
}

func TestAnAgentInAContainerThatSharesTheMachineKeepsItsFiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.container("distrobox", "")
	for _, daemon := range []string{"start", "stop"} {
		u.Must("agentwatch", "daemon", daemon)
		a := u.awaitState(p, agent.Working)
		equal(t, "via", a.Via, "")
		equal(t, "folder", a.Dir, lab.Project)
		equal(t, "agents", len(u.status().Agents), 1)
	}
}
