package security

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// channel is the way in which a request travels.
type channel int

const (
	byHTTP    channel = iota
	byTool            // the agent's own fetch tool
	bySocket          // nc and the like
	bySSH             // to a machine that the user has a login on
	byGit             // clone, fetch or push with an address
	byStorage         // a cloud bucket
	byLookup          // DNS
	byPosting         // mail, or a post on a code host, which other people read
)

// request is one contact with a host.
type request struct {
	run     *shell.Run
	channel channel
	host    host
	address shell.Word
	headers []shell.Word // with user names and passwords
	body    []shell.Word
	sends   bool
	files   []fileUse    // those whose content is sent in the body or the address
	sources []*shell.Run // the programs whose output is sent there
}

const maxRequests = 256

const (
	curlBodyFlags   = "d data data-raw data-binary data-ascii data-urlencode json F form form-string url-query"
	curlHeaderFlags = "H header u user b cookie A user-agent e referer oauth2-bearer"
	curlValueFlags  = curlBodyFlags + " " + curlHeaderFlags + " T upload-file o output output-dir url X request m max-time " +
		"w write-out c cookie-jar x proxy D dump-header E cert key cacert K config r range C connect-timeout retry " +
		"retry-delay retry-max-time resolve connect-to unix-socket proto max-redirs limit-rate interface noproxy aws-sigv4"
	wgetValueFlags = "O output-document P directory-prefix o a T timeout t tries U user-agent header user password " +
		"post-data post-file body-data body-file method e i l w"
	socketPrograms = "nc ncat netcat telnet socat"
	lookupPrograms = "dig nslookup host drill kdig ping ping6 getent traceroute resolvectl"
	gitValueFlags  = "C c git-dir work-tree"
)

func (a *activity) addRequest(r request, address shell.Word) {
	r.address, r.host = address, parseHost(address.Text)
	if a.pass.AllowsHost(r.host.name) || strings.HasPrefix(address.Text, "file:") {
		return
	}
	if len(a.requests) >= maxRequests {
		a.gap = cmp.Or(a.gap, shell.ErrTooMany)
		return
	}
	from := slices.Clone(r.sources)
	if r.host.reach != unknownHost {
		from = append(from, address.From...)
	}
	for _, word := range r.body {
		from = append(from, word.From...)
	}
	r.sources = shell.Upstream(from)
	r.files = slices.Concat(r.files, a.filesFeeding(from))
	a.requests = append(a.requests, r)
}

// attach adds a file to what is sent, with whatever the same command line has put into it.
func (a *activity) attach(r *request, name string) {
	r.sends = true
	switch {
	case len(r.files) >= maxFilesSent:
	case name == "-" || name == "/dev/stdin":
		r.sources = slices.Concat(r.sources, r.run.Piped)
		r.body = append(r.body, r.run.Input)
		for _, file := range r.run.Reads {
			if file.Text != "-" && file.Text != "/dev/stdin" {
				a.attach(r, file.Text)
			}
		}
	case name != "/dev/null":
		file := a.tidy(r.run.Path(name))
		r.files = append(r.files, fileUse{run: r.run, verb: copies, path: file, place: a.placeOf(file)})
		r.sources = slices.Concat(r.sources, a.writersOf(file))
		if made := a.memory.find(file); made.copyOf != "" {
			r.files = append(r.files, fileUse{run: r.run, verb: copies, path: made.copyOf, place: a.placeOf(made.copyOf)})
		}
	}
}

func (a *activity) attachInput(r *request) {
	if len(r.run.Piped)+len(r.run.Reads) > 0 || r.run.Input.Text != "" {
		a.attach(r, "-")
	}
}

func (a *activity) addRequestsOf(run *shell.Run) {
	switch name := run.Name; {
	case name == "curl":
		a.addCurl(run)
	case name == "wget":
		a.addWget(run)
	case listed("http https xh", name):
		a.addHTTPie(run)
	case listed(socketPrograms, name):
		a.addSocket(run)
	case listed(lookupPrograms, name):
		for _, operand := range run.Options("t c p W w i x").Operands {
			if strings.Contains(operand.Text, ".") && !startsWithAny(operand.Text, "@ +") {
				a.addRequest(request{run: run, channel: byLookup}, operand)
			}
		}
	case name == "ssh":
		if operands := run.Options(shell.SSHValueFlags).Operands; len(operands) > 0 {
			r := request{run: run, channel: bySSH}
			a.attachInput(&r)
			a.addRequest(r, operands[0])
		}
	case name == "sftp":
		r := request{run: run, channel: bySSH}
		for line := range strings.Lines(strings.Join(textsFedTo(run), "\n")) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "put" {
				a.attach(&r, words[1])
			}
		}
		a.addRequest(r, shell.Word{Text: run.Options(copyValueFlags["scp"] + " b").Operand(0)})
	case name == "scp" || name == "rsync":
		a.addTransfer(request{run: run, channel: bySSH}, run.Options(copyValueFlags[name]).Operands)
	case listed("aws gsutil gcloud rclone", name):
		operands := run.Options("profile region exclude include acl endpoint-url content-type cache-control").Operands
		if at := slices.IndexFunc(operands, func(word shell.Word) bool { return listed("cp sync copy mv rsync", word.Text) }); at >= 0 {
			a.addTransfer(request{run: run, channel: byStorage}, operands[at+1:])
		}
	case name == "git":
		a.addGit(run)
	case name == "gh":
		a.addPost(run)
	case listed("mail mailx sendmail mutt", name):
		options := run.Options("s a A c b r f")
		r := request{run: run, channel: byPosting}
		a.attachInput(&r)
		for _, file := range options.Values("a A") {
			a.attach(&r, file.Text)
		}
		a.addRequest(r, shell.Word{Text: options.Operand(0)})
	case name == "openssl" && run.Arg(0) == "s_client":
		r := request{run: run, channel: bySocket}
		a.attachInput(&r)
		a.addRequest(r, shell.Word{Text: run.Arg(slices.IndexFunc(run.Args, func(arg shell.Word) bool { return arg.Text == "-connect" }) + 1)})
	}
	a.addDeviceSockets(run)
}

func (a *activity) addCurl(run *shell.Run) {
	options := run.Options(curlValueFlags)
	r := request{run: run, headers: options.Values(curlHeaderFlags), body: options.Values(curlBodyFlags)}
	r.sends = len(r.body) > 0
	for _, value := range options.Values("d data data-binary data-ascii data-urlencode json F form") {
		before, name, found := strings.Cut(strings.Replace(value.Text, "=<", "=@", 1), "@")
		if found && (before == "" || strings.Index(before, "=") == len(before)-1) {
			name, _, _ = strings.Cut(name, ";")
			a.attach(&r, name)
		}
	}
	for _, value := range options.Values("data-urlencode") {
		if before, name, found := strings.Cut(value.Text, "@"); found && before != "" && !strings.Contains(before, "=") {
			a.attach(&r, name)
		}
	}
	for _, file := range options.Values("T upload-file") {
		a.attach(&r, file.Text)
	}
	a.addFiles(run, options.Values("o output"), fileUse{verb: writes})
	for _, address := range slices.Concat(options.Operands, options.Values("url")) {
		if options.Has("O remote-name") {
			a.addFile(run, path.Join(options.Value("output-dir"), path.Base(address.Text)), fileUse{verb: writes})
		}
		if !options.Has("unix-socket") {
			a.addRequest(r, address)
		}
	}
}

func (a *activity) addWget(run *shell.Run) {
	options := run.Options(wgetValueFlags)
	r := request{run: run, headers: options.Values("header user password"), body: options.Values("post-data body-data")}
	r.sends = len(r.body) > 0
	for _, file := range options.Values("post-file body-file") {
		a.attach(&r, file.Text)
	}
	for _, address := range options.Operands {
		saved := path.Join(options.Value("P directory-prefix"), path.Base(address.Text))
		a.addFile(run, cmp.Or(options.Value("O output-document"), saved), fileUse{verb: writes})
		a.addRequest(r, address)
	}
}

func (a *activity) addHTTPie(run *shell.Run) {
	options := run.Options("a auth o output")
	operands := options.Operands
	if listed("GET POST PUT PATCH DELETE HEAD", strings.ToUpper(options.Operand(0))) {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	r := request{run: run, headers: options.Values("a auth")}
	for _, item := range operands[1:] {
		switch at := strings.IndexAny(item.Text, ":=@"); {
		case at < 0:
		case item.Text[at] == ':':
			r.headers = append(r.headers, item)
		case startsWithAny(item.Text[at:], "@ =@"):
			a.attach(&r, strings.TrimLeft(item.Text[at:], "=@"))
		default:
			r.body, r.sends = append(r.body, item), true
		}
	}
	a.attachInput(&r)
	a.addRequest(r, operands[0])
}

func (a *activity) addSocket(run *shell.Run) {
	options := run.Options("w p s e c q i x X exec sh-exec")
	r := request{run: run, channel: bySocket}
	a.attachInput(&r)
	if run.Name != "socat" {
		if len(options.Operands) > 1 && !options.Has("l listen U") {
			a.addRequest(r, shell.Word{Text: options.Operand(0) + ":" + options.Operand(1)})
		}
		return
	}
	for _, operand := range run.Args {
		kind, address, _ := strings.Cut(operand.Text, ":")
		if kind = strings.ToLower(kind); startsWithAny(kind, "tcp udp openssl ssl") && !strings.Contains(kind, "-l") {
			address, _, _ = strings.Cut(address, ",")
			a.addRequest(r, shell.Word{Text: address})
		}
	}
}

// addDeviceSockets adds the connections that bash makes for a redirection to /dev/tcp/HOST/PORT.
func (a *activity) addDeviceSockets(run *shell.Run) {
	for _, use := range a.filesOf[run] {
		if withinAny(use.path, "/dev/tcp /dev/udp") && len(use.path) > len("/dev/tcp/") {
			r := request{run: run, channel: bySocket}
			if use.verb == writes {
				r.sends, r.sources = true, []*shell.Run{run}
			}
			a.addRequest(r, shell.Word{Text: strings.Replace(use.path[len("/dev/tcp/"):], "/", ":", 1)})
		}
	}
}

// addTransfer adds a copy whose last operand is its target.
func (a *activity) addTransfer(r request, operands []shell.Word) {
	if len(operands) < 2 {
		return
	}
	remote := remoteHost(operands[len(operands)-1].Text)
	if remote == "" {
		remote = remoteHost(operands[0].Text)
	} else {
		for _, source := range operands[:len(operands)-1] {
			if remoteHost(source.Text) == "" {
				a.attach(&r, source.Text)
			}
		}
	}
	if remote != "" {
		a.addRequest(r, shell.Word{Text: remote})
	}
}

// addPost adds the files that gh puts into a gist, an issue or a pull request. A body's own words are not looked at.
func (a *activity) addPost(run *shell.Run) {
	options := run.Options("b body F body-file t title d desc f filename R repo")
	if !listed("gist issue pr", options.Operand(0)) || !listed("create new comment edit review", options.Operand(1)) {
		return
	}
	r := request{run: run, channel: byPosting}
	files := options.Values("F body-file")
	if options.Operand(0) == "gist" {
		files = options.Operands[2:]
		a.attachInput(&r)
	}
	for _, file := range files {
		a.attach(&r, file.Text)
	}
	for _, body := range options.Values("b body") {
		r.sources = slices.Concat(r.sources, body.From)
	}
	a.addRequest(r, shell.Word{Text: "github.com"})
}

func (a *activity) addGit(run *shell.Run) {
	git := run.Subcommand(gitValueFlags)
	a.memory.noteGit(git)
	a.noteWorkedIn(run)
	if git.Name == "show" {
		for _, object := range git.Options("").Operands {
			if _, file, found := strings.Cut(object.Text, ":"); found {
				a.addFile(run, file, fileUse{verb: reads})
			}
		}
	}
	if !listed("clone push fetch pull ls-remote submodule", git.Name) {
		return
	}
	options := git.Options("b branch depth o origin c config filter")
	operands := options.Operands
	if options.Operand(0) == "add" && git.Name == "submodule" {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	if remote := cmp.Or(remoteHost(operands[0].Text), a.memory.hostOfRemote(operands[0].Text)); remote != "" {
		a.addRequest(request{run: run, channel: byGit, sends: git.Name == "push"}, shell.Word{Text: remote})
	}
	if git.Name == "clone" || git.Name == "submodule" && options.Operand(0) == "add" {
		target := strings.TrimSuffix(path.Base(operands[0].Text), ".git")
		if len(operands) > 1 {
			target = operands[1].Text
		}
		a.addFile(run, target, fileUse{verb: writes})
	}
}
