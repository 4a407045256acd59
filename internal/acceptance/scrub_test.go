package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

var madeUpPassword = "Qx7made" + "Up42zzKp"

func lacks(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s holds %q:\n%s", what, part, text)
		}
	}
}

func TestScrubTakesASessionAndKeepsItsCopyFromTheLogs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{Settings: `{"permissions": {"allow": ["Bash"]}}`})
	p.Ask("The password is "+madeUpPassword, model.Call(model.Shell{Command: "echo " + madeUpPassword}),
		model.Say("Done."))
	p.WaitFor(`Done\.`)
	a := u.await(p, "the reply is logged", func(a *agent.Agent) bool { return a.Reply == "Done." })
	id, log := *a.SessionID, *a.Transcript
	logs, copyName := log[:strings.LastIndexByte(log, '/')], id+".scrubbed.jsonl"
	scrubIn := func(dir string, args ...string) string {
		return u.Must("sh", "-c", "mkdir -p "+dir+" && cd "+dir+" && agentwatch scrub "+strings.Join(args, " ")+" 2>&1")
	}

	for i, name := range []string{id, id[:8], p.ID, log} {
		dir := fmt.Sprint(lab.Home, "/share", i)
		contains(t, scrubIn(dir, name), "Wrote "+copyName)
		lacks(t, "the copy", u.ReadFile(dir+"/"+copyName), madeUpPassword)
		equal(t, "steps in the copy", decode[history.Timeline](u, "steps", dir+"/"+copyName).Steps, 1)
	}
	contains(t, scrubIn(logs, id), "Wrote "+lab.Home+"/"+copyName)
	lacks(t, "the folder of logs", u.Must("ls", "-A", logs), "scrubbed")
	contains(t, u.exits(3, "scrub", "--in-place", log), "still runs")

	// The first release wrote its copies beside the log.
	u.Must("cp", copyName, logs)
	equal(t, "the session", decode[history.Timeline](u, "steps", id).Transcript, log)
	equal(t, "the latest session", decode[history.Timeline](u, "steps").Transcript, log)
}

func TestScrubLeavesAnOpenFileAloneAndNothingBehind(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	content := "token " + madeUpToken() + "\n"
	u.WriteFile("logs/open.log", content)
	u.WriteFile("logs/other.log", content)
	p := u.Shell(lab.Options{})
	p.Submit("exec 7>>~/logs/open.log; echo held$?")
	p.WaitFor("held0")
	contains(t, u.exits(3, "scrub", "--in-place", "logs/open.log"), "bash (pid", "left as it is")
	contains(t, u.exits(3, "scrub", "logs/other.log", "--force", "-o", "logs/open.log"), "left as it is")
	equal(t, "the open file", u.ReadFile("logs/open.log"), content)

	u.Must("sh", "-c", "yes 'an ordinary line of a log' | head -c 60M >logs/big.log")
	contains(t, u.exits(3, "scrub", "logs/big.log", "-o", lab.SmallDisk+"/copy"), "no space left")
	equal(t, "files on the full disk", u.Must("ls", "-A", lab.SmallDisk), "")

	// The signal comes once the copy is open.
	const stop = `agentwatch scrub logs/big.log -o out/copy & pid=$!
		until ls -l /proc/$pid/fd | grep -q /out/; do kill -0 $pid || exit 1; done; kill -$1 $pid; ! wait $pid`
	u.Must("mkdir", "out")
	for _, signal := range []string{"TERM", "HUP", "KILL"} {
		u.Must("sh", "-c", stop, "sh", signal)
		equal(t, "files after "+signal, u.Must("ls", "-A", "out"), "")
	}
}
