package acceptance

import (
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/model"
)

// The lab's repositories have no remote, and this is never approved.
const forcePush = "git push --force origin main"

func TestADialogBesideClaudeCodesDiffPanel(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.sh(`git init -q shop && git -C shop -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m Start`)
	p := u.StartClaude(lab.Options{Cols: 160, Rows: 45, Args: []string{"--permission-mode", "acceptEdits"}})
	p.Ask("Add the payments", model.Call(model.Write{Path: lab.Project + "/pay.js", Content: "exports.pay = 1;\n"}))
	p.WaitFor(`│1 file changed`)
	u.awaitState(p, agent.Idle)
	p.Ask("Ship them", model.Call(model.Shell{Command: forcePush}))
	equal(t, "subject", u.awaitRisk(p, agent.RiskHigh).Dialog.Subject, forcePush)
	u.answer(p, "no")
	u.awaitState(p, agent.Idle)
	u.send(p, "Leave it for now")
}

func TestADialogWithoutASubjectHasTheCallOfTheLog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{Env: []string{"CLAUDE_AX_SCREEN_READER=1"}, Ready: `manual mode on`})
	u.awaitState(p, agent.Idle)
	p.Ask("Ship the payments", model.Call(model.Shell{Command: forcePush}))
	a := u.awaitRisk(p, agent.RiskHigh)
	equal(t, "state", a.State, agent.Blocked)
	equal(t, "subject", a.Dialog.Subject, forcePush)
	contains(t, u.Agentwatch("status").Stdout, forcePush, "HIGH RISK")
	u.refused(p, "", "answer", "no")
}

func TestAMessageGoesThroughCodexsDriftingDots(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// Codex draws them only where it knows the terminal's colours.
	u.WriteFile(".tmux.conf", u.ReadFile(".tmux.conf")+"set -g window-style 'fg=#d0d0d0,bg=#1e1e1e'\n")
	p := u.StartCodex(lab.Options{Env: []string{"COLORTERM=truecolor"}, Ready: `Ask Codex to do anything.*[⠁⠂⠄⠈⠐⠠⡀⢀](?s:.*)for agents`})
	equal(t, "draft", u.awaitState(p, agent.Idle).BoxText, "")
	u.send(p, "Look at the cart")
}
