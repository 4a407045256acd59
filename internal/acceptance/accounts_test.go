package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/act/install"
	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/lab"
)

// oneTurn is a session of Claude Code with a response of 1,000 tokens in and 10 out.
func oneTurn(id string) string {
	const head = `{"sessionId":%[1]q,"cwd":"/home/dev/shop","version":"2.1.358","timestamp":%[2]q,`
	return fmt.Sprintf(head+`"uuid":"1%[1]s","type":"user","message":{"role":"user","content":"Hello"}}`+"\n"+
		head+`"uuid":"2%[1]s","type":"assistant","message":{"id":"msg_%[1]s","role":"assistant",`+
		`"model":"claude-opus-4-6","stop_reason":"end_turn","content":[{"type":"text","text":"Hi"}],`+
		`"usage":{"input_tokens":1000,"output_tokens":10}}}`+"\n",
		id, time.Now().UTC().Format(time.RFC3339))
}

func (u *user) hookedFiles(command string) (files []string) {
	for _, status := range decode[[]install.Status](u, "hooks", command, "claude", "--json") {
		if status.State == install.Installed {
			files = append(files, strings.TrimPrefix(status.File, "/home/dev/"))
		}
	}
	return files
}

func TestASecondAccountNeedsNoDaemonAndNoVariable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile("/home/dev/.claude/projects/shop/aaaaaaaa.jsonl", oneTurn("aaaaaaaa"))
	u.WriteFile("/home/dev/.claude-work/projects/shop/bbbbbbbb.jsonl", oneTurn("bbbbbbbb"))
	u.Must("cp", "-r", "/home/dev/.claude-work", "/home/dev/.claude-work.bak")
	u.Must("ln", "-s", ".claude-work", "/home/dev/.claude-job")

	if got := decode[history.Document](u, "report", "--json").Total.Tokens.Input; got != 2000 {
		t.Errorf("the report has %d tokens in, want 2000", got)
	}
	contains(t, u.Must("agentwatch", "check", "--json", "bbbbbbbb"), `"session_id": "bbbbbbbb"`)
	contains(t, u.Agentwatch("doctor", "--json").Stdout, "1 session in ~/.claude-work/", "claude in ~/.claude-work")

	want := []string{".claude/settings.json", ".claude-work/settings.json"}
	for _, command := range []string{"install", "status"} {
		got := u.hookedFiles(command)
		if !slices.Equal(got, want) || u.Exists("/home/dev/.claude-work.bak/settings.json") {
			t.Errorf("hooks %s gives %q, want %q and none in the backup", command, got, want)
		}
	}
	u.Must("env", "CLAUDE_CONFIG_DIR=/home/dev/.claude", "agentwatch", "hooks", "uninstall", "claude")
	if got := u.hookedFiles("status"); !slices.Equal(got, want[1:]) {
		t.Errorf("uninstalling from one account leaves %q", got)
	}
	u.Must("agentwatch", "hooks", "uninstall")
	if u.Exists("/home/dev/.claude-work/settings.json") {
		t.Error("the second account keeps its hooks")
	}
}

func TestARunningAgentLeadsToItsAccount(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const folder = "/home/dev/clients/acme/login"
	u.Shell(lab.Options{})
	u.WriteFile(folder+"/projects/shop/aaaaaaaa.jsonl", oneTurn("aaaaaaaa"))
	u.Must("cp", "/bin/sleep", "/home/dev/claude")
	u.Tmux("new-window", "-d", "CLAUDE_CONFIG_DIR="+folder+" /home/dev/claude 600")
	claudeInput := func() int64 {
		for _, row := range decode[history.Document](u, "report", "--json", "--by", "program").Rows {
			if row.Program == "claude" {
				return row.Tokens.Input
			}
		}
		return 0
	}
	u.WaitUntil("the report has the running agent's account", func() bool { return claudeInput() == 1000 })
	u.Tmux("kill-server")
	u.WriteFile(folder+"/projects/shop/bbbbbbbb.jsonl", oneTurn("bbbbbbbb"))
	if got := claudeInput(); got != 2000 {
		t.Errorf("after the agent has gone, the report has %d tokens in, want 2000", got)
	}
}

func TestALogThatIsNotUnderstoodIsAlwaysReportedOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, id := range []string{"aaaaaaaa", "bbbbbbbb"} {
		changed := strings.ReplaceAll(oneTurn(id), `"message"`, `"body"`)
		u.WriteFile("/home/dev/.claude/projects/shop/"+id+".jsonl", changed)
	}
	const cause = "the records are in no known format"
	once := func(args ...string) lab.Result {
		t.Helper()
		result := u.Agentwatch(args...)
		said := strings.Join(strings.Fields(result.Stdout+result.Stderr), " ")
		if strings.Count(said, cause) != 1 || strings.Contains(said, "$0.00") || strings.Contains(said, "no problems") {
			t.Errorf("%s says: %s", args, said)
		}
		return result
	}
	once("report")
	once("report")
	once("doctor")
	if result := once("check"); result.Code != 3 {
		t.Errorf("check exits with %d", result.Code)
	}
	report := decode[history.Document](u, "report", "--json")
	if report.Total.CostUSD != nil || len(report.NotUnderstood) != 1 || report.NotUnderstood[0].Logs != 2 {
		t.Errorf("the report is %+v", report)
	}
	u.Must("agentwatch", "daemon", "start")
	u.WaitUntil("the daemon has the problem", func() bool {
		return len(decode[agent.Snapshot](u, "status", "--json").Problems) > 0
	})
	once("status")
}
