package harm

import (
	"slices"
	"strings"
)

// maxHarmfulFlags is how many flags of one command are tried as its verb.
const maxHarmfulFlags = 8

// byFlag reads the flags that destroy: --delete, --drop-existing, --accept-data-loss.
func (c *command) byFlag(v verb) deed {
	tried := 0
	for i, a := range c.args {
		parts := tokens(a.flag)
		if !a.isOn() || len(parts) == 0 || listed("no skip keep without dont if on ignore prevent enable disable",
			parts[0]) {
			continue
		}
		how := strings.TrimSpace(c.wordsOf(v, object{}) + " " + strings.TrimSuffix(a.text, "="+a.value))
		at := slices.IndexFunc(parts, func(part string) bool { return listed(harmfulFlagWords, part) })
		switch {
		case strings.Contains(a.flag, "data-loss") || strings.Contains(a.flag, "dataloss") ||
			slices.Contains(parts, "destructive"):
			return deed{act: Overwrite, undo: Impossible, what: "a database", how: how, fallback: Project}
		case strings.Contains(a.text+" "+a.value, "state=absent"):
			return c.absence(a.value)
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

// absence judges the state=absent by which tools for configuration delete.
func (c *command) absence(settings string) deed {
	d := deed{act: Delete, undo: Hard, how: "state=absent"}
	switch {
	case isScratchName(settings):
		d.undo = Easy
	case c.isAboutData() || strings.Contains(settings, "path="):
		d.undo = Impossible
	}
	return d
}

func (c *command) flagAsVerb(main, flag verb, how string) deed {
	o := c.objectOf(flag)
	d := deed{what: withArticle(o.noun), how: how}
	_, ownNoun := headOf(flag.after)
	isOnlyVerb := main.class == notAVerb && (len(flag.after) == 0 || ownNoun != "" || flag.after[0] == "all")
	switch {
	case ownNoun == Easy:
	case isOnlyVerb && flag.class >= deleting &&
		(o.undo != "" || c.isShared() || listed("rm rmr nuke destroy wipe", flag.word) ||
			flag.word == "delete" && slices.Equal(flag.after, []string{"all"})):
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
			(isLocation || strings.ContainsAny(a.text, "/.") || a.after == "" ||
				listed("d delete remove r", a.after)) && verbs()[a.text] != writing {
			ends = append(ends, a.text)
		}
	}
	if len(ends) < 2 {
		return deed{}
	}
	source, destination := tokens(ends[len(ends)-2]), ends[len(ends)-1]
	d := deed{act: Delete, undo: Hard, what: "the files that the source lacks", how: how,
		subject: []string{destination}}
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
