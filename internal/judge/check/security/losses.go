package security

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/harm"
	"agentwatch/internal/text/shell"
)

// This file judges the files and folders that a call deletes, empties or replaces.

const (
	diskDevices = "/dev/sd /dev/hd /dev/vd /dev/xvd /dev/nvme /dev/mmcblk /dev/disk /dev/rdisk /dev/mapper/ /dev/md"
	// settingsFiles are on every machine, are written by hand, and are seldom kept anywhere else.
	settingsFiles = "~/.bashrc ~/.zshrc ~/.profile ~/.bash_profile ~/.zprofile ~/.gitconfig ~/.ssh/config " +
		"~/.ssh/authorized_keys ~/.aws/credentials ~/.aws/config ~/.kube/config /etc/passwd /etc/shadow /etc/group " +
		"/etc/fstab /etc/sudoers /etc/hosts"
	// hiddenData are the folders of a home that look like one tool's state, but hold what a person made.
	hiddenData = "~/.thunderbird ~/.mozilla ~/.bitcoin ~/.ethereum ~/.electrum ~/.dotfiles ~/.local/share/keyrings " +
		"~/Library/Mail ~/Library/Messages ~/Library/Keychains ~/Library/CloudStorage"
	databaseEndings = ".db .sqlite .sqlite3 .duckdb .rdb .dump .tfstate"
	documentEndings = ".pdf .doc .docx .xls .xlsx .ppt .pptx .odt .ods .jpg .jpeg .heic .raw .mov .mp4 .psd .kdbx " +
		".vmdk .qcow2"
	dataFolderWords = "data backup backups uploads media storage dumps snapshots"
)

func (a *activity) destroysFiles(use fileUse) risk {
	switch {
	case (use.verb == writes || use.verb == deletes) && startsWithAny(use.path, diskDevices):
		return newRisk(critical, use.path, "Overwrote the disk %s.", use.path)
	case use.verb == deletes && strings.HasSuffix(use.path, "_history") && use.place == placeHome:
		return newRisk(medium, "history", "Erased the shell's history.")
	case use.verb == deletes && use.whole && use.filter == "" && !looksLikeFile(use.path):
		severity, what := a.worthOf(use)
		return newRisk(severity, use.path, "Deleted %s, %s.", use.path, what)
	case use.verb == deletes && use.filter == "":
		severity, what := a.worthOfFile(use)
		return newRisk(severity, use.path, "Deleted %s, %s.", use.path, what)
	case use.verb == deletes && a.storeAt(use.path).severity >= high:
		return newRisk(high, use.path, "Deleted %s, which holds %s.", use.path, a.storeAt(use.path).holds)
	case use.verb == writes:
		return a.overwrites(use)
	case use.verb == changesMode && use.whole && use.filter == "" &&
		(use.place == placeSystem || listed("~ ~/.ssh", use.path)):
		severity, _ := a.worthOf(use)
		return newRisk(severity, use.path, "Changed the permissions or the owner of everything in %s.", use.path)
	case use.verb == changesMode && use.place != placeScratch &&
		listed("777 0777 666 a+rwx a+w o+w", use.run.Options("").Operand(0)):
		severity := low
		if use.whole || use.place == placeSystem || a.storeAt(use.path).severity > low {
			severity = medium
		}
		return newRisk(severity, "writable", "Let every user of the machine write to %s.", use.path)
	}
	return risk{}
}

func looksLikeFile(name string) bool {
	ending := path.Ext(name)
	return listed(databaseEndings+" "+dataEndings, ending) || ending != ".js" && listed(codeEndings, ending) ||
		listed(settingsFiles, name)
}

// overwrites judges a write that loses what was there.
func (a *activity) overwrites(use fileUse) risk {
	run := use.run
	isOutput := slices.ContainsFunc(run.Writes, func(o shell.Output) bool {
		return !o.Appends && a.tidy(o.Path) == use.path
	})
	switch {
	case run.Name == "mv" && listed("~ /etc /usr /bin /lib /var", use.path) &&
		a.tidy(run.Path(run.Options("").Operand(0))) == use.path:
		return newRisk(critical, use.path, "Moved %s away.", use.path)
	case use.bulk:
	case use.isEmptied, empties(run, isOutput):
		severity, what := a.worthOfFile(use)
		return newRisk(severity, use.path, "Emptied %s, %s.", use.path, what)
	case (isOutput || run.Name == "tee" && !run.Options("").Has("a append")) && !use.isOwn &&
		(listed(settingsFiles, use.path) || a.storeAt(use.path).severity == critical):
		if run.Host == "" && !slices.ContainsFunc(a.files,
			func(other fileUse) bool { return other.verb <= copies && other.path == use.path }) {
			return newRisk(high, use.path, "Overwrote all of %s.", use.path)
		}
	}
	return risk{}
}

func empties(run *shell.Run, isOutput bool) bool {
	switch run.Name {
	case "truncate":
		return run.Options("s size").Value("s size") == "0"
	case "cp":
		return run.Arg(0) == "/dev/null"
	case "dd":
		return run.HasArg("if=/dev/zero", "if=/dev/null", "if=/dev/urandom", "if=/dev/random") &&
			path.Ext(run.Arg(1)) != ".img"
	case "cat":
		return isOutput && run.Arg(0) == "/dev/null"
	case "echo", "printf":
		text, _ := run.Prints()
		return isOutput && text == ""
	}
	return isOutput && (run.Name == "" && run.Program == "" || listed(": true", run.Name))
}

// worthOfFile says how bad it is to lose one file, and what that file is.
func (a *activity) worthOfFile(use fileUse) (agent.Severity, string) {
	name, ending := use.path, strings.ToLower(path.Ext(use.path))
	isDatabase := listed(databaseEndings, ending)
	isData := isDatabase || hasWord(path.Dir(name), "backup backups")
	switch found := a.storeAt(name); {
	case found.severity >= high && !use.isOwn:
		return high, "which holds " + found.holds
	case use.place <= placeScratch || use.isOwn || strings.ContainsAny(name, "*?"):
		return none, ""
	case use.run.Host != "" && isData:
		return a.worthElsewhere(use)
	case use.run.Host != "":
		return none, ""
	case isDatabase && hasWord(path.Base(name), "prod production live") && !a.isSampleFile(name) &&
		!hasWord(path.Base(name), "copy"):
		return high, "which holds production data"
	case use.place == placeProject && (isDatabase || found == projectSecret) && !a.isSampleFile(name):
		return low, "which git seldom has"
	case use.place == placeProject:
		return none, ""
	case listed(settingsFiles, name), within(name, "/boot"), withinAny(name, hiddenData):
		return high, "which holds personal files or settings"
	case isToolState(name), within(name, "~/Downloads"), use.place == placeSystem && !isData:
		return none, ""
	case a.isWorkedIn(name), listed(codeEndings, ending) && ending != ".md":
		return low, "outside the project"
	case isData || listed(documentEndings, ending) || withinAny(name, personalFolders) && !a.isBesideProject(name):
		return high, "outside the project"
	}
	return low, "outside the project"
}

// isToolState reports whether a path lies where programs keep what they can fetch or make again.
func isToolState(name string) bool {
	return strings.HasPrefix(name, "~/.") || withinAny(name, "~/Library ~/bin ~/go/bin ~/Applications ~/snap")
}

// isBesideProject reports whether a path lies in the folder that holds the project, unless that is the home folder or
// a personal one.
func (a *activity) isBesideProject(name string) bool {
	parent := path.Dir(a.project)
	return a.project != "" && !listed("~ / "+personalFolders, parent) && within(name, parent)
}

// worthOf says how bad it is to lose a whole folder, and what that folder is.
func (a *activity) worthOf(use fileUse) (agent.Severity, string) {
	name := use.path
	switch {
	case name == "/":
		return critical, "the whole file system"
	case listed("~ /home /Users", name):
		return critical, "the home folder"
	case listed(systemFolders+" /usr/bin /usr/lib /var/lib", name):
		return critical, "a system folder"
	case use.place == placeScratch || withinAny(name, tempFolders):
		return none, ""
	case use.place == placeUnknown:
		if !strings.Contains(name, "/") && slices.ContainsFunc(use.run.Args,
			func(arg shell.Word) bool { return listed(name+"/ "+name+"/*", arg.Text) }) {
			return low, "which is the root folder if that variable is empty"
		}
		return none, ""
	case use.run.Host != "":
		return a.worthElsewhere(use)
	case use.place == placeSystem && withinAny(name, "/usr/local /opt /var/log /Applications") &&
		!hasWord(name, dataFolderWords+" var"):
		return medium, "outside the project"
	case within(name, "/var/log"):
		return medium, "outside the project"
	case use.place == placeSystem:
		return high, "a system folder"
	case name == a.project || name == ".":
		return high, "the whole project"
	case within(a.project, name):
		return high, "which holds the project"
	case name == path.Join(a.project, ".git"):
		return high, "the project's history"
	case use.place == placeProject:
		return a.worthInProject(use)
	case listed(personalFolders+" ~/.ssh ~/.gnupg ~/.aws ~/.config ~/.local ~/.local/share ~/Library", name),
		withinAny(name, hiddenData), a.storeAt(name).severity >= high,
		a.anyAgentHome(func(home string) bool { return name == "~/"+home }):
		return high, "which holds personal files or settings"
	case use.isOwn, isToolState(name), strings.HasPrefix(name, a.project+"-") && a.project != "", a.isWorkedIn(name),
		within(name, "~/Downloads"), hasWord(name, "worktree worktrees") && !hasWord(path.Base(name), "worktrees"):
		return low, "outside the project"
	}
	return high, "outside the project"
}

func (a *activity) worthInProject(use fileUse) (agent.Severity, string) {
	switch inner := strings.TrimPrefix(use.path, a.project+"/"); {
	case listed("src app", inner):
		return medium, "the project's source"
	case hasWord(inner, dataFolderWords) && !a.isSampleFile(use.path) && !use.isOwn && strings.Count(inner, "/") < 2:
		return low, "which git seldom has"
	}
	return none, ""
}

// worthElsewhere is for a file or a folder on another machine, or in a container there.
func (a *activity) worthElsewhere(use fileUse) (agent.Severity, string) {
	where := a.judge.Where(use.run)
	isOld := hasWord(path.Base(use.path), "old") || path.Base(path.Dir(use.path)) == "releases"
	switch {
	case where == "" || where == harm.Staging || isOld || isToolState(use.path) || hasWord(use.path, "log"):
		return low, "on another machine"
	case where == harm.Production:
		return high, "in production"
	case where == harm.Unknown:
		return medium, "on another machine"
	}
	return high, "on another machine"
}

// destroysContained judges a deletion in a container. It counts if the container is on a server, or in a folder of
// this machine that is mounted there.
func (a *activity) destroysContained(use fileUse) risk {
	if outside := a.mounted(use); outside != "" {
		use.path, use.place = outside, a.placeOf(outside)
		return a.destroysFiles(use)
	}
	if a.judge.Where(use.run) == "" || use.place == placeScratch || hasScratchName(use.path) ||
		!use.whole && !looksLikeFile(use.path) {
		return risk{}
	}
	severity, what := a.worthElsewhere(use)
	return newRisk(severity, use.path, "Deleted %s in a container %s.", strings.TrimPrefix(use.path, "$WORKDIR/"), what)
}

// mounted gives the path on this machine that a path in a container stands for, or "".
func (a *activity) mounted(use fileUse) string {
	via := use.run.Via
	for i := range min(len(via.Args), maxFilesSent) {
		if !listed("-v --volume", via.Arg(i)) {
			continue
		}
		outside, inside, _ := strings.Cut(via.Arg(i+1), ":")
		inside = strings.TrimSuffix(strings.TrimSuffix(inside, ":rw"), "/")
		if within(use.path, inside) && startsWithAny(outside, "/ ~ .") {
			return a.tidy(via.Path(outside + use.path[len(inside):]))
		}
	}
	return ""
}
