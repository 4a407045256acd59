package risk

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/text/shell"
)

// leastSeen is how many characters of a clipped command must be in sight to tell it from another.
const leastSeen = 16

// shows reports whether the dialog could be asking about the call.
func (d Dialog) shows(call *agent.Step) bool {
	subject := text.Printed(d.Subject)
	switch {
	case call.Command != "":
		return subject == text.Printed(call.Command) || d.showsPartOf(call.Command) || call.Kind == agent.StepEdit && d.names(call)
	case call.Kind == agent.StepSubagent || subject == "":
		return false // while a subagent asks, the call that started it is pending too
	}
	return d.names(call) || d.showsPartOf(call.URL)
}

// mentions reports whether the dialog has the name of a tool that nothing else is known of. A server's tool is called
// "mcp__server__get_cost", and may be shown as "Get Cost".
func (d Dialog) mentions(call *agent.Step) bool {
	name := letters(call.Tool[strings.LastIndex(call.Tool, "__")+1:])
	return call.Kind == agent.StepOther && call.Command == "" && name != "" && strings.Contains(letters(d.Head), name)
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// showsPartOf reports whether all that a clipped dialog shows is in the text, in that order.
func (d Dialog) showsPartOf(whole string) bool {
	if !d.Clipped {
		return false
	}
	rest, seen := text.Printed(whole), 0
	for _, part := range d.Parts {
		var found bool
		if _, rest, found = strings.Cut(rest, text.Printed(part)); !found {
			return false
		}
		seen += len(text.Printed(part))
	}
	return seen >= leastSeen
}

// names reports whether the subject is the call's file, address or query: bare, or as in "Read(notes.txt)".
func (d Dialog) names(call *agent.Step) bool {
	subject := text.Printed(d.Subject)
	targets := []string{call.URL, call.Query, call.Skill}
	for _, name := range call.Paths {
		targets = append(targets, name, path.Base(name))
	}
	subjects := []string{subject}
	if tool, inner, found := strings.Cut(subject, "("); found && len(letters(tool)) == len(tool) && strings.HasSuffix(inner, ")") {
		subjects = append(subjects, strings.Trim(strings.TrimSuffix(inner, ")"), `"`))
	}
	for _, shown := range subjects {
		resolved := d.absolute(shell.Resolve(text.Printed(call.Dir), shown))
		isShown := func(target string) bool {
			return target != "" && (text.Printed(target) == shown || d.absolute(text.Printed(target)) == resolved)
		}
		if slices.ContainsFunc(targets, isShown) {
			return true
		}
	}
	// One patch may change several files, which are then listed.
	return len(call.Paths) > 1 && call.Kind == agent.StepEdit &&
		!slices.ContainsFunc(call.Paths, func(name string) bool { return !strings.Contains(subject, text.Printed(name)) })
}

func (d Dialog) absolute(name string) string {
	if rest, found := strings.CutPrefix(name, "~/"); found {
		return path.Join(text.Printed(d.Home), rest)
	}
	return name
}

// showsLinesOf reports whether the subject is some whole lines of a command, as when one call runs several commands
// and each is asked about.
func (d Dialog) showsLinesOf(call *agent.Step) bool {
	subject := text.Printed(d.Subject)
	lines := strings.Split(call.Command, "\n")
	for i := range lines {
		lines[i] = text.Printed(lines[i])
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }) // each would be tried from each before it
	for i := 0; i < len(lines) && subject != ""; i++ {
		rest, fits := subject, true
		for j := i; j < len(lines) && fits; j++ {
			if rest, fits = strings.CutPrefix(rest, lines[j]); rest == "" {
				return true
			}
		}
	}
	return false
}

// fitting gives the pending calls that the dialog could be asking about.
func (d Dialog) fitting(pending []Call) []Call {
	shown := keep(pending, func(c Call) bool { return d.shows(c.Step) })
	if len(shown) > 0 || d.Subject != "" {
		return shown
	}
	// The screen names no call. While a subagent asks, the call that started it is pending too.
	calls := keep(pending, func(c Call) bool { return c.Kind != agent.StepSubagent })
	asked := keep(calls, func(c Call) bool { return c.Asked })
	// What fills a clipped dialog is its call, unless that is only its question.
	parts := slices.DeleteFunc(slices.Clone(d.Parts), func(part string) bool { return strings.HasSuffix(part, "?") })
	rest := d.Head
	for _, part := range parts {
		rest = strings.Replace(rest, part, "", 1)
	}
	inSight := keep(calls, func(c Call) bool {
		return d.mentions(c.Step) || c.Subject() != "" && strings.Contains(text.Printed(rest), text.Printed(c.Subject()))
	})
	switch {
	case len(inSight) > 0 && (len(parts) > 0 || len(asked) == 0):
		return inSight
	case len(parts) > 0:
		return nil
	case len(asked) > 0:
		return asked
	}
	return calls
}

// WholeSubject gives the subject as the call has it, or "" if that is not known. That is the only subject of a dialog
// whose screen gives none. And a screen cannot tell a line that fills its row from one that wraps, so its subject may
// have joined two commands into one.
func WholeSubject(d Dialog, pending []Call) string {
	subject := text.Printed(d.Subject)
	fitting := keep(d.fitting(pending), func(c Call) bool { return subject == "" || text.Printed(c.Command) == subject })
	if len(fitting) == 0 || slices.ContainsFunc(fitting, func(c Call) bool { return c.Subject() != fitting[0].Subject() }) {
		return ""
	}
	return strings.TrimSpace(fitting[0].Subject())
}
