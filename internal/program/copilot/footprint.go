package copilot

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program: "copilot",
	Logins:  []string{"~/.config/github-copilot/apps.json"},
}
