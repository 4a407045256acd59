package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

// story holds a pane's events to an exact sequence, as it grows.
type story struct {
	u    *user
	pane *lab.Pane
	want []string
}

// told counts a blocked state once its dialog is known, be that from the same event or the next.
func (s *story) told() string {
	var states []string
	awaited := false
	for line := range strings.Lines(s.u.Agentwatch("events", "--json").Stdout) {
		var e agent.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			s.u.t.Fatal(err)
		}
		switch {
		case e.Agent.Pane == nil || *e.Agent.Pane != s.pane.ID:
		case e.Type == agent.EventState:
			if awaited {
				states = append(states, "blocked-without-dialog")
			}
			if awaited = e.To == agent.Blocked && e.Agent.Dialog == nil; !awaited {
				states = append(states, string(e.To))
			}
		case e.Type == agent.EventDialog && awaited:
			states, awaited = append(states, string(agent.Blocked)), false
		case e.Type == agent.EventGone, e.Type == agent.EventDialog:
			states = append(states, string(e.Type))
		}
	}
	return strings.Join(states, " ")
}

// then waits for these further events, and fails at once on any other.
func (s *story) then(events string) {
	s.u.t.Helper()
	s.want = append(s.want, strings.Fields(events)...)
	want := strings.Join(s.want, " ")
	s.u.Eventually(func() error {
		got := s.told()
		if got == want {
			return nil
		}
		screen := s.u.Run("tmux", "capture-pane", "-p", "-t", s.pane.ID).Stdout // the pane may have gone
		err := fmt.Errorf("events:\n got %s\nwant %s\n%s%s", got, want, s.u.Agentwatch("explain", s.pane.ID).Stdout, screen)
		if !strings.HasPrefix(want, got) {
			s.u.t.Fatal(err)
		}
		return err
	})
}

// ask starts a turn whose steps are each held until the returned gate of the same number is released.
func (s *story) ask(prompt string, steps ...model.Step) []*model.Gate {
	s.u.t.Helper()
	gates := make([]*model.Gate, len(steps))
	for i := range steps {
		gates[i] = model.NewGate()
		steps[i].Hold = gates[i]
	}
	s.pane.Ask(prompt, steps...)
	s.then("working")
	return gates
}

func TestTheEventsOfARealRunAreExact(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		program, dialog, queueKey string
		start                     func(*lab.Lab, lab.Options) *lab.Pane
	}{
		{"claude", `Do you want to proceed`, "Enter", (*lab.Lab).StartClaude},
		{"codex", `Press enter to confirm`, "Tab", (*lab.Lab).StartCodex},
	} {
		for _, hooks := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/hooks=%t", c.program, hooks), func(t *testing.T) {
				u := newUser(t)
				if hooks {
					u.InstallHooks(c.program)
				}
				p := c.start(u.Lab, lab.Options{})
				u.awaitState(p, agent.Idle)
				u.Must("agentwatch", "daemon", "start")
				s := &story{u: u, pane: p}
				s.then("idle")
				outside := model.Call(model.Shell{Command: "touch ../stamp", Escalate: "May I?"})

				gates := s.ask("Stamp the deploy", outside, model.Say("It is stamped."))
				gates[0].Release()
				s.then("blocked")
				equal(t, "hook evidence", strings.Contains(u.Agentwatch("explain", p.ID).Stdout, "its last hook"), hooks)
				p.Choose("1", c.dialog)
				s.then("working")
				gates[1].Release()
				s.then("idle")
				equal(t, "unseen", u.agentIn(p).Unseen, true)

				s.ask("Stamp it again", outside)[0].Release()
				s.then("blocked")
				p.Choose("Escape", c.dialog)
				s.then("idle")

				s.ask("Explain the design", model.Say("The cart has lines.\n\nIt adds them.\n\n"))
				p.WaitFor(`The cart has lines`)
				p.Keys("Escape")
				s.then("idle")

				gates = s.ask("Take the first task", model.Say("The first is done."))
				queued := model.NewGate()
				u.Model.On("Take the second task", model.Step{Text: "The second is done.", Hold: queued})
				p.Paste("Take the second task")
				p.WaitFor(`Take the second task`)
				p.Keys(c.queueKey)
				p.WaitFor(`(?i)queued`)
				gates[0].Release()
				u.WaitUntil("the queued message is sent", queued.Reached)
				queued.Release()
				s.then("idle")

				child := model.NewGate()
				u.Model.On("Survey the cart", model.Step{Text: "It is fine.", Hold: child})
				gates = s.ask("Have an agent look", model.Call(model.Subagent{Description: "Survey", Prompt: "Survey the cart"}), model.Say("It is handed over."))
				gates[0].Release()
				gates[1].Release()
				u.WaitUntil("the subagent is at work", child.Reached)
				p.WaitFor(`It is handed over`)
				staysTrue(u, func() { s.then("") })
				child.Release()
				s.then("idle")

				s.ask("List and fail", model.Call(model.Shell{Command: "ls"}), model.Fail(http.StatusTooManyRequests))[0].Release()
				s.then("error")

				s.ask("Work for ever", model.Step{})
				p.Signal("KILL")
				s.then("gone")
			})
		}
	}
}

// staysTrue repeats a check for longer than the daemon takes to settle on idle. Only time can show that nothing happens.
func staysTrue(u *user, check func()) {
	u.t.Helper()
	until := time.Now().Add(2500 * time.Millisecond)
	u.WaitUntil("nothing has happened", func() bool {
		check()
		return time.Now().After(until)
	})
}

func TestTheDaemonFollowsPanesAcrossARestartOfTmux(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Must("agentwatch", "daemon", "start")
	s := &story{u: u, pane: u.fakeClaude(permissionScreen("make deploy"), lab.Options{})}
	s.then("blocked")
	u.Tmux("kill-server")
	s.then("gone")
	s.pane = u.fakeClaude(workingScreen, lab.Options{}) // a new server starts again at %0
	s.then("working")
}

func TestASlowServerHasOnePollInFlightAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.manyAgents(60, idleScreen, workingScreen)
	path := u.interceptTmux(`case "$*" in *default*list-panes*) [ -e ~/slow ] && { echo start >>~/polls; sleep 1.2; echo end >>~/polls; } ;; esac; exec $tmux "$@"`)
	u.Exec(lab.Command{Args: []string{"agentwatch", "daemon", "start"}, Env: []string{path}})
	u.WriteFile("slow", "")
	u.otherServer("/tmp/tmux-1000/quick")
	u.WaitUntil("the other server's agent is seen", func() bool { return u.status().Agents[0].State == agent.Blocked })
	u.WaitUntil("three slow polls", func() bool { return u.Exists("polls") && strings.Count(u.ReadFile("polls"), "end") >= 3 })
	if polls := u.ReadFile("polls"); strings.Contains(polls, "start\nstart") {
		t.Errorf("polls overlap:\n%s", polls)
	}
	equal(t, "agents", len(u.status().Agents), 61)
}

func TestDebugKeepsMaskedCapturesAndMarksStateChanges(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile(".config/agentwatch/config.yaml", "service: {debug: {enabled: true, log_detections: true}}")
	const captures, stale = ".cache/agentwatch/captures/", "gone_0.0/capture_old.txt"
	u.WriteFile(captures+stale, "old")
	u.WriteFile(captures+"mine/notes.txt", "not ours")
	u.Must("touch", "-d", "5 hours ago", captures+stale, captures+"mine/notes.txt")
	u.Must("agentwatch", "daemon", "start")
	s := &story{u: u, pane: u.fakeClaude(permissionScreen("gh auth "+madeUpToken()), lab.Options{Session: "work"})}
	s.then("blocked")

	kept := u.Must("sh", "-c", "cat .cache/agentwatch/daemon.log "+captures+"work_0.0/capture_*.txt")
	contains(t, kept, "*** STATE CHANGE #1 *** Unknown -> Blocked (detail: Permission dialog)", "detection", "gh auth ***")
	if strings.Contains(kept, madeUpToken()[4:]) || u.Exists(captures+stale) || !u.Exists(captures+"mine/notes.txt") {
		t.Errorf("a secret or the wrong files were kept:\n%s%s", kept, u.Must("find", captures))
	}
}
