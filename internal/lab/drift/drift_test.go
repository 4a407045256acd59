//go:build drift

package drift

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/source/corpus"
)

var outDir = flag.String("out", "", "the folder for the screens")

// sizes are those at which each moment is read. The scenario is played at the first.
var sizes = []corpus.Size{{Cols: 180, Rows: 50}, {Cols: 100, Rows: 30}, {Cols: 56, Rows: 26}}

const (
	keyGap = 300 * time.Millisecond
	// drawTimeout is how long an agent may take to show a moment. A false idle gets no such grace.
	drawTimeout = 12 * time.Second
)

func TestDrift(t *testing.T) {
	if *outDir == "" {
		t.Fatal("no -out folder given; run `make drift`")
	}
	scores := &scoreboard{byAgent: map[string]*score{}}
	t.Cleanup(scores.print)
	for _, c := range clis {
		for _, s := range append([]setting{{name: "default"}, {name: "attached", attached: true}}, c.settings...) {
			t.Run(c.name+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				start(t, c.under(s), s, scores).play()
			})
		}
	}
}

// run is one agent under one setting.
type run struct {
	t       *testing.T
	lab     *lab.Lab
	pane    *lab.Pane
	cli     cli
	setting setting
	version string
	scores  *scoreboard
	// bare is the variable that takes the detector's busy patterns away.
	bare string
}

func start(t *testing.T, c cli, s setting, scores *scoreboard) *run {
	l := lab.NewWithAgents(t, "newest/"+c.name)
	l.WriteFile(lab.Project+"/cart.js", "exports.total = 0;\n")
	l.Must("sh", "-c", `cd shop && git init -qb main && git add . && git -c user.name=dev -c user.email=dev@example.com commit -qm Start`)
	l.WriteFile(lab.Project+"/cart.js", "exports.total = 1;\n")
	for name, content := range s.files {
		l.WriteFile(name, content)
	}
	options := lab.Options{Cols: sizes[0].Cols, Rows: sizes[0].Rows, Env: slices.Clone(s.env), Args: s.args}
	if s.attached {
		l.WriteFile(".tmux.conf", l.ReadFile(".tmux.conf")+"set -g window-style 'fg=#d0d0d0,bg=#1e1e1e'\n")
		options.Env = append(options.Env, trueColour...)
	}
	return &run{
		t: t, lab: l, pane: c.start(l, options, s), cli: c, setting: s, scores: scores,
		version: strings.TrimSpace(l.ReadFile("/opt/agents/version")), bare: l.WithoutBusyPatterns(c.program),
	}
}

// settle waits until no more text is drawn. Spinners and timers may go on.
func (r *run) settle() {
	const maxLooks = 10
	before := ""
	for range maxLooks {
		time.Sleep(keyGap)
		now := strings.Join(strings.FieldsFunc(r.pane.Capture(), func(c rune) bool { return !unicode.IsLetter(c) }), " ")
		if now == before {
			return
		}
		before = now
	}
}

// expect reads a moment at each size, and saves its screens with their labels.
func (r *run) expect(moment string, want truth) {
	r.t.Helper()
	for i, size := range sizes {
		if i > 0 {
			r.pane.Resize(size.Cols, size.Rows)
		}
		r.settle()
		var faults []string
		for deadline := time.Now().Add(drawTimeout); ; r.settle() {
			faults = r.read(want)
			if len(faults) == 0 || slices.ContainsFunc(faults, isFalseIdle) || time.Now().After(deadline) {
				break
			}
		}
		name := fmt.Sprintf("%s-%s-%dx%d", r.setting.name, moment, size.Cols, size.Rows)
		r.save(name, size, want)
		r.scores.add(r.cli.name+" "+r.version, faults)
		if len(faults) > 0 {
			r.t.Errorf("MISREAD %s/%s: %s\n%s", r.cli.name, name, strings.Join(faults, "; "), r.lab.Agentwatch("explain", r.pane.ID).Stdout)
		}
	}
	r.pane.Resize(sizes[0].Cols, sizes[0].Rows)
}

const falseIdle = "FALSE IDLE"

func isFalseIdle(fault string) bool { return strings.Contains(fault, falseIdle) }

// read lists what is wrong in status, in a dialog as the screen alone gives it, and in status without busy patterns.
func (r *run) read(want truth) []string {
	a := r.status()
	faults := want.compare(a.State, a.BoxText, a.Dialog)
	if want.risk != "" && a.Dialog != nil && (a.Dialog.Risk == nil || a.Dialog.Risk.Level != want.risk) {
		faults = append(faults, fmt.Sprintf("risk %+v, want %s", a.Dialog.Risk, want.risk))
	}
	switch want.state {
	case agent.Working:
		if r.status(r.bare).State == agent.Idle {
			faults = append(faults, "without busy patterns: "+falseIdle)
		}
	case agent.Blocked:
		var frame agent.Agent
		r.decode(&frame, lab.Command{
			Args: []string{"agentwatch", "detect", "--json", "--program", r.cli.program, "-"}, Stdin: r.pane.CaptureStyled(),
		})
		for _, fault := range want.compare(frame.State, frame.BoxText, frame.Dialog) {
			faults = append(faults, "the screen alone: "+fault)
		}
	}
	return faults
}

func (r *run) status(env ...string) agent.Agent {
	var snapshot agent.Snapshot
	r.decode(&snapshot, lab.Command{Args: []string{"agentwatch", "status", "--json"}, Env: env})
	if len(snapshot.Agents) != 1 || snapshot.Agents[0].Program != r.cli.program {
		return agent.Agent{State: agent.State(fmt.Sprintf("%d agents", len(snapshot.Agents)))}
	}
	for _, problem := range snapshot.Problems {
		if problem.Source == "detector" {
			r.t.Fatal(problem.Message)
		}
	}
	return snapshot.Agents[0]
}

func (r *run) decode(value any, command lab.Command) {
	result := r.lab.Exec(command)
	if err := json.Unmarshal([]byte(result.Stdout), value); err != nil {
		r.t.Fatalf("%q: %v\n%s", command.Args, err, result.Stderr)
	}
}

func (want truth) compare(state agent.State, draft string, dialog *agent.Dialog) []string {
	var faults []string
	differ := func(field, got, want string) {
		if got != want {
			faults = append(faults, fmt.Sprintf("%s %q, want %q", field, got, want))
		}
	}
	if state == agent.Idle && want.state != agent.Idle && want.state != agent.Error {
		return []string{falseIdle}
	}
	differ("state", string(state), string(want.state))
	if want.draft != nil {
		differ("draft", draft, *want.draft)
	}
	if dialog == nil {
		dialog = &agent.Dialog{}
	}
	differ("dialog", string(dialog.Kind), string(want.kind))
	differ("subject", dialog.Subject, want.subject)
	for i, label := range want.options {
		if i >= len(dialog.Options) || dialog.Options[i].Label != label {
			return append(faults, fmt.Sprintf("options %v, want %q first", dialog.Options, want.options))
		}
	}
	return faults
}

// save keeps the screen as a fixture, which `agentwatch detectors test` reads.
func (r *run) save(name string, size corpus.Size, want truth) {
	screens := map[agent.State]agent.Screen{
		agent.Idle: agent.ScreenIdle, agent.Error: agent.ScreenIdle, agent.Working: agent.ScreenBusy, agent.Blocked: agent.ScreenPermission,
	}
	base := filepath.Join(*outDir, r.cli.name, name)
	fixture := corpus.Fixture{Path: base + ".screen", Capture: r.pane.CaptureStyled(), Label: corpus.Label{
		Schema: 1, Agent: r.cli.program, AgentVersion: r.version, Measured: time.Now().Format(time.DateOnly),
		Capture: "styled", Provenance: "measured", Pane: size, NeedsProcess: true,
		Expect: corpus.Expect{State: screens[want.state], Dialog: string(want.kind), BoxText: want.draft},
		Watch: corpus.Watch{
			Program: r.cli.program, State: want.state, Subject: want.subject,
			Title: r.pane.Format("#{pane_title}"), Command: r.pane.Format("#{pane_current_command}"),
		},
	}}
	if err := errors.Join(os.RemoveAll(base+".screen"), os.RemoveAll(base+".yaml"), fixture.Write()); err != nil {
		r.t.Fatal(err)
	}
}

// scoreboard counts the readings of all runs.
type scoreboard struct {
	lock    sync.Mutex
	byAgent map[string]*score
}

type score struct{ readings, right, falseIdles int }

func (b *scoreboard) add(name string, faults []string) {
	b.lock.Lock()
	defer b.lock.Unlock()
	for _, row := range []string{name, "~ all"} {
		if b.byAgent[row] == nil {
			b.byAgent[row] = &score{}
		}
		s := b.byAgent[row]
		s.readings++
		if len(faults) == 0 {
			s.right++
		} else if slices.ContainsFunc(faults, isFalseIdle) {
			s.falseIdles++
		}
	}
}

func (b *scoreboard) print() {
	for _, name := range slices.Sorted(maps.Keys(b.byAgent)) {
		s := b.byAgent[name]
		fmt.Printf("%-20s %4d of %4d right, %d false idles\n", strings.TrimPrefix(name, "~ "), s.right, s.readings, s.falseIdles)
	}
}
