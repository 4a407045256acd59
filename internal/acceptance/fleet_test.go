package acceptance

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"agentwatch/internal/agent"
	"agentwatch/internal/fleet"
	"agentwatch/internal/fleet/hub"
	"agentwatch/internal/history"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

// machine is a lab in a fleet.
type machine struct {
	*user
	name  string
	wires []*lab.Wire
	// cluster has the config's keys for a NATS cluster.
	cluster string
}

// meeting is where the machines meet: a hub, or a NATS cluster.
type meeting interface {
	admit(m *machine)
	// crash ends a server without warning, and recover brings back as much as the fleet needs.
	crash()
	recover()
	revoke(m *machine)
	// membershipOf lets the test connect as the machine.
	membershipOf(m *machine) fleet.Membership
	// distrust makes the machine expect another certificate than the one it gets.
	distrust(m *machine)
}

func (m *machine) configure(fleetKeys string) {
	m.WriteFile(configFile, fmt.Sprintf("alerts: [{on: [blocked, error], %s}]\nfleet: {%salerts_from: laptop, %s}\n", keepAlerts, m.cluster, fleetKeys))
}

// sees waits until the fleet's list has an agent of a host that meets a condition.
func (m *machine) sees(host, what string, holds func(*agent.Agent) bool) (found *agent.Agent) {
	m.t.Helper()
	m.Eventually(func() error {
		list := m.status("--fleet")
		for i := range list.Agents {
			if found = &list.Agents[i]; found.Host == host && holds(found) {
				return nil
			}
		}
		return fmt.Errorf("%s does not see on %s: %s\n%s", m.name, host, what, m.exits(0, "status", "--fleet"))
	})
	return found
}

func in(state agent.State) func(*agent.Agent) bool {
	return func(a *agent.Agent) bool { return a.State == state && !a.Stale }
}

func TestFleetOnAHub(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	contains(t, h.exits(0, "status", "--fleet"), "No machine has reported yet")
	testFleet(t, h)
	// The hub's own machine has not joined. It sees who has not been revoked.
	equal(t, "hosts seen from the hub", len(h.status("--fleet").Hosts), 2)
	equal(t, "files on the hub with the conversation", h.Run("grep", "-rlE", "Clean the output|It is clean|Now the logs", stateDir).Stdout, "")
}

func TestFleetOnAClusterThatLosesANode(t *testing.T) {
	t.Parallel()
	testFleet(t, startCluster(t))
}

func testFleet(t *testing.T, where meeting) {
	newMachine := func(name string) *machine {
		m := &machine{user: newUser(t), name: name}
		m.Must("touch", alertsFile)
		if name == "build" { // joining needs no restart
			m.exits(0, "daemon", "start")
		}
		where.admit(m)
		m.configure("")
		return m
	}
	laptop, box, build := newMachine("laptop"), newMachine("box"), newMachine("build")
	box.exits(0, "daemon", "start")
	flipping, show := build.changingClaude(idleScreen)
	build.fakeClaude(idleScreen, lab.Options{})
	flip := func() {
		for _, screen := range []string{workingScreen, idleScreen} {
			show(screen)
			build.awaitState(flipping, map[string]agent.State{workingScreen: agent.Working, idleScreen: agent.Idle}[screen])
		}
	}
	laptop.sees("build", "an idle agent, with no daemon of its own", in(agent.Idle))
	laptop.exits(0, "daemon", "start")
	laptop.awaitLogged("in a fleet")
	following := "followed.jsonl"
	laptop.inBackground(following, "agentwatch events --fleet --follow --json")
	// The cut comes after the dialog's alert, so that the two alerts have one order however slowly the agent starts.
	answerAcrossMachines(laptop, box, func() {
		for _, wire := range build.wires {
			wire.Cut()
		}
	})

	// The partition has lasted through all that, and the machine behind it has gone on watching.
	flip()
	stale := laptop.sees("build", "a stale agent", func(a *agent.Agent) bool { return a.Stale })
	contains(t, laptop.exits(0, "status", "--fleet"), "build is stale: last seen")
	contains(t, laptop.exits(1, "send", stale.Ref(), "hello"), "build has been silent")
	contains(t, laptop.exits(1, "wait", stale.Ref(), "--for", "idle", "--timeout", "200ms"), "is stale")
	contains(t, build.awaitProblem("fleet", true), "cannot reach the hub")
	laptop.awaitAlerts("box/", "build has fallen silent")
	equal(t, "alerts from the machine that leaves them to another", box.ReadFile(alertsFile), "")
	show(permissionScreen("make deploy"))
	build.awaitAlerts("make deploy") // it has taken its alerts back
	show(idleScreen)
	build.awaitState(flipping, agent.Idle)
	for _, wire := range build.wires {
		wire.Mend()
	}
	laptop.sees("build", "its agents again", in(agent.Idle))

	where.crash()
	flip()
	build.Must("kill", "-KILL", build.daemonPID())
	where.recover()
	build.WaitUntil("the daemon has gone", func() bool { return build.Agentwatch("daemon", "status").Code == 1 })
	build.exits(0, "daemon", "start")
	flip()
	for _, m := range []*machine{box, build} {
		laptop.hasEachEventOnce(m, func() string { return laptop.Agentwatch("events", "--fleet", "--json").Stdout })
		laptop.hasEachEventOnce(m, func() string { return wholeLines(laptop.ReadFile(following)) })
	}
	laptop.awaitAlerts("box/", "build has fallen silent")

	refusesToPublishAsAnother(t, where.membershipOf(build))
	where.revoke(build)
	build.Eventually(func() error {
		if problem := build.awaitProblem("fleet", true); !strings.Contains(problem, "refuses this machine's key") {
			return fmt.Errorf("the revoked machine says: %s", problem)
		}
		return nil
	})
	where.distrust(laptop)
	for range 10 { // servers are tried in a random order, and one that is down must not hide the cause
		contains(t, build.exits(3, "events", "--fleet"), "refuses this machine's key")
		contains(t, laptop.exits(3, "events", "--fleet"), "certificate")
	}
}

func answerAcrossMachines(laptop, box *machine, onceAlerted func()) {
	t := laptop.t
	box.WriteFile(lab.Project+"/dist/old", "")
	claude := box.StartClaude(lab.Options{})
	claude.Ask("Clean the output folder", model.Call(model.Shell{Command: "rm -rf dist"}), model.Say("It is clean."))
	blocked := laptop.sees("box", "a dialog", func(a *agent.Agent) bool { return a.State == agent.Blocked && a.Dialog != nil })
	equal(t, "subject", blocked.Dialog.Subject, "rm -rf dist")
	equal(t, "prompt", blocked.Asked, "")
	contains(t, laptop.awaitAlerts("box/")[0].Text, "needs you", "rm -rf dist")
	onceAlerted()

	contains(t, laptop.exits(1, "answer", "box/shop", "yes"), "box does not let laptop control", "allow_control: [laptop]")
	contains(t, laptop.exits(0, "explain", "box/shop"), "allow_screens: [laptop]")
	box.configure("allow_control: [laptop], allow_screens: [laptop]")
	laptop.WaitUntil("the screen may be seen", func() bool { return strings.Contains(laptop.exits(0, "explain", "box/shop"), "(wins)") })

	dashboard := laptop.dashboard("agentwatch --fleet", lab.Options{Cols: 140, Rows: 40})
	dashboard.WaitFor(`blocked +box(.|\n)*rm -rf dist`)
	tools := laptop.mcp("--fleet")
	tools.expect("list_agents", `{}`, false, blocked.Ref(), "build/")
	tools.expect("get_agent", `{"agent": "box/shop", "screen_lines": 20}`, false, "Do you want to proceed", "Clean the output folder")
	tools.expect("get_steps", `{"agent": "box/shop"}`, true, "stays on its machine")

	// An agent on one machine may not answer for the person on another.
	laptop.WriteFile(lab.Bin+"/claude", "#!/bin/sh\nagentwatch answer box/shop yes\nexit $?\n")
	contains(t, laptop.Run("claude").Stderr, "agents_may.answer")
	laptop.exits(1, "answer", "box/shop", "yes", "--fingerprint", "000000000000")
	equal(t, "the folder is there before the answer", box.Exists(lab.Project+"/dist"), true)

	laptop.exits(0, "answer", "box/shop", "yes", "--fingerprint", blocked.Dialog.Fingerprint)
	laptop.exits(0, "wait", "box/shop", "--for", "idle", "--timeout", "50s")
	equal(t, "the folder is there after it", box.Exists(lab.Project+"/dist"), false)
	laptop.exits(0, "mute", "box/shop")
	box.await(claude, "muted", func(a *agent.Agent) bool { return a.Muted != nil })

	gate := model.NewGate()
	box.Model.On("Now the logs", model.Step{Hold: gate, Text: "Done."})
	dashboard.WaitFor(`idle +box(.|\n)*It is clean`)
	dashboard.Close()
	laptop.inBackground("web", "agentwatch web --fleet --control")
	laptop.awaitText("web", "http://")
	token := strings.TrimSpace(laptop.Agentwatch("web", "token", "script", "--control").Stdout)
	contains(t, laptop.Must("curl", "-sS", "-H", "Authorization: Bearer "+token, "--json", `{"text": "Now the logs"}`,
		"http://127.0.0.1:7733/api/v1/agents/box%2Fshop/send"), `"proved"`)
	box.WaitUntil("the model is asked", gate.Reached)
	gate.Release()

	var audit []string
	for _, event := range parseEvents(t, box.exits(0, "events", "--json")) {
		if d := event.Delivery; d != nil {
			audit = append(audit, fmt.Sprint(event.Type, " ", d.Result, " by ", d.Caller.Host))
		}
	}
	equal(t, "audit", strings.Join(audit, ", "), "answer refused by laptop, answer proved by laptop, send proved by laptop")

	laptop.Eventually(func() error {
		own, rows := decode[history.Document](box.user, "report").Total, decode[history.Document](laptop.user, "report", "--by", "host").Rows
		if len(rows) != 1 || rows[0].Host != "box" || rows[0].Tokens != own.Tokens || own.Tokens.Total() == 0 {
			return fmt.Errorf("the fleet's report has %+v, and the machine's own %+v", rows, own)
		}
		return nil
	})
}

func wholeLines(text string) string { return text[:strings.LastIndex(text, "\n")+1] }

// hasEachEventOnce waits until the fleet's events of a machine are that machine's own, in their order.
func (m *machine) hasEachEventOnce(of *machine, fleetEvents func() string) {
	m.t.Helper()
	m.Eventually(func() error {
		var got, want []string
		for _, e := range parseEvents(m.t, of.exits(0, "events", "--json")) {
			want = append(want, fmt.Sprint(e.Seq, e.Type, e.To))
		}
		for _, e := range parseEvents(m.t, fleetEvents()) {
			if e.Agent.Host == of.name {
				got = append(got, fmt.Sprint(e.HostSeq, e.Type, e.To))
			}
		}
		if len(want) < 5 || !slices.Equal(got, want) {
			return fmt.Errorf("the fleet has of %s\n%v, want\n%v\n%s", of.name, got, want, of.alertLog())
		}
		return nil
	})
}

func refusesToPublishAsAnother(t *testing.T, member fleet.Membership) {
	link, err := fleet.Dial(t.Context(), member)
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	for _, subject := range []string{fleet.EventsOf("box"), fleet.BeatKey("box"), fleet.AskSubject("box", "laptop")} {
		if err := link.Conn.PublishMsg(&nats.Msg{Subject: subject, Data: []byte("{}")}); err != nil || link.Conn.Flush() != nil {
			t.Fatal(err)
		}
		contains(t, fmt.Sprint(link.Conn.LastError()), "Permissions Violation", subject)
	}
}

// labHub is `hub run` on a machine of its own.
type labHub struct {
	*user
	runs int
}

const hubPort = 7477

func startHub(t *testing.T) *labHub {
	h := &labHub{user: newUser(t)}
	contains(t, h.exits(3, "status", "--fleet"), "in no fleet", "hub invite")
	h.recover()
	return h
}

func (h *labHub) dial() (net.Conn, error) { return h.Dial(hubPort) }

func (h *labHub) admit(m *machine) {
	m.wires = []*lab.Wire{m.WireTo(h.dial)}
	invite := h.exits(0, "hub", "invite", m.name, "--address", m.wires[0].Address)
	equal(h.t, "words in the invite", len(strings.Fields(invite)), 1)
	contains(h.t, m.exits(0, "hub", "join", invite), "joined as "+m.name)
	contains(h.t, m.exits(3, "hub", "join", invite), "it was used")
}

func (h *labHub) crash() {
	h.Must("sh", "-c", "kill -KILL $(cat hub.pid)")
	h.awaitExit(fmt.Sprint("hub", h.runs))
}

func (h *labHub) recover() {
	h.runs++
	h.inBackground(fmt.Sprint("hub", h.runs), "sh -c 'echo $$ >hub.pid; exec agentwatch hub run' 2>&1")
	h.awaitText(fmt.Sprint("hub", h.runs), "the hub listens")
}

func (h *labHub) revoke(m *machine) {
	h.exits(0, "hub", "revoke", m.name)
	equal(h.t, "machines on the roster", len(decode[[]hub.Machine](h.user, "hub", "list")), 2)
}

const membershipFile = stateDir + "fleet/membership.json"

func (h *labHub) membershipOf(m *machine) (member fleet.Membership) {
	if err := json.Unmarshal([]byte(m.ReadFile(membershipFile)), &member); err != nil {
		h.t.Fatal(err)
	}
	member.URLs = "tls://" + forwardTo(h.t, h.dial)
	return member
}

func (h *labHub) distrust(m *machine) {
	pin := h.membershipOf(m).Pin
	m.WriteFile(membershipFile, strings.Replace(m.ReadFile(membershipFile), pin, strings.Repeat("A", len(pin)), 1))
}
