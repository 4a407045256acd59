package acceptance

import (
	"fmt"
	"strings"
	"testing"
)

// TestEachLimitHoldsUnderAMemoryCap follows docs/limits.md. A Go program that runs out of memory exits with 2.
func TestEachLimitHoldsUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const (
		config, detector, settings = ".config/agentwatch/config.yaml", ".config/agentwatch/detectors/x.yaml", ".claude/settings.json"

		call = `printf '{"type":"assistant","sessionId":"s","message":{"id":"m","content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"'; `
		step = call + `echo 'cat a"}}]}}'; printf '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"'; `

		rules       = ".config/agentwatch/risk-rules/x.yaml"
		grave, lost = `; echo '; rm -rf ~"}}]}}'`, "the home folder"
	)
	u := newUser(t)
	u.Require("prlimit")
	u.InstallAgentwatch()
	u.Must("mkdir", "-p", ".config/agentwatch/detectors", ".config/agentwatch/risk-rules", ".claude")
	for name, c := range map[string]struct {
		file, content, args string
		capMiB, code        int
		says                string
	}{
		"a line just under the limit": {"log", step + `fill 255M x; echo '"}]}}'`, "steps --json log", 768, 0, `"outcome": "ok"`},
		"a line over it":              {"log", step + `fill 257M x; echo '"}]}}'`, "steps --json log", 256, 0, `"skipped_lines": 1`},
		"scrubbing such a line":       {"log", `fill 257M ' '; echo ` + madeUpToken(), "scrub --dry-run log", 256, 1, "Dry run"},
		"a huge command":              {"log", call + `fill 20M '('; echo '"}}]}}'`, "check --security --json log", 256, 0, "is too long"},
		"a loss after a huge text":    {"log", call + `printf 'echo '; fill 5M x` + grave, "check --json log", 256, 2, lost},
		"40,000 programs":             {"log", call + `repeat 'cd a;' 200000; printf ls` + grave, "check --json log", 256, 2, lost},
		"a long pipeline":             {"log", call + `repeat 'a|' 880000; printf a` + grave, "check --json log", 256, 2, lost},
		"200,000 arguments":           {"log", call + `printf 'rm -r '; repeat 'a ' 399000` + grave, "check --json log", 256, 2, lost},
		"deep keywords":               {"log", call + `repeat 'if ' 500000` + grave, "check --json log", 256, 2, lost},
		"a long sum":                  {"log", call + `printf 'echo $(('; repeat 1+ 1000000; printf '1))'` + grave, "check --json log", 256, 2, lost},
		"a doubling variable":         {"log", call + `printf 'a=x;'; repeat 'a=$a$a;' 700; printf ls` + grave, "check --json log", 256, 2, lost},
		"shells in shells":            {"log", call + `repeat 'eval ' 900000` + grave, "check --json log", 256, 2, lost},
		"deep risk rules":             {rules, `fill 250K '['`, "status", 256, 0, "x.yaml:1: nested too deeply"},
		"long risk rules":             {rules, `printf 'rules: ['; repeat a, 250000; echo ']'`, "status", 256, 0, "more than 1000 rules"},
		"huge risk rules":             {rules, `fill 300M x`, "status", 256, 0, "256 KiB"},
		"deep arguments":              {"log", call + `printf 'ls","x":'; fill 8M '['; fill 8M ']'; echo '}}]}}'`, "check --security --json log", 256, 0, `"steps": 1`},
		"a huge screen":               {"screen", `fill 300M x`, "detect screen", 256, 0, "unknown"},
		"a huge hook payload":         {"payload", `printf '{"a":"'; fill 300M x`, "hook claude <payload", 256, 0, ""},
		"a huge config":               {config, `fill 300M x`, "status", 256, 3, "1 MiB"},
		"a deep config":               {config, `fill 900K '['`, "status", 256, 3, "config.yaml:1: nested too deeply"},
		"a config of dashes":          {config, `yes -- '- ' | head -c 900K | tr -d '\n'`, "status", 256, 3, "nested too deeply"},
		"a long config":               {config, `echo 'allow:'; echo '  hosts:'; seq -f '  - h%g.example' 50000`, "status", 256, 0, "No agents"},
		"a huge detector":             {detector, `fill 300M x`, "status", 256, 0, "1 MiB"},
		"a deep detector":             {detector, `yes 'a: {' | head -c 900K`, "status", 256, 0, "x.yaml:1001: nested too deeply"},
		"huge settings":               {settings, `fill 17M ' '`, "hooks install claude", 256, 3, "not a settings file"},
		"deep settings":               {settings, `fill 15M '['`, "hooks install claude", 256, 3, "nested too deeply"},
	} {
		t.Run(name, func(t *testing.T) {
			result := u.Run("sh", "-c", fmt.Sprintf(`fill() { head -c $1 /dev/zero | tr '\0' "$2"; }
			repeat() { yes "$1" | tr -d '\n' | head -c $2; }; { %s; } >%s
			prlimit --data=%d agentwatch %s; code=$?; rm %[2]s; exit $code`, c.content, c.file, c.capMiB<<20, c.args))
			if said := result.Stdout + result.Stderr; result.Code != c.code || !strings.Contains(said, c.says) {
				t.Errorf("exit %d, want %d and %q in:\n%.600s", result.Code, c.code, c.says, said)
			}
		})
	}
}
