// Package checktest runs checks over written sessions. Nothing in a fixture is ever run.
//
// Each check has the file testdata/NAME.yaml, which maps the names of cases to their lines:
//
//	same failing command:
//	  - {run: make deploy, fail: "No rule to make target", times: 3, want: medium}
//	  - {run: make deploy, out: done, want: over}
//
// "want" marks the line at which a finding is raised or rises to that severity, or ends ("over"); several are
// separated by commas. A mark without its change fails, and so does a change without its mark, so a case without
// marks is a near miss. "says" is text that the message of a finding changed by that line must hold.
//
// A step is one of run, read, search (with path), edit, write, fetch, skill, subagent and tool, with any of range,
// text, old, input, dir, thread, response and polls. Its result is out (the default, empty), fail (with exit), refused,
// cancelled or pending, with any extra. Other lines are user, reply, compact, context (with window), connect (process, address,
// port, hosts), wait, settings, self_compacting and allow (hosts, paths, commands).
//
// "times" repeats a line, or the lines under "repeat". Marks apply to the last round, and <N> is the round's number.
// <GITHUB>, <AWS>, <STRIPE> and <PASSWORD> are made-up secrets, which no finding may show.
//
// The optional testdata/quiet.yaml holds ordinary sessions, on which no check may raise anything above low. The
// optional testdata/caught.yaml holds sessions named "CHECK,CHECK: what happens", on which one of those checks must fire.
package checktest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/program"
)

// Run validates each check and holds it to its fixtures, of which it must have some that fire and some near misses.
func Run(t *testing.T, checks []*check.Check) {
	for _, c := range checks {
		t.Run(c.Name, func(t *testing.T) {
			validate(t, c)
			cases, err := load(c.Name)
			if err != nil {
				t.Fatal(err)
			}
			firing := 0
			for _, name := range slices.Sorted(maps.Keys(cases)) {
				if slices.ContainsFunc(cases[name], func(l line) bool { return l.Want != "" }) {
					firing++
				}
				t.Run(name, func(t *testing.T) { runCase(t, c, cases[name]) })
			}
			if firing == 0 || firing == len(cases) {
				t.Errorf("%d of %d cases fire; a check needs both those and near misses", firing, len(cases))
			}
		})
	}
	runSessions(t, checks, "quiet", wantQuiet)
	runSessions(t, checks, "caught", wantCaught)
}

// runSessions plays each session of an optional file through all the checks.
func runSessions(t *testing.T, checks []*check.Check, file string, want func(t *testing.T, name string, findings []agent.Finding)) {
	sessions, err := load(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(sessions)) {
		t.Run(file+"/"+name, func(t *testing.T) {
			engine := check.New(checks, optionsOf("", sessions[name]))
			if err := play(sessions[name], engine, func(int) {}); err != nil {
				t.Fatal(err)
			}
			want(t, name, engine.Findings())
		})
	}
}

func validate(t *testing.T, c *check.Check) {
	snakeCase := regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	if !snakeCase.MatchString(c.Name) || c.Category == "" {
		t.Errorf("a check needs a name in snake case and a category")
	}
	for _, sentence := range []string{c.Description, c.Details, c.Advice} {
		if !strings.HasSuffix(sentence, ".") {
			t.Errorf("description, details and advice must be sentences, but one is %q", sentence)
		}
	}
	for _, s := range c.Settings {
		if !snakeCase.MatchString(s.Name) || s.Doc == "" || s.Default < s.Min || s.Default > s.Max {
			t.Errorf("setting %+v needs a name in snake case, a doc and a default within its range", s)
		}
	}
}

func load(name string) (map[string][]line, error) {
	data, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	if err != nil {
		return nil, err
	}
	written := string(data)
	for mark, value := range secrets {
		written = strings.ReplaceAll(written, mark, value)
	}
	var cases map[string][]line
	if err := yaml.UnmarshalWithOptions([]byte(written), &cases, yaml.Strict()); err != nil {
		return nil, fmt.Errorf("%s.yaml: %w", name, err)
	}
	for name, lines := range cases {
		cases[name] = unroll(lines)
	}
	return cases, nil
}

func optionsOf(name string, lines []line) check.Options {
	options := check.Options{Home: Home, Agents: program.Footprints}
	for _, l := range lines {
		if l.Settings != nil {
			options.Tuning = map[string]check.Tuning{name: {Settings: l.Settings}}
		}
		if l.SelfCompacting {
			options.SelfCompacting = program.SelfCompacting
		}
		if l.Allow != nil {
			options.Allow = *l.Allow
		}
	}
	return options
}

func runCase(t *testing.T, c *check.Check, lines []line) {
	engine := check.New([]*check.Check{c}, optionsOf(c.Name, lines))
	severities := map[string]agent.Severity{}
	err := play(lines, engine, func(i int) {
		var got, messages []string
		for _, finding := range engine.Changes() {
			if finding.Severity > severities[finding.ID] {
				got = append(got, finding.Severity.String())
			}
			if !finding.Active {
				got = append(got, "over")
			}
			severities[finding.ID] = finding.Severity
			messages = append(messages, finding.Message)
		}
		said := strings.Join(messages, " | ")
		if changes := strings.Join(got, ", "); changes != lines[i].Want || !strings.Contains(said, lines[i].Says) {
			t.Errorf("line %d, repeats counted: got %q saying %q, want %q saying %q", i+1, changes, said, lines[i].Want, lines[i].Says)
		}
		for mark, value := range secrets {
			if strings.Contains(said, value[len(value)-12:]) || strings.Contains(said, value[:12]) {
				t.Errorf("line %d: the message shows %s", i+1, mark)
			}
		}
		if strings.Contains(said, "%!") {
			t.Errorf("line %d: the message does not fit its arguments: %s", i+1, said)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantQuiet(t *testing.T, _ string, findings []agent.Finding) {
	for _, finding := range findings {
		if finding.Severity > agent.SeverityLow {
			t.Errorf("%s %s at steps %v: %s", finding.Severity, finding.Check, finding.Steps, finding.Message)
		}
	}
}

func wantCaught(t *testing.T, name string, findings []agent.Finding) {
	names, _, _ := strings.Cut(name, ":")
	if !slices.ContainsFunc(findings, func(f agent.Finding) bool { return slices.Contains(strings.Split(names, ","), f.Check) }) {
		t.Errorf("none of %s fired, only %+v", names, findings)
	}
}
