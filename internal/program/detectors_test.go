package program_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"agentwatch/internal/agent"
	"agentwatch/internal/program"
	"agentwatch/internal/source/screen"
)

// withFiles loads the detectors with a user's files, named a.yaml, b.yaml and so on.
func withFiles(t *testing.T, files ...string) (screen.Catalog, []error) {
	t.Helper()
	dir := t.TempDir()
	for i, content := range files {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%c.yaml", 'a'+i)), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return program.Detectors(dir)
}

const newProgram = `format: 1
program: mine
patterns:
  - {name: busy, state: working, weight: 60, region: last_line, contains: 'churning (1+1)'}
`

func TestAUsersFileChangesABuiltInDetector(t *testing.T) {
	const header = "format: 1\nprogram: claude\npatterns:\n"
	for _, c := range []struct {
		name, file, capture string
		before, after       agent.State
	}{
		{"adds", "  - {name: mine, state: working, weight: 80, region: footer, contains: grinding}", claudeBox + "grinding", agent.Idle, agent.Working},
		{"disables", "  - {name: waiting_for_agents, disabled: true}", "* Waiting for 2" + claudeBox, agent.Working, agent.Idle},
		{"reweights", "  - {name: waiting_for_agents, weight: 0}", "* Waiting for 2" + claudeBox, agent.Working, agent.Idle},
		{"excuses a common sign", "layout: {not_work: '⠹ Syncing'}", claudeBox + "⠹ Syncing", agent.Working, agent.Idle},
		{"rewords", "  - {name: esc_to_interrupt, contains: to halt}", claudeBox + "esc to halt", agent.Idle, agent.Working},
		{"disables an inherited one", "  - {name: esc_to_cancel, disabled: true}", "==\n Panel\n\n Esc to cancel", agent.Blocked, agent.Unknown},
	} {
		changed, problems := withFiles(t, header+c.file)
		before, after := builtIn(t).ReadAs("claude", drawn(c.capture)), changed.ReadAs("claude", drawn(c.capture))
		if len(problems) > 0 || before.State != c.before || after.State != c.after {
			t.Errorf("%s: %s then %s, want %s then %s; %v", c.name, before.State, after.State, c.before, c.after, problems)
		}
	}
}

func TestAForkInheritsAUsersChangeButNotTheProcess(t *testing.T) {
	detectors, problems := withFiles(t, strings.Replace(newProgram, "mine", "opencode", 1))
	if r := detectors.ReadAs("kilo", screen.Parse("churning (1+1)")); r.State != agent.Working || len(problems) > 0 {
		t.Errorf("got %s; %v", r.State, problems)
	}
	if role := detectors.Find("kilo").Runs(screen.Command{Paths: []string{"opencode"}}); role != screen.RoleNone {
		t.Error("kilo claims opencode's process")
	}
}

func TestABadFileIsNamedWithItsLineAndTheOthersLoad(t *testing.T) {
	const header = "format: 1\nprogram: claude\n"
	const pattern = header + "patterns:\n  - {name: spinner, weight: 1}\n  - name: x\n"
	for file, want := range map[string]string{
		"":                                         "a.yaml:1: the file is empty",
		"program: x":                               "a.yaml:1: the file needs 'format: 1'",
		"program: x\nformat: 2\nnew: 1":            "a.yaml:2: format 2 is newer",
		"format: 1\nprogram: My Agent":             "a.yaml:2: 'program' must be",
		"just words":                               "a.yaml:1:",
		header + "patern: []":                      `a.yaml:3: unknown field "patern"`,
		header + "priority: high":                  "a.yaml:3: expected a whole number",
		header + "patterns: [":                     "a.yaml:3:",
		header + "layout:\n\tentry: x":             "a.yaml:4: this line is indented with a tab",
		header + "extends: nothing":                `a.yaml:3: there is no detector "nothing"`,
		header + "extends: claude":                 "a.yaml:3: \"claude\" and \"claude\" extend each other",
		header + "---\n" + header:                  "a.yaml:4: a second document",
		header + "name:\u00a0Otter":                "a.yaml:3: a no-break space",
		"```yaml\n" + header:                       "a.yaml:1: not valid YAML",
		header + "process: {names: ['[']}":         "a.yaml:3: the name \"[\" is not a valid glob",
		pattern + "    match: '(a'":                "a.yaml:6: error parsing regexp: missing closing )",
		pattern + "    match: [y/n]":               "a.yaml:6: expected text here",
		pattern + "    weight: 5":                  `a.yaml:5: "x" has no 'match' or 'contains'`,
		pattern + "    match: a":                   "a.yaml:5: 'region' is missing",
		pattern + "    match: a\n  - {}":           "a.yaml:7: this entry needs a 'name'",
		pattern + "  - name: x":                    `a.yaml:6: the name "x" is already used on line 5`,
		pattern + "    match: a\n    region: foot": `a.yaml:5: unknown region "foot"`,
		pattern + "    match: a\n    region: box\n    state: busy":                 `a.yaml:5: unknown state "busy"`,
		pattern + "    match: a\n    region: box\n    state: idle\n    weight: -1": `a.yaml:5: "x" needs a 'weight'`,
		"format: 1\nprogram: common\nextends: claude":                              `a.yaml:1: with this file, built-in claude/screen.yaml`,
	} {
		detectors, problems := withFiles(t, file, newProgram)
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%q: got %v, want %q", file, problems, want)
		}
		if detectors.Find("mine") == nil || detectors.ReadAs("claude", drawn("⠹ x"+claudeBox)).State != agent.Working {
			t.Errorf("%q: the other detectors did not load unchanged", file)
		}
	}
}

func TestAFileLoadsHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(newProgram)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, file := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(newProgram, "\n", "\r\n"),
		"UTF-16":       string(wide),
		"markers":      "# mine\n---\n\n" + newProgram + "\n\n...\n",
	} {
		detectors, problems := withFiles(t, file)
		if r := detectors.ReadAs("mine", screen.Parse("churning (1+1)")); r.State != agent.Working || len(problems) > 0 {
			t.Errorf("%s: got %s; %v", name, r.State, problems)
		}
	}
}

func FuzzLoadDetector(f *testing.F) {
	f.Add(newProgram)
	f.Add("format: 1\nprogram: a\nlayout: {boxes: [{name: b, prompt: '^>'}]}\nregions: [{name: r, from: box, capture: ['(.)']}]")
	f.Fuzz(func(t *testing.T, file string) {
		detectors, problems := screen.Load([]screen.File{{Name: "a.yaml", Data: []byte(file)}})
		if len(detectors)+len(problems) != 1 {
			t.Fatalf("%d detectors and %d problems from one file", len(detectors), len(problems))
		}
		for _, d := range detectors {
			s := drawn("hello" + claudeBox + "1. a\n2. b")
			d.Identify(s)
			d.Read(s)
		}
	})
}
