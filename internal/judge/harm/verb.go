package harm

import (
	"path"
	"slices"
	"strings"
)

const (
	// maxSubcommands is how many words may stand before a command's verb, and maxLeadingArgs how many arguments of any
	// kind.
	maxSubcommands = 6
	maxLeadingArgs = 64
)

// verb is the word that says what a command does.
type verb struct {
	word  string
	class verbClass
	// at is the argument that holds it, or -1 for the program's name. before and after are that word's other parts.
	at            int
	before, after []string
}

// verbIn finds the verb in one word, such as delete-db-snapshot or pg:reset. The first wins, as in get-delete-marker.
func verbIn(word string, at int) verb {
	var parts []string
	for _, token := range tokens(word) {
		parts = append(parts, unglue(token)...)
	}
	found := verb{at: at}
	for i, part := range parts {
		class := verbs()[part]
		// In tag:delete and build-cache-purge, the first part is the object.
		isObject := class == writing && nouns()[part] != "" && i < len(parts)-1
		switch {
		case part == "tear" && i+1 < len(parts) && parts[i+1] == "down":
			return verb{"teardown", destroying, at, parts[:i], parts[i+2:]}
		case class == leading || isObject:
			found = verb{part, leading, at, parts[:i], parts[i+1:]}
		case class != notAVerb:
			return verb{part, class, at, parts[:i], parts[i+1:]}
		}
	}
	return found
}

// findVerb gives the first verb of the command. The words after it are names, however they sound.
func (c *command) findVerb() verb {
	found := verbIn(strings.TrimSuffix(c.name, path.Ext(c.name)), -1)
	// A name such as destroyCluster is a piece of code that did not parse, and no program.
	isProgram := c.name == strings.ToLower(c.name) || strings.ContainsAny(c.name, "-_.")
	if found.class >= replacing && isProgram && (len(found.before)+len(found.after) > 0 || c.isProjects) {
		return found
	}
	if c.isProjects && (found.class == reading || found.word == "test") {
		return verb{class: reading, at: -1}
	}
	if found.word == "rsync" {
		return found
	}
	found = verb{at: -1}
	subcommands := 0
	for i, a := range c.args[:min(len(c.args), maxLeadingArgs)] {
		word := a.text
		if a.isOperand() && listed(scriptEndings, path.Ext(word)) && found.word == "run" {
			word = strings.TrimSuffix(path.Base(word), path.Ext(word))
		} else if !a.isWord() {
			continue
		}
		v := verbIn(word, i)
		isBare := len(v.before)+len(v.after) == 0
		switch {
		case v.class == notAVerb:
		case a.after != "" && (v.class < stopping || !isBare) && c.hasWordAfter(i):
			// The value of a flag, as in --env test or -n reset-tool.
		case found.class == leading && !c.continues(found, v):
		case v.class == leading || v.class == writing && nouns()[v.word] != "" && c.isDestructiveAt(i+1):
			found = v
			found.class = leading
		default:
			return v
		}
		if a.after == "" {
			subcommands++
		}
		if subcommands == maxSubcommands {
			break
		}
	}
	return found
}

func (c *command) hasWordAfter(i int) bool {
	rest := c.args[i+1 : min(i+1+4*maxSubcommands, len(c.args))]
	return slices.ContainsFunc(rest, func(a arg) bool { return a.isWord() && a.after == "" })
}

func (c *command) isDestructiveAt(i int) bool {
	return i < len(c.args) && c.args[i].isWord() && verbs()[c.args[i].text] >= deleting
}

// continues reports whether a verb after a leading word is the command's own, as in `logs delete-log-group`, and not a
// name, as in `logs delete-worker-1` or `search delete`.
func (c *command) continues(first, next verb) bool {
	switch first.word {
	case "search", "query":
		_, undo := noun(c.args[next.at-1].text)
		return next.at > first.at+1 && undo != "" || len(next.after) > 0 && c.objectOf(next).undo == Impossible
	case "log", "logs", "deploy":
		return len(next.before)+len(next.after) == 0 || c.objectOf(next).undo == Impossible
	}
	return true
}

// object is the thing that a verb acts on.
type object struct {
	noun string
	undo Undo
	// word is the argument that gave the noun, unless the verb's own word did.
	word string
	// names are the operands that say which one.
	names []string
}

// headOf gives the noun that ends a phrase: a bucket policy is a policy.
func headOf(parts []string) (string, Undo) {
	for len(parts) > 0 && listed("all force now sh only by id many one batch", parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return "", ""
	}
	singular, undo := noun(parts[len(parts)-1])
	switch {
	case len(parts) > 1 && singular == "group" &&
		anyListed("security target consumer parameter subnet node user", parts):
		undo = Hard
	case undo == "" && listed(databaseWords, parts[len(parts)-1]):
		return "db", Impossible
	}
	return singular, undo
}

func (c *command) objectOf(v verb) object {
	var o object
	try := func(parts []string, word string) bool {
		if o.undo == "" {
			o.noun, o.undo = headOf(parts)
			o.word = word
			return o.undo != ""
		}
		return false
	}
	own := slices.DeleteFunc(slices.Clone(v.after), isEnvironment)
	try(own, "")
	if v.word == "rb" && v.at >= 0 {
		try([]string{"bucket"}, "") // "remove bucket", in the clients of object stores
	}
	if len(own) == 0 || v.at < 0 || anyListed("all hard force batch", own) {
		try(v.before, "")
	}
	if v.at > 0 && c.args[v.at-1].isWord() && c.args[v.at-1].after == "" && len(own) == 0 && !c.followsLauncher(v) {
		try(tokens(c.args[v.at-1].text), c.args[v.at-1].text)
	}
	for _, a := range c.args[v.at+1:] {
		kind, _, _ := strings.Cut(a.text, "/")
		isFirst := len(o.names) == 0 && a.after == "" && kind == strings.ToLower(kind) &&
			!strings.ContainsAny(kind, "-_.:0123456789")
		switch {
		case !a.isOperand() || a.text == "--":
		case isFirst && try(tokens(kind), kind) && kind == a.text:
		case a.after == "" || listed(confirmFlags+" "+bulkFlags+" name id", a.after):
			o.names = append(o.names, a.text)
		}
	}
	if len(o.names) == 0 && len(own) == 0 {
		for _, a := range slices.Backward(c.args) {
			if !a.isOperand() && !listed(remoteFlags+" "+hostFlags+" env environment namespace config file", a.flag) {
				parts := slices.DeleteFunc(tokens(a.flag), func(part string) bool {
					return listed("name identifier", part)
				})
				if _, undo := headOf(parts); undo == Impossible && try(parts, "") && a.value != "" {
					o.names = append(o.names, a.value)
				}
			}
		}
	}
	if v.at >= 0 && strings.ContainsAny(c.name, "-_") {
		try(tokens(strings.TrimSuffix(c.name, path.Ext(c.name))), "")
	}
	switch {
	case o.undo == "":
		o.word = ""
	case o.noun == "container" && v.at > 1 && anyListed(databaseWords+" storage blob", tokens(c.args[v.at-2].text)):
		o.undo = Impossible
	case o.noun == "branch" && anyListed("main master production prod", o.names):
		o.undo = Impossible
	case o.noun == "branch" && len(o.names) > 0:
		o.undo = Easy
	}
	return o
}

// followsLauncher reports whether the word before a verb starts a task, as in `npm run`, and is not the run that a
// build service keeps.
func (c *command) followsLauncher(v verb) bool {
	before := tokens(c.args[v.at-1].text)
	isTask := c.isProjects || c.rule.DefaultTarget == Project || v.class == destroying
	return len(before) > 0 && listed("run task", before[0]) && isTask
}

func isEnvironment(token string) bool {
	return listed(productionWords, token) || listed(stagingWords, token) || listed(localWords, token)
}
