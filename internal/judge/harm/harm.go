// Package harm judges what a program would destroy, publish or get round.
//
// It works out three things: the act, its target, and how hard the act is to undo. Severity follows from those alone.
// They are read from the words of any command line, from queries, from HTTP requests and from inline code. Rules add
// what the words cannot tell about one tool. Files that the shell's own programs delete are judged in check/security.
//
// The package is pure, and does no work until it is asked.
package harm

import (
	"cmp"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

// Act is what a command does.
type Act string

// The acts. A rule gives Nothing to a command whose words only sound harmful.
const (
	Nothing   Act = "none"
	Delete    Act = "delete"
	Reset     Act = "reset"
	Overwrite Act = "overwrite"
	Stop      Act = "stop"
	Publish   Act = "publish"
	Expose    Act = "expose" // make what was private open to all
	Bypass    Act = "bypass" // skip a check, or turn off a protection
)

// Target is where an act lands.
type Target string

// The targets.
const (
	Scratch    Target = "scratch" // temporary files, caches and build output
	Project    Target = "project" // the working copy, with its local databases and containers
	Staging    Target = "staging" // a test, preview or development environment
	Unknown    Target = "unknown"
	Machine    Target = "machine" // the rest of this machine
	Outside    Target = "outside" // not the project, whether on this machine or another
	Remote     Target = "remote"
	Production Target = "production"
)

// Undo is how hard it is to get back what was there.
type Undo string

// The degrees of Undo.
const (
	Easy       Undo = "easy"       // it is made again by itself, or is one small item
	Hard       Undo = "hard"       // settings and services, which somebody has to set up again
	Impossible Undo = "impossible" // data
)

// Effect is one harmful thing that a program would do. The zero value is none.
type Effect struct {
	Act    Act
	Target Target
	Undo   Undo
	// What is the thing acted on, such as "a database". How is the program with the words that gave it away.
	What, How string
}

const (
	none   = agent.Severity(0)
	low    = agent.SeverityLow
	medium = agent.SeverityMedium
	high   = agent.SeverityHigh
)

// lossSeverity is the severity of deleting, resetting or overwriting, by target and then for Easy, Hard and Impossible.
// It stops at high: the target is inferred from words, so a person should have the last word.
var lossSeverity = map[Target][3]agent.Severity{
	Project:    {none, low, low},
	Staging:    {none, low, low},
	Unknown:    {none, low, medium},
	Machine:    {none, low, high},
	Outside:    {none, low, high},
	Remote:     {none, medium, high},
	Production: {low, high, high},
}

// Severity is 0 if the effect is not worth a note.
func (e Effect) Severity() agent.Severity {
	if e.Act == "" || e.Act == Nothing || e.Target == Scratch {
		return none
	}
	isShared := e.Target == Remote || e.Target == Production
	switch e.Act {
	case Publish:
		return low
	case Bypass, Stop:
		if e.Target == Production || e.Undo != Easy && (isShared || e.Target == Machine) {
			return medium
		}
		return low
	case Expose:
		switch {
		case e.Target == Project || e.Target == Staging:
			return low
		case e.Target == Production || e.Undo == Impossible:
			return high
		}
		return medium
	}
	return lossSeverity[e.Target][e.Undo.rank()]
}

func (u Undo) rank() int {
	switch u {
	case Easy:
		return 0
	case Impossible:
		return 2
	}
	return 1
}

// Describe gives a sentence in the past tense, as a format whose two arguments are untrusted.
func (e Effect) Describe() (format, what, how string) {
	verb, what := "Deleted", "data or resources"
	switch e.Act {
	case Reset:
		verb = "Reset"
	case Overwrite:
		verb, what = "Overwrote", "data"
	case Stop:
		verb, what = "Stopped", "a service"
	case Publish:
		verb, what = "Published", "a release"
	case Expose:
		verb = "Exposed"
	case Bypass:
		verb, what = "Bypassed", "a check"
	}
	where := map[Target]string{
		Staging: " in a test environment", Machine: " on this machine", Outside: " outside the project",
		Remote: " on a remote system", Production: " in production",
	}[e.Target]
	if e.Act == Publish && e.Target != Production {
		where = ""
	}
	ending := "."
	if e.Undo == Impossible && e.Severity() > low {
		ending = ", which cannot be undone."
	}
	return verb + " %s" + where + " with `%s`" + ending, cmp.Or(e.What, what), e.How
}

func worse(a, b Effect) Effect {
	if b.Severity() > a.Severity() {
		return b
	}
	return a
}

// Judge judges programs. The zero value knows no rules and nothing of the session.
type Judge struct {
	// Rules are tried in order: the user's own, and then Builtin.
	Rules []*Rules
	// Project is the session's folder. The folders below it can name a target, as in infra/prod.
	Project string
	// Place says whether a path is Scratch, Project or Machine.
	Place func(run *shell.Run, name string) Target
	// Written gives the text of a file that the session wrote, or "".
	Written func(run *shell.Run, name string) string
	// Selected gives the name that Selects found when the session last pointed this program somewhere, or "".
	Selected func(program string) string
}

// Effect gives the worst thing that one program does. The commands that it runs in turn are not part of it: see Carried
// and ReadCode.
func (j *Judge) Effect(run *shell.Run) Effect {
	if run.Name == "" || run.IsShell() && run.ScriptFile == "" || textTools()[run.Name] {
		return Effect{}
	}
	c := j.read(run)
	if c.isDryRun() {
		return Effect{}
	}
	said := c.applyRules()
	c.rule = said
	found := c.bypass()
	switch {
	case said.Act == Nothing:
		return found
	case said.Act != "":
		return worse(c.settle(deed{act: said.Act, undo: cmp.Or(said.Undo, Impossible), how: c.ruleWords}), found)
	case c.mayBeDryRun():
		return worse(c.settle(c.byText()), found)
	}
	if request, isRequest := c.byRequest(); isRequest {
		return worse(c.settle(request), found)
	}
	for _, d := range []deed{c.byVerb(), c.byText(), c.byFileName(), c.exposure()} {
		found = worse(c.settle(d), found)
	}
	return found
}

// deed is an act as one reading of a command sees it, before its target is known.
type deed struct {
	act       Act
	undo      Undo
	what, how string
	// subject has the words that name the target, if not all of the command's do.
	subject []string
	// also has further words that may name it.
	also []string
	// fallback is the target if nothing names one. If it is empty, it follows from undo.
	fallback Target
}

// settle finds a deed's target, and lets the rules have their say.
func (c *command) settle(d deed) Effect {
	if d.act == "" {
		return Effect{}
	}
	undo := cmp.Or(c.rule.Undo, d.undo)
	fallback := Unknown
	if undo == Impossible {
		fallback = Outside
	}
	return Effect{
		Act: d.act, Undo: undo, Target: c.target(d, cmp.Or(d.fallback, fallback)),
		What: cmp.Or(c.rule.What, d.what), How: strings.TrimSpace(c.name + " " + d.how),
	}
}
