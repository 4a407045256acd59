package program

import (
	"os"
	"slices"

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

// FolderVariables names the variables that move an agent's files.
func FolderVariables() []string { return variablesAskedBy(Transcripts) }

// VariablesOf names the variables that move one program's logs.
func VariablesOf(name string) []string { return variablesAskedBy(Transcripts.Of(name)) }

// variablesAskedBy asks the readers, so that no list can fall behind.
func variablesAskedBy(formats transcript.Formats) (names []string) {
	formats.Find(transcript.Places{Home: os.DevNull, Getenv: func(name string) string {
		names = append(names, name)
		return ""
	}})
	slices.Sort(names)
	return slices.Compact(names)
}

// Homes lists the programs of which a person may have several accounts, each in a folder of its own.
var Homes = []*transcript.Home{
	claude.Home, codex.Home, gemini.Home, qwen.Home, copilot.Home, pi.Home, cline.Home,
	opencode.Home, opencode.KiloHome, openclaw.Home,
}

// HomeOf gives a program's entry in Homes, or nil.
func HomeOf(name string) *transcript.Home {
	if i := slices.IndexFunc(Homes, func(home *transcript.Home) bool { return home.Program == name }); i >= 0 {
		return Homes[i]
	}
	return nil
}

// Forks are the folders of other programs that log in the format of one of ours. They are no accounts of it.
var Forks = []string{
	"code", "coder", "codebuddy", "factory", "iflow", "llxprt", "neovate", "omp", "openclaude", "qoder", "qoderwork",
	"workbuddy", "interpreter", "openinterpreter", "grok", "kimi",
}
