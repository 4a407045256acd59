package cli

import (
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
)

// words drops the descriptions.
func words(offers []string) string {
	var all []string
	for _, offer := range offers {
		word, _, _ := strings.Cut(offer, "\t")
		all = append(all, word)
	}
	return strings.Join(all, "|")
}

func TestFlagsAndArgumentsComplete(t *testing.T) {
	// The last word is cobra's directive: 0 lets the shell offer files, 4 does not, and 16 is for folders.
	for line, want := range map[string]string{
		"wait a --for ":              "blocked|error|idle|working|unknown|:4",
		"wait a --for idle,error,":   "idle,error,blocked|idle,error,working|idle,error,unknown|:4",
		"mute a --for ":              ":4",
		"check --theme t":            "traffic|technical|:4",
		"detect - --program ge":      "gemini|:4",
		"report --by day,p":          "day,project|day,program|:4",
		"status --format=":           "table|tmux|:4",
		"hooks install c":            "claude|codex|:4",
		"hooks install claude ":      ":4",
		"ack a error_s":              "error_spiral|:4",
		"scrub ":                     ":0",
		"scrub a -o ":                ":0",
		"status --tmux-socket ":      ":0",
		"detectors test a ":          ":16",
		"detectors capture a --dir ": ":16",
		"daemon sta":                 "start|status|:4",
	} {
		_, stdout, _ := runAt(t, t.TempDir(), "", append([]string{"__complete"}, strings.Split(line, " ")...)...)
		if got := words(strings.Split(strings.TrimSpace(stdout), "\n")); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func TestAUsageLineSaysWhatEachArgumentIs(t *testing.T) {
	for _, c := range []struct {
		use      string
		position int
		want     []string
	}{
		{"later [AGENT|LOG]", 0, []string{"AGENT", "LOG"}}, {"later NAME AGENT", 1, []string{"AGENT"}}, {"later AGENT", 1, nil},
		{"later [AGENT...]", 3, []string{"AGENT"}}, {"later [AGENT]...", 3, []string{"AGENT"}}, {"later AGENT [--to AGENT]", 2, nil}, {"later", 0, nil},
	} {
		if got := argumentKinds(c.use, c.position); !slices.Equal(got, c.want) {
			t.Errorf("%q at %d: got %v", c.use, c.position, got)
		}
	}
}

func TestEachAgentIsOfferedByAWordThatSelectsItAlone(t *testing.T) {
	agents := []agent.Agent{
		{ID: "claude-1", Name: "api@main", Pane: new("%1"), Address: "work:0.0"},
		{ID: "claude-2", Name: "Fix the tests", Detail: "$(x)", Address: "a`b`:0.0"},
		{ID: "codex-3", Name: "twin"}, {ID: "codex-4", Name: "twin"},
		{ID: "pi-5", Name: "$(touch x)"}, {ID: "pi-6", Name: "--help"},
		{ID: "claude-1", Name: "api@main", Host: "far", Remote: true}, {ID: "pi-7", Name: "near", Host: "home"},
	}
	for typed, want := range map[string]string{
		"": "api@main|Fix the tests|codex-3|codex-4|pi-5|pi-6|far/api@main|near", "far/c": "far/claude-1", "home/": "home/near",
		"cl": "claude-1|claude-2", "%": "%1", "wo": "work:0.0", "tw": "",
	} {
		offers := offerAgents(agents, typed)
		if words(offers) != want || strings.ContainsAny(strings.Join(offers, ""), "$`") {
			t.Errorf("%q: got %q, want %s", typed, offers, want)
		}
	}
}
