package qwen

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program:        "qwen",
	Commands:       []string{"qwen"},
	Homes:          []string{".qwen"},
	Logins:         []string{"~/.qwen/oauth_creds.json"},
	Settings:       []string{"/.qwen/settings.json"},
	UnguardedFlags: []string{"--yolo"},
}
