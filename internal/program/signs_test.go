package program_test

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
)

// boxOnly is a detector that knows its box and no sign of work.
const boxOnly = `format: 1
program: mine
layout:
  boxes: [{name: rules, top: '^──', prompt: '^>(?: |$)', body: '^(?:  |$)', bottom: '^──'}]
  entry: '^\S'
patterns:
  - {name: box, state: idle, weight: 80, region: box, match: '^'}
`

func readBoxOnly(t *testing.T) func(capture string) screen.Reading {
	detectors, problems := withFiles(t, boxOnly)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return func(capture string) screen.Reading { return detectors.ReadAs("mine", drawn(capture)) }
}

func above(text string) string { return "* Let me see.\n\n" + text + "\n\n==\n> \n==\n  shop" }
func under(text string) string { return "* Let me see.\n\n==\n> \n==\n  " + text }

func labelled(text string) string {
	return "── " + text + " " + strings.Repeat("─", 66-len(text))
}

func TestCommonSignsCountForEveryDetector(t *testing.T) {
	read := readBoxOnly(t)
	for want, captures := range map[agent.State][]string{
		agent.Working: {
			above("⠹ Lese Dateien"), above("✻ Churning…"), above("◐ Thinking"), above("Working (7s)"), above("Brewing... 1m 12s"),
			above("Hard at it (3s • f9 to interrupt)"), above("press ctrl+c to stop"), above("Busy · Esc to cancel"),
			under("ctrl+q to interrupt"), under("shop · esc interrupt · main"), under("⠋ Working"), under("esc again to abort"),
			labelled("⠦") + "\n> \n==", labelled("Working 12s") + "\n> \n==", "==\n> \n" + labelled("esc to interrupt"),
			above("Press Esc to interrupt."), above("Hard at it… esc to interrupt"), above("Busy - Ctrl+C to stop"),
			above("Esc to stop generating"), above("Busy (interrupt with Ctrl+C)"), under("[Esc] interrupt"),
			under("<esc> to interrupt"), under("interrupt: esc"), under("⎋ to interrupt"), under("esc/ctrl+c to interrupt"),
			above("Busy \x1b[2m(ctrl+c to stop)\x1b[0m"), above("\x1b[2m•\x1b[0m Busy (esc to interrupt)"),
			"* Let me see.\n\n  Thinking (esc to cancel, 3s)\n==\n> \n==",
		},
		agent.Idle: {
			above("* Press esc to interrupt me."), above("* It shows:\n  ⠋ Working (3s • esc to interrupt)"),
			above("> esc to interrupt"), above("Worked for 7s"), above("* Testing took 3s"), above("✻ Baked for 1m 3s"),
			under("⣿⣿⣀⣀ 31% | ⏱ 3m 12s"), under("◐ medium · /effort"), under("🌓 45% of context"),
			under("enter to accept · esc to cancel"), under("ctrl+k to stop agents"),
			under("shop  ·  Thinking"), under("shop  ·  feature/a-long-na…"), under("shop │ ◐ Thinking: high"),
			above("\x1b[2m•\x1b[0m It runs on port 3000, Ctrl+C to stop"),
			above("Start it with \x1b[36mmake run\x1b[0m (\x1b[1mCtrl+C\x1b[0m to stop)."),
			"==\n> why does it say esc to interrupt\n==", "==\n> (esc to interrupt)\n==",
		},
	} {
		for _, capture := range captures {
			if got := read(capture); got.State != want || !got.Weak {
				t.Errorf("got %s, weak %t, want a weak %s:\n%s", got.State, got.Weak, want, capture)
			}
		}
	}
}

func TestWhatMovesBesideTheBox(t *testing.T) {
	read := readBoxOnly(t)
	for _, c := range []struct {
		before, after  string
		ticked, turned bool
	}{
		{above("Hard at it, 59s"), above("Hard at it, 1m 0s"), true, false},
		{above("[0:07] make"), above("[0:08] make"), true, false},
		{under("elapsed 4.0s"), under("elapsed 5.1s"), true, false},
		{above("Busy 00:00:07"), above("Busy 00:00:08"), true, false},
		{under("shop·0:01:07·main"), under("shop·0:01:08·main"), true, false},
		{above("Busy for 7 seconds"), above("Busy for 8 seconds"), true, false},
		{above("Busy 1 min 59 sec"), above("Busy 2 min 0 sec"), true, false},
		{above("Time:7.25s"), above("Time:8.31s"), true, false},
		{above("Busy 7250ms"), above("Busy 8310ms"), true, false},
		{above("Thinking ⠋"), above("Thinking ⠙"), false, true},
		{above("⠋Thinking"), above("⠙Thinking"), false, true},
		{above("Thinking"), above("Thinking.."), false, true},
		{above("▰▱▱ busy"), above("▰▰▱ busy"), false, true},
		{above("[|] busy"), above("[/] busy"), false, true},
		{above("(●  ) busy"), above("( ● ) busy"), false, true},
		{above("← 120 tokens"), above("↖ 135 tokens"), false, true},
		{under("⠋"), under("⠙"), false, true},
		{labelled("busy ▁") + "\n> \n==", labelled("busy ▃") + "\n> \n==", false, true},
		{under("idle 7s"), under("idle 8s"), false, false},
		{under("Session: 2m 7s"), under("Session: 2m 8s"), false, false},
		{under("31% ▰▱▱"), under("62% ▰▰▱"), false, false},
		{under("main ↑1 $0.99"), under("main ↓2 $1"), false, false},
		{above(".-*.-*.-*.-*.-*"), above("*.-*.-*.-*.-*.-"), false, false},
		{above("█ ▘▝ █  Describe a task"), above("█    █  Describe a task"), false, false},
		{above("⠈⠻⣿⣿⣿⣿⣿⣿⣿⣿⣿⣿⣛⠋\n    ⠉⠛⠛⠋"), above("⠈⠻⣿⣿⣿⣿⣿⣿⣿⣿⣿⣿⣛⠋\n    ⠙⠛⠋"), false, false},
		{above("| busy"), above("/ busy"), false, true},
		{under("○ busy"), under("◉ busy"), false, true},
		{above("Hard at it, 7s"), above("Hard at it, 7s"), false, false},
		{above("Hard at it, 7s"), above("Hard at it, 45s"), false, false},
		{under("resets in 9s"), under("resets in 8s"), false, false},
		{under("saved 8s ago"), under("saved 9s ago"), false, false},
		{under("12:03"), under("12:04"), false, false},
		{under("12:03:07"), under("12:03:08"), false, false},
		{under("⣿⣀⣀ 31%"), under("⣿⣿⣀ 62%"), false, false},
		{"==\n> wait 7s\n==", "==\n> wait 8s\n==", false, false},
	} {
		before, after := read(c.before), read(c.after)
		ticked, turned := len(after.TickedFrom(before, time.Second)) > 0, after.TurnedFrom(before)
		if ticked != c.ticked || turned != c.turned {
			t.Errorf("ticked %t, turned %t:\n%s\n%s", ticked, turned, c.before, c.after)
		}
	}
}

func TestASurveyHidesNeitherWorkNorAnError(t *testing.T) {
	const survey = "\n\n● How is Claude doing this session? (optional)\n  1: Bad    2: Fine   3: Good   0: Dismiss"
	for history, want := range map[string]agent.State{
		"✻ Musing… (6s · ↓ 22 tokens)":           agent.Working,
		"❯ go on\n\n∷ API Error: 500 Overloaded": agent.Error,
		"● Done.\n\n✻ Worked for 3s":             agent.Idle,
	} {
		if got := builtIn(t).ReadAs("claude", drawn(history+survey+claudeBox+"my status line")); got.State != want {
			t.Errorf("got %s, want %s under %q", got.State, want, history)
		}
	}
}

func TestKeysAreHeldWhileAListAtTheSideMayHaveThem(t *testing.T) {
	for name, hint := range map[string]string{"codex/sidebar-180x50": "focus Command Center", "copilot/sidebar-180x50": "use sidebar"} {
		f := recording(t, name)
		f.Capture = text.Safe(f.Capture)
		if hold := read(t, f).Controls.Hold; hold != "" {
			t.Errorf("%s: the box has the keys, but %s", name, hold)
		}
		f.Capture = strings.Replace(f.Capture, hint, strings.Repeat("x", len(hint)), 1)
		if got := read(t, f); !got.Controls.HasBox || got.Controls.Hold == "" {
			t.Errorf("%s: without its hint, got %+v", name, got.Controls)
		}
	}
}
