package program

import (
	"time"

	"agentwatch/internal/program/agy"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/program/codex"
	"agentwatch/internal/program/gemini"
	"agentwatch/internal/source/hook"
)

// Hooks lists the programs that have hooks.
var Hooks = []*hook.Dialect{claude.Hooks, codex.Hooks, gemini.Hooks, agy.Hooks}

// HooksOf gives the hooks of a program, or nil if it has none.
func HooksOf(name string) *hook.Dialect {
	for _, dialect := range Hooks {
		if dialect.Program == name {
			return dialect
		}
	}
	return nil
}

// ReadStatusLine reads the input of `agentwatch statusline`, from the one program that has such a line.
func ReadStatusLine(input []byte, now time.Time) hook.StatusLine {
	return claude.ReadStatusLine(input, now)
}
