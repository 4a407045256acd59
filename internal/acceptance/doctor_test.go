package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"agentwatch/internal/doctor"
	"agentwatch/internal/lab"
)

const databaseFile = stateDir + "agentwatch.db"

// diagnose runs doctor, and demands an exit code, a fix for each problem, and a line "STATUS AREA MESSAGE | FIX" for
// each pattern.
func (u *user) diagnose(code int, env []string, patterns ...string) {
	u.t.Helper()
	result := u.Exec(lab.Command{Args: []string{lab.Bin + "/agentwatch", "doctor", "--json"}, Env: env})
	var report doctor.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		u.t.Fatalf("%v: %+v", err, result)
	}
	var lines strings.Builder
	for _, r := range report.Results {
		fmt.Fprintf(&lines, "%s %s %s | %s\n", r.Status, r.Area, r.Message, r.Fix)
		if (r.Fix == "") != (r.Status == doctor.OK) {
			u.t.Errorf("a fix belongs to each problem, and to nothing else: %+v", r)
		}
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^` + pattern).MatchString(lines.String()) {
			u.t.Errorf("no line matches %q in:\n%s", pattern, &lines)
		}
	}
	if result.Code != code {
		u.t.Errorf("exit %d, want %d:\n%s", result.Code, code, &lines)
	}
}

// changingNothing demands that no file in the home is made, removed or touched meanwhile.
func (u *user) changingNothing(do func()) {
	u.t.Helper()
	list := func() string { return u.Run("find", lab.Home, "-printf", `%p %s %m %T@\n`).Stdout }
	before := list()
	do()
	equal(u.t, "the home", list(), before)
}

func (u *user) sh(script string) { u.t.Helper(); u.Must("sh", "-ec", script) }

func TestDoctorFollowsASetUpFromEmptyToBroken(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallAgentwatch()
	u.changingNothing(func() {
		u.diagnose(0, nil, `ok tmux tmux \S+, with 0 panes`, `note daemon not running.*daemon start`, `ok config there is no`, `ok database there is none`)
	})

	// A sound set-up, whose destinations must hear nothing.
	var requests atomic.Int32
	address := u.Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusGone)
	}))
	host := strings.TrimPrefix(address, "http://")
	u.WriteFile(configFile, fmt.Sprintf("alerts:\n- {on: [quota], webhook: '%s/a'}\n- {on: [quota], url: 'ntfy://%s/a?scheme=http'}\n"+
		"- {on: [quota], command: [touch, %s/ran]}\nteam: {enabled: true}\nweb: {listen: 'localhost:1234'}\n", address, host, lab.Home))
	u.WriteFile("shop/agents/roster.json", teamRoster)
	u.WriteFile("npm/package.json", `{"version": "99.0.0", "bin": {"gemini": "cli.js"}}`)
	u.WriteFile("npm/cli.js", "#!/bin/sh\ntouch ~/ran\n")
	u.sh("chmod 600 " + configFile + "; ln -s ~/npm/cli.js " + lab.Bin + "/gemini")
	u.fakeClaude(" Claude Code v2.1.358\n"+idleScreen, lab.Options{Env: []string{"GIT_AUTHOR_EMAIL=lee@example.com"}})
	u.WriteFile(".claude/projects/shop/a.jsonl", claudePromptLine("hello"))
	u.InstallHooks("claude")
	u.Must("agentwatch", "daemon", "start")
	u.diagnose(0, nil, `ok agents Claude Code 2\.1\.358 \(1 running\)`, `note agents Gemini CLI 99\.0\.0 .* is newer than \d`,
		`ok logs claude: 1 session in ~/\.claude/projects/shop`, `ok hooks claude: \d+ hooks`, `note hooks none for .*gemini`,
		`ok database .* is sound`, `ok daemon running`, `ok team ~/shop: watching 1`, `ok web `,
		`ok alerts alerts\[0\] webhook: not contacted`, `ok alerts alerts\[2\] command`)
	equal(t, "requests", requests.Load(), 0)
	equal(t, "a program was run", u.Exists("ran"), false)

	// The webhook refuses an alert, and an upgrade leaves the old build running; then that hangs, and is killed.
	u.Agentwatch("alerts", "test")
	u.sh("cd " + lab.Bin + "; cp agentwatch new; touch -d 2040-01-01 new; mv new agentwatch")
	u.diagnose(2, nil, `failed alerts the daemon reports: alerts\[0\] webhook .* 410`,
		`warning daemon process \d+ runs another build.*daemon stop && agentwatch daemon start`)
	pid := fmt.Sprint(decode[struct{ PID int }](u, "daemon", "status").PID)
	u.sh("kill -STOP " + pid)
	u.diagnose(2, nil, `failed daemon process `+pid+` holds the daemon's lock, but does not answer`)
	u.sh("kill -KILL " + pid)
	u.WaitUntil("the daemon has gone", func() bool { return strings.Contains(u.Agentwatch("daemon", "status").Stdout, "not running") })
	u.changingNothing(func() { u.diagnose(1, nil, `warning daemon it ended without being stopped`, `ok database .* is sound`) })

	u.WriteFile(configFile, "alerts:\n- url: 'slack://nothing'\n- command: [no-such-program]\n- desktop: true\n"+
		"web: {enabled: true, listen: '0.0.0.0:7733'}\nteam: {enabled: true}\nbudget: {daily_usd: 5}\nunproved_keys: [amp, nobody]\n"+
		"fleet: {url: 'tls://nats.invalid:4222', name: me, credentials: gone.creds}\n")
	u.WriteFile("shop/agents/roster.json", "{")
	u.sh(`rm ` + databaseFile + `-*; printf '\0\0\0\177' | dd of=` + databaseFile + ` bs=1 seek=60 conv=notrunc 2>/dev/null`)
	u.diagnose(2, nil, `failed alerts alerts\[0\] slack: the service refuses its URL`, `failed alerts alerts\[1\] command: the program was not found`,
		`warning config a budget is set, but`, `warning config unproved_keys\[1\] is no known program`,
		`warning team team\.enabled is set, but`, `warning team .*roster\.json`, `failed fleet .*gone\.creds.*\| correct fleet\.credentials`,
		`failed web .* would send your sign-in unencrypted \| .*web\.tls_cert`, `warning web web\.enabled is set, but that needs the daemon`,
		`warning alerts alerts\[2\] desktop: there is no desktop session`, `failed database .*newer agentwatch.*\| upgrade agentwatch`)

	// Everything at once.
	u.fakeClaude("a screen of a later day", lab.Options{})
	u.WriteFile(configFile, "team:\n  grace: soon\n")
	u.WriteFile(".config/agentwatch/detectors/mine.yaml", "format: 1\nprogram: claude\nversion: ['(']\n")
	u.WriteFile(databaseFile, strings.Repeat("not a database ", 100))
	u.WriteFile(".claude/projects/shop/b.jsonl", `{"kind": "of a later day"}`+"\n")
	u.WriteFile(".gemini/settings.json", "{")
	u.WriteFile(".config/systemd/user/agentwatch.service", "")
	u.sh("sed -i s,/bin/agentwatch,/gone/agentwatch,g .claude/settings.json; mkdir -m 0 .claude/projects/locked; rm -r .cache/agentwatch; touch .cache/agentwatch")
	u.changingNothing(func() {
		u.diagnose(2, []string{"CODEX_HOME=/nowhere", "XDG_DATA_HOME=/nowhere", "AGENTWATCH_TMUX_SOCKET=" + lab.Socket + ":" + lab.Home + "/no.sock"},
			`failed tmux .*no\.sock: no tmux server`, `warning agents the state of \S+ in pane %1 is unknown`,
			`warning logs claude: .* no known format`, `warning logs .*locked: permission denied`, `warning logs codex: CODEX_HOME is /nowhere`,
			`warning hooks claude: .* which is gone \| run 'agentwatch hooks install claude'`, `warning hooks gemini: `,
			`failed config .*config\.yaml:2: team\.grace`, `failed detectors .*mine\.yaml:3:`, `failed folders ~/\.cache/agentwatch is not a folder`,
			`failed database .* is damaged.*\| restore it`, `failed daemon it is installed as .* but is not running`, `note alerts not examined`)
	})

	u.WriteFile("old/tmux", "#!/bin/sh\necho tmux 3.0a\n")
	u.sh("rm " + configFile + "; mkfifo " + configFile)
	u.diagnose(2, []string{"PATH=" + lab.Home + "/old", "XDG_STATE_HOME=" + lab.SmallDisk},
		`failed tmux tmux 3\.0a is too old`, `failed config .* is not a regular file`, `warning folders the disk of .* has only`)
	u.diagnose(2, []string{"PATH=", "HOME="}, `warning tmux tmux is not installed`, `failed folders HOME is not set`)
}

func claudePromptLine(prompt string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"a","uuid":"u1","cwd":%q,"version":"2.1.358","timestamp":"2026-03-01T10:00:00Z",`+
		`"message":{"role":"user","content":%q}}`+"\n", lab.Project, prompt)
}
