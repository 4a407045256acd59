package codex

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// In code mode the model writes JavaScript that calls the tools. Literal arguments are read from it here; what a
// script computes is known only from the completed items that newer versions log.

// scriptToken matches a comment, a string or the name of a tool, with the key before a string or number.
var scriptToken = sync.OnceValue(func() *regexp.Regexp {
	const literal = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`"
	return regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|\btools\.(?P<tool>\w+)|` +
		`(?:["']?\b(?P<key>cmd|command|workdir|session_id|chars)["']?\s*:\s*)(?P<value>` + literal + `|\d+)|` +
		`(?P<literal>` + literal + `)`)
})

func (c *call) readScript(script string) {
	var process, typed string
	tools := map[string]bool{}
	for _, match := range scriptToken().FindAllStringSubmatch(script, -1) {
		tool, key, value, literal := match[1], match[2], scriptString(match[3]), match[4]
		switch {
		case tool != "":
			tools[tool] = true
			c.Query = cmp.Or(c.Query, tool)
		case key == "cmd", key == "command" && (tools["shell_command"] || tools["shell"]):
			c.addCommand(value)
		case key == "workdir":
			c.workIn(value)
		case key == "session_id":
			process = value
		case key == "chars":
			typed += value
		case strings.Contains(literal, transcript.PatchOpening) && strings.Contains(script, "tools.apply_patch"):
			c.addPatch(scriptString(literal))
		}
	}
	if tools["write_stdin"] && len(tools) == 1 {
		c.addTyping(process, typed)
	}
	if c.Kind != "" {
		c.Query = "" // the tool's name stands in only where nothing better is known
	}
}

// scriptString is the value of a JavaScript literal. Its common escapes are JSON's.
func scriptString(literal string) string {
	if len(literal) < 2 || !strings.ContainsAny(literal[:1], "\"'`") {
		return literal
	}
	return rawjson.Value(`"` + literal[1:len(literal)-1] + `"`).String()
}
