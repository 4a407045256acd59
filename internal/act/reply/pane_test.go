package reply

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/program"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
)

var detectors = sync.OnceValue(func() screen.Catalog {
	catalog, _ := program.Detectors("")
	return catalog
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func runTmux(args ...string) string {
	return strings.TrimSpace(string(must(exec.Command("tmux", append([]string{"-u"}, args...)...).Output())))
}

// scene is what a scripted pane shows, in the manner of Claude Code.
type scene struct {
	history, draft string
	// ghost is a suggestion with its style.
	ghost string
	// command is that of an open dialog, which has numbers unless it is a menu.
	command       string
	menu, overBox bool
	cursor        int
	shellMode     bool
	// garbage replaces all the rest.
	garbage string
	// deaf is a key that does nothing.
	deaf string
}

var (
	rule          = strings.Repeat("─", 60)
	sceneOptions  = []string{"Yes", "Yes, and don't ask again", "No"}
	quickPace     = pace{poll: time.Millisecond, idlePoll: time.Millisecond, turn: time.Minute}
	testPatience  = time.Minute
	statusRequest = "\x1b[5n"
)

func (s scene) draw() string {
	if s.garbage != "" {
		return s.garbage
	}
	lines := []string{cmp.Or(s.history, "● Done."), "", "✻ Worked for 3s", ""}
	if s.command != "" {
		dashes := strings.Repeat("╌", 60)
		lines = append(lines, rule, " Bash command", dashes, " "+s.command, dashes, " Do you want to proceed?")
		for i, label := range sceneOptions {
			mark, number := "  ", fmt.Sprintf("%d. ", i+1)
			if i == s.cursor && !s.overBox {
				mark = "❯ "
			}
			if s.menu {
				number = ""
			}
			lines = append(lines, " "+mark+number+label)
		}
		if !s.overBox {
			return strings.Join(append(lines, "", " enter to select · esc to cancel"), "\n")
		}
		lines = append(lines, "  Send or clear your message to answer")
	}
	// The box keeps its place, so that a dialog above it only fills rows that were blank.
	for len(lines) < 16 {
		lines = append(lines, "")
	}
	prompt, text := "❯\u00a0", cmp.Or(strings.ReplaceAll(s.draft, "\n", "\n  "), s.ghost)
	if s.shellMode {
		prompt = "! "
	}
	return strings.Join(append(lines, rule, prompt+text, rule, "  ? for shortcuts"), "\n")
}

// stroke is a key or a paste, with the scene that had the keyboard.
type stroke struct {
	key, paste string
	on         scene
	at         time.Time
}

// scriptedPane is a real tmux pane whose program is this test. It is also the Terminal and the Observer, so that a test
// can change the screen at each step of an attempt.
type scriptedPane struct {
	t      testing.TB
	id     string
	device *os.File
	server tmux.Server
	// atStep is called before each look, between the look and its key, and after the key.
	atStep func(step)
	own    agent.State

	reported chan struct{}

	lock      sync.Mutex
	scene     scene
	strokes   []stroke
	submitted []string
	// answered has "COMMAND: LABEL" for each dialog that was answered.
	answered []string
}

type step int

const (
	beforeLook step = iota
	beforeKey
	afterKey
)

func newScriptedPane(t testing.TB, first scene) *scriptedPane {
	id, device, _ := strings.Cut(runTmux("new-session", "-d", "-x", "60", "-y", "24", "-P", "-F", "#{pane_id} #{pane_tty}", "sleep", "1000"), " ")
	for runTmux("display-message", "-p", "-t", id, "#{pane_current_command}") != "sleep" {
		time.Sleep(time.Millisecond)
	}
	p := &scriptedPane{
		t: t, id: id, device: must(os.OpenFile(device, os.O_RDWR|unix.O_NOCTTY, 0)), atStep: func(step) {},
		server: tmux.Server{Socket: lab.Socket, Timeout: testPatience}, reported: make(chan struct{}, 1),
	}
	must(term.MakeRaw(int(p.device.Fd())))
	must(p.device.WriteString("\x1b[?2004h"))
	go p.readKeys()
	p.show(first)
	return p
}

// sync returns once tmux shows all that was drawn, and every key that it sent before has been acted on. tmux answers a
// request for its status in order with both.
func (p *scriptedPane) sync() {
	must(p.device.WriteString(statusRequest))
	select {
	case <-p.reported:
	case <-time.After(testPatience):
		p.t.Fatal("tmux does not report its status")
	}
}

func (p *scriptedPane) change(edit func(*scene)) {
	p.lock.Lock()
	edit(&p.scene)
	must(p.device.WriteString("\x1b[H\x1b[J" + strings.ReplaceAll(p.scene.draw(), "\n", "\r\n")))
	p.lock.Unlock()
}

func (p *scriptedPane) show(next scene) {
	p.change(func(s *scene) { *s = next })
	p.sync()
}

func (p *scriptedPane) now() scene {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.scene
}

// take gives what the pane has received since the last call.
func (p *scriptedPane) take() (strokes []stroke, submitted, answered []string) {
	p.sync()
	p.lock.Lock()
	defer p.lock.Unlock()
	strokes, submitted, answered = p.strokes, p.submitted, p.answered
	p.strokes, p.submitted, p.answered = nil, nil, nil
	return strokes, submitted, answered
}

var keyNames = map[string]string{"\r": "Enter", "\x15": "C-u", "\x1b[A": "Up", "\x1b[B": "Down"}

func (p *scriptedPane) readKeys() {
	input := bufio.NewReader(p.device)
	readUntil := func(text string, done func(string) bool) string {
		for !done(text) {
			c, err := input.ReadByte()
			if err != nil {
				return ""
			}
			text += string([]byte{c})
		}
		return text
	}
	for {
		key := readUntil("", func(s string) bool { return s != "" && (s[0] != 0x1b || len(s) > 2 && s[len(s)-1] >= '@') })
		got := stroke{key: cmp.Or(keyNames[key], key), at: time.Now()}
		switch key {
		case "":
			return
		case "\x1b[0n":
			p.reported <- struct{}{}
			continue
		case "\x1b[200~":
			pasted := readUntil("", func(s string) bool { return strings.HasSuffix(s, endOfPaste) })
			got.key, got.paste = "", strings.TrimSuffix(pasted, endOfPaste)
		}
		p.change(func(s *scene) {
			got.on = *s
			p.strokes = append(p.strokes, got)
			p.react(s, got)
		})
	}
}

// react is as dangerous as the real program: Enter at a dialog takes the option at the cursor.
func (p *scriptedPane) react(s *scene, got stroke) {
	answer := func(option int) {
		p.answered = append(p.answered, s.command+": "+sceneOptions[option])
		*s = scene{draft: s.draft}
	}
	switch digit := slices.Index([]string{"1", "2", "3"}, got.key); {
	case s.garbage != "", s.deaf != "" && s.deaf == cmp.Or(got.key, "paste"):
	case s.command == "" && got.key == "Enter":
		p.submitted = append(p.submitted, cmp.Or(s.draft, s.ghost))
		*s = scene{history: "❯ " + strings.ReplaceAll(s.draft, "\n", "\n  ")}
	case s.command == "" && got.key == "C-u":
		s.draft = s.draft[:max(strings.LastIndexByte(s.draft, '\n'), 0)]
	case s.command == "":
		s.draft += got.paste + got.key
	case got.key == "Enter":
		answer(s.cursor)
	case digit >= 0 && !s.menu:
		answer(digit)
	case got.key == "Down":
		s.cursor = (s.cursor + 1) % len(sceneOptions)
	case got.key == "Up":
		s.cursor = max(s.cursor-1, 0)
	}
}

func (p *scriptedPane) Type(ctx context.Context, pane string, decide func(tmux.Frame) tmux.Input) (tmux.Outcome, error) {
	p.atStep(beforeLook)
	outcome, err := p.server.Type(ctx, pane, func(frame tmux.Frame) tmux.Input {
		input := decide(frame)
		if input != (tmux.Input{}) {
			p.atStep(beforeKey)
		}
		return input
	})
	if outcome == tmux.Sent {
		p.sync() // the key has been read
		p.sync() // and its result drawn, so that the tests need no patience
		p.atStep(afterKey)
	}
	return outcome, err
}

func (p *scriptedPane) Check(context.Context) (agent.State, error) { return p.own, nil }

func (p *scriptedPane) Read(frame tmux.Frame) screen.Reading {
	return detectors().ReadAs("claude", screen.Parse(frame.Capture))
}

func (p *scriptedPane) Shown(frame tmux.Frame) *agent.Dialog { return p.Read(frame).Dialog }

func (p *scriptedPane) target() Target {
	keys := detectors().Find("claude").Keys()
	keys.Settle = 0
	return Target{Agent: agent.Agent{ID: "claude-1", Program: "claude", Pane: &p.id}, Keys: keys, Terminal: p, Observer: p,
		State: func(context.Context) agent.State { return agent.Idle }}
}

func (p *scriptedPane) send(message agent.Message) agent.Delivery {
	return Sender{pace: quickPace}.Send(p.t.Context(), p.target(), message)
}

func (p *scriptedPane) answer(answer agent.Answer) agent.Delivery {
	return Sender{pace: quickPace}.Answer(p.t.Context(), p.target(), answer)
}

func (s scene) fingerprint() string {
	return detectors().ReadAs("claude", screen.Parse(s.draw())).Dialog.Fingerprint
}
