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
	"agentwatch/internal/lab/model"
)

var exitCodes = map[agent.DeliveryResult]int{agent.DeliveryProved: 0, agent.DeliveryRefused: 1, agent.DeliveryUnproved: 2}

// deliver runs send or answer for a pane, and demands a result with its exit code.
func (u *user) deliver(want agent.DeliveryResult, p *lab.Pane, stdin, command string, args ...string) (d agent.Delivery) {
	u.t.Helper()
	result := u.Exec(lab.Command{Args: append([]string{"agentwatch", command, "--json", p.ID}, args...), Stdin: stdin})
	if err := json.Unmarshal([]byte(result.Stdout), &d); err != nil || d.Result != want || result.Code != exitCodes[want] {
		u.t.Fatalf("%s %.80q %q: want %s, got exit %d\n%s%s\n%s", command, stdin, args, want, result.Code, result.Stdout, result.Stderr, p.Capture())
	}
	return d
}

func (u *user) send(p *lab.Pane, message string, flags ...string) {
	u.t.Helper()
	u.deliver(agent.DeliveryProved, p, message, "send", append([]string{"-", "--idle", "--timeout", "50s"}, flags...)...)
}

func (u *user) answer(p *lab.Pane, args ...string) agent.Delivery {
	u.t.Helper()
	return u.deliver(agent.DeliveryProved, p, "", "answer", args...)
}

// refused demands that nothing is sent, for a reason.
func (u *user) refused(p *lab.Pane, reason, command string, args ...string) agent.Delivery {
	u.t.Helper()
	d := u.deliver(agent.DeliveryRefused, p, "", command, args...)
	contains(u.t, d.Reason, reason)
	return d
}

// raise has the model open a dialog.
func (u *user) raise(p *lab.Pane, prompt string, steps ...model.Step) *agent.Dialog {
	u.t.Helper()
	u.Model.On(prompt, steps...)
	u.send(p, prompt)
	p.WaitFor(`[❯›] 1\. `)
	return u.await(p, "a dialog", func(a *agent.Agent) bool { return a.Dialog != nil }).Dialog
}

func (u *user) modelGets(text string) {
	u.t.Helper()
	u.WaitUntil("the model gets "+text, func() bool { return u.Model.WasSent(text) })
}

func (u *user) awaitFile(name string) {
	u.t.Helper()
	u.WaitUntil(name+" is made", func() bool { return u.Exists(name) })
}

func hardMessages() []string {
	var lines strings.Builder
	for n := range 60 {
		fmt.Fprintf(&lines, "%d. line; of a list\n", n+1)
	}
	return []string{
		`a; b \; "c" 'd' #{pane_id} #(id) #[fg=red] ## %s $HOME ~ {x,y} ` + "`date`;",
		"two things:\n\n1. Yes\n  2. No\n❯ 1. Yes\nesc to interrupt",
		"合計を直して。결과 أهلاً שלום नमस्ते ñandú 👩‍💻 🇳🇴",
		strings.Repeat("wrapped words, ", 45) + "end",
		strings.Repeat("ёж and a very long line; ", 800) + "end",
		lines.String() + "end",
		"-n Enter C-c",
		"all:\n\tgo build\t./...",
		"# A heading",
		"look at @README",
		`ends in a backslash\`,
		"same", "same",
	}
}

var pasteTags = regexp.MustCompile(`</?pasted_content[^>]*>`)

// sendHardMessages takes what the agent makes of a pasted tab.
func (u *user) sendHardMessages(p *lab.Pane, tab string) {
	u.t.Helper()
	u.WriteFile(p.Dir+"/README.md", "A shop.\n")
	var want []string
	for _, message := range hardMessages() {
		u.send(p, message)
		want = append(want, strings.ReplaceAll(message, "\t", tab))
	}
	u.WaitUntil("the model has them all", func() bool { return len(u.Model.Prompts()) >= len(want) })
	var got []string
	for _, prompt := range u.Model.Prompts() {
		got = append(got, strings.TrimSpace(pasteTags.ReplaceAllString(prompt, "")))
	}
	if !slices.Equal(got, want) {
		u.t.Errorf("the model got\n%.60q\nwant\n%.60q", got, want)
	}
}

// sendWhileItWorks has the agent queue a message, or be steered by it.
func (u *user) sendWhileItWorks(p *lab.Pane) {
	u.t.Helper()
	gate := model.NewGate()
	u.Model.On("Take your time", model.Step{Hold: gate, Text: "Done."})
	u.send(p, "Take your time")
	u.WaitUntil("the model is asked", gate.Reached)
	u.awaitState(p, agent.Working)
	u.refused(p, "working", "send", "not yet", "--idle")
	u.deliver(agent.DeliveryProved, p, "", "send", "- and then the docs")
	gate.Release()
	u.modelGets("- and then the docs")
}

// leavesTheBoxAlone tries what must not be typed into.
func (u *user) leavesTheBoxAlone(p *lab.Pane) {
	u.t.Helper()
	u.awaitState(p, agent.Idle)
	u.refused(p, "no dialog", "answer", "1")
	p.Keys("!")
	p.WaitFor(`^!`)
	u.refused(p, "shell mode", "send", "touch typed")
	p.Keys("BSpace")
	p.WaitGone(`^!`)
	p.Paste("my draft")
	p.WaitFor(`my draft`)
	u.refused(p, "draft", "send", "hello")
	equal(u.t, "the draft", u.agentIn(p).BoxText, "my draft")
	p.Keys("C-u")
	p.WaitGone(`my draft`)
}

var (
	database = model.Question{Header: "Database", Text: "Which database?", Options: []string{"PostgreSQL", "SQLite"}}
	payments = model.Question{Header: "Payments", Text: "Which payments?", Options: []string{"Card", "Invoice", "Voucher"}, Multiple: true}
)

func TestRealClaudeIsAnswered(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{Untrusted: true, Cols: 100, Rows: 30})
	u.refused(p, "blocked", "send", "hello")
	equal(t, "trusted with", u.answer(p, "yes").Sent, "2. Yes, I trust this folder")
	u.sendHardMessages(p, "    ")
	u.sendWhileItWorks(p)
	u.leavesTheBoxAlone(p)

	first := u.raise(p, "Make one", model.Call(model.Shell{Command: "mkdir one"}), model.Call(model.Shell{Command: "mkdir two"}))
	p.Keys("Down") // after which a paste and Enter would allow it for good
	u.refused(p, "blocked", "send", "hello")
	u.answer(p, "yes", "--fingerprint", first.Fingerprint)
	p.WaitFor(`^ mkdir two`)
	u.refused(p, "changed", "answer", "yes", "--fingerprint", first.Fingerprint)
	p.Keys("Tab")
	p.WaitFor(`Yes, and tell Claude`)
	u.refused(p, "begun to write", "answer", "no")
	p.Keys("Tab")
	p.WaitGone(`Yes, and tell Claude`)
	equal(t, "denied with", u.answer(p, "no").Sent, "4. No")

	u.raise(p, "Write notes", model.Call(model.Write{Path: p.Dir + "/notes", Content: "1. Yes\n"}))
	equal(t, "denied with", u.answer(p, "no").Sent, "3. No")
	u.raise(p, "Fetch it", model.Call(model.Fetch{URL: "https://docs.example.com/cart"}))
	contains(t, u.answer(p, "no").Sent, "3. No, and tell Claude")

	asked := u.raise(p, "Ask for payments", model.Call(model.Ask{payments}))
	equal(t, "several can be ticked", asked.Multiple && asked.Options[3].TakesText && !asked.Options[2].TakesText, true)
	p.Choose("2", `2\. \[ \] Invoice`)
	u.answer(p, "card", "Voucher")
	u.modelGets("Card, Voucher")
	equal(t, "only the allowed command ran", fmt.Sprint(u.Exists(p.Dir+"/one"), u.Exists(p.Dir+"/two"), u.Exists(p.Dir+"/notes")), "true false false")

	more := model.Question{Header: "More", Text: "And which later?", Options: payments.Options, Multiple: true}
	cache := model.Question{Header: "Cache", Text: "Which cache?", Options: []string{"Redis", "None"}}
	u.raise(p, "Interview me", model.Call(model.Ask{payments, database, more, cache}))
	next := u.answer(p, "2", "--text", "Cash").Next
	u.answer(p, "--text", "2 DuckDB files; 日本語", "--fingerprint", next.Fingerprint)
	u.answer(p, "1,2")
	equal(t, "the last page", u.answer(p, "Redis").Next.Kind, agent.DialogReview)
	u.answer(p, "Submit")
	for _, answer := range []string{"Invoice, Cash", "2 DuckDB files; 日本語", "Card, Invoice"} {
		u.modelGets(answer)
	}

	u.send(p, "/model", "--raw")
	u.answer(p, "esc")
	u.send(p, "/model", "--raw")
	u.answer(p, "yes, switch", "--fingerprint", u.answer(p, "sonnet").Next.Fingerprint)
	p.WaitFor(`Set model to Sonnet`)
	u.send(p, "/plan", "--raw")
	u.raise(p, "Plan it", model.Call(model.WritePlan{Markdown: "# Plan\n\n1. Do it\n"}), model.Call(model.ProposePlan{}))
	u.Model.On("Add a second step", model.Call(model.ProposePlan{}))
	u.answer(p, "--text", "Add a second step")
	u.modelGets("Add a second step")
	p.WaitFor(`❯ 1\. `)
	equal(t, "approved with", u.answer(p, "yes").Sent, "2. Yes, manually approve edits")
	p.WaitFor(`manual mode on`)

	u.callsFromWithin(p, func(command string) {
		u.raise(p, "Run the script", model.Call(model.Shell{Command: command}))
		u.answer(p, "yes")
	})
	u.deliver(agent.DeliveryProved, p, "", "send", "/exit", "--raw", "--idle", "--wait")
	u.awaitShell(p)
}

func TestRealCodexIsAnswered(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartCodex(lab.Options{Untrusted: true, Cols: 100, Rows: 30})
	u.answer(p, "yes")
	u.sendHardMessages(p, "\t")
	u.sendWhileItWorks(p)
	u.leavesTheBoxAlone(p)

	touch := func(name string) model.Step {
		return model.Call(model.Shell{Command: "touch ../" + name, Escalate: "May I?"})
	}
	first := u.raise(p, "Make one", touch("one"), touch("two"))
	u.refused(p, "blocked", "send", "hello")
	equal(t, "allowed with", u.answer(p, "yes", "--fingerprint", first.Fingerprint).Sent, "1. Yes, proceed (y)")
	p.WaitFor(`\$ touch \.\./two`)
	u.refused(p, "changed", "answer", "yes", "--fingerprint", first.Fingerprint)
	contains(t, u.answer(p, "no").Sent, "3. No")
	u.raise(p, "Write notes", model.Call(model.Write{Path: lab.Home + "/notes", Content: "a note\n"}))
	u.answer(p, "1")
	u.awaitFile("notes")
	equal(t, "only the allowed command ran", fmt.Sprint(u.Exists("one"), u.Exists("two")), "true false")

	u.callsFromWithin(p, func(command string) {
		u.raise(p, "Run the script", model.Call(model.Shell{Command: command, Escalate: "May I?"}))
		u.answer(p, "yes")
	})

	u.send(p, "/model", "--raw")
	u.answer(p, "esc")
	u.send(p, "/model", "--raw")
	u.answer(p, "1", "--fingerprint", u.answer(p, "2").Next.Fingerprint) // the model, and then its effort
	p.WaitFor(`Model changed`)
	u.send(p, "/plan", "--raw")
	p.WaitFor(`Plan mode`)
	u.raise(p, "Interview me", model.Call(model.Ask{database, payments}), model.Say("<proposed_plan>\n# Orders\n\n- Add a table\n</proposed_plan>"))
	equal(t, "the next question", u.answer(p, "sqlite").Next.Question, payments.Text)
	u.answer(p, "--text", "1. Cash; 日本語")
	u.modelGets("1. Cash; 日本語")
	u.modelGets(`[\"SQLite\"]`)
	p.WaitFor(`Implement this plan`)
	equal(t, "approved with", u.answer(p, "yes").Sent, "1. Yes, implement this plan")
}

// callsFromWithin has the agent try to answer another: as its child, and as one that has left its process tree.
func (u *user) callsFromWithin(p *lab.Pane, run func(command string)) {
	u.t.Helper()
	other := u.fakeOther()
	u.WriteFile("try.sh", fmt.Sprintf(`try() { agentwatch answer %s yes 2>"$HOME/$1.part"; mv "$HOME/$1.part" "$HOME/$1"; }
if [ "$1" ]; then while kill -0 "$1" 2>/dev/null; do sleep 0.05; done; try orphan; exit; fi
try child
sh -c 'setsid sh "$0" $$ >/dev/null 2>&1 </dev/null &' "$0"
until [ -e "$HOME/orphan" ]; do sleep 0.05; done
`, other.ID))
	run("sh " + lab.Home + "/try.sh")
	for _, caller := range []string{"child", "orphan"} {
		u.awaitFile(caller)
		contains(u.t, u.ReadFile(caller), "agents_may.answer is off", "the agent "+u.agentIn(p).Program)
	}
	u.expect(other, agent.Blocked)
	other.Close()
}

// fakeOther is an agent at a dialog, under a name that leaves the real programs on the path.
func (u *user) fakeOther() *lab.Pane {
	u.t.Helper()
	u.WriteFile("other/claude", fakeScript)
	u.WriteFile("other/screen", permissionScreen("rm -rf dist"))
	p := u.Shell(lab.Options{Dir: "other"})
	p.Submit("SCREEN=screen ./claude")
	p.WaitFor(`Do you want`)
	return p
}

func TestAConversationThatClaudeMovesToTheBackgroundStaysOneAgent(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.InstallHooks("claude")
	p := u.StartClaude(lab.Options{})
	u.Must("agentwatch", "daemon", "start")
	u.Model.On("Say hello", model.Say("Hello there."))
	u.send(p, "Say hello")
	p.WaitFor(`Hello there`)
	before := u.await(p, "a finished turn", func(a *agent.Agent) bool { return a.State == agent.Idle && a.SessionID != nil })

	p.Keys("Left")
	p.WaitFor(`moved to the background`)
	u.await(p, "the session of the job", func(a *agent.Agent) bool { return a.SessionID != nil && *a.SessionID != *before.SessionID })
	u.refused(p, "list of sessions", "send", "hello")
	u.WaitUntil("a spare is ready", func() bool { return u.Run("grep", "-rq", `"spare":true`, ".claude/sessions").Code == 0 })
	p.Keys("Escape")
	p.WaitGone(`moved to the background`)
	p.WaitFor(`Hello there`)
	u.WaitUntil("the job knows that it is shown", func() bool {
		return u.Run("sh", "-c", `grep -L unwatched .claude/sessions/*.json | xargs grep -q '"jobId"'`).Code == 0
	})

	u.raise(p, "Make one", model.Call(model.Shell{Command: "mkdir one"}))
	for _, daemon := range []string{"start", "stop"} {
		u.Must("agentwatch", "daemon", daemon)
		equal(t, "id", u.awaitRisk(p, agent.RiskNone).ID, before.ID)
		equal(t, "agents after daemon "+daemon, len(u.status().Agents), 1)
	}
	u.answer(p, "yes")
	u.awaitFile(p.Dir + "/one")
}

func TestAnAnswerTellsARestartFromAnExit(t *testing.T) {
	t.Parallel()
	for then, want := range map[string]string{`claude again`: "the agent has restarted", `true`: "the agent has exited"} {
		u := newUser(t)
		// The launcher starts itself as the agent, which ends at the first key.
		u.WriteFile(lab.Bin+"/claude", `#!/bin/bash
if [ "$1" ]; then printf '\033[H\033[2J%s' "$(cat "$SCREEN")"; read -rsn1 _; exit; fi
claude first; `+then+"; true\n")
		equal(t, "reason", u.answer(u.fakeClaude(permissionScreen("npm test"), lab.Options{}), "yes").Reason, "answered, and "+want)
	}
}
