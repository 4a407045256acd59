package pi

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program: "pi",
	Logins:  []string{"~/.pi/agent/auth.json"},
}
