package harm

import (
	"reflect"
	"strings"
	"testing"

	"agentwatch/internal/text/shell"
)

func TestEachBuiltinRuleHasItsHitAndItsMiss(t *testing.T) {
	whole := &Rules{byProgram: map[string][]Rule{}}
	judge := &Judge{Rules: []*Rules{Builtin}}
	for _, file := range builtinTexts() {
		rules, err := parseRules(file)
		if err != nil || len(rules) == 0 {
			t.Fatalf("%s has %d rules: %v", file.Name, len(rules), err)
		}
		whole.add(rules)
		for _, rule := range rules {
			hit, fits := judge.tryExample(rule.Hit, rule.Rule)
			miss, _ := judge.tryExample(rule.Miss, rule.Rule)
			if !fits || hit != rule.Gives || miss == hit || listed("medium high", hit) && !listed("none low", miss) {
				t.Errorf("%s:%d: %s gives %s (fits: %v), and %s gives %s", file.Name, rule.lines[""], rule.Hit, hit, fits, rule.Miss, miss)
			}
		}
	}
	for program, want := range whole.byProgram {
		if got := Builtin.of(program); !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %d rules when it is loaded alone, and %d in the files", program, len(got), len(want))
		}
	}
}

const ownRule = `rules:
  - program: shopctl
    command: reindex
    with: --from-scratch
    act: reset
    default_target: remote
    what: the search index
    hit: shopctl reindex --from-scratch
    miss: shopctl reindex
`

func describe(j *Judge, line string) string {
	var worst Effect
	runs, _ := shell.Parse(line).Runs("/p")
	for _, run := range runs {
		worst = worse(worst, j.Effect(run))
	}
	if worst.Severity() == none {
		return ""
	}
	format, what, how := worst.Describe()
	return worst.Severity().String() + ": " + strings.Replace(strings.Replace(format, "%s", what, 1), "%s", how, 1)
}

func TestTheUsersRulesComeFirst(t *testing.T) {
	const quieting = `rules:
  - {program: [terraform, tofu], command: destroy, with: -target=module.lab, act: none,
     hit: tofu destroy -target module.lab, miss: tofu destroy}
`
	own, problems := Load([]File{{"a.yaml", []byte(ownRule)}, {"b.yaml", []byte(quieting)}, {"empty.yaml", nil}})
	if len(problems) > 0 || own.Count != 2 {
		t.Fatalf("%+v, %v", own, problems)
	}
	for line, want := range map[string]string{
		"shopctl -v reindex --from-scratch":        "high: Reset the search index on a remote system with `shopctl reindex --from-scratch`, which cannot be undone.",
		"shopctl reindex --from-scratch --env dev": "low: Reset the search index in a test environment with `shopctl reindex --from-scratch`.",
		"shopctl reindex --from-scratch --dry-run": "",
		"terraform destroy -target=module.lab":     "",
	} {
		if got := describe(&Judge{Rules: []*Rules{own, Builtin}}, line); got != want {
			t.Errorf("%s:\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	change := func(old, with string) string { return strings.Replace(ownRule, old, with, 1) }
	for text, want := range map[string]string{
		change("command:", "comand:"):                          `a.yaml:3: unknown key "comand"; a rule has program, command,`,
		change("act: reset", "act: nuke"):                      `a.yaml:5: 'act' is "nuke"; use one of delete, reset,`,
		change("act: reset", "act:"):                           `a.yaml:5: 'act' needs a text`,
		change("    with", "\twith"):                           `a.yaml:4: not valid YAML`,
		change("rules:", "rule:"):                              `a.yaml:1: unknown key "rule"`,
		change("rules:\n", ""):                                 `a.yaml:1: expected 'rules:'`,
		change("shopctl", "bin/shopctl"):                       `a.yaml:2: 'program' takes plain names`,
		change("command: reindex", "command: reindex --all"):   `a.yaml:3: 'command' takes only words`,
		change("with: --from-scratch", "with: a[*"):            `a.yaml:4: 'with' has a [`,
		change("    miss: shopctl reindex\n", ""):              `a.yaml:2: the rule needs a 'hit'`,
		change("hit: shopctl reindex", "hit: shopctl index"):   `a.yaml:8: the rule does not fit its 'hit'`,
		change("    with: --from-scratch\n", ""):               `a.yaml:8: the 'miss' gives high, as the 'hit' does`,
		ownRule + "    gives: medium\n":                        `a.yaml:10: the 'hit' gives high, not medium`,
		"rules:\n  - {program: a, hit: a, miss: b}\n":          `a.yaml:2: the rule says nothing`,
		"rules:\n" + strings.Repeat("  - {}\n", maxRules+1):    `more than 1000 rules`,
		"rules: " + strings.Repeat("[", 5000):                  `a.yaml:1: nested too deeply`,
		change("act: reset", "act: reset\n    target: remote"): `a.yaml:7: give 'target' or 'default_target'`,
	} {
		own, problems := Load([]File{{"a.yaml", []byte(text)}, {"b.yaml", []byte(ownRule)}})
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), want) || own.Count != 1 {
			t.Errorf("got %v, want %s", problems, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(ownRule)
	f.Fuzz(func(t *testing.T, text string) {
		if own, problems := Load([]File{{"a.yaml", []byte(text)}}); own != nil && len(problems) > 0 {
			t.Errorf("it is both loaded and refused: %v", problems)
		}
	})
}

// BenchmarkFirstUse is what a short-lived process pays for the rules, with the program that has the most.
func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		indexBuiltin()["git"].rules()
	}
}
