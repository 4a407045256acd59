package program

import (
	"agentwatch/internal/program/aider"
	"agentwatch/internal/program/openclaw"
	"agentwatch/internal/program/opencode"
	"agentwatch/internal/source/transcript"
)

// Exporters has the formats in which a session is not one file: it shares a database or a file with others, or is
// spread over many.
var Exporters = map[*transcript.Format]transcript.Exporter{
	opencode.Database:     {Extension: ".json", Write: opencode.ExportFromDatabase},
	opencode.KiloDatabase: {Extension: ".json", Write: opencode.ExportFromDatabase},
	opencode.Storage:      {Extension: ".json", Write: opencode.ExportFromStorage},
	openclaw.Database:     {Extension: ".jsonl", Write: openclaw.ExportFromDatabase},
	aider.Transcript:      {Extension: ".md", Write: aider.ExportSession},
}
