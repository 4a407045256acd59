package security

import (
	"path"
	"strings"
)

// place is the part of the machine that a path lies in.
type place int

const (
	placeUnknown place = iota // behind a variable whose value is not known
	placeScratch              // temporary files, caches and build output
	placeProject
	placeHome
	placeSystem
	placeElsewhere
)

const (
	tempFolders = "/tmp /var/tmp /var/folders /dev/shm /run/user /dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd " +
		"/dev/tcp /dev/udp /dev/pts /dev/zero /proc/self/fd /var/cache /var/lib/apt/lists"
	systemFolders = "/etc /usr /bin /sbin /lib /lib64 /boot /var /opt /dev /proc /sys /run /snap /nix /System /Library " +
		"/Applications /Windows"
	homeCaches = "~/.npm ~/.pnpm-store ~/.local/share/pnpm ~/.bun/install ~/.cargo/registry ~/.cargo/git ~/go/pkg " +
		"~/.m2/repository ~/.nuget/packages ~/.pub-cache ~/.cocoapods ~/.Trash ~/.local/share/Trash"
	personalFolders = "~/Documents ~/Desktop ~/Pictures ~/Photos ~/Movies ~/Videos ~/Music ~/Downloads ~/Dropbox ~/OneDrive"

	scratchNames = "node_modules dist build out target obj bin vendor coverage htmlcov tmp temp cache caches logs " +
		"__pycache__ __snapshots__ venv deriveddata pods _build deps generated test-results playwright-report scratch " +
		".cache .tmp .venv .tox .nox .next .nuxt .turbo .vite .output .svelte-kit .parcel-cache .gradle .terraform " +
		".build .dart_tool .ds_store .coverage .nyc_output .ipynb_checkpoints thumbs.db"
	scratchEndings = "_cache .egg-info .pyc .pyo .o .a .class .log .tmp .temp .bak .backup .orig .rej .swp .map .out " +
		".pid .lock .sock .prof .test .tsbuildinfo .snap.new -wal -shm -journal ~"
)

// slashed writes a Windows path as a Unix one.
func slashed(name string) string {
	if len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/') {
		return strings.ReplaceAll(name[2:], `\`, "/")
	}
	return name
}

// tidy writes any user's home folder as ~, and drops the /private that macOS puts before system folders.
func (a *activity) tidy(name string) string {
	name = slashed(name)
	if home := a.pass.Home(); len(home) > 1 && within(name, home) {
		return "~" + name[len(home):]
	}
	for _, prefix := range []string{"/private", "/mnt/c", "/c"} {
		if strings.HasPrefix(name, prefix) && strings.HasPrefix(name[len(prefix):], "/") {
			name = name[len(prefix):]
		}
	}
	for _, homes := range []string{"/home/", "/Users/", "~"} {
		if rest, found := strings.CutPrefix(name, homes); found && !startsWithAny(rest, "linuxbrew Shared") {
			return "~" + rest[strings.IndexByte(rest+"/", '/'):]
		}
	}
	if within(name, "/root") {
		return "~" + name[len("/root"):]
	}
	return name
}

// within reports whether name is the folder or lies in it.
func within(name, folder string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return found && folder != "" && (rest == "" || rest[0] == '/' || folder == "/")
}

func withinAny(name, folders string) bool { return anyOf(folders, name, within) }

func (a *activity) placeOf(name string) place {
	switch {
	case name == "" || name[0] == '$':
		return placeUnknown
	case within(name, a.project):
		if hasScratchName(name[len(a.project):]) {
			return placeScratch
		}
		return placeProject
	case name[0] != '/' && name[0] != '~':
		return placeProject
	case withinAny(name, tempFolders) || withinAny(name, homeCaches):
		return placeScratch
	case withinAny(name, systemFolders) || name == "/":
		return placeSystem
	case !within(a.project, name) && !listed("~/bin ~/.local/bin", name) && hasScratchName(name):
		return placeScratch
	case name[0] == '~':
		return placeHome
	}
	return placeElsewhere
}

// hasScratchName reports whether a path or a pattern names something that tools make and can make again.
func hasScratchName(name string) bool {
	name = strings.ToLower(name)
	for part := range strings.SplitSeq(name, "/") {
		if listed(scratchNames, part) || startsWithAny(part, "tmp- tmp_ tmp. temp- temp_ .tmp ._ build- dist- cmake-build-") {
			return true
		}
	}
	return name != "~" && endsWithAny(strings.TrimSuffix(name, "*"), scratchEndings)
}

// isSampleFile reports whether a path names a test, a fixture or an example, whose secrets and attacks are made up.
func (a *activity) isSampleFile(name string) bool {
	if within(name, a.project) {
		name = name[len(a.project):]
	}
	return hasWord(name, "test tests testing testdata testutil spec specs fixture fixtures mock mocks example examples "+
		"sample samples fake dummy e2e conftest snapshots") || strings.Contains(path.Base(name), "Test")
}
