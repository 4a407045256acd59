package acceptance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

const (
	stateDir   = ".local/state/agentwatch/"
	configFile = ".config/agentwatch/config.yaml"
)

// exits runs agentwatch, demands an exit code, and returns all that it printed.
func (u *user) exits(code int, args ...string) string {
	u.t.Helper()
	result := u.Agentwatch(args...)
	if result.Code != code {
		u.t.Fatalf("agentwatch %v: exit %d, want %d\n%s%s", args, result.Code, code, result.Stdout, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

func (u *user) daemonPID() string {
	return fmt.Sprint(decode[struct{ PID int }](u, "daemon", "status").PID)
}

// inBackground runs a command line with its output in name, and at its end its exit code in name.code.
func (u *user) inBackground(name, line string) {
	u.InstallAgentwatch()
	u.WriteFile(name, "")
	u.Must("sh", "-c", fmt.Sprintf(`(%s; echo $? >%[2]s.tmp; mv %[2]s.tmp %[2]s.code) >>%[2]s 2>%[2]s.err </dev/null &`, line, name))
}

func (u *user) awaitExit(name string) string {
	u.t.Helper()
	u.WaitUntil(name+" ends", func() bool { return u.Exists(name + ".code") })
	return strings.TrimSpace(u.ReadFile(name + ".code"))
}

func (u *user) awaitText(file, part string) {
	u.t.Helper()
	u.Eventually(func() error {
		if text := u.ReadFile(file); !strings.Contains(text, part) {
			return fmt.Errorf("want %q in %s:\n%s", part, file, text)
		}
		return nil
	})
}

// awaitProblem waits until status has, or no longer has, a problem of a source.
func (u *user) awaitProblem(source string, wanted bool) (message string) {
	u.t.Helper()
	u.Eventually(func() error {
		problems := u.status().Problems
		i := slices.IndexFunc(problems, func(p agent.Problem) bool { return p.Source == source })
		if i >= 0 != wanted {
			return fmt.Errorf("want a problem of %s: %v; got %v", source, wanted, problems)
		}
		if wanted {
			message = problems[i].Message
		}
		return nil
	})
	return message
}

func parseEvents(t testing.TB, lines string) (events []agent.Event) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var event agent.Event
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		events = append(events, event)
	}
	return events
}

// outline writes events as "1:idle 2:blocked".
func outline(events []agent.Event) string {
	var words []string
	for _, event := range events {
		words = append(words, fmt.Sprintf("%d:%s", event.Seq, event.To))
	}
	return strings.Join(words, " ")
}

// changingClaude starts a fake agent, and returns a function that gives it another screen.
func (u *user) changingClaude(screen string) (p *lab.Pane, show func(screen string)) {
	u.WriteFile(lab.Bin+"/claude", "#!/bin/sh\nwhile printf '\\033[H\\033[2J%s' \"$(cat \"$SCREEN\")\"; read -r _; do :; done\n")
	p = u.fakeClaude(screen, lab.Options{})
	file := fmt.Sprintf("screen%d", u.fakes)
	return p, func(screen string) {
		u.WriteFile(file, screen)
		p.Keys("Enter")
	}
}

func TestOneDaemonRunsForEachStateFolder(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	contains(t, u.exits(1, "daemon", "status"), "not running", "daemon start")
	contains(t, u.exits(1, "daemon", "status", "--json"), `"running": false`)
	u.exits(0, "daemon", "stop")
	readOnly := u.Exec(lab.Command{Args: []string{"agentwatch", "daemon", "start"}, Env: []string{"HOME=/usr"}})
	contains(t, readOnly.Stderr, "/usr/.local/state/agentwatch a writable folder")

	u.Must("sh", "-c", "for i in 1 2 3 4 5; do agentwatch daemon start || echo failed & done >starts; wait")
	first := u.daemonPID()
	equal(t, "starts that name the one daemon", strings.Count(u.ReadFile("starts"), "process "+first+"."), 5)
	contains(t, u.exits(3, "daemon", "run"), "already running")
	equal(t, "what others may read", u.Must("find", stateDir, ".cache/agentwatch", "-perm", "/077"), "")

	deep := "XDG_STATE_HOME=" + lab.Home + strings.Repeat("/a folder", 20)
	u.Must("env", deep, "agentwatch", "daemon", "start")
	contains(t, u.Must("env", deep, "agentwatch", "daemon", "status"), "/tmp/agentwatch-1000/")
	u.Must("env", deep, "agentwatch", "daemon", "stop")
	equal(t, "the first daemon", u.daemonPID(), first)

	u.Must("sh", "-c", "kill -9 "+first)
	u.WaitUntil("it has died", func() bool { return !u.Exists("/proc/" + first) })
	equal(t, "problems from a stale socket", len(u.status().Problems), 0)
	contains(t, u.exits(0, "daemon", "start"), "has started")

	u.inBackground("follower", "agentwatch events --follow")
	u.exits(0, "daemon", "stop")
	u.exits(1, "daemon", "status")
	equal(t, "the socket is left", u.Exists(stateDir+"run/daemon.sock"), false)
	contains(t, u.ReadFile(".cache/agentwatch/daemon.log"), "level=INFO msg=stopped")
	equal(t, "crashes", strings.Contains(u.ReadFile(".cache/agentwatch/daemon.err"), "goroutine"), false)

	u.inBackground("run", "agentwatch daemon run")
	u.WaitUntil("it runs", func() bool { return u.Agentwatch("daemon", "status").Code == 0 })
	u.Must("rm", "-r", stateDir+"run")
	equal(t, "exit code without its lock", u.awaitExit("run"), "3")
}

func TestABadConfigIsNamedAndTheLastGoodOneStays(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p, show := u.changingClaude(idleScreen)
	u.WriteFile(configFile, "theme: agent\nsecurity: perhaps\n")
	contains(t, u.exits(3, "daemon", "start"), "config.yaml:2: security")

	u.WriteFile(configFile, "")
	u.exits(0, "daemon", "start")
	u.WriteFile(configFile, "service: {debug: {enabled: true}}\n")
	u.awaitText(".cache/agentwatch/daemon.log", "reloaded")
	u.WriteFile(configFile, "\n\nservise: {}\n")
	contains(t, u.awaitProblem("config", true), "last good config", "config.yaml:3: servise")
	show(permissionScreen("make deploy"))
	u.awaitText(".cache/agentwatch/daemon.log", "STATE CHANGE")
	u.Must("rm", configFile)
	u.awaitProblem("config", false)

	const detector = ".config/agentwatch/detectors/mine.yaml"
	u.WriteFile(detector, "program: [")
	contains(t, u.awaitProblem("detector", true), "mine.yaml")
	u.Must("rm", detector)
	u.awaitProblem("detector", false)
	u.awaitState(p, agent.Blocked)
}

func TestCommandsAskTheDaemonOnlyIfItCanAnswerForThem(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	shell := u.Shell(lab.Options{})
	p := u.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	u.sessionFile(u.expect(p, agent.Blocked).PID, `"status": "waiting"`)
	u.claudeLog("aaaa", "Ship it")
	u.exits(0, "daemon", "start")

	path := u.interceptTmux(`echo run >>~/runs; exec $tmux "$@"`)
	for command, want := range map[string]string{
		"status": "make deploy", "status --format tmux": "1 blocked", "explain " + p.ID: "(wins)", "steps shop": "Ship it",
	} {
		contains(t, u.Must("sh", "-c", path+" agentwatch "+command), want)
	}
	equal(t, "a command ran tmux", u.Exists("runs"), false)
	contains(t, u.exits(0, "jump"), "attach -t "+p.ID)
	equal(t, "the plain pane", u.agentIn(shell, "--all").Program, agent.Shell)
	contains(t, u.exits(0, "explain", shell.ID), "shell")
	contains(t, u.exits(3, "explain", "nobody"), "no running agent")
	equal(t, "agents of another server", len(u.status("--tmux-socket", "elsewhere").Agents), 0)

	u.Must("sh", "-c", "kill -STOP "+u.daemonPID())
	u.expect(p, agent.Blocked)
	contains(t, u.awaitProblem("daemon", true), "does not answer")
	contains(t, u.exits(1, "daemon", "status"), "does not answer")
	u.exits(0, "daemon", "stop")
	u.awaitProblem("daemon", false)
}

func TestEventsAreFollowedThroughARestartAndWaitsAreReported(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	contains(t, u.exits(0, "events"), "no events yet")
	_, show := u.changingClaude(workingScreen)
	u.inBackground("alone", "agentwatch events --follow --json")
	u.inBackground("resumed", "agentwatch events --follow --json --after 0")
	u.awaitText("alone", `"seq":null`)

	u.exits(0, "daemon", "start")
	u.awaitText("alone", `"seq":1`)
	show(permissionScreen("deploy --token " + madeUpToken()))
	u.awaitText("resumed", `"subject":"deploy --token `)
	contains(t, u.exits(0, "events"), "working → blocked", "Do you want to proceed?")
	show(workingScreen)
	u.awaitText("resumed", `"seq":3`)
	u.exits(0, "daemon", "stop")
	u.exits(0, "daemon", "start")
	u.awaitText("resumed", `"seq":4`)
	u.exits(0, "daemon", "stop")

	equal(t, "followed", outline(parseEvents(t, u.ReadFile("resumed"))), "1:working 2:blocked 3:working 4:working")
	equal(t, "stored", outline(parseEvents(t, u.exits(0, "events", "--json", "--after", "1"))), "2:blocked 3:working 4:working")
	equal(t, "files with the secret", u.Run("grep", "-rl", madeUpToken(), "resumed", stateDir, ".cache").Stdout, "")
	equal(t, "files with the command", u.Run("grep", "-rl", "deploy", stateDir).Stdout, "")
	contains(t, u.exits(0, "report"), "Agents waited", "1 time")
	waiting := decode[struct{ Waiting struct{ Seconds float64 } }](u, "report").Waiting
	equal(t, "seconds waited", waiting.Seconds, parseEvents(t, u.ReadFile("resumed"))[2].HeldSeconds)
}

func TestWaitEndsWithTheStateATimeoutOrTheAgent(t *testing.T) {
	t.Parallel()
	for _, daemon := range []string{"absent", "running", "stopped meanwhile"} {
		t.Run(daemon, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			p, show := u.changingClaude(workingScreen)
			if daemon != "absent" {
				u.exits(0, "daemon", "start")
			}
			u.inBackground("blocked", "agentwatch wait shop --for error,blocked")
			u.inBackground("gone", "agentwatch wait shop --for error --json")
			equal(t, "at once", u.exits(0, "wait", p.ID, "--for", "working"), "working\n")
			contains(t, u.exits(1, "wait", p.ID, "--for", "idle", "--timeout", "700ms"), "still working")
			if daemon == "stopped meanwhile" {
				u.exits(0, "daemon", "stop")
			}
			equal(t, "it has ended too soon", u.Exists("blocked.code"), false)

			show(permissionScreen("make deploy"))
			equal(t, "exit code", u.awaitExit("blocked"), "0")
			equal(t, "output", u.ReadFile("blocked"), "blocked\n")
			p.Signal("KILL")
			equal(t, "exit code", u.awaitExit("gone"), "2")
			contains(t, u.ReadFile("gone"), `"outcome": "gone"`)
		})
	}
}

func TestWaitAndEventsRefuseBadArguments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "daemon", "start")
	for command, want := range map[string]string{
		"wait shop": "--for is missing", "wait shop --for done": "not a state", "wait shop --for idle": "no running agent",
		"events --after -1": "0 or more", "events --follow --after 99": "the latest is 0", "daemon restart": "unknown command",
	} {
		contains(t, u.exits(3, strings.Fields(command)...), want)
	}
}

func TestInstallHandsTheDaemonOverToSystemd(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const unit = ".config/systemd/user/agentwatch.service"
	contains(t, u.exits(0, "daemon", "install", "--dry-run"), `ExecStart="`+lab.Bin+`/agentwatch" "daemon" "run"`)
	equal(t, "a dry run wrote", u.Exists(unit), false)

	u.WriteFile(lab.Bin+"/systemctl", "#!/bin/sh\necho 'Failed to connect to bus' >&2; exit 1\n")
	u.exits(0, "daemon", "start")
	byHand := u.daemonPID()
	contains(t, u.exits(0, "daemon", "install"), "not enabled", "Failed to connect to bus")
	equal(t, "the daemon", u.daemonPID(), byHand)

	u.WriteFile(lab.Bin+"/systemctl", `#!/bin/sh
echo "$*" >>~/calls
[ "$2" != restart ] || eval "$(sed -n 's/^ExecStart=//p' ~/`+unit+`) >/dev/null 2>&1 &"
`)
	contains(t, u.exits(0, "daemon", "install"), "every login")
	equal(t, "it is the one started by hand", u.daemonPID() == byHand, false)
	u.exits(0, "daemon", "uninstall")
	equal(t, "the unit is left", u.Exists(unit), false)
	equal(t, "calls", u.ReadFile("calls"),
		"--user daemon-reload\n--user enable agentwatch.service\n--user restart agentwatch.service\n--user disable --now agentwatch.service\n")
}

// BenchmarkStatusBarWithTheDaemon runs the command 100 times over, so that the lab's own overhead does not count.
func BenchmarkStatusBarWithTheDaemon(b *testing.B) {
	u := newUser(b)
	u.manyAgents(100, idleScreen, workingScreen)
	u.exits(0, "daemon", "start")
	var wall, cpu float64
	for b.Loop() {
		times := u.Run("bash", "-c", `TIMEFORMAT='%R %U %S'; time for i in {1..100}; do agentwatch status --format tmux; done`)
		var elapsed, inUser, inSystem float64
		if _, err := fmt.Sscan(times.Stderr, &elapsed, &inUser, &inSystem); err != nil || !strings.Contains(times.Stdout, "50 idle") {
			b.Fatal(err, times)
		}
		wall, cpu = wall+elapsed, cpu+inUser+inSystem
	}
	b.ReportMetric(wall*10/float64(b.N), "wall-ms/call")
	b.ReportMetric(cpu*10/float64(b.N), "cpu-ms/call")
}
