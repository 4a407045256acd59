package harm

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

const domainEndings = ".com .net .org .io .internal"

// location is an address such as s3://bucket/key, b2:bucket or host:5432.
type location struct{ scheme, host, path string }

func parseLocation(word string) (location, bool) {
	if len(word) > maxWord || strings.ContainsAny(word, " \n") {
		return location{}, false
	}
	if scheme, rest, found := strings.Cut(word, "://"); found {
		host, rest, _ := strings.Cut(rest, "/")
		return location{scheme, host[strings.LastIndexByte(host, '@')+1:], rest}, true
	}
	before, after, found := strings.Cut(word, ":")
	if !found || before == "" || strings.Contains(before, "/") {
		return location{}, false
	}
	port, rest, _ := strings.Cut(after, "/")
	switch host := before[strings.LastIndexByte(before, '@')+1:]; {
	case port != "" && strings.Trim(port, "0123456789") == "" && (len(port) > 1 && len(port) < 6):
		return location{host: host + ":" + port, path: rest}, true
	case strings.Contains(after, "/") || after == "":
		return location{host: host, path: after}, true
	}
	return location{}, false
}

func lastLocation(words []string) (location, bool) {
	for _, word := range slices.Backward(words) {
		if found, isLocation := parseLocation(word); isLocation && found.scheme != "file" {
			return found, true
		}
	}
	return location{}, false
}

// clues are what a command's words say of its target.
type clues struct {
	production, staging bool
	// lastIsProduction says which of the two was named last.
	lastIsProduction bool
	local, remote    bool
	// hidden is set if an address is in a variable whose value is not known.
	hidden bool
	// file is a database that is a file.
	file string
}

// readName notes the environment in a name. One that has both, such as prod-copy or pre-prod, is not production.
func (k *clues) readName(name string) {
	parts := tokens(name)
	isProduction := anyListed(productionWords, parts)
	switch {
	case anyListed(localWords, parts) && !isProduction:
		k.local = true
	case anyListed(stagingWords, parts), slices.Contains(parts, "pr") && strings.ContainsAny(name, "0123456789"),
		isProduction && anyListed("non pre copy clone local restore fake mock", parts):
		k.staging, k.lastIsProduction = true, false
	case isProduction:
		k.production, k.lastIsProduction = true, true
	}
}

func (k *clues) readHost(host string) {
	name := strings.ToLower(host)
	if port, err := netip.ParseAddrPort(name); err == nil {
		name = port.Addr().String()
	} else if strings.Count(name, ":") == 1 {
		name, _, _ = strings.Cut(name, ":")
	}
	address, err := netip.ParseAddr(strings.Trim(name, "[]"))
	switch {
	case strings.HasPrefix(name, "$"):
		k.hidden = true
		k.readName(host)
	case err == nil && (address.IsLoopback() || address.IsUnspecified()), name == "", name[0] == '/',
		listed("localhost host.docker.internal db database postgres mysql redis mongo", name),
		listed(".localhost .test", path.Ext(name)):
		k.local = true
	default:
		k.remote = true
		// The ending says nothing: .dev, .live and .local are domains.
		k.readName(strings.TrimSuffix(name, path.Ext(name)))
	}
}

// readWord notes what an operand or a flag's value says.
func (k *clues) readWord(word string) {
	if len(word) > maxWord {
		return
	}
	found, isLocation := parseLocation(word)
	lower := strings.ToLower(word)
	switch {
	case strings.HasPrefix(lower, "file://"):
	case strings.Contains(lower, "sqlite:") || strings.HasPrefix(lower, "file:") || lower == ":memory:":
		k.local = true
	case !isLocation && listed(".db .sqlite .sqlite3 .duckdb", path.Ext(lower)):
		k.file = word
		k.readName(path.Base(word))
	case isLocation:
		k.readHost(found.host)
		name, _, _ := strings.Cut(found.path, "?")
		k.readPath(name)
	case strings.Contains(lower, "host=") || strings.Contains(lower, "server="):
		for setting := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ' ' || r == ';' }) {
			name, value, _ := strings.Cut(setting, "=")
			k.readSetting(strings.ToLower(name), value)
		}
	case strings.ContainsAny(word, " \n"), listed(dumpEndings, path.Ext(lower)):
	case strings.HasPrefix(word, "$"):
		k.hidden = k.hidden || anyListed("url uri dsn host conn connection endpoint", tokens(word))
		k.readName(word)
	case listed("localhost 127.0.0.1", word):
		k.local = true
	default:
		_, err := netip.ParseAddr(word)
		k.remote = k.remote || err == nil || strings.HasPrefix(word, "arn:") ||
			listed(domainEndings, path.Ext(word)) && !strings.ContainsAny(word, "@/")
		k.readPath(word)
	}
}

// readPath reads each part of a path or a dotted name, but not a user's name or the folder of devices.
func (k *clues) readPath(name string) {
	parts := strings.Split(name, "/")
	if len(parts) > 2 && parts[0] == "" && listed("home Users", parts[1]) {
		parts = parts[3:]
	} else if len(parts) > 2 && parts[0] == "" && parts[1] == "dev" {
		parts = parts[2:]
	}
	var inPath clues
	for _, part := range parts {
		inPath.readName(part[strings.IndexByte(part, '@')+1:])
		inPath.readName(part[:max(strings.IndexByte(part, '@'), 0)])
	}
	k.local = k.local || inPath.local && len(parts) == 1
	if inPath.production || inPath.staging {
		k.production, k.staging = k.production || inPath.production, k.staging || inPath.staging
		k.lastIsProduction = inPath.lastIsProduction
	}
}

// readSetting notes what a flag or a variable says by its name and its value.
func (k *clues) readSetting(name, value string) {
	parts := tokens(name)
	switch {
	case listed(textFlags, name), listed(sourceFlags, name), value == "":
	case anyListed("password pass pwd user username", parts) && !strings.HasPrefix(value, "$"):
	case (listed(hostFlags, name) || strings.HasSuffix(name, "host")) && !strings.Contains(value, "/") &&
		len(value) <= maxWord:
		k.readHost(value)
	default:
		k.readWord(value)
	}
}

func (k *clues) readArgs(args []arg) {
	for _, a := range args {
		switch {
		case a.isOperand() && a.after == "":
			k.readWord(a.text)
		case a.isOperand():
			k.readSetting(a.after, a.text)
		case strings.HasPrefix(a.text, "-h") && strings.Contains(a.text, ".") && !a.isAttached:
			k.readHost(a.text[2:])
		case strings.HasPrefix(a.text, "-P") && !a.isAttached && isEnvironment(a.text[2:]):
			k.readName(a.text[2:]) // a profile
		case !a.isOn():
		default:
			if isEnvironment(a.flag) {
				k.readName(a.flag)
			}
			k.remote = k.remote || listed(remoteFlags, a.flag)
			if a.isAttached {
				k.readSetting(a.flag, a.value)
			}
		}
	}
}

func (k *clues) readEnv(env []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if listed("PATH HOME CI PYTHONPATH TMPDIR", name) {
			continue
		}
		if anyListed(productionWords, tokens(name)) && listed("1 true yes", value) {
			k.readName(name)
		}
		k.readSetting(strings.ToLower(name), value)
	}
}

// maxCarrierArgs is how many arguments of a program such as ssh are read for each program that it runs.
const maxCarrierArgs = 16

// carrierClues reads the programs that take a run somewhere else: ssh, kubectl exec and the like.
func (j *Judge) carrierClues(run *shell.Run) (k clues) {
	for inner, via := run, run.Via; via != nil; inner, via = via, via.Via {
		own := via.Args[:min(len(via.Args), maxCarrierArgs)]
		if end := slices.IndexFunc(own, func(w shell.Word) bool {
			return w.Text == "--" ||
				w.Text == inner.Program
		}); end >= 0 {
			own = own[:end]
		}
		var outer clues
		outer.readEnv(via.Env)
		outer.readArgs(readArgs(own))
		outer.readName(j.selected(via.Name))
		if inner.Host != "" && inner.Host != via.Host {
			outer.readHost(inner.Host)
		}
		k.production, k.staging = k.production || outer.production, k.staging || outer.staging
		k.local, k.lastIsProduction = k.local || outer.local, k.production
		k.remote = k.remote || inner.Host != "" && !outer.local
		k.hidden = k.hidden || listed("kubectl oc", via.Name)
	}
	return k
}

func (j *Judge) selected(program string) string {
	if j.Selected == nil {
		return ""
	}
	return j.Selected(program)
}

// Where says which environment a program runs in, if ssh or the like takes it elsewhere. It is empty for this machine
// and its containers.
func (j *Judge) Where(run *shell.Run) Target {
	switch k := j.carrierClues(run); {
	case k.production:
		return Production
	case k.staging:
		return Staging
	case k.local:
		return ""
	case k.remote:
		return Remote
	case k.hidden:
		return Unknown
	}
	return ""
}

// target weighs the clues. What the command itself names comes first, then where it is run, and last what is usual.
func (c *command) target(d deed, fallback Target) Target {
	if c.rule.Target != "" && c.rule.Target != Remote {
		return c.rule.Target
	}
	var k clues
	k.readEnv(c.run.Env)
	if d.subject == nil {
		k.readName(c.name)
		k.readArgs(c.args)
	}
	for _, word := range slices.Concat(d.subject, d.also) {
		k.readWord(word)
	}
	where := c.Where(c.run)
	if where != "" || c.rule.Target == Remote {
		k.local = false // localhost is then the other machine
	}
	switch {
	case k.production && k.local:
		return Unknown // a copy, or a tunnel
	case k.production && (!k.staging || d.act != Overwrite || k.lastIsProduction):
		return Production
	case k.local:
		return Project
	case where == Production && !k.staging:
		return Production
	case k.staging, where == Staging:
		return Staging
	}
	return c.impliedTarget(d, k, where, fallback)
}

func (c *command) impliedTarget(d deed, k clues, where, fallback Target) Target {
	var around clues
	around.readName(c.selected(c.name))
	if below, inProject := strings.CutPrefix(c.run.Dir, c.Project+"/"); inProject && c.Project != "" {
		around.readPath(below + "/")
	}
	usual := cmp.Or(c.rule.Target, c.rule.DefaultTarget)
	switch {
	case around.production:
		return Production
	case around.local:
		return Project
	case around.staging:
		return Staging
	case k.remote && (usual != Machine || !c.has(remoteFlags)), where == Remote, usual == Remote:
		return Remote
	case k.file != "" && where == "" && c.Place != nil && !c.run.InContainer:
		return c.Place(c.run, k.file)
	case where == Unknown, k.hidden && (usual == Project || fallback == Project || c.isProjects || c.isAboutData()):
		return Unknown
	}
	if place := c.placeOfOperand(d); place != "" {
		return place
	}
	if usual == "" && (c.isProjects || c.run.InContainer) {
		return Project
	}
	return cmp.Or(usual, fallback)
}

// placeOfOperand says where the last operand lies, if it is plainly a path on this machine.
func (c *command) placeOfOperand(d deed) Target {
	name := ""
	if len(d.subject) > 0 {
		name = d.subject[0]
	} else if n := len(c.args); n > 0 && c.args[n-1].isOperand() && !listed("f file c config", c.args[n-1].after) {
		name = c.args[n-1].text
		if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, "/") &&
			name != "." {
			return ""
		}
	}
	if c.Place == nil || name == "" || c.run.InContainer || listed(fileEndings, path.Ext(name)) {
		return ""
	}
	return c.Place(c.run, name)
}

// Selects gives the name at which a command points its program for later commands, as `use-context prod` and
// `workspace select dev` do. It is empty for any other command.
func Selects(run *shell.Run) string {
	if len(run.Args) < 2 || len(run.Args) > maxSubcommands || run.Name == "git" || textTools()[run.Name] {
		return ""
	}
	name := run.Arg(len(run.Args) - 1)
	for i, word := range run.Args[:len(run.Args)-1] {
		isSet := word.Text == "set" && (listed("project account context", run.Arg(i+1)) ||
			i > 0 && run.Arg(i-1) == "account")
		if len(name) <= maxWord && (isSet || listed("use use-context set-context select switch link", word.Text)) {
			return name
		}
	}
	return ""
}
