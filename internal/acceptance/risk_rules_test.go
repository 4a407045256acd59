package acceptance

import (
	"strings"
	"testing"

	"agentwatch/internal/agent"
)

func TestTheUsersRiskRulesApplyWithoutARestart(t *testing.T) {
	t.Parallel()
	const (
		file = ".config/agentwatch/risk-rules/shop.yaml"
		rule = "rules:\n  - program: shopctl\n    command: reindex\n    act: reset\n    default_target: production\n" +
			"    what: the search index\n    hit: shopctl reindex\n    miss: shopctl status\n"
	)
	u := newUser(t)
	u.InstallAgentwatch()
	p := u.puppet("shop", permissionScreen("shopctl reindex"))
	u.Must("agentwatch", "daemon", "start")
	u.awaitRisk(p.Pane, agent.RiskUnknown)

	u.WriteFile(file, rule)
	contains(t, u.awaitRisk(p.Pane, agent.RiskHigh).Dialog.Risk.Summary, "Would reset the search index in production")
	contains(t, u.Agentwatch("doctor").Stdout, "1 risk rule of your own")

	u.WriteFile(file, strings.Replace(rule, "reset", "rest", 1))
	u.awaitRisk(p.Pane, agent.RiskUnknown)
	for _, command := range []string{"status", "doctor", "daemon stop", "status"} {
		if result := u.Agentwatch(strings.Fields(command)...); command != "daemon stop" {
			contains(t, result.Stdout+result.Stderr, `shop.yaml:4: 'act' is "rest"`)
		}
	}

	u.WriteFile(file, rule)
	u.awaitRisk(p.Pane, agent.RiskHigh)
}

func TestADialogsRiskCoversAScriptThatTheAgentWrote(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.puppet("shop", permissionScreen("npm test"))
	u.awaitRisk(p.Pane, agent.RiskUnknown)
	u.WriteFile("shop/old.sh", "rclone purge b2:shop-backups\n")
	u.Must("touch", "-t", "202001010000", "shop/old.sh")
	u.WriteFile("shop/tidy.py", "import shutil, os\nshutil.rmtree(os.path.expanduser('~/precious'))\n")

	p.show(permissionScreen("sh old.sh; python3 tidy.py"))
	equal(t, "summary", u.awaitRisk(p.Pane, agent.RiskHigh).Dialog.Risk.Summary, "Would delete ~/precious, outside the project.")
	p.show(permissionScreen("sh old.sh"))
	u.awaitRisk(p.Pane, agent.RiskUnknown)
}
