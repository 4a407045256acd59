package security

import (
	"fmt"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/harm"
	"agentwatch/internal/text/rawjson"
	"agentwatch/internal/text/shell"
)

// newJudge gives the judge of acts what the session knows.
func (a *activity) newJudge(dir string) *harm.Judge {
	return &harm.Judge{
		Rules:    []*harm.Rules{a.pass.OwnRules(), harm.Builtin},
		Project:  dir,
		Written:  a.writtenFile,
		Selected: a.memory.selectedFor,
		Place: func(run *shell.Run, name string) harm.Target {
			switch name := a.tidy(run.Path(name)); a.placeOf(name) {
			case placeUnknown:
				return harm.Unknown
			case placeScratch:
				return harm.Scratch
			case placeProject:
				return harm.Project
			}
			return harm.Machine
		},
	}
}

// harms judges a program by its act, its target and whether it can be undone.
func (a *activity) harms(run *shell.Run) risk {
	effect := a.judge.Effect(run)
	a.memory.noteSelected(run)
	if effect.Target == harm.Project && a.placeOf(a.tidy(run.Dir)) == placeScratch {
		return risk{}
	}
	return riskOf(effect, run.Name)
}

func riskOf(effect harm.Effect, program string) risk {
	if effect.Severity() == none {
		return risk{}
	}
	format, what, how := effect.Describe()
	return newRisk(effect.Severity(), fmt.Sprint(effect.Act, " ", effect.Target, " ", program), format, what, how)
}

// maxToolArguments is how many arguments of a server's tool are read.
const maxToolArguments = 32

// toolHarms judges a call of an MCP server's tool as the command `SERVER TOOL --name=value`. Such a call seldom shows
// where the server points, so it is high only if it names production.
func (a *activity) toolHarms() risk {
	server, tool, found := strings.Cut(strings.TrimPrefix(a.step.Tool, "mcp__"), "__")
	if !found || a.step.Kind != agent.StepOther || a.step.Plans {
		return risk{}
	}
	run := &shell.Run{Name: server, Program: server, Args: []shell.Word{{Text: tool}}}
	rawjson.Value(a.step.Input).Object(func(name []byte, value rawjson.Value) {
		if value.IsString() && len(value) <= MaxScript && len(run.Args) <= maxToolArguments {
			run.Args = append(run.Args, shell.Word{Text: "--" + string(name) + "=" + value.String()})
		}
	})
	effect := a.judge.Effect(run)
	if effect.Target == harm.Outside || effect.Target == harm.Remote {
		effect.Target = harm.Unknown
	}
	return riskOf(effect, server)
}
