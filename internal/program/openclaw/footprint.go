package openclaw

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program:       "openclaw",
	Commands:      []string{"openclaw", "clawdbot", "moltbot"},
	Homes:         []string{".openclaw", ".clawdbot", ".moltbot", "clawd"},
	ProjectSkills: true,
	Logins:        []string{"~/.openclaw/credentials"},
	Settings:      []string{"/.openclaw/openclaw.json"},
}
