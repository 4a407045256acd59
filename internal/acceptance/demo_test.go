package acceptance

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

// demoLeftovers lists the demo's folder and its processes, the janitor among them.
const demoLeftovers = `ls -d /tmp/agentwatch* 2>/dev/null; grep -ls 'agentwatch-dem[o]' /proc/[0-9]*/cmdline /proc/[0-9]*/environ; true`

func (u *user) awaitNoDemo() {
	u.t.Helper()
	u.Eventually(func() error {
		if left := u.Must("sh", "-c", demoLeftovers); left != "" {
			return fmt.Errorf("the demo has left:\n%s", left)
		}
		return nil
	})
}

// visitor runs commands as `demo --cli` says to.
type visitor struct {
	*user
	command []string
}

func (u *user) visitDemo() (visitor, *lab.Pane) {
	u.InstallAgentwatch()
	p := u.Shell(lab.Options{Cols: 250})
	p.Submit("agentwatch demo --cli")
	command := regexp.MustCompile(`(env -i .*) status`).FindStringSubmatch(p.WaitFor(`Ctrl-C ends the demo`))[1]
	return visitor{u, []string{"sh", "-c", command + ` "$@"`, "sh"}}, p
}

func (v visitor) run(args ...string) string {
	v.t.Helper()
	return v.Must(slices.Concat(v.command, args)...)
}

func (v visitor) status() (snapshot agent.Snapshot) {
	v.t.Helper()
	if err := json.Unmarshal([]byte(v.run("status", "--json")), &snapshot); err != nil {
		v.t.Fatal(err)
	}
	return snapshot
}

func (v visitor) await(project string, holds func(agent.Agent) bool) {
	v.t.Helper()
	v.Eventually(func() error {
		for _, found := range v.status().Agents {
			if found.Project == project && holds(found) {
				return nil
			} else if found.Project == project {
				return fmt.Errorf("%s is still %+v", project, found)
			}
		}
		return fmt.Errorf("the demo has no agent in %s", project)
	})
}

func TestTheDemoGoesThroughThePipelineAndKeepsToItself(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fakeClaude(permissionScreen("make deploy"), inFolder("mine"))
	u.Exec(lab.Command{Args: []string{"sh", "-c", `setsid bash -c 'exec -a codex bash -c "sleep 600; true" exec' >/dev/null 2>&1 &`}})
	u.WaitUntil("the user has an agent in tmux and one outside", func() bool { return len(u.status().Agents) == 2 })
	u.WriteFile(".config/agentwatch/config.yaml", "this is: [not valid\n")
	files := func() string { return u.Must("find", lab.Home, "-printf", `%p %T@\n`) }
	u.Must("mkdir", "-p", lab.Project)
	before := files()

	v, pane := u.visitDemo()
	all := v.status()
	equal(t, "the demo's agents", len(all.Agents), 6)
	equal(t, "its label", all.Demo, true)
	equal(t, "its problems", fmt.Sprint(all.Problems), "[]")
	contains(t, v.run("status"), "git push --force origin HEAD:main", "dangerous_command", "warning: loop", "API Error")
	contains(t, v.run("check", "warehouse"), "nothing urgent", "context_pressure")
	contains(t, v.run("report"), "on the week before", "Agents waited")

	v.run("answer", "infra", "no")
	v.await("infra", func(a agent.Agent) bool { return a.State == agent.Idle })
	v.run("answer", "payments-api", "Keep the fee")
	v.await("payments-api", func(a agent.Agent) bool { return a.State == agent.Working })
	const message = "Try again; «ещё раз»"
	for _, project := range []string{"docs", "storefront"} {
		v.run("send", project, message)
		v.await(project, func(a agent.Agent) bool { return a.Asked == message && a.State == agent.Working })
	}
	equal(t, "the user's files", files(), before)

	u.WriteFile(".config/agentwatch/config.yaml", "")
	own := u.status()
	equal(t, "the user's agents", len(own.Agents), 2)
	equal(t, "their label", own.Demo, false)

	if u.Must("sh", "-c", demoLeftovers) == "" {
		t.Fatal("a running demo leaves no trace to look for")
	}
	pane.Keys("C-c")
	pane.WaitFor(lab.ShellPrompt)
	u.awaitNoDemo()
}

func TestTheDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for name, end := range map[string]func(*lab.Pane){
		"q":               func(p *lab.Pane) { p.Keys("q") },
		"SIGTERM":         func(p *lab.Pane) { p.Signal("TERM") },
		"SIGKILL":         func(p *lab.Pane) { p.Signal("KILL") },
		"closed terminal": (*lab.Pane).Close,
	} {
		t.Log("ended by", name)
		p := u.dashboard("agentwatch demo", lab.Options{})
		p.WaitFor(`DEMO(.|\n)*Add refunds`)
		end(p)
		u.awaitNoDemo()
	}

	u.Must("sh", "-c", `for t in 0.02 0.05 0.1 0.2 0.4; do timeout -s KILL $t agentwatch demo --cli; done; true`)
	u.awaitNoDemo()

	page := u.Shell(lab.Options{Cols: 200, Rows: 60})
	page.Submit("agentwatch demo --web")
	contains(t, page.WaitFor(`Open that link`), "This is a demo", "http://127.0.0.1:")
	page.Keys("C-c")
	u.awaitNoDemo()

	contains(t, u.Must("agentwatch", "demo"), "This is a demo", "Add refunds")
	equal(t, "the folders once it has ended", u.Run("sh", "-c", "ls -d /tmp/agentwatch*").Stdout, "")

	without := u.Run("env", "PATH=/nowhere", strings.TrimSpace(u.Must("sh", "-c", "command -v agentwatch")), "demo")
	equal(t, "the exit code without tmux", without.Code, 3)
	contains(t, without.Stderr, "install tmux")
}
