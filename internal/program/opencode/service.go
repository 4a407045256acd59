package opencode

import (
	"path"
	"strings"

	"agentwatch/internal/source/proc"
	"agentwatch/internal/text/argv"
)

// Service runs the turns of all panes since opencode 2. It is a child of whichever started first.
var Service = &proc.SharedServer{
	Program: "opencode",
	Is: func(p *proc.Process) bool {
		if len(p.Args) < 2 || !strings.HasPrefix(strings.TrimPrefix(path.Base(p.Args[0]), "."), "opencode") {
			return false
		}
		args := argv.Syntax{}.Parse(p.Args[1:])
		return args.Has("serve") && args.Has("--service")
	},
}
