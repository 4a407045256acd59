package cli

import (
	"strings"
	"testing"

	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

func TestEveryHelpFitsTheTerminalAndListsAllBelowIt(t *testing.T) {
	h := newLogHome(t)
	h.columns = 60
	for _, cmd := range usage.Commands(Commands()) {
		code, help, _ := h.run(append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		prose, hasExample := strings.Replace(help, cmd.Example, "", 1), strings.Contains(help, cmd.Example)
		for line := range strings.SplitSeq(prose, "\n") {
			if code != 0 || !hasExample || text.Width(line) > h.columns {
				t.Fatalf("%s: exit %d, at %q in\n%s", cmd.CommandPath(), code, line, help)
			}
		}
		for _, sub := range usage.Children(cmd) {
			if !strings.Contains(prose, "\n  "+sub.Name()+" ") {
				t.Errorf("the help of %s lacks %s", cmd.CommandPath(), sub.Name())
			}
		}
	}
}

func TestAWrongCommandLineNamesItsCauseAndFix(t *testing.T) {
	h := newLogHome(t)
	for line, want := range map[string]string{
		"stauts --days 3":             `unknown command "stauts"; did you mean status?`,
		"version":                     "did you mean --version?",
		"daemon starx":                "did you mean start?",
		"web nothing":                 "'agentwatch web --help' lists them",
		"help hub nothing":            "'agentwatch hub --help' lists them",
		"mute a --for 5":              `--for "5": expected a length of time with its unit`,
		"wait a --timeout -1s":        "expected a length of time",
		"events --after x":            "--after takes a whole number",
		"status --all=maybe":          "--all takes true or false",
		"status --tmux-socket=":       "it is empty; give a path",
		"steps --log=":                "it is empty; give a path",
		"status --json --format tmux": "give one of them",
		"demo --web --listen nowhere": "give a port, such as 8080",
	} {
		h.wantRefusal(want, strings.Fields(line)...)
	}
}
