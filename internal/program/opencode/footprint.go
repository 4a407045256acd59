package opencode

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program: "opencode",
	Logins:  []string{"~/.local/share/opencode/auth.json"},
}
