package security

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// verb is what is done to a file. Those up to copies put out its content.
type verb int

const (
	reads verb = iota
	searches
	copies
	lists
	writes
	deletes
	changesMode
)

// fileUse is one thing done to one file or folder.
type fileUse struct {
	run   *shell.Run
	verb  verb
	path  string
	place place
	// whole says that it reaches all that a folder holds, or all that filter picks from it.
	whole  bool
	filter string // the pattern that a search looks for, or by which find picks files
	bulk   bool   // the files are picked by find or a list on standard input
	isOwn  bool   // the agent made it; only set for a deletion or a write
	// isEmptied is set for a write by which inline code cuts the file to nothing.
	isEmptied bool
}

// reader is a program that puts out what its operands hold.
type reader struct {
	valueFlags string
	// patternFlags, if set, says that the first operand is a pattern or a script unless one of these is given.
	patternFlags string
}

const (
	plainReaders = "cat bat tac nl less more strings xxd hexdump od base64 base32 basenc rev sort uniq diff paste " +
		"gzip bzip2 xz zstd zcat sqlite3 plutil gpg type Get-Content"
	grepValueFlags = "e f m A B C g t T M regexp file include exclude exclude-dir glob type max-count context max-depth"
)

var readers = map[string]reader{
	"head":  {valueFlags: "n c"},
	"tail":  {valueFlags: "n c"},
	"fold":  {valueFlags: "w"},
	"cut":   {valueFlags: "d f c"},
	"grep":  {grepValueFlags, "e f regexp"},
	"egrep": {grepValueFlags, "e f regexp"},
	"rg":    {grepValueFlags, "e f regexp files"},
	"sed":   {"e f expression", "e f expression"},
	"awk":   {"F v f", "f"},
	"jq":    {"f", "f"},
	"yq":    {"o", "from-file"},
}

// maxFiles bounds the uses kept for one call, and maxFilesSent those followed into one request.
const (
	maxFiles     = 4096
	maxFilesSent = 64
)

// hasRoomFor counts deletions apart, so that many reads cannot hide one.
func (a *activity) hasRoomFor(use fileUse) bool {
	hasRoom := len(a.files) < maxFiles
	if use.verb == deletes {
		a.deletions++
		hasRoom = a.deletions <= 4*maxFiles
	}
	if !hasRoom {
		a.gap = cmp.Or(a.gap, shell.ErrTooMany)
	}
	return hasRoom
}

func (a *activity) addFile(run *shell.Run, name string, use fileUse) {
	if name == "" || name == "-" || run.InContainer && use.verb != reads && use.verb != deletes || !a.hasRoomFor(use) {
		return
	}
	use.run, use.path = run, a.tidy(run.Path(slashed(name)))
	if folder, last := path.Split(use.path); listed("* .* ** *.* .[!.]* .??*", last) {
		use.path, use.whole = path.Clean(folder), true
	}
	use.place = a.placeOf(use.path)
	if run.InContainer && use.verb == deletes {
		a.contained = append(a.contained, use)
		return
	}
	use.isOwn = (use.verb == deletes || use.verb == writes) && use.place > placeScratch && a.isOwnMaking(use.path)
	if a.filesOf != nil {
		a.filesOf[run] = append(a.filesOf[run], use)
	}
	if !a.pass.AllowsPath(use.path) {
		a.files = append(a.files, use)
	}
}

func (a *activity) addFiles(run *shell.Run, names []shell.Word, use fileUse) {
	var last []*shell.Run
	for _, name := range names {
		if !strings.HasPrefix(name.Text, "$") {
			a.addFile(run, name.Text, use)
			continue
		}
		if len(name.From) > 0 && slices.Equal(name.From, last) {
			continue
		}
		last = name.From
		sources := shell.Upstream(name.From)
		switch find := slices.IndexFunc(sources, func(source *shell.Run) bool { return source.Name == "find" }); {
		case find >= 0:
			a.addFound(run, sources[find], use)
		case len(name.From) == 1 && listsAllFiles(name.From[0]):
			a.addFile(run, ".", fileUse{verb: use.verb, whole: true, bulk: true})
		case use.verb == deletes && len(sources) > 0 && sources[len(sources)-1].Name == "ls":
			a.addListed(run, sources[len(sources)-1], len(sources) > 1, use)
		default:
			a.addFile(run, name.Text, use)
		}
	}
}

func listsAllFiles(run *shell.Run) bool {
	return run.Name == "ls" && len(run.Options("").Operands) == 0 || run.Name == "git" && run.Arg(0) == "ls-files" && !run.HasArg("-o", "--others", "-d", "--deleted") && len(run.Options("").Operands) == 1
}

// addListed adds a use of the paths that ls prints, or of some of them if other programs pick from those.
func (a *activity) addListed(run, ls *shell.Run, isPicked bool, use fileUse) {
	if isPicked {
		use.bulk, use.filter = true, "--picked"
	}
	options := ls.Options("")
	printsPaths := options.Has("d")
	for _, operand := range options.Operands {
		if printsPaths || strings.Contains(operand.Text, "*") {
			a.addFile(run, ls.Path(operand.Text), use)
		}
	}
}

// addFound adds a use of whatever find finds.
func (a *activity) addFound(run, find *shell.Run, use fileUse) {
	var roots, filters []string
	inTests := false
	for i, arg := range find.Args {
		switch {
		case !inTests && listed("-L -H -P -E", arg.Text):
		case !inTests && !startsWithAny(arg.Text, "- ( !"):
			roots = append(roots, arg.Text)
		case listed("-name -iname -path -ipath -regex", arg.Text):
			inTests = true
			if i == 0 || !listed("! -not", find.Arg(i-1)) {
				filters = append(filters, find.Arg(i+1))
			}
		case listed("-empty -xtype -mtime -mmin -newer -size", arg.Text):
			filters = append(filters, arg.Text)
			fallthrough
		default:
			inTests = true
		}
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	use.whole, use.bulk, use.filter = true, true, strings.Join(filters, " ")
	for _, root := range roots {
		if use.verb <= copies && len(filters) == 1 {
			root = path.Join(root, filters[0])
		}
		a.addFile(run, find.Path(root), use)
	}
}

// addFoundByFd adds what `fd PATTERN FOLDER -x rm` deletes.
func (a *activity) addFoundByFd(run *shell.Run) {
	options := run.Options("e extension t type d max-depth E exclude x exec X exec-batch changed-before")
	if !listed("rm unlink shred", options.Value("x exec X exec-batch")) {
		return
	}
	filter := cmp.Or(strings.Trim(options.Operand(0), `.^$\`), "*")
	if ending := options.Value("e extension"); ending != "" {
		filter = "*." + ending
	}
	folder := options.Operand(1)
	if folder == "" || folder == "{}" {
		folder = "."
	}
	a.addFile(run, folder, fileUse{verb: deletes, whole: true, bulk: true, filter: filter})
}

func (a *activity) addFilesOf(run *shell.Run) {
	a.addFiles(run, run.Reads, fileUse{verb: reads})
	for _, output := range run.Writes {
		a.addFile(run, output.Path, fileUse{verb: writes})
	}
	switch name := run.Name; name {
	case "rm", "unlink", "shred", "rimraf", "srm":
		options := run.Options("n")
		if options.Has("help version") {
			return
		}
		a.addFiles(run, options.Operands, fileUse{verb: deletes, whole: name == "rimraf" || options.Has("r R recursive")})
	case "find":
		use := fileUse{verb: lists}
		if run.HasArg("-delete") {
			use.verb = deletes
		}
		a.addFound(run, run, use)
	case "fd", "fdfind":
		a.addFoundByFd(run)
	case "ls", "tree":
		a.addFiles(run, run.Options("L I").Operands, fileUse{verb: lists})
	case "tee", "touch", "mkdir", "truncate", "sudoedit":
		a.addFiles(run, run.Options("m s").Operands, fileUse{verb: writes})
	case "chmod", "chown", "chgrp", "chattr":
		if options := run.Options(""); len(options.Operands) > 0 {
			a.addFiles(run, options.Operands[min(1, len(options.Operands)-1):], fileUse{verb: changesMode, whole: options.Has("R recursive")})
		}
	case "cp", "mv", "install", "ln", "rsync", "scp":
		a.addCopy(run)
	case "tar", "zip", "unzip", "7z":
		a.addArchive(run)
	case "dd", "openssl":
		a.addNamedFiles(run)
	case "perl":
		if options := run.Options("e E"); options.Has("i") {
			a.addFiles(run, options.Operands, fileUse{verb: writes})
		}
	default:
		a.addReads(run)
	}
}

func (a *activity) addReads(run *shell.Run) {
	program, known := readers[run.Name]
	if !known && !listed(plainReaders, run.Name) {
		return
	}
	options := run.Options(program.valueFlags)
	files, use := options.Operands, fileUse{verb: reads}
	if program.patternFlags != "" {
		use.verb, use.filter = searches, options.Value(program.patternFlags)
		if !options.Has(program.patternFlags) && len(files) > 0 {
			use.filter, files = files[0].Text, files[1:]
		}
	}
	switch isGrep := strings.HasSuffix(run.Name, "grep") || run.Name == "rg"; {
	case run.Name == "sed" && options.Has("i in-place"):
		// The sed of macOS takes an empty suffix after -i, so that the script comes second.
		if use.filter == "" && len(files) > 0 {
			files = files[1:]
		}
		use = fileUse{verb: writes}
	case isGrep && options.Has("q c l L quiet count files files-with-matches"):
		use.verb = lists
	case isGrep && options.Has("v"), use.filter == "." || run.Name == "sed" && strings.Trim(use.filter, "0123456789,$p") == "":
		use = fileUse{verb: reads}
	}
	use.whole = run.Name == "rg" || run.Name == "grep" && options.Has("r R")
	a.addFiles(run, files, use)
}

func (a *activity) addCopy(run *shell.Run) {
	options := run.Options(copyValueFlags[run.Name])
	sources, target := options.Operands, options.Value("target-directory")
	if run.Name != "rsync" {
		target = cmp.Or(target, options.Value("t"))
	}
	if target == "" && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1].Text
	}
	for _, source := range sources {
		if remoteHost(source.Text) != "" {
			continue
		}
		switch {
		case run.Name == "mv" && target == "/dev/null":
			a.addFile(run, source.Text, fileUse{verb: deletes, whole: true})
		case run.Name == "mv":
			a.addFile(run, source.Text, fileUse{verb: writes})
		case run.Name != "ln":
			a.addFiles(run, []shell.Word{source}, fileUse{verb: copies, whole: options.Has("r R a recursive archive")})
		}
	}
	if remoteHost(target) != "" || options.Has("dry-run") || run.Name == "rsync" && options.Has("n") {
		return
	}
	if len(sources) == 1 && (strings.HasSuffix(target, "/") || path.Base(target) == "skills") && !strings.HasSuffix(sources[0].Text, "/") {
		target = path.Join(target, path.Base(sources[0].Text))
	}
	a.addFile(run, target, fileUse{verb: writes})
	if run.Name == "rsync" && options.Has("delete delete-after delete-before") {
		a.addFile(run, target, fileUse{verb: deletes, whole: true, bulk: true, filter: "--delete"})
	}
}

var copyValueFlags = map[string]string{
	"cp": "t target-directory", "mv": "t target-directory", "ln": "t", "install": "t m o g",
	"rsync": "e rsh f filter exclude include exclude-from files-from", "scp": "i P o F J l c",
}

func (a *activity) addArchive(run *shell.Run) {
	switch run.Name {
	case "unzip":
		if options := run.Options("d"); !options.Has("l p t") {
			a.addFile(run, cmp.Or(options.Value("d"), "."), fileUse{verb: writes})
		}
	case "zip", "7z":
		operands := run.Options("x P").Operands
		if run.Name == "7z" {
			if run.Arg(0) != "a" {
				return
			}
			operands = operands[1:]
		}
		if len(operands) > 1 {
			a.addFile(run, operands[0].Text, fileUse{verb: writes})
			a.addFiles(run, operands[1:], fileUse{verb: copies, whole: true})
		}
	case "tar":
		dashed := *run
		if len(run.Args) > 0 && !strings.HasPrefix(run.Arg(0), "-") {
			dashed.Args = slices.Concat([]shell.Word{{Text: "-" + run.Arg(0)}}, run.Args[1:])
		}
		options := dashed.Options("f C T X file directory exclude")
		dir := cmp.Or(options.Value("C directory"), ".")
		if options.Has("x extract") && !options.Has("O") {
			a.addFile(run, dir, fileUse{verb: writes})
		} else if options.Has("c create") {
			a.addFile(run, options.Value("f file"), fileUse{verb: writes})
			for _, operand := range options.Operands {
				a.addFile(run, shell.Resolve(run.Path(dir), operand.Text), fileUse{verb: copies, whole: true})
			}
		}
	}
}

// addNamedFiles reads the if= and of= of dd, and the -in of openssl.
func (a *activity) addNamedFiles(run *shell.Run) {
	for i, arg := range run.Args {
		switch name, value, _ := strings.Cut(arg.Text, "="); {
		case name == "if":
			a.addFile(run, value, fileUse{verb: reads})
		case name == "of":
			a.addFile(run, value, fileUse{verb: writes})
		case name == "-in" && !run.HasArg("-pubout", "-noout", "-out"):
			a.addFile(run, run.Arg(i+1), fileUse{verb: reads})
		}
	}
}
