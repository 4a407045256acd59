package program

import (
	"agentwatch/internal/program/aider"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/program/cline"
	"agentwatch/internal/program/codex"
	"agentwatch/internal/program/copilot"
	"agentwatch/internal/program/gemini"
	"agentwatch/internal/program/openclaw"
	"agentwatch/internal/program/opencode"
	"agentwatch/internal/program/pi"
	"agentwatch/internal/program/qwen"
	"agentwatch/internal/source/transcript"
)

// Transcripts lists every log format. A file belongs to the first one that recognises it.
var Transcripts = transcript.Formats{
	claude.Transcript,
	codex.Transcript,
	gemini.Transcript, gemini.Document,
	qwen.Transcript,
	copilot.Transcript,
	openclaw.Transcript, openclaw.Database, // before pi, whose format it uses
	pi.Transcript,
	opencode.KiloDatabase, opencode.Database, opencode.Export, opencode.Storage,
	cline.Transcript, cline.Task,
	aider.Transcript,
}
