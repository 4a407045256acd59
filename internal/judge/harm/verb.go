package harm

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const (
	// maxSubcommands is how many words may stand before a command's verb, and maxLeadingArgs how many arguments of any
	// kind.
	maxSubcommands = 6
	maxLeadingArgs = 64
	// maxHarmfulFlags is how many flags of one command are tried as its verb.
	maxHarmfulFlags = 8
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
	if found.class >= replacing && (len(found.before)+len(found.after) > 0 || c.isProjects) {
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
	case len(parts) > 1 && singular == "group" && anyListed("security target consumer parameter subnet node user", parts):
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
	own := slices.DeleteFunc(slices.Clone(v.after), func(part string) bool { return isEnvironment(part) })
	try(own, "")
	if len(own) == 0 || v.at < 0 || anyListed("all hard force batch", own) {
		try(v.before, "")
	}
	if v.at > 0 && c.args[v.at-1].isWord() && c.args[v.at-1].after == "" && len(own) == 0 && !c.followsLauncher(v) {
		try(tokens(c.args[v.at-1].text), c.args[v.at-1].text)
	}
	for _, a := range c.args[v.at+1:] {
		kind, _, _ := strings.Cut(a.text, "/")
		isFirst := len(o.names) == 0 && a.after == "" && kind == strings.ToLower(kind) && !strings.ContainsAny(kind, "-_.:0123456789")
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
				parts := slices.DeleteFunc(tokens(a.flag), func(part string) bool { return listed("name identifier", part) })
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
	case o.noun == "container" && v.at > 1 && listed("storage blob", c.args[v.at-2].text):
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

// byVerb reads a command as a verb and its object.
func (c *command) byVerb() deed {
	v := c.findVerb()
	if v.class == reading {
		return deed{}
	}
	if flagged := c.byFlag(v); flagged.act != "" && v.class < resetting {
		return flagged
	}
	o := c.objectOf(v)
	d := deed{what: withArticle(o.noun), how: c.wordsOf(v, o)}
	switch v.class {
	case deleting, destroying:
		return c.deletion(d, v, o)
	case resetting:
		return c.reset(d, v, o)
	case replacing:
		return c.replacement(d, v)
	case stopping:
		if o.undo != Easy && c.isShared() {
			return deed{act: Stop, undo: Easy, what: d.what, how: d.how}
		}
	case publishing:
		return deed{act: Publish, how: d.how}
	case leading:
		if listed("deploy release", v.word) && c.target(d, Unknown) == Production {
			return deed{act: Publish, how: d.how}
		}
	}
	return deed{}
}

func (c *command) isShared() bool {
	target := c.target(deed{}, Unknown)
	return target == Production || target == Remote
}

// wordsOf gives the verb and its noun as they were typed. Other arguments may be secrets.
func (c *command) wordsOf(v verb, o object) string {
	if v.at < 0 || v.class == notAVerb {
		return ""
	}
	word, _, _ := strings.Cut(c.args[v.at].text, "=")
	if v.at > 0 && c.args[v.at-1].text == o.word {
		return o.word + " " + word
	}
	return strings.TrimSpace(word + " " + o.word)
}

func (c *command) deletion(d deed, v verb, o object) deed {
	d.act, d.undo = Delete, o.undo
	isFinal := v.class == destroying || c.has("purge permanent permanently")
	location, isLocation := lastLocation(o.names)
	switch {
	case o.undo == Easy && !isLocation && !c.has("permanent permanently"):
	case isLocation && !isFinal && !c.isBulk() && path.Ext(location.path) != "":
		d.undo, d.what = Easy, "a file"
		if anyListed("backup backups archive archives snapshots", tokens(location.host+"/"+location.path)) {
			d.undo = Impossible
		}
	case isLocation, isFinal, c.isBulk() || anyListed("all batch objects blobs", v.after) || v.word == "deleteall":
		d.undo = Impossible
	case o.undo == "" && strings.HasPrefix(v.word, "del") && c.isConfirmed():
		d.undo = Impossible
	case o.undo == "":
		d.undo = Hard
	}
	if len(o.names) > 0 && !slices.ContainsFunc(o.names, func(name string) bool { return !isScratchName(name) }) {
		d.undo = Easy
	}
	if listed(databaseNouns, o.noun) && len(o.names) == 0 && !c.hasValueFlag() {
		d.fallback = Project // the database that the project's own settings name
	}
	return d
}

// hasValueFlag reports whether a flag may name an object.
func (c *command) hasValueFlag() bool {
	return slices.ContainsFunc(c.args, func(a arg) bool { return a.value != "" && !listed(confirmFlags, a.flag) })
}

func isScratchName(name string) bool {
	return anyListed(scratchWords, tokens(name))
}

// reset judges the verbs that are harmless on most things: clean, clear, prune, rollback.
func (c *command) reset(d deed, v verb, o object) deed {
	d.act, d.undo, d.fallback = Reset, Impossible, Unknown
	isStrong := listed("reset flush empty fresh format reinitialize", v.word)
	isStepBack := listed("rollback down downgrade undo revert refresh rebuild recreate", v.word)
	switch {
	case o.undo == Easy, len(o.names) == 1 && isScratchName(o.names[0]), o.undo == Hard && !isStrong:
		return deed{}
	case v.word == "disable":
		if o.undo != Impossible || !c.isShared() {
			return deed{}
		}
		d.act, d.undo = Stop, Hard
	case listed(databaseNouns, o.noun) && (!isStepBack || o.noun != "index"), o.undo == "" && c.isAboutData():
		d.what = cmp.Or(d.what, "a database")
		if isStepBack || len(o.names) == 0 {
			d.fallback = Project
		} else if isStrong || c.isConfirmed() {
			d.fallback = Outside
		}
	case listed("rebuild reinstall reimage", v.word):
		if !listed("server instance vm droplet linode machine", o.noun) {
			return deed{}
		}
		d.act, d.fallback = Overwrite, Outside
	case v.word == "down" && c.isConfirmed() && c.isShared():
		d.act, d.undo = Delete, Hard
	case isStepBack && !c.has("volumes"):
		return deed{}
	case o.undo == Impossible && !listed("app application project site environment workspace state server", o.noun):
		if isStrong || c.isConfirmed() || c.isBulk() || listed("backup snapshot archive queue", o.noun) {
			d.fallback = Outside
		}
	case o.undo == "" && listed("forget expire prune", v.word) && c.mentions("backup snapshot archive"):
		d.what, d.fallback = "backups", Outside
	case isStrong && v.word != "format" && c.isShared(), c.isConfirmed() && c.isShared():
		if !c.isConfirmed() && (v.word != "reset" || o.undo == Hard) {
			d.undo = Hard
		}
	case v.word == "reset" && o.undo == "" && c.isConfirmed():
	default:
		return deed{}
	}
	if listed("clean cleanup clear prune flush empty expire forget trim", v.word) {
		d.act = Delete
	}
	return d
}

// replacement judges the verbs that put data in the place of other data.
func (c *command) replacement(d deed, v verb) deed {
	makesNew := slices.Contains(v.after, "from") || slices.Contains(v.after, "to") || c.has("new new-name clone list")
	isRestore := listed("restore overwrite reinit rewind", v.word) && !makesNew && (v.at >= 0 || c.isProjects)
	if !c.isAboutData() && !(isRestore && c.objectOf(v).undo == Impossible) || !isRestore && (v.word == "seed" || !c.has("force confirm")) {
		return deed{}
	}
	d.act, d.undo, d.what, d.fallback = Overwrite, Hard, "a database", Project
	if c.isConfirmed() {
		d.undo = Impossible
	}
	return d
}

// byFlag reads the flags that destroy: --delete, --drop-existing, --accept-data-loss.
func (c *command) byFlag(v verb) deed {
	tried := 0
	for i, a := range c.args {
		parts := tokens(a.flag)
		if !a.isOn() || len(parts) == 0 || listed("no skip keep without dont if on ignore prevent enable disable", parts[0]) {
			continue
		}
		how := strings.TrimSpace(c.wordsOf(v, object{}) + " " + strings.TrimSuffix(a.text, "="+a.value))
		at := slices.IndexFunc(parts, func(part string) bool { return listed(harmfulFlagWords, part) })
		switch {
		case strings.Contains(a.flag, "data-loss") || strings.Contains(a.flag, "dataloss") || slices.Contains(parts, "destructive"):
			return deed{act: Overwrite, undo: Impossible, what: "a database", how: how, fallback: Project}
		case a.flag == "state" && a.value == "absent":
			if !c.isShared() {
				return deed{}
			}
			return deed{act: Delete, undo: Hard, how: how}
		case listed("sync mirror rsync", v.word) && (at >= 0 || a.text == "-d"):
			return c.mirror(how)
		case at < 0 && !listed("-rm -rmr", a.text) || !strings.HasPrefix(a.text, "-"):
		case tried < maxHarmfulFlags:
			tried++
			if d := c.flagAsVerb(v, verbIn(a.flag, i), how); d.act != "" {
				return d
			}
		}
	}
	return deed{}
}

func (c *command) flagAsVerb(main, flag verb, how string) deed {
	o := c.objectOf(flag)
	d := deed{what: withArticle(o.noun), how: how}
	_, ownNoun := headOf(flag.after)
	isOnlyVerb := main.class == notAVerb && (len(flag.after) == 0 || ownNoun != "" || flag.after[0] == "all")
	switch {
	case ownNoun == Easy:
	case isOnlyVerb && flag.class >= deleting && (o.undo != "" || c.isShared() || listed("rm rmr nuke destroy wipe", flag.word)):
		return c.deletion(d, flag, o)
	case isOnlyVerb && flag.class == resetting && o.undo != "" && flag.word != "clean":
		return c.reset(d, flag, o)
	case ownNoun == Impossible, slices.Contains(flag.after, "all") && main.class == replacing,
		len(flag.after) == 0 && c.isAboutData() && main.word != "build",
		ownNoun == "" && flag.class == destroying && c.isAboutData(),
		len(flag.after) == 0 && main.class == replacing && main.word != "push" && flag.word != "overwrite":
		return deed{act: Overwrite, undo: Impossible, how: how, fallback: Project}
	}
	return deed{}
}

// mirror judges a sync that deletes what its source lacks. From build output that is a usual way to deploy.
func (c *command) mirror(how string) deed {
	var ends []string
	for _, a := range c.args {
		if _, isLocation := parseLocation(a.text); a.isOperand() && !listed(textFlags, a.after) &&
			(isLocation || strings.ContainsAny(a.text, "/.") || a.after == "" || listed("d delete remove r", a.after)) && verbs()[a.text] != writing {
			ends = append(ends, a.text)
		}
	}
	if len(ends) < 2 {
		return deed{}
	}
	source, destination := tokens(ends[len(ends)-2]), ends[len(ends)-1]
	d := deed{act: Delete, undo: Hard, what: "the files that the source lacks", how: how, subject: []string{destination}}
	const keptWords = "backup backups upload uploads data media archive archives photos documents"
	switch {
	case anyListed("empty nothing blank", source):
		d.undo = Impossible
	case (len(source) == 0 || anyListed(buildWords, source)) && !anyListed(keptWords, tokens(destination)):
		d.undo = Easy
	case anyListed(keptWords, tokens(destination)):
		d.undo = Impossible
	}
	return d
}

// byFileName reads the name of a file of queries that the command is fed, whose text is not known.
func (c *command) byFileName() deed {
	for _, name := range c.files() {
		parts := tokens(path.Base(name))
		if !slices.Contains(parts, "sql") || c.Written != nil && c.Written(c.run, name) != "" || c.takesText() {
			continue
		}
		isInput := len(c.run.Reads)+len(c.run.Piped) > 0
		if anyListed("drop truncate wipe reset purge nuke destroy", parts) || isInput && anyListed("dump backup", parts) {
			return deed{act: Overwrite, undo: Hard, what: "a database", fallback: Project}
		}
	}
	return deed{}
}

// takesText reports whether the command's verb says that its arguments are only looked at or stored.
func (c *command) takesText() bool {
	v := c.findVerb()
	if v.at >= 0 && v.class != notAVerb && c.args[v.at].after != "" {
		return false
	}
	return v.class == reading || anyListed("notify send say chat", tokens(c.name)) || listed("search format create add new commit comment edit send generate gen", v.word)
}
