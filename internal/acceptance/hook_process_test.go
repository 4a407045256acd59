package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/act/install"
	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/text/rawjson"
)

const stopPayload = `{"session_id": "s1", "hook_event_name": "Stop"}`

// wantSilence runs a shell command that must exit with 0 and print nothing.
func (u *user) wantSilence(line string) {
	u.t.Helper()
	if result := u.Exec(lab.Command{Args: []string{"bash", "-c", line}, Stdin: stopPayload}); result != (lab.Result{}) {
		u.t.Errorf("%s: %+v", line, result)
	}
}

func TestAHookIsSilentWhateverHappens(t *testing.T) {
	u := newUser(t)
	u.InstallAgentwatch()
	u.WriteFile(".config/agentwatch/config.yaml", "alerts: [")
	u.Must("mkfifo", "open")
	for _, line := range []string{
		"agentwatch hook claude --loop-breaker",
		"env -u HOME agentwatch hook claude",
		"agentwatch hook",
		"agentwatch hook newcomer extra --new-flag value",
		"agentwatch hook claude --loop-breaker=perhaps",
		"agentwatch hook agy --event",
		"agentwatch hook claude <&- >&- 2>&-",
		"agentwatch hook claude <>open",
		"agentwatch hook claude </dev/zero",
		"agentwatch statusline <>open",
		"agentwatch statusline --wrap",
		"agentwatch statusline --wrap 'no-such-command; exit 2'",
	} {
		u.wantSilence(line)
	}
}

// A runtime that cannot start dies before any code of ours can do anything about it.
func TestTheInstalledCommandHidesEvenADeathAtStart(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallHooks("claude")
	var command string
	for group := range rawjson.Value(u.ReadFile(".claude/settings.json")).Get("hooks", "PreToolUse").Items() {
		for handler := range group.Get("hooks").Items() {
			command = handler.Get("command").String()
		}
	}
	equal(t, "the command", command, lab.Bin+"/agentwatch hook claude || true")
	const starved = "ulimit -v 150000; "
	bare := u.Run("sh", "-c", starved+strings.TrimSuffix(command, "|| true"))
	equal(t, "the exit code of the binary alone", bare.Code, 2)
	contains(t, bare.Stderr, "fatal error")
	guarded := u.Run("sh", "-c", starved+command)
	equal(t, "the exit code of the command", guarded.Code, 0)
	equal(t, "its output", guarded.Stdout, "")
}

func TestHooksCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := func(line string, code int, stdout, stderr string) {
		t.Helper()
		result := u.Run("sh", "-c", line)
		equal(t, line+": exit code", result.Code, code)
		contains(t, result.Stdout, stdout)
		contains(t, result.Stderr, stderr)
	}
	u.InstallAgentwatch()
	run("PATH="+lab.Bin+" agentwatch hooks install", 3, "", "found none of claude, codex, gemini, agy")
	run("agentwatch hooks install vim", 3, "", "name one of claude")
	run("agentwatch hooks install gemini --loop-breaker", 3, "", "no loop breaker for Gemini CLI")
	run("agentwatch hooks install claude --statusline --dry-run", 0, "would install in ~/.claude/settings.json", `"esc to interrupt"`)
	run("CLAUDE_CONFIG_DIR=~/work agentwatch hooks install claude", 0, "installed in ~/work/settings.json", "daemon is not running")
	run("CODEX_HOME=~/work agentwatch hooks install codex", 0, "installed in ~/work/hooks.json", "trust the hooks")
	run("CLAUDE_CONFIG_DIR=~/work CODEX_HOME=~/work agentwatch hooks uninstall", 0, "codex: uninstalled from", "")
	equal(t, "settings in the usual place", u.Exists(".claude") || u.Exists(".codex"), false)

	u.WriteFile(".claude/settings.json", "{}")
	u.WriteFile(".gemini/settings.json", "{}")
	u.Must("chmod", "444", ".claude/settings.json")
	run("agentwatch hooks install", 3, "gemini: installed", "settings.json is left as it is: it cannot be written")
	equal(t, "the read-only file", u.ReadFile(".claude/settings.json"), "{}")

	run("cp "+lab.Bin+"/agentwatch copy && ./copy hooks status gemini", 0, "moved", "run 'agentwatch hooks install gemini'")
	statuses := decode[[]install.Status](u, "hooks", "status")
	equal(t, "programs, and the second account of Codex", len(statuses), 5)
	equal(t, "claude", statuses[0].State, install.NotInstalled)
	equal(t, "gemini", statuses[3].State, install.Installed)
}

func TestOnlyAnExplicitInstallChangesTheSettings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallHooks("claude")
	p := u.fakeClaude(idleScreen, lab.Options{})
	u.Must("agentwatch", "daemon", "start")
	const withoutHooks = `{"hooks": {}}`
	u.WriteFile(".claude/settings.json", withoutHooks)
	u.Must("agentwatch", "daemon", "stop")
	u.Must("agentwatch", "daemon", "start")
	u.awaitState(p, agent.Idle)
	u.wantSilence("agentwatch hook claude")
	equal(t, "state", decode[[]install.Status](u, "hooks", "status", "claude")[0].State, install.NotInstalled)
	equal(t, "the settings", u.ReadFile(".claude/settings.json"), withoutHooks)
}

// The history is a pipe with no writer, on which any reader of it would wait for ever.
func TestStatusLinesAnswerWithoutTheHistory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallAgentwatch()
	const log = lab.Home + "/.claude/projects/shop/s1.jsonl"
	u.Must("mkdir", "-p", ".claude/projects/shop", ".local/state/agentwatch")
	u.Must("mkfifo", log, ".local/state/agentwatch/agentwatch.db")
	u.WriteFile("input", `{"session_id": "s1", "transcript_path": "`+log+`", "cost": {"total_cost_usd": 12.5}}`)
	equal(t, "the lines", u.Must("sh", "-c", "for _ in 1 2 3; do agentwatch statusline <input & done; wait"), "$12.50\n$12.50\n$12.50")
}

// BenchmarkHookProcess times the whole process, from before the fork to its exit, with a daemon that answers.
func BenchmarkHookProcess(b *testing.B) {
	const runs = 200
	u := newUser(b)
	u.Must("agentwatch", "daemon", "start")
	u.WriteFile("payload", stopPayload)
	for _, command := range []string{"hook claude", "statusline"} {
		script := fmt.Sprintf(`TIMEFORMAT='%%3R %%3U %%3S'; for _ in {1..%d}; do time agentwatch %s <payload >/dev/null; done 2>&1`, runs, command)
		var walls []float64
		var cpu float64
		for line := range strings.Lines(u.Must("bash", "-c", script)) {
			var wall, user, system float64
			if _, err := fmt.Sscan(line, &wall, &user, &system); err != nil {
				b.Fatalf("%q: %v", line, err)
			}
			walls, cpu = append(walls, wall), cpu+user+system
		}
		slices.Sort(walls)
		name, _, _ := strings.Cut(command, " ")
		b.ReportMetric(1000*walls[runs/2], name+"-median-ms")
		b.ReportMetric(1000*walls[runs*95/100], name+"-p95-ms")
		b.ReportMetric(1000*cpu/runs, name+"-cpu-ms")
	}
}
