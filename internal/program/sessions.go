package program

import (
	"agentwatch/internal/program/claude"
	"agentwatch/internal/program/cline"
	"agentwatch/internal/program/codex"
	"agentwatch/internal/program/copilot"
	"agentwatch/internal/program/opencode"
	"agentwatch/internal/program/qwen"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/session"
)

// Sessions lists the programs whose files tell something about a running agent.
var Sessions = map[string]session.Reader{
	"claude":   claude.ReadSession,
	"cline":    cline.ReadSession,
	"codex":    codex.ReadSession,
	"copilot":  copilot.ReadSession,
	"opencode": opencode.ReadSession,
	"qwen":     qwen.ReadSession,
}

// SharedServers lists the programs whose agents need not be the parents of their commands.
var SharedServers = []*proc.SharedServer{codex.AppServer, opencode.Service}

// Queues lists the programs that take a message without keys.
var Queues = map[string]*session.Queue{"codex": codex.Queue}
