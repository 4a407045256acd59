package acceptance

import (
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

func TestWebRunsTheSecurityChecksWhenAsked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Require("curl")
	p := u.fakeClaude(workingScreen, lab.Options{})
	u.sessionFile(u.expect(p, agent.Working).PID, `"status": "busy"`)
	u.WriteFile(claudeLogs+"aaaa.jsonl", claudeRan("rm -rf ~", false, 1))
	u.WriteFile(configFile, "security: false\n")
	contains(t, u.exits(0, "status"), "Security was not checked")
	equal(t, "the mark of that", u.agentIn(p).SecurityNotChecked, true)
	equal(t, "the verdict without them", *u.agentIn(p).Verdict, agent.VerdictOK)

	u.serveWeb("--security --listen 7733")
	bearer := "Authorization: Bearer " + u.Must("agentwatch", "web", "token", "script")
	u.WaitUntil("the page has the finding", func() bool {
		return strings.Contains(u.Must("curl", "-s", "-H", bearer, dashboardURL+"/api/v1/agents"), "dangerous_command")
	})
}
