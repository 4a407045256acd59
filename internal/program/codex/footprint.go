package codex

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program:           "codex",
	Commands:          []string{"codex"},
	Homes:             []string{".codex", ".agents"},
	Logins:            []string{"~/.codex/auth.json"},
	Settings:          []string{"/.codex/config.toml"},
	UnguardedFlags:    []string{"--dangerously-bypass-approvals-and-sandbox", "--yolo"},
	UnguardedSettings: []string{"danger-full-access"},
}
