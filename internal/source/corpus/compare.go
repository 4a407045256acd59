package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
)

// Mismatch is one way in which a reading differs from its label.
type Mismatch struct {
	Field string `json:"field"`
	Got   string `json:"got"`
	Want  string `json:"want"`
}

// Skipped reports whether the label cannot be held against one frame.
func (l Label) Skipped() bool {
	wrongOnPurpose := strings.TrimSpace(string(l.KnownFalsePositive))
	return l.NeedsMotion || !slices.Contains([]string{"", "false", "null"}, wrongOnPurpose)
}

// Program is the program that the screen shows.
func (l Label) Program() string { return cmp.Or(l.Watch.Program, l.Agent) }

// Screen parses the capture.
func (f Fixture) Screen() *screen.Screen {
	s := screen.Parse(f.Capture)
	s.Title, s.Command = f.Label.Watch.Title, f.Label.Watch.Command
	return s
}

// Compare reads the fixture. The program is found from the screen; all else is read with the program given, as the
// process tree gives it in use.
func (f Fixture) Compare(detectors screen.Catalog) []Mismatch {
	var found []Mismatch
	compare := func(field, got, want string) {
		// Labels differ in where they keep the spaces of wrapped text.
		if strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(want), "") {
			found = append(found, Mismatch{field, got, want})
		}
	}
	expect, watch := f.Label.Expect, f.Label.Watch
	if watch.Program != "" && !f.Label.NeedsProcess {
		compare("program", detectors.Read(f.Screen()).Program, watch.Program)
	}
	reading := detectors.ReadAs(f.Label.Program(), f.Screen())
	if !reading.Screen.TakesNoKeys() || !expect.State.TakesNoKeys() {
		compare("screen", string(reading.Screen), string(expect.State))
	}
	if watch.State != "" {
		compare("state", string(reading.State), string(watch.State))
	}
	if expect.BoxText != nil {
		compare("box_text", reading.BoxText, *expect.BoxText)
	}
	dialog := cmp.Or(reading.Dialog, &agent.Dialog{})
	// The layout calls a menu's kind "none".
	if expect.State == agent.ScreenPermission || expect.State == agent.ScreenTrust {
		compare("dialog", string(dialog.Kind), cmp.Or(expect.Dialog, string(dialog.Kind)))
	}
	compare("question", dialog.Question, cmp.Or(expect.Question, dialog.Question))
	compare("subject", dialog.Subject, cmp.Or(watch.Subject, dialog.Subject))
	if len(expect.Options) > 0 {
		withCursor := slices.ContainsFunc(expect.Options, func(o Option) bool { return o.Selected != nil })
		compare("options", listOptions(labelOptions(dialog), withCursor), listOptions(expect.Options, withCursor))
	}
	return found
}

func listOptions(options []Option, withCursor bool) string {
	items := make([]string, len(options))
	for i, o := range options {
		items[i] = fmt.Sprintf("%d. %s", cmp.Or(o.N, i+1), o.Label)
		if withCursor && o.Selected != nil && *o.Selected {
			items[i] = "> " + items[i]
		}
	}
	return strings.Join(items, " | ")
}

func labelOptions(dialog *agent.Dialog) []Option {
	var options []Option
	for _, o := range dialog.Options {
		options = append(options, Option{N: o.N, Label: o.Label, Selected: new(o.Selected)})
	}
	return options
}

// LabelOf writes down a reading, for a person to correct.
func LabelOf(reading screen.Reading, s *screen.Screen) Label {
	label := Label{
		Schema: 1, Agent: reading.Program, AgentVersion: reading.Version, Capture: "styled", Provenance: "measured",
		Expect: Expect{State: reading.Screen, Dialog: "none", BoxText: &reading.BoxText},
		Watch:  Watch{Program: reading.Program, State: reading.State, Title: s.Title, Command: s.Command},
	}
	if d := reading.Dialog; d != nil {
		label.Expect.Question, label.Expect.Options, label.Watch.Subject = d.Question, labelOptions(d), d.Subject
		if !reading.Screen.TakesNoKeys() {
			label.Expect.Dialog = string(d.Kind)
		}
	}
	return label
}
