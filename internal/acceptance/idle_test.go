package acceptance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

func TestAWorkingAgentIsNeverIdleWithoutItsBusyPatterns(t *testing.T) {
	t.Parallel()
	for program, start := range map[string]func(*user) *lab.Pane{
		"claude": func(u *user) *lab.Pane { return u.StartClaude(lab.Options{Settings: `{"prefersReducedMotion": true}`}) },
		"codex":  func(u *user) *lab.Pane { return u.StartCodex(lab.Options{Settings: "tui.animations=false"}) },
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			p, bare := start(u), []string{u.WithoutBusyPatterns(program)}
			run := func(args ...string) lab.Result {
				return u.Exec(lab.Command{Args: append([]string{"agentwatch"}, args...), Env: bare})
			}
			for i, text := range []string{"", strings.Repeat("- The cart keeps each line apart.\n", 80)} {
				gate := model.NewGate()
				p.Ask(fmt.Sprint("Look at the cart, part ", i), model.Step{Text: text, Hold: gate})
				u.WaitUntil("the reply pauses", gate.Reached)
				var snapshot agent.Snapshot
				if err := json.Unmarshal([]byte(run("status", "--json").Stdout), &snapshot); err != nil {
					t.Fatal(err)
				}
				if len(snapshot.Problems) > 0 || snapshot.Agents[0].State == agent.Idle {
					t.Errorf("got %+v\n%s", snapshot, p.Capture())
				}
				equal(t, "exit code of wait", run("wait", p.ID, "--for", "idle", "--timeout", "2s").Code, 1)
				if sent := run("send", "--idle", p.ID, "and the docs"); sent.Code == 0 {
					t.Errorf("send --idle typed:\n%s", p.Capture())
				}
				gate.Release()
				equal(t, "exit code of wait", run("wait", p.ID, "--for", "idle", "--timeout", "50s").Code, 0)
			}
		})
	}
}

// fakePi starts a shell script under pi's name. Its function `frame ABOVE FOOTER` draws pi's box.
func (u *user) fakePi(script string) *lab.Pane {
	u.t.Helper()
	u.WriteFile(lab.Bin+"/pi", fmt.Sprintf("#!/bin/bash\n"+
		`frame() { printf '\033[H\033[2J%%s\n\n%s\n\n%[1]s\n~/shop (main)\n1.0%%%%/128k (auto) %%s' "$1" "$2"; }`+"\n%s\n", rule, script))
	p := u.Shell(lab.Options{})
	p.Submit("pi")
	p.WaitFor(`128k`)
	return p
}

func TestATimerIsWorkOnlyWhileItTicks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakePi(`for ((n = 1; ; n++)); do frame " Hard at it, ${n}s"; [ -e ~/stop ] && read -r; sleep 1; done`)
	for range 3 {
		if a := u.agentIn(p); a.State == agent.Idle {
			t.Fatalf("idle:\n%s", p.Capture())
		}
	}
	u.awaitState(p, agent.Working)
	u.WriteFile("stop", "")
	u.awaitState(p, agent.Idle)
}

func TestAFootersOwnTimerIsNoWork(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakePi(`frame " Done."; for ((n = 1; ; n++)); do printf '\r1.0%%/128k (auto) session %ds' $((n + 600)); sleep 1; done`)
	p.WaitFor(`session`)
	for range 3 {
		u.expect(p, agent.Idle)
	}
}

func TestAHalfDrawnFrameIsNotIdle(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakePi(`while :; do frame " "; sleep 0.25; printf '\033[H ⠧ Working...'; sleep 0.25; done`)
	for range 10 {
		if a := u.agentIn(p); a.State == agent.Idle {
			t.Fatalf("idle:\n%s", p.Capture())
		}
	}
}

func TestAnOpenTurnInTheLogStopsABareBox(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakePi(`frame " Please look at the totals"; read -r`)
	u.awaitState(p, agent.Idle)
	const log = ".pi/agent/sessions/--home-dev-shop--/session.jsonl"
	lines, count := "", 0
	write := func(members string) {
		count++
		lines += fmt.Sprintf(`{"id":"e%d","timestamp":%q,%s}`+"\n", count, u.Must("date", "-u", "+%FT%T.%3NZ"), members)
		u.WriteFile(log, lines)
	}
	explained := func() string { return u.Agentwatch("explain", p.ID).Stdout }

	write(`"type":"session","version":3,"cwd":"/home/dev/shop"`)
	write(`"type":"message","message":{"role":"user","content":[{"type":"text","text":"Please look at the totals"}]}`)
	u.expect(p, agent.Working)
	contains(t, explained(), "idle (disagrees)", "working (wins)")

	write(`"type":"message","message":{"role":"assistant","stopReason":"toolUse","usage":{"input":1,"output":1},` +
		`"content":[{"type":"toolCall","id":"c1","name":"bash","arguments":{"command":"make"}}]}`)
	equal(t, "detail", u.expect(p, agent.Unknown).Detail, "Sources disagree")
	contains(t, explained(), "a call in the transcript has not returned", "idle (disagrees)", "working (disagrees)")
	contains(t, u.Agentwatch("send", "--idle", p.ID, "go on").Stderr, "not proved to be idle")

	write(`"type":"message","message":{"role":"toolResult","toolCallId":"c1","content":[]}`)
	write(`"type":"message","message":{"role":"assistant","stopReason":"stop","usage":{"input":1,"output":1},` +
		`"content":[{"type":"text","text":"Done."}]}`)
	u.expect(p, agent.Idle)
	contains(t, explained(), "no source disagrees")
}

func TestWaitDoesNotTakeTheDaemonsOldIdle(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakePi(`frame " Done."; read -r; frame " ⠧ Working..."; read -r; frame " Done."; read -r`)
	u.exits(0, "daemon", "start")
	u.awaitState(p, agent.Idle)
	p.Submit("go on")
	p.WaitFor(`Working`)
	contains(t, u.Agentwatch("wait", p.ID, "--for", "idle", "--timeout", "3s").Stderr, "is still working")
	p.Submit("stop")
	contains(t, u.Agentwatch("wait", p.ID, "--for", "idle", "--timeout", "30s").Stdout, "idle")
}
