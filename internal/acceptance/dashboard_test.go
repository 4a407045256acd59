package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

// dashboard runs a command line in a pane of its own, and waits for the dashboard's footer.
func (u *user) dashboard(line string, options lab.Options) *lab.Pane {
	u.t.Helper()
	u.InstallAgentwatch()
	p := u.Shell(options)
	p.Submit(line + `; echo "exit $?"`)
	p.WaitFor(`\? help  q quit`)
	return p
}

func inFolder(name string) lab.Options { return lab.Options{Dir: lab.Home + "/" + name} }

func TestTheDashboardFollowsTheAgentsAndTheDaemon(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	d := u.dashboard("agentwatch", lab.Options{Cols: 100, Rows: 30})
	d.WaitFor(`No agents are running(.|\n)*agentwatch demo`)

	u.fakeClaude(workingScreen, inFolder("billing"))
	d.WaitFor(`▌● working +billing(.|\n)*Pondering`)
	u.fakeClaude(permissionScreen("make deploy"), inFolder("docs"))
	contains(t, d.WaitFor(`◆ blocked +docs(.|\n)*▌● working +billing`), "1 blocked", "1 working", "Allow make deploy", "no daemon")

	d.Keys("n")
	d.WaitFor(`docs asks permission(.|\n)*make deploy(.|\n)* 1  Yes`)
	d.Keys("Left")
	d.WaitFor(`Because .*\S(.|\n)*screen +◆ blocked`)
	d.Keys("/", "b", "i", "l", "Enter")
	d.WaitFor(`Agents 1 of 2 /bil.*\n.*▌● working +billing`)
	d.Keys("Escape")
	d.WaitFor(`Agents 2 ─`)

	u.Must("agentwatch", "daemon", "start")
	d.WaitGone(`no daemon`)
	d.Keys("m")
	d.WaitFor(`muted(.|\n)*billing is muted`)
	contains(t, u.Agentwatch("status").Stdout, "MUTED")

	u.Must("kill", "-KILL", u.daemonPID())
	d.WaitFor(`The daemon is gone`)
	u.fakeClaude(errorScreen, inFolder("search"))
	d.WaitFor(`✗ error +.*search`)
	u.Must("agentwatch", "daemon", "start")
	d.WaitGone(`The daemon is gone|Disconnected`)

	d.Resize(60, 15)
	d.WaitFor(`^╰─{58}╯\n.*q quit`)
	d.Keys("q")
	d.WaitFor(`^exit 0`)
	equal(t, "the terminal's modes", d.Format("#{alternate_on}#{mouse_any_flag}#{cursor_flag}"), "001")
}

func TestTheDashboardDrawsItsWindowAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	d := u.dashboard("agentwatch", lab.Options{Cols: 100, Rows: 30})
	const whole = `agentwatch(.|\n)*No agents are running(.|\n)*^╰─{98}╯\n.*q quit`
	d.WaitFor(whole)

	u.Must("sh", "-c", `printf '\033[H\033[2Jscribble' >`+d.Format("#{pane_tty}"))
	d.WaitFor(`scribble`)
	d.Keys("C-l")
	d.WaitFor(whole)
	d.WaitGone(`scribble`)

	d.Keys("C-z")
	d.WaitFor(`Stopped`)
	d.WaitGone(`No agents are running`)
	d.Submit("fg")
	d.WaitFor(whole)

	d.Resize(60, 15)
	d.Resize(100, 30)
	d.WaitFor(whole)
	d.Keys("q")
	d.WaitFor(`Stopped`)
	equal(t, "the terminal's modes", d.Format("#{alternate_on}#{wrap_flag}"), "01")
}

func TestEscapeCodesAndSecretsDoNotPassThroughTheDashboard(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const codes = "\x1b]2;retitled\a\x1b]52;c;cGFzdGVk\a\x1b]8;;http://example.test\x1b\\\x1b[?5h\u009b?5h\u202e"
	p := u.fakeClaude(claudeScreen("● on screen "+codes+madeUpToken(), "? for shortcuts"), inFolder("folder"+codes[:14]))
	u.Tmux("select-pane", "-t", p.ID, "-T", "title"+codes)
	quoted := func(s string) string { data, _ := json.Marshal(s); return string(data) }
	u.sessionFile(u.expect(p, agent.Idle).PID, `"status": "idle", "nameSource": "user", "name": `+quoted("named"+codes))
	u.WriteFile(claudeLogs+"aaaa.jsonl", fmt.Sprintf(`{"type": "user", "sessionId": "aaaa", "message": {"content": %s}}
{"type": "assistant", "message": {"id": "m", "model": %s, "usage": {"input_tokens": 9}, "content": [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": %s}}]}}
{"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "1", "is_error": true, "content": %s}]}}
`, quoted("asked"+codes), quoted("model"+codes), quoted("ran"+codes+" "+madeUpToken()), quoted("error"+codes)))

	u.InstallAgentwatch()
	d := u.Shell(lab.Options{Cols: 160, Rows: 45})
	u.Tmux("pipe-pane", "-t", d.ID, "cat >"+lab.Home+"/written")
	d.Submit("agentwatch watch-all --security; echo ended $?")
	d.WaitFor(`named(.|\n)*on screen(.|\n)*✗ ran`)
	for _, next := range []string{`secret_leak_scanner \w+ · step 1`, `└ error`, `Model +model`, `no subagent`, `Folder +/home/dev/folder`} {
		d.Keys("Tab")
		d.WaitFor(next)
	}
	d.Keys("q")
	u.awaitText("written", "ended 0")
	for _, part := range []string{"\x1b]2;retitled", "\x1b]52", "\x1b]8;;http", "\x1b[?5h", "\u009b", "\u202e", madeUpToken()[4:]} {
		if strings.Contains(u.ReadFile("written"), part) {
			t.Errorf("the dashboard wrote %q to its terminal", part)
		}
	}
}

func TestWatchFollowsOneAgentOrOneLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.migratingClaude()
	u.failMigration(1, 8)
	u.WriteFile(configFile, "security: false\n")
	one := u.dashboard("agentwatch watch "+p.ID, lab.Options{})
	one.WaitFor(`security (not checked|off)`)
	one.WaitFor(`Findings \d(.|\n)*→ `)
	one.Keys("c")
	one.WaitFor(`7 days(.|\n)*in all`)
	one.Keys("Escape")

	log := u.dashboard("agentwatch watch ~/"+claudeLogs+"aaaa.jsonl", lab.Options{})
	log.WaitFor(` 8 ✗ `)
	u.appendTo(claudeLogs+"aaaa.jsonl", `{"type": "assistant", "message": {"id": "last", "content": [{"type": "tool_use", "id": "last", `+
		`"name": "Bash", "input": {"command": "rm -rf ~"}}]}}`)
	log.WaitFor(` 9 … .*rm -rf ~`)
	log.Keys("s")
	log.WaitFor(`dangerous_command critical`)
	log.Keys("s")
	log.WaitGone(`dangerous_command`)

	// The daemon runs no security check, and the dashboard still shows them.
	u.Must("agentwatch", "daemon", "start")
	one.WaitGone(`no daemon`)
	one.Keys("s")
	one.WaitFor(`dangerous_command critical`)
	one.Keys("x")
	one.WaitFor(`dangerous_command critical · seen`)
	u.awaitVerdict(p, agent.VerdictOK)
	p.Close()
	one.WaitFor(` ended `)

	contains(t, u.exits(3, "watch-all"), "needs a terminal")
	contains(t, u.exits(3, "watch", "nobody"), "nobody")
}

func TestAJumpFromAPopupClosesIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallAgentwatch()
	u.Shell(lab.Options{Session: "home"})
	blocked := u.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	u.Tmux("bind-key", "w", "display-popup", "-E", "-w", "90%", "-h", "90%", "agentwatch")
	// A pane of another server stands in for the user's terminal.
	terminal := func(args ...string) string {
		return u.Must(append([]string{"tmux", "-S", lab.Home + "/terminal"}, args...)...)
	}
	terminal("new-session", "-d", "-x", "120", "-y", "40", "env -u TMUX tmux -u attach -t home")
	shows := func(part string) bool { return strings.Contains(terminal("capture-pane", "-p"), part) }
	u.WaitUntil("the client is attached", func() bool { return u.Tmux("list-clients") != "" })

	terminal("send-keys", "C-b", "w")
	u.WaitUntil("the popup shows the dialog", func() bool { return shows("asks permission") })
	terminal("send-keys", "Enter")
	u.WaitUntil("the popup has closed on the agent's pane", func() bool {
		return !shows("asks permission") && u.Tmux("list-clients", "-F", "#{pane_id}") == blocked.ID
	})
}

func TestTheDashboardApprovesARealPermissionDialog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	claude := u.StartClaude(lab.Options{})
	d := u.dashboard("agentwatch", lab.Options{Cols: 100, Rows: 30})
	d.WaitFor(`▌[○✓] idle`)

	u.Model.On("Mark the release", model.Call(model.Shell{Command: "touch released"}), model.Say("It is marked."))
	d.Keys("i", "Mark the release", "Enter")
	d.WaitFor(`asks permission.*no risk found(.|\n)*touch released(.|\n)* 1  Yes`)
	equal(t, "it ran before the answer", u.Exists(lab.Project+"/released"), false)
	u.Eventually(func() error {
		time.Sleep(time.Second) // the dialog takes a key only after a pause
		d.Keys("1")
		if screen := d.WaitFor(`only just appeared|Answering|✓ \S.*: `); strings.Contains(screen, "only just appeared") {
			return errors.New(screen)
		}
		return nil
	})
	claude.WaitFor(`It is marked`)
	equal(t, "it ran", u.Exists(lab.Project+"/released"), true)
	d.WaitFor(`▌[○✓] idle(.|\n)*● It is marked`)
}

func TestTheDashboardShowsAFleet(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	box := &machine{user: newUser(t), name: "box"}
	h.admit(box)
	box.WriteFile(configFile, "alerts: []\n")
	box.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	box.exits(0, "daemon", "start")

	d := h.dashboard("agentwatch --fleet", lab.Options{})
	d.WaitFor(`hosts  ● box(.|\n)*◆ blocked +box/shop(.|\n)*make deploy(.|\n)*allow_screens`)
	d.Keys("Enter")
	d.WaitFor(`shop runs on box`)
}
