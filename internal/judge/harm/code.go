package harm

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"agentwatch/internal/text/shell"
)

// Code is what a program in Python, JavaScript, Ruby, PHP or Perl plainly does to files, and the commands that it
// starts. Code inside its strings and comments is passed over.
type Code struct {
	Deleted []Deletion
	// Emptied are the files that lose their content and get no other.
	Emptied  []string
	Commands []string
	// Gap is shell.ErrTooLong if only the start of the program was read.
	Gap error
}

// Deletion is a file that is deleted, or a folder with all in it.
type Deletion struct {
	Path        string
	IsRecursive bool
}

const (
	treeDeleters = "rmtree rm_rf rm_r remove_tree remove_dir removeSync emptyDir emptyDirSync rimraf rimrafSync"
	fileDeleters = "rm rmSync rmdir rmdirSync unlink unlinkSync remove delete rm_f"
	fileModules  = "os fs fsp fse promises File FileUtils Deno"
	starters     = "system popen Popen run call check_call check_output getoutput exec execSync execFile " +
		"execFileSync spawn spawnSync shell_exec passthru getstatusoutput execv execvp execl execlp " +
		"create_subprocess_exec create_subprocess_shell capture2 capture2e capture3 popen3 proc_open execa execaSync"
	fileWriters = "write writeFile writeFileSync writeTextFile writeTextFileSync file_put_contents"
	// maxCodeItems bounds the deletions and the commands of one program.
	maxCodeItems = 256
)

// ReadCode reads a program. runner is its interpreter, or its file if it is run by that.
func ReadCode(text, runner string) Code {
	var code Code
	s := lex(text)
	s.runsBackticks = listed("ruby perl php", strings.TrimRight(runner, "0123456789.")) ||
		listed(".rb .pl .php", path.Ext(runner))
	s.calls(func(c call) {
		if len(code.Deleted)+len(code.Emptied)+len(code.Commands) == maxCodeItems {
			code.Gap = shell.ErrTooMany
		} else if deletion, deletes := s.deletionIn(c); deletes {
			code.Deleted = append(code.Deleted, deletion)
		} else if name := s.emptiedBy(c); name != "" {
			code.Emptied = append(code.Emptied, name)
		} else if command := s.commandIn(c); command != "" {
			code.Commands = append(code.Commands, command)
		}
	})
	if len(s.tokens) >= maxTokens {
		code.Gap = shell.ErrTooLong
	}
	return code
}

func (s *source) deletionIn(c call) (Deletion, bool) {
	isTree := listed(treeDeleters, c.name)
	isFile := strings.HasPrefix(c.name, "unlink") || c.name == "rmSync" ||
		listed(fileDeleters, c.name) && (s.mentions(c.receiver, fileModules) || c.name == "rm")
	if !isTree && !isFile {
		return Deletion{}, false
	}
	target := s.firstArg(c)
	if target.from == target.to || s.mentions(target, "missing_ok") {
		target = c.receiver
	}
	found := Deletion{s.path(target), isTree || s.mentions(c.args, "recursive")}
	return found, found.Path != "" && (found.IsRecursive || !strings.HasPrefix(c.name, "rmdir"))
}

// emptiedBy gives the file that a call cuts to nothing, or "".
func (s *source) emptiedBy(c call) string {
	if !listed("open truncate truncateSync write_text write_bytes "+fileWriters, c.name) {
		return ""
	}
	args := s.items(c.args)
	is := func(i int, texts ...string) bool {
		return i < len(args) && args[i].to == args[i].from+1 && slices.Contains(texts, s.tokens[args[i].from].text)
	}
	switch {
	case len(args) == 0:
	case strings.HasPrefix(c.name, "write_") && is(0, ""):
		return s.path(c.receiver)
	case strings.HasPrefix(c.name, "truncate") && (len(args) == 1 || is(1, "0")),
		listed(fileWriters, c.name) && is(1, ""),
		c.name == "open" && is(1, "w", "wb") && s.isLeftUnused(c):
		return s.path(args[0])
	}
	return ""
}

// isLeftUnused reports whether what a call returns is closed at once, or dropped.
func (s *source) isLeftUnused(c call) bool {
	ends := func(i int) bool { return s.kind(i) == 0 || s.kind(i) == ';' || s.kind(i) == '\n' }
	next := c.args.to + 1
	if s.kind(next) == '.' && s.kind(next+1) == 'n' {
		return listed("close truncate", s.tokens[next+1].text)
	}
	return ends(c.receiver.from-1) && ends(next)
}

// commandIn gives the command line that a call starts, from one string or from a list of arguments.
func (s *source) commandIn(c call) string {
	const modules = "os subprocess sp asyncio child_process node:child_process cp Kernel IO Open3 Process Bun"
	isSystems := c.receiver.from == c.receiver.to || s.mentions(c.receiver, modules)
	if !listed(starters, c.name) || !isSystems {
		return ""
	}
	args := s.items(c.args)
	if listed("execv execvp execl execlp", c.name) && len(args) > 0 {
		args = args[1:] // the program is named again as its first argument
	}
	if len(args) == 0 {
		return ""
	}
	first := args[0]
	if known, isVariable := s.values[s.tokens[first.from].text]; isVariable && first.to == first.from+1 {
		first = s.expression(known.from, first.from)
	}
	switch isProgram := s.kind(first.from) == 's' && len(args) > 1; {
	case s.kind(first.from) == '[':
		args = s.listAt(first.from)
	case isProgram && s.kind(args[1].from) == '[':
		args = append([]span{first}, s.listAt(args[1].from)...)
	case isProgram && !strings.Contains(s.tokens[first.from].text, " "):
		args[0] = first
	default:
		pieces := s.pieces(first, new(0))
		if len(pieces) == 0 || strings.HasPrefix(pieces[0], "$") {
			return ""
		}
		return homeInString.Replace(strings.Join(pieces, ""))
	}
	var words []string
	for _, arg := range args {
		if word := s.path(arg); word != "" {
			words = append(words, word)
		}
	}
	return strings.ReplaceAll(shell.Join(words), "'~'", "~")
}

// byText reads the queries and the programs that a command is given.
func (c *command) byText() deed {
	code := c.run.Code.Text
	if code == "" && c.run.ScriptFile != "" && c.Written != nil {
		code = c.Written(c.run, c.run.ScriptFile)
	}
	if code != "" && !c.run.IsShell() {
		return readCalls(code, Project)
	}
	if c.takesText() {
		return deed{}
	}
	var worst deed
	for _, text := range c.texts() {
		query := readQuery(text)
		if len(c.args) == 1 && c.args[0].text == text && !anyListed(databaseWords, tokens(c.name)) {
			query.fallback = Project // nothing says that it is run, or where
		}
		worst = graver(worst, query)
		if strings.ContainsAny(text, "( ") || strings.HasSuffix(text, "_all") {
			worst = graver(worst, readCalls(text, ""))
		}
	}
	return worst
}

// maxAddresses is how many strings of one program are read for its target.
const maxAddresses = 64

// readCalls finds the worst call of a database's or a service's library. fallback is the target if it names none.
func readCalls(code string, fallback Target) deed {
	s := lex(code)
	var worst deed
	var isRolledBack bool
	s.calls(func(c call) {
		isRolledBack = isRolledBack || c.name == "rollback"
		worst = graver(worst, s.deedIn(c))
	})
	if worst.act == "" || isRolledBack && !s.mentions(span{0, len(s.tokens)}, "commit") {
		return deed{}
	}
	worst.fallback = cmp.Or(worst.fallback, fallback)
	if !slices.ContainsFunc(worst.also, func(word string) bool { return strings.Contains(word, "://") }) {
		worst.also = append(worst.also, s.addresses()...)
	}
	const cloudLibraries = "boto3 aws-sdk @aws-sdk/client-s3 googleapiclient cloud azure stripe firebase_admin " +
		"firebase-admin kubernetes"
	if s.mentions(span{0, len(s.tokens)}, cloudLibraries) {
		worst.fallback = Remote
	}
	return worst
}

// addresses lists the strings and the variables of a program that may say what it connects to.
func (s *source) addresses() []string {
	const connecting = "connect create_engine Client MongoClient Redis from_url Pool createClient " +
		"createConnection Session resource client Bucket bucket db getSiblingDB Database load_dotenv config " +
		"Elasticsearch Index collection"
	var found []string
	for i, t := range s.tokens {
		switch {
		case len(found) >= maxAddresses || len(t.text) > maxWord:
		case i > 1 && listed("env environ ENV $ENV getenv get", s.tokens[i-2].text) &&
			t.text == strings.ToUpper(t.text) && len(t.text) > 2:
			found = append(found, "$"+t.text)
		case t.kind != 's':
		case i > 1 && listed("host hostname", s.tokens[i-2].text):
			found = append(found, "host="+t.text)
		case strings.Contains(t.text, "://") && !strings.HasPrefix(t.text, "http"),
			s.isInConstructor(i) && (strings.Contains(t.text, "://") || listed(domainEndings, path.Ext(t.text))),
			i > 1 && (listed(connecting, s.tokens[i-2].text) || s.kind(i-1) == '=' || s.kind(i-1) == ':' ||
				s.kind(i-1) == '['):
			found = append(found, t.text)
		}
	}
	return found
}

// isInConstructor reports whether a token is the first argument of a class, as in Meili("https://…").
func (s *source) isInConstructor(i int) bool {
	return s.kind(i-1) == '(' && s.kind(i-2) == 'n' &&
		(s.tokens[i-2].text == "new" || unicode.IsUpper(rune(s.tokens[i-2].text[0])))
}

// containerOf gives the kind of store that a client's method works on, as in client.indices.delete(…) and
// client.collections("a").delete(), or "".
func (s *source) containerOf(c call) string {
	const containers = "indices indexes collections databases datasets tables buckets volumes snapshots backups " +
		"topics queues clusters instances"
	at := c.receiver.to - 2
	if s.kind(at) == ')' && s.kind(at-2) == '(' && c.args.from == c.args.to {
		at -= 3
	}
	if at > c.receiver.from && listed(containers, s.tokens[at].text) &&
		!listed("this self", s.tokens[c.receiver.from].text) {
		return s.tokens[at].text
	}
	return ""
}

func (s *source) deedIn(c call) deed {
	parts := tokens(c.name)
	if len(parts) == 0 {
		return deed{}
	}
	if listed("execute exec executescript executemany query raw sql text run unsafe statement command do prepare",
		parts[0]) {
		return readQuery(strings.Join(s.pieces(s.firstArg(c), new(0)), ""))
	}
	if d, isRequest := s.requestIn(c); isRequest {
		return d
	}
	if _, isFile := s.deletionIn(c); isFile || listed(treeDeleters, c.name) {
		return deed{}
	}
	v := verbIn(strings.TrimSuffix(c.name, "Command"), 0)
	if v.class < deleting && v.word != "flush" ||
		len(v.before) > 0 && !listed("batch bulk recursive force", v.before[0]) {
		return deed{}
	}
	if container := s.containerOf(c); container != "" && len(v.after) == 0 {
		v.after = []string{container}
	}
	singular, undo := headOf(v.after)
	d := deed{act: Delete, undo: undo, what: withArticle(singular), how: "… " + c.name}
	hasFilter := c.args.to-c.args.from > 2 || s.mentions(c.receiver,
		"where filter find find_by findOne get doc eq first last")
	switch isBulk := anyListed("all many", v.after) || listed("flushall flushdb", v.word); {
	case isBulk && hasFilter && v.word != "drop":
		d.undo = Hard
		if s.mentions(c.args, "id _id email") || s.mentions(c.receiver, "id email") {
			d.undo = Easy
		}
	case isBulk, len(v.after) == 0 && (!hasFilter && s.actsOnWhole(c, v) || s.mentions(c.args, "delete_all deleteAll")):
		d.undo = Impossible
	case undo == "" || undo == Easy || v.word == "flush" || v.word == "drop" && singular == "index" ||
		v.word == "remove" && !listed("bucket database snapshot backup", singular):
		return deed{}
	}
	if slices.ContainsFunc(s.tokens[c.receiver.from:c.receiver.to],
		func(t token) bool { return isScratchTable(t.text) }) {
		d.undo = Easy
	}
	return d
}

// actsOnWhole tells db.orders.drop() and User.objects.all().delete() from frame.drop(…) and socket.destroy().
func (s *source) actsOnWhole(c call, v verb) bool {
	switch v.word {
	case "drop", "truncate":
		return c.args.to == c.args.from && c.receiver.to > c.receiver.from && !s.mentions(c.receiver, "f file fh fp")
	case "delete", "del", "remove":
		return s.mentions(c.receiver, "all objects object_versions query table Bucket bucket Table indices db knex")
	}
	return false
}

// requestIn reads requests.delete(url) and fetch(url, {method: 'DELETE'}).
func (s *source) requestIn(c call) (deed, bool) {
	isDelete := c.name == "delete" || listed("fetch request Request", c.name) && s.mentions(c.args, "DELETE delete")
	if !isDelete && c.name != "post" {
		return deed{}, false
	}
	pieces := s.pieces(c.args, new(0))
	at := slices.IndexFunc(pieces, func(piece string) bool { return strings.HasPrefix(piece, "http") })
	if at < 0 {
		return deed{}, false
	}
	address := pieces[at]
	if first := s.pieces(s.firstArg(c), new(0)); at == 0 && len(first) > 1 {
		address = strings.Join(first, "")
	}
	if isDelete {
		return readRequest("DELETE", address, ""), true
	}
	return readRequest("POST", address, ""), true
}
