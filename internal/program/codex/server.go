package codex

import (
	"path"
	"strings"

	"agentwatch/internal/source/proc"
	"agentwatch/internal/text/argv"
)

// AppServer runs the turns of all of a home's panes. It is a child of whichever started first.
var AppServer = &proc.SharedServer{
	Program: "codex",
	Is: func(p *proc.Process) bool {
		return len(p.Args) > 1 && strings.HasPrefix(strings.TrimPrefix(path.Base(p.Args[0]), "."), "codex") &&
			argv.Syntax{}.Parse(p.Args[1:]).Has("app-server")
	},
	SessionVariable: "CODEX_THREAD_ID",
}
