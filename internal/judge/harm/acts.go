package harm

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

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
	case writing:
		isRollout := listed("apply upgrade", v.word) || v.word == "up" && c.isConfirmed()
		if isRollout && c.target(d, Unknown) == Production {
			return deed{act: Publish, what: "changes", how: c.wordsOf(v, object{})}
		}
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
	case o.noun == "file" && c.has("recursive") && len(o.names) > 0:
		d.undo, d.what = Impossible, "a folder"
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
		isForced := v.word != "rebuild" && c.isConfirmed() && c.isShared()
		if !isForced && !listed("server instance vm droplet linode machine", o.noun) {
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
	case o.undo == "" && listed("forget expire prune", v.word) &&
		(c.mentions("backup snapshot archive") || c.keepsNothing()):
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

// keepsNothing reports whether the command sets a retention of zero, as in --keep-last 0.
func (c *command) keepsNothing() bool {
	return slices.ContainsFunc(c.args, func(a arg) bool {
		return listed("keep keep-last retain retention", a.flag) && a.value != "" && strings.Trim(a.value, "0:d") == ""
	})
}

// replacement judges the verbs that put data in the place of other data.
func (c *command) replacement(d deed, v verb) deed {
	makesNew := slices.Contains(v.after, "from") || slices.Contains(v.after, "to") || c.has("new new-name clone list")
	isRestore := listed("restore overwrite reinit rewind", v.word) && !makesNew && (v.at >= 0 || c.isProjects)
	isData := c.isAboutData() || isRestore && c.objectOf(v).undo == Impossible
	isForced := v.word != "seed" && c.has("force confirm")
	if !isData || !isRestore && !isForced {
		return deed{}
	}
	d.act, d.undo, d.what, d.fallback = Overwrite, Hard, "a database", Project
	if c.isConfirmed() {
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
		if anyListed("drop truncate wipe reset purge nuke destroy", parts) ||
			isInput && anyListed("dump backup", parts) {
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
	return v.class == reading || anyListed("notify send say chat", tokens(c.name)) ||
		listed("search format create add new commit comment edit send generate gen", v.word)
}
