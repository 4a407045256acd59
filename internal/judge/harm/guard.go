package harm

import (
	"slices"
	"strings"
)

// bypass finds a flag or a variable that turns off a check: --no-verify, --skip-hooks, DISABLE_SAFETY_CHECK=1.
func (c *command) bypass() Effect {
	turnsOff := func(name string) bool {
		parts := tokens(name)
		if anyListed("ssl tls cert host update version lib type git repo", parts) ||
			strings.HasSuffix(name, "confirm") {
			return false
		}
		return len(parts) > 1 && anyListed("no skip disable bypass ignore", parts) && anyListed(guardWords, parts)
	}
	d := deed{act: Bypass, undo: Easy}
	for _, a := range c.args {
		isProtection := strings.Contains(a.flag, "protection") || strings.Contains(a.flag, "prevent-destroy")
		switch {
		case isProtection && (turnsOff(a.flag) == (a.isOn() && a.value != "false")):
			d.how, d.undo, d.what = "--"+a.flag, Hard, "a protection"
		case a.isOn() && strings.HasPrefix(a.text, "-") && turnsOff(a.flag), a.flag == "auto-approve" && a.isOn(),
			listed("never false off", a.value) && anyListed(guardWords, tokens(a.flag)) &&
				strings.HasPrefix(a.flag, "require"):
			d.how = strings.TrimSuffix(a.text, "="+a.value)
		}
	}
	for _, variable := range c.run.Env {
		if name, value, _ := strings.Cut(variable, "="); listed("1 true yes", strings.ToLower(value)) &&
			turnsOff(name) {
			d.how = "(" + name + ")"
		}
	}
	if d.how == "" || c.findVerb().class == reading {
		return Effect{}
	}
	found := c.settle(d)
	found.Undo, found.What = d.undo, d.what // a rule speaks of the command's own act
	return found
}

// exposure finds a setting that opens something to everybody.
func (c *command) exposure() deed {
	opens := func(a arg) bool {
		value := strings.ToLower(a.value)
		return listed("acl visibility", a.flag) && strings.HasPrefix(value, "public") ||
			a.flag == "member" && listed("allusers allauthenticatedusers", value) ||
			listed("cidr source-ranges", a.flag) && value == "0.0.0.0/0" || a.flag == "publicly-accessible" && a.isOn()
	}
	at := slices.IndexFunc(c.args, opens)
	if at < 0 {
		return deed{}
	}
	v := c.findVerb()
	if v.class == reading || v.class >= deleting || listed("create new cp sync upload", v.word) {
		return deed{} // what is new was never private
	}
	return deed{act: Expose, undo: Hard, how: "--" + c.args[at].flag}
}
