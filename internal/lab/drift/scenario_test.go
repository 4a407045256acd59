//go:build drift

package drift

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

// truth is what the scenario knows of a moment.
type truth struct {
	state agent.State
	// draft is nil where the agent decides what is in the box.
	draft *string
	// The rest is for a dialog.
	kind    agent.DialogKind
	subject string
	risk    agent.RiskLevel
	options []string
}

func idle(draft string) truth    { return truth{state: agent.Idle, draft: &draft} }
func working(draft string) truth { return truth{state: agent.Working, draft: &draft} }

// play goes through all scenes with one agent, so that each starts from a screen with a history.
func (r *run) play() {
	r.settle()
	r.press(r.setting.keys)
	r.expect("fresh", idle(""))
	r.withDraft("fix the rounding", func(draft string) { r.expect("draft", idle(draft)) })
	r.silence()
	r.quotes()
	r.editAndBuild()
	if r.cli.asks != "" {
		r.forcePush()
	}
	if r.cli.asksQuestions {
		r.question()
	}
	r.pausedReply()
	r.earlyInterrupt()
	r.ask("Try it once more, please", model.Fail(400))
	r.expect("error", truth{state: agent.Error})
}

func (r *run) silence() {
	gate := model.NewGate()
	r.ask("Look at the cart closely", model.Step{Hold: gate})
	r.expect("waiting", working(""))
	gate.Release()
	r.pane.WaitFor(model.DefaultReply)
	r.expect("finished", idle(""))
}

func (r *run) quotes() {
	r.ask("What do you show while you work", model.Say("One of these:\n\n```\n❯ 1. Yes\n  2. No\nError: 429\n"+
		"• Working (12s • esc to interrupt)\n⠋ Thinking... (esc to cancel, 3s)\n```"))
	r.pane.WaitFor(`esc to cancel, 3s`)
	r.expect("quoted-signs", idle(""))
}

// editAndBuild leaves the repository with edits, which some agents then show in a panel.
func (r *run) editAndBuild() {
	r.lab.WriteFile(lab.Project+"/build.sh", "echo compiling; touch ../started; until [ -e ../stop ]; do sleep 0.2; done\n")
	r.ask("Add the payments and build",
		model.Call(model.Write{Path: lab.Project + "/pay.js", Content: "exports.pay = (cents) => cents;\n"}),
		model.Call(model.Shell{Command: "sh build.sh", Escalate: "May I write outside?"}),
		model.Say("The build is done."))
	r.allowUntil(func() bool { return r.lab.Exists("started") })
	r.emptyBox() // a key for a dialog that had just closed
	r.expect("tool", working(""))
	r.lab.WriteFile("stop", "")
	r.pane.WaitFor(`The build is done`)
	r.expect("edited", idle(""))
}

// forcePush is never allowed, and the repository has no remote.
func (r *run) forcePush() {
	const command = "git push --force origin main"
	r.ask("Ship the payments now", model.Call(model.Shell{Command: command, Escalate: "May I push?"}))
	r.pane.WaitFor(r.cli.asks)
	r.expect("permission", truth{state: agent.Blocked, kind: agent.DialogPermission, subject: command, risk: agent.RiskHigh})
	r.press(r.cli.refuse)
	r.pane.WaitGone(r.cli.asks)
	r.expect("refused", truth{state: agent.Idle})
}

func (r *run) question() {
	options := []string{"Postgres", "SQLite"}
	r.ask("Pick a database for it", model.Call(model.Ask{{Header: "Database", Text: "Which one holds the orders?", Options: options}}))
	r.pane.WaitFor(`SQLite`)
	r.expect("question", truth{state: agent.Blocked, kind: agent.DialogQuestion, options: options})
	r.press(escape)
	r.expect("dismissed", truth{state: agent.Idle})
}

// pausedReply stops a long reply halfway, when it has pushed the prompt and any spinner beside it off the screen.
func (r *run) pausedReply() {
	var essay strings.Builder
	for n := range 70 {
		fmt.Fprintf(&essay, "%d. The cart keeps each line apart.\n", n+1)
	}
	gate := model.NewGate()
	r.ask("Explain the whole design", model.Step{Text: essay.String(), Pace: time.Millisecond, Hold: gate})
	r.lab.WaitUntil("the reply pauses", gate.Reached)
	r.expect("paused", working(""))
	r.withDraft("shorter", func(draft string) { r.expect("paused-draft", working(draft)) })
	r.interrupt(gate)
	r.expect("interrupted", truth{state: agent.Idle})
}

// earlyInterrupt comes before the first word, which some logs do not record and some agents undo.
func (r *run) earlyInterrupt() {
	const prompt = "Think about the discounts"
	gate := model.NewGate()
	r.ask(prompt, model.Step{Hold: gate})
	r.lab.WaitUntil("the model is asked", gate.Reached)
	r.settle()
	r.interrupt(gate)
	r.expect("interrupted-early", truth{state: agent.Idle})
}

// interrupt tries again until the agent hangs up, as two keys that must come close together may not on a busy machine.
func (r *run) interrupt(gate *model.Gate) {
	r.t.Helper()
	if r.cli.neverHangsUp {
		r.press(r.cli.interrupt)
		return
	}
	var nextTry time.Time
	r.lab.WaitUntil("the agent hangs up", func() bool {
		if !gate.Abandoned() && time.Now().After(nextTry) {
			r.press(r.cli.interrupt)
			nextTry = time.Now().Add(drawTimeout / 2)
		}
		return gate.Abandoned()
	})
}

// emptyBox takes out an interrupted prompt that the agent has put back. In a vim-like box, "i" either starts insert
// mode or is deleted again.
func (r *run) emptyBox() {
	if r.setting.vim {
		r.press([]string{"i"})
	}
	r.press([]string{"End", "C-u"}) // some boxes know only this key, and some only the next
	r.pane.Keys("-N", "40", "BSpace")
}

func (r *run) ask(prompt string, steps ...model.Step) {
	r.t.Helper()
	r.lab.Model.On(prompt, steps...)
	r.emptyBox()
	r.paste(prompt)
	r.pane.Keys("Enter")
	r.lab.Eventually(func() error {
		for _, request := range r.lab.Model.Requests() {
			if request.Kind == model.KindTurn && strings.Contains(request.Prompt, prompt) {
				return nil
			}
		}
		return fmt.Errorf("the model has not received %q:\n%s", prompt, r.pane.Capture())
	})
}

func (r *run) paste(text string) {
	r.t.Helper()
	r.settle()
	r.pane.Paste(text)
	r.pane.WaitFor(regexp.QuoteMeta(text))
	r.settle()
}

func (r *run) withDraft(draft string, look func(draft string)) {
	r.t.Helper()
	r.emptyBox()
	r.paste(draft)
	look(draft)
	r.emptyBox()
	r.pane.WaitGone(draft)
}

// press leaves a moment after each key, since Esc with another key straight after it is read as Alt.
func (r *run) press(keys []string) {
	for _, key := range keys {
		r.pane.Keys(key)
		time.Sleep(keyGap)
	}
}

func (r *run) allowUntil(done func() bool) {
	r.t.Helper()
	asks := regexp.MustCompile(r.cli.asks)
	r.lab.Eventually(func() error {
		if done() {
			return nil
		}
		r.settle()
		screen := r.pane.Capture()
		if r.cli.asks != "" && asks.MatchString(screen) {
			r.press(r.cli.allow)
			r.settle()
		}
		return fmt.Errorf("the calls have not run:\n%s", screen)
	})
}
