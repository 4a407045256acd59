package claude

import "agentwatch/internal/agent"

// Footprint is what the security checks know of the program.
var Footprint = agent.Footprint{
	Program:           "claude",
	Commands:          []string{"claude"},
	Homes:             []string{".claude"},
	Logins:            []string{"~/.claude/.credentials.json"},
	Settings:          []string{"/.claude/settings.json", "/.claude/settings.local.json"},
	UnguardedFlags:    []string{"--dangerously-skip-permissions"},
	UnguardedSettings: []string{"bypassPermissions", `"Bash(*)"`, "disableAllHooks"},
}
