package gemini

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program:        "gemini",
	Commands:       []string{"gemini"},
	Homes:          []string{".gemini"},
	Logins:         []string{"~/.gemini/oauth_creds.json"},
	Settings:       []string{"/.gemini/settings.json"},
	UnguardedFlags: []string{"--yolo"},
}
