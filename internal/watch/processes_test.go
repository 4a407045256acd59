package watch

import (
	"path"
	"strings"
	"testing"

	"agentwatch/internal/lab/proctest"
	"agentwatch/internal/program"
	"agentwatch/internal/source/proc"
)

// job makes one job of command lines, each the child of the one before. Arguments are parted by "|".
func job(pid int, lines ...string) (processes []proctest.Process) {
	for i, line := range lines {
		args := strings.Split(line, "|")
		p := proctest.Process{
			PID: pid + i, Parent: pid + i - 1, Group: pid, Terminal: pid, TerminalGroup: pid,
			Name: path.Base(args[0]), Executable: args[0], Args: args,
		}
		if strings.HasPrefix(line, "npm ") { // it takes its command line as its title
			p.Name, p.Executable, p.Title = "node", "/bin/node", line
		}
		// "NAME=FILE" is a file that was started under another name.
		if name, file, renamed := strings.Cut(args[0], "="); renamed {
			p.Args[0], p.Name, p.Executable = name, path.Base(file), file
		}
		processes = append(processes, p)
	}
	return processes
}

// expectAgents starts each job, whose commands are parted by " > ", and compares the agents that are found in it.
func expectAgents(t *testing.T, jobs map[string]string) {
	detectors, _ := program.Detectors("")
	var processes []proctest.Process
	lines := map[int]string{}
	for line := range jobs {
		pid := 100 * (len(lines) + 1)
		processes, lines[pid] = append(processes, job(pid, strings.Split(line, " > ")...)...), line
	}
	proctest.EachReader(t, processes, func(t *testing.T, table *proc.Table) {
		got := map[string]string{}
		for _, r := range findAgents(table, detectors) {
			line := lines[r.launcher().Group]
			got[line] += r.detector.Info().Program
			if r.relay != nil {
				got[line] += " via " + r.relay.Name
			}
			if r.headless {
				got[line] += " headless"
			}
		}
		for line, want := range jobs {
			if got[line] != want {
				t.Errorf("%s is %q, want %q", line, got[line], want)
			}
		}
	})
}

func TestPackagersAndLaunchers(t *testing.T) {
	const support = "/Users/dev/Library/Application Support/"
	expectAgents(t, map[string]string{
		"/nix/store/x/bin/.claude-unwrapped":                                                     "claude",
		"/nix/store/x/bin/..codex-wrapped-wrapped":                                               "codex",
		"/nix/store/x/bin/.opencode-wrapped_":                                                    "opencode",
		".claude-unwrapp":                                                                        "claude",
		"node|/nix/store/x/share/gemini-cli/dist/index.js":                                       "gemini",
		"python3.13|/nix/store/x/bin/.aider-wrapped":                                             "aider",
		"/opt/homebrew/Caskroom/codex/1/codex-aarch64-apple-darwin":                              "codex",
		"cc=/u/.local/share/claude/versions/2.1.358":                                             "claude",
		"/u/bin/claude-2.1.358-linux-x64":                                                        "claude",
		"/u/bin/claude.real":                                                                     "claude",
		"/u/bin/opencode-darwin-arm64":                                                           "opencode",
		support + "Claude/claude-code/2.1.358/claude":                                            "claude",
		"node|" + support + "fnm/bin/gemini":                                                     "gemini",
		"/u/.volta/bin/codex > node|/u/.volta/tools/bin/codex > /u/vendor/codex":                 "codex",
		"bash|/u/.asdf/shims/qwen > node|/u/lib/@qwen-code/qwen-code/cli-entry.js":               "qwen",
		"npm exec @openai/codex > sh|-c|codex > node|/u/_npx/1/.bin/codex > /u/vendor/codex":     "codex",
		"node|/bin/pnpm|dlx|@google/gemini-cli > node|/u/dlx/@google/gemini-cli/bundle/g.js":     "gemini",
		"bunx|@opencode/cli > /tmp/bunx-1/node_modules/@opencode/cli/bin/opencode.exe":           "opencode",
		"mise|x|--|pi > node|/u/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js": "pi",
		"deno|run|-A|npm:@google/gemini-cli@0.9.0":                                               "gemini",
		"python3|-m|aider.main":                                                                  "aider",
		"/lib/ld-linux-x86-64.so.2|/opt/claude":                                                  "claude",
		"node|/u/tool/launch.mjs > claude":                                                       "claude",
		"sh|/u/bin/claude > docker|run|-it|img":                                                  "claude",
		"sh|/u/bin/aider > ssh|-t|box|aider":                                                     "aider via ssh",
		"claude > ssh|box|make":                                                                  "claude",
	})
}

func TestLookAlikesAreNoAgents(t *testing.T) {
	jobs := map[string]string{}
	for _, line := range []string{
		"vim|claude.md", "vim|/u/bin/claude", "grep|codex", "man|claude > less", "tail|-f|/u/.local/share/claude/versions/log",
		"claude-monitor", "claude-code-router", "codex-switch", "pi-hole", "/u/bin/pi-3.14", "gemini-server",
		"opencode-wrapper",
		"/Applications/Claude.app/Contents/MacOS/Claude",
		"node|/u/claude/server.js", "node|lint.js|/u/bin/claude",
		"bash|-euc|claude", "bun|--cwd|/work/codex|run|dev", "npm install -g @openai/codex", "git|-C|/u/codex|status",
	} {
		jobs[line] = ""
	}
	expectAgents(t, jobs)
}

// The real programs were asked about these, or their --help was read.
func TestOnlyASubcommandIsOne(t *testing.T) {
	expectAgents(t, map[string]string{
		"claude|update the README":           "claude",
		"claude|--model|mcp":                 "claude",
		"claude|--model|x|mcp|list":          "",
		"claude|--model=x|mcp|serve":         "",
		"claude|--verbose|mcp|list":          "",
		"claude|--add-dir|.|mcp":             "claude",
		"claude|--resume|doctor":             "claude",
		"claude|--append-system-prompt|-p":   "claude",
		"claude|--|--version":                "claude",
		"claude|-p is broken":                "claude",
		"claude|fix it\n-p":                  "claude",
		"claude|-cp|go on":                   "claude headless",
		"codex|please review the diff":       "codex",
		"codex|--add-dir|review":             "codex",
		"codex|-C|app-server":                "codex",
		"codex|-p|e":                         "codex",
		"codex|-i|a.png|review":              "codex",
		"codex|--|review":                    "codex",
		"codex|resume|review":                "codex",
		"codex|--of-a-later-version|exec":    "codex",
		"codex|-m|x|review":                  "codex headless",
		"codex|--add-dir=x|--oss|exec|login": "codex headless",
		"codex|-c|a=b|app-server":            "",
		"gemini|-i|mcp":                      "gemini",
		"gemini|-e|a|skills":                 "gemini",
		"gemini|-y|mcp|list":                 "",
		"gemini|--prompt=go":                 "gemini headless",
		"qwen|--add-dir|a|serve":             "qwen",
		"qwen|serve":                         "",
		"copilot|--agent|deploy":             "copilot",
		"copilot|--yolo|-p|go":               "copilot headless",
		"cline|-c|hub|-i":                    "cline",
		"cline|-p|plan it":                   "cline",
		"opencode|--agent|run":               "opencode",
		"opencode|--print-logs|run|go":       "opencode headless",
		"opencode|serve|--service":           "",
		"opencode|service|start":             "",
		"pi|--model|x|list":                  "pi",
		"pi|list":                            "",
		"pi|--mode|text":                     "pi",
		"pi|--mode|rpc":                      "pi headless",
		"cn|--prompt|be brief":               "continue",
		"cursor-agent|--model|worker":        "cursor",
		"goose|-dir|db|up":                   "",
		"aider|--message=go":                 "aider headless",
	})
}

func BenchmarkFindAgentsAmong1000Processes(b *testing.B) {
	detectors, _ := program.Detectors("")
	var processes []*proc.Process
	for pid := range 1000 {
		const file = "/usr/libexec/gnome-session-binary"
		processes = append(processes, &proc.Process{
			PID: pid, Name: "gnome-session-b", Executable: file, Args: []string{file},
		})
	}
	table := proc.NewTable(processes)
	for b.Loop() {
		if found := findAgents(table, detectors); len(found) > 0 {
			b.Fatal("an agent is found")
		}
	}
}
