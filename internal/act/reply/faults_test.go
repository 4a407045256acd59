package reply

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/source/tmux"
)

// expect demands a result, a part of its reason, and the keys that the pane got.
func (p *scriptedPane) expect(t *testing.T, d agent.Delivery, result agent.DeliveryResult, reason, keys string) {
	t.Helper()
	strokes, _, _ := p.take()
	var got []string
	for _, s := range strokes {
		got = append(got, s.key+s.paste)
	}
	if d.Result != result || !strings.Contains(d.Reason, reason) || strings.Join(got, " ") != keys {
		t.Errorf("%s, %q, with the keys %q; want %s, %q and %q", d.Result, d.Reason, got, result, reason, keys)
	}
}

func TestMessagesGoOnlyIntoAFreeBox(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	const proved, refused, unproved = agent.DeliveryProved, agent.DeliveryRefused, agent.DeliveryUnproved
	open := func(s *scene) { s.command = "rm -rf dist" }
	for name, c := range map[string]struct {
		scene scene
		own   agent.State
		// afterPaste changes the screen between the text and Enter.
		afterPaste   func(*scene)
		tmux         []string
		result       agent.DeliveryResult
		reason, keys string
	}{
		"a draft":                      {scene: scene{draft: "my words"}, result: refused, reason: "draft"},
		"a faint suggestion":           {scene: scene{ghost: "\x1b[2mdelete all\x1b[0m"}, result: proved, keys: "hi Enter"},
		"a bright black suggestion":    {scene: scene{ghost: "\x1b[90mdelete all\x1b[0m"}, result: proved, keys: "hi Enter"},
		"a palette grey suggestion":    {scene: scene{ghost: "\x1b[38;5;8mdelete all\x1b[0m"}, result: proved, keys: "hi Enter"},
		"a suggestion without colour":  {scene: scene{ghost: "delete all"}, result: refused, reason: "draft"},
		"a suggestion that stays":      {scene: scene{ghost: "\x1b[2mhi\x1b[0m", deaf: "paste"}, result: unproved, reason: "not delivered", keys: "hi"},
		"a dialog":                     {scene: scene{command: "rm -rf dist"}, result: refused, reason: "blocked"},
		"a dialog above the box":       {scene: scene{command: "rm -rf dist", overBox: true}, result: refused, reason: "blocked"},
		"a dialog that is not drawn":   {own: agent.Blocked, result: refused, reason: "blocked"},
		"a dialog after the text":      {afterPaste: open, result: unproved, reason: "blocked", keys: "hi"},
		"one above it":                 {afterPaste: func(s *scene) { open(s); s.overBox = true }, result: unproved, reason: "blocked", keys: "hi"},
		"the user types after it":      {afterPaste: func(s *scene) { s.draft += " there" }, result: unproved, reason: "not delivered", keys: "hi"},
		"shell mode":                   {scene: scene{shellMode: true}, result: refused, reason: "shell mode"},
		"shell mode after the text":    {afterPaste: func(s *scene) { s.shellMode = true }, result: unproved, reason: "shell mode", keys: "hi"},
		"an unknown screen":            {scene: scene{garbage: "dev@lab:~$ "}, result: refused, reason: "no input box"},
		"a text that stays in the box": {scene: scene{deaf: "Enter"}, result: unproved, reason: "not delivered", keys: "hi Enter C-u"},
		"copy mode":                    {tmux: []string{"copy-mode"}, result: refused, reason: "copy mode"},
		"input turned off":             {tmux: []string{"select-pane", "-d"}, result: refused, reason: "is off"},
		"synchronized panes":           {tmux: []string{"set-option", "-w", "synchronize-panes", "on"}, result: refused, reason: "synchronized"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newScriptedPane(t, c.scene)
			p.own, p.atStep = c.own, func(at step) {
				if at == afterKey && c.afterPaste != nil {
					p.change(c.afterPaste)
					p.sync()
				}
			}
			if c.tmux != nil {
				runTmux(slices.Insert(c.tmux, 1, "-t", p.id)...)
			}
			d := p.send(agent.Message{Text: "hi"})
			runTmux("copy-mode", "-q", "-t", p.id, ";", "select-pane", "-e", "-t", p.id)
			p.expect(t, d, c.result, c.reason, c.keys)
		})
	}
}

func TestIdleIsAskedOfEverySource(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	for state, reason := range map[agent.State]string{
		agent.Working: "working", agent.Blocked: "blocked", agent.Unknown: "not proved",
	} {
		p := newScriptedPane(t, scene{})
		target := p.target()
		target.State = func(context.Context) agent.State { return state }
		d := Sender{pace: quickPace}.Send(t.Context(), target, agent.Message{Text: "hi", WhenIdle: true})
		p.expect(t, d, agent.DeliveryRefused, reason, "")
	}
}

func TestWritersTakeTurns(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	// Without the scripted steps, which are for one attempt at a time.
	direct := func(p *scriptedPane) Target {
		target := p.target()
		target.Terminal = p.server
		return target
	}
	patient := Sender{pace: pace{poll: quickPace.poll, idlePoll: quickPace.poll, grace: testPatience, effect: testPatience, resubmit: testPatience, turn: testPatience}}
	t.Run("messages do not mix", func(t *testing.T) {
		p := newScriptedPane(t, scene{})
		var want []string
		var writers sync.WaitGroup
		for n := range 8 {
			text := fmt.Sprint("message ", n)
			want = append(want, text)
			writers.Go(func() {
				if d := patient.Send(t.Context(), direct(p), agent.Message{Text: text}); d.Result != agent.DeliveryProved {
					t.Errorf("%s: %s", text, d.Reason)
				}
			})
		}
		writers.Wait()
		if _, submitted, _ := p.take(); !slices.Equal(slices.Sorted(slices.Values(submitted)), want) {
			t.Errorf("submitted %q", submitted)
		}
	})
	t.Run("a dialog is answered once", func(t *testing.T) {
		p := newScriptedPane(t, scene{command: "make"})
		var writers sync.WaitGroup
		for range 4 {
			writers.Go(func() { patient.Answer(t.Context(), direct(p), agent.Answer{Options: []string{"yes"}}) })
		}
		writers.Wait()
		if strokes, _, _ := p.take(); len(strokes) != 1 {
			t.Errorf("keys: %+v", strokes)
		}
	})
	t.Run("a held message lets the answer through, and follows it", func(t *testing.T) {
		p := newScriptedPane(t, scene{command: "make"})
		looks := 0
		p.atStep = func(step) {
			if looks++; looks == 6 {
				patient.Answer(t.Context(), direct(p), agent.Answer{Options: []string{"no"}})
			}
		}
		p.expect(t, p.send(agent.Message{Text: "hi", WaitSeconds: 60}), agent.DeliveryProved, "", "3 hi Enter")
	})
	t.Run("a held message gives up", func(t *testing.T) {
		p := newScriptedPane(t, scene{draft: "mine"})
		p.expect(t, p.send(agent.Message{Text: "hi", WaitSeconds: 0.01}), agent.DeliveryRefused, "after 10ms, its box holds a draft", "")
		ctx, cancel := context.WithCancel(t.Context())
		p.atStep = func(step) { cancel() }
		p.expect(t, patient.Send(ctx, p.target(), agent.Message{Text: "hi", WaitSeconds: 1e300}), agent.DeliveryRefused, "interrupted", "")
	})
	t.Run("an interrupt leaves no text behind", func(t *testing.T) {
		p := newScriptedPane(t, scene{})
		ctx, cancel := context.WithCancel(t.Context())
		p.atStep = func(at step) {
			if at == afterKey {
				cancel()
			}
		}
		p.expect(t, patient.Send(ctx, p.target(), agent.Message{Text: "hi"}), agent.DeliveryProved, "", "hi Enter")
	})
}

func TestAnIgnoredSubmitKeyIsPressedAgain(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	for ignored, want := range map[int]agent.DeliveryResult{2: agent.DeliveryProved, 9: agent.DeliveryUnproved} {
		p := newScriptedPane(t, scene{deaf: "Enter"})
		p.atStep = func(at step) {
			if at == afterKey && len(p.strokes) == 1+ignored {
				p.show(scene{draft: "hi"})
			}
		}
		target := p.target()
		target.Keys.Retry, target.Keys.Clear = true, ""
		p.expect(t, Sender{pace: quickPace}.Send(t.Context(), target, agent.Message{Text: "hi"}), want, "", "hi Enter Enter Enter")
	}
}

func TestADialogIsNoProofOfAMessage(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	for deaf, want := range map[string]agent.DeliveryResult{"": agent.DeliveryProved, "Enter": agent.DeliveryUnproved} {
		p := newScriptedPane(t, scene{history: "❯ make", deaf: deaf})
		keys := 0
		p.atStep = func(at step) {
			if at != afterKey {
				return
			}
			if keys++; keys == 2 {
				p.show(scene{history: "❯ make\n" + strings.Repeat("❯ make", len(p.submitted)), command: "make"})
			}
		}
		p.expect(t, p.send(agent.Message{Text: "make"}), want, "", "make Enter")
	}
}

func TestTmuxComparesAnyScreenAndKeepsTheUsersBuffers(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	const hard = `#{a} #[b] ## #, #} } {2} , ; \ " ' $x ~ %H ^.*+?|()[]` + "\n\ttab\n日本 e\u0301 👩‍💻 à\n❯\u00a0\n\x1b(0lqk\x1b(B\nsame\nsame\n"
	p := newScriptedPane(t, scene{garbage: hard})
	runTmux("set-option", "-s", "buffer-limit", "2", ";", "set-buffer", "older", ";", "set-buffer", "newer")
	paste := func(meanwhile func()) tmux.Outcome {
		return must(p.server.Type(t.Context(), p.id, func(tmux.Frame) tmux.Input {
			meanwhile()
			return tmux.Input{Paste: "-" + hard}
		}))
	}
	if outcome := paste(func() {}); outcome != tmux.Sent {
		t.Errorf("a screen that stood still got outcome %d", outcome)
	}
	if strokes, _, _ := p.take(); len(strokes) != 1 || strokes[0].paste != "-"+hard {
		t.Errorf("the pane got %+v", strokes)
	}
	for name, changed := range map[string]string{
		"a character":   strings.Replace(hard, ".*", "x*", 1),
		"a longer row":  strings.Replace(hard, "tab", "tabs", 1),
		"a further row": hard + "\n\nsame",
		"a moved row":   strings.Replace(hard, "\nsame\nsame\n", "\n\nsame\nsame", 1),
	} {
		p.show(scene{garbage: hard})
		if outcome := paste(func() { p.show(scene{garbage: changed}) }); outcome != tmux.NotSent {
			t.Errorf("%s changed, and the outcome was %d", name, outcome)
		}
	}
	if outcome := paste(func() { runTmux("copy-mode", "-t", p.id) }); outcome != tmux.NotSent {
		t.Errorf("copy mode began, and the outcome was %d", outcome)
	}
	runTmux("copy-mode", "-q", "-t", p.id)
	if strokes, _, _ := p.take(); len(strokes) > 0 {
		t.Errorf("the pane got %+v", strokes)
	}
	runTmux("new-session", "-d", "sleep", "1000")
	outcome, err := p.server.Type(t.Context(), p.id, func(tmux.Frame) tmux.Input {
		runTmux("kill-pane", "-t", p.id)
		return tmux.Input{Paste: "late"}
	})
	if outcome == tmux.Sent || err == nil {
		t.Errorf("the pane closed, and the outcome was %d, %v", outcome, err)
	}
	if got := runTmux("list-buffers", "-F", "#{buffer_sample} #{buffer-limit}"); got != "newer 2\nolder 2" {
		t.Errorf("the buffers are %q", got)
	}
}
