package acceptance

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

const claudeLogs = ".claude/projects/-home-dev-shop/"

// sessionFile writes Claude Code's file for a process, with the process's true start unless fields give another.
func (u *user) sessionFile(pid int, fields string) string {
	path := fmt.Sprintf(".claude/sessions/%d.json", pid)
	start := strings.Fields(u.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))[21]
	u.WriteFile(path, fmt.Sprintf(`{"pid": %d, "procStart": %q, "cwd": %q, "sessionId": "aaaa", "statusUpdatedAt": %d, %s}`,
		pid, start, lab.Project, time.Now().Add(-time.Minute).UnixMilli(), fields))
	return path
}

// claudeLog appends a prompt to a log.
func (u *user) claudeLog(name, prompt string) {
	line := fmt.Sprintf(`{"type": "user", "sessionId": %q, "cwd": %q, "timestamp": %q, "message": {"role": "user", "content": %q}}`,
		name, lab.Project, time.Now().Format(time.RFC3339Nano), prompt)
	u.appendTo(claudeLogs+name+".jsonl", line)
}

// appendTo keeps the file itself, for a process that has it open.
func (u *user) appendTo(path, line string) {
	u.Must("sh", "-c", `mkdir -p "$(dirname "$1")" && echo "$2" >>"$1"`, "sh", path, line)
}

func TestTheSessionFileIsCheckedAgainstTheProcess(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(idleScreen, lab.Options{})
	pid := u.expect(p, agent.Idle).PID

	u.sessionFile(pid, `"status": "busy", "name": "billing", "nameSource": "user"`)
	a := u.expect(p, agent.Working)
	equal(t, "name", a.Name, "billing")
	if held := time.Since(a.Since); held < time.Minute || !a.SinceExact {
		t.Errorf("working for %s, but the file says a minute", held)
	}

	u.sessionFile(pid, `"status": "waiting", "waitingFor": "permission prompt"`)
	equal(t, "detail", u.expect(p, agent.Blocked).Detail, "Permission dialog")

	u.sessionFile(pid, `"status": "busy", "procStart": "1"`)
	equal(t, "session of a reused pid", u.expect(p, agent.Idle).SessionID, nil)

	path := u.sessionFile(pid, `"status": "busy"`)
	u.WriteFile(path, u.ReadFile(path)[:40])
	u.expect(p, agent.Idle)
	contains(t, fmt.Sprint(u.status().Problems), path, "half-written")
}

func TestAnAgentsOwnConfigFolderIsUsed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(idleScreen, lab.Options{Env: []string{"CLAUDE_CONFIG_DIR=" + lab.Home + "/work-account"}})
	u.sessionFile(u.expect(p, agent.Idle).PID, `"status": "busy"`)
	u.expect(p, agent.Idle)
	u.Must("mv", ".claude", "work-account")
	u.expect(p, agent.Working)
}

func TestAQuietParentWithAGrowingSubagentIsWorking(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(idleScreen, lab.Options{})
	u.sessionFile(u.expect(p, agent.Idle).PID, `"status": "idle"`)
	u.claudeLog("aaaa", "Survey the code")
	u.claudeLog("aaaa/subagents/agent-1", "Read the cart")
	u.expect(p, agent.Working)

	u.Must("touch", "-d", "2 minutes ago", claudeLogs+"aaaa/subagents/agent-1.jsonl")
	u.expect(p, agent.Idle)
}

func TestTheLogThatIsWrittenWinsOverTheOneThatIsNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile(lab.Bin+"/claude", strings.Replace(fakeScript, "\n", "\n[ -z \"$LOG\" ] || exec 3>>\"$LOG\"\n", 1))
	u.claudeLog("aaaa", "The old request")
	writer := u.fakeClaude(workingScreen, lab.Options{Env: []string{"LOG=" + lab.Home + "/" + claudeLogs + "bbbb.jsonl"}})
	u.sessionFile(u.expect(writer, agent.Working).PID, `"status": "busy"`)
	u.claudeLog("bbbb", "The new request")
	u.claudeLog("cccc", "A neighbour's request")
	a := u.expect(writer, agent.Working)
	equal(t, "asked", a.Asked, "The new request")
	equal(t, "session", *a.SessionID, "bbbb")

	// Nothing says which of the other two logs a second agent writes.
	unsure := u.fakeClaude(workingScreen, lab.Options{})
	u.claudeLog("cccc", "A neighbour's request")
	u.claudeLog("dddd", "Another neighbour's request")
	equal(t, "transcript", u.expect(unsure, agent.Working).Transcript, nil)
	contains(t, u.Agentwatch("explain", unsure.ID).Stdout, "none is bound")
}

func TestStatusShowsVerdictContextAndCostAsTheLogGrows(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(workingScreen, lab.Options{})
	u.sessionFile(u.expect(p, agent.Working).PID, `"status": "busy"`)
	equal(t, "verdict without a log", u.agentIn(p).Verdict, nil)

	u.claudeLog("aaaa", "Migrate the database")
	fail := func(n int) {
		u.appendTo(claudeLogs+"aaaa.jsonl", fmt.Sprintf(`{"type": "assistant", "message": {"id": "m%[1]d", "model": "claude-haiku-4-5", `+
			`"usage": {"input_tokens": 100000}, "content": [{"type": "tool_use", "id": "%[1]d", "name": "Bash", "input": {"command": "make db"}}]}}
{"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "%[1]d", "is_error": true, "content": "Exit code 1: no database"}]}}`, n))
	}
	fail(1)
	a := u.agentIn(p)
	equal(t, "verdict", *a.Verdict, agent.VerdictOK)
	equal(t, "cost", fmt.Sprintf("%.2f", *a.CostUSD), "0.10")
	equal(t, "context", *a.ContextTokens, 100000)
	equal(t, "share of the model's window", *a.ContextUsed, 0.5)

	for n := 2; n <= 6; n++ {
		fail(n)
	}
	contains(t, u.Agentwatch("status").Stdout, "warning: loop", "50%", "$0.60")
	if cache := u.ReadFile(".cache/agentwatch/health.json"); strings.Contains(cache, "database") || strings.Contains(cache, "make db") {
		t.Errorf("the cache holds text of the log: %s", cache)
	}
}
