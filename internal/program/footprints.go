package program

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/program/codex"
	"agentwatch/internal/program/copilot"
	"agentwatch/internal/program/gemini"
	"agentwatch/internal/program/openclaw"
	"agentwatch/internal/program/opencode"
	"agentwatch/internal/program/pi"
	"agentwatch/internal/program/qwen"
)

// Footprints lists what each program keeps on a machine.
var Footprints = []agent.Footprint{
	claude.Footprint, codex.Footprint, gemini.Footprint, qwen.Footprint,
	copilot.Footprint, opencode.Footprint, pi.Footprint, openclaw.Footprint,
}
