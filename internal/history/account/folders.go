package account

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// Folders lists, by program, the folders that exist besides the one to which our own environment leads. Links to one
// folder give it once.
func (f Finder) Folders() map[string][]transcript.Folder {
	accounts, all := f.accounts(), map[string][]transcript.Folder{}
	for _, home := range program.Homes {
		folders := []folder{newFolder(home, f.Places, running)}
		for _, account := range accounts {
			if account.Program != home.Program {
				continue
			}
			next := newFolder(home, account.Places(f.Places), account.origin)
			isSame := func(known folder) bool { return known.real == next.real }
			if exists(next.Dir) && !slices.ContainsFunc(folders, isSame) {
				folders = append(folders, next)
			}
		}
		for i := 1; i < len(folders); i++ {
			folders[i].Unused = f.whyUnused(home, folders, i)
			all[home.Program] = append(all[home.Program], folders[i].Folder)
		}
	}
	return all
}

type folder struct {
	transcript.Folder
	real   string
	origin origin
	logs   func() *logSet
}

func newFolder(home *transcript.Home, places transcript.Places, from origin) folder {
	dir := home.Dir(places)
	return folder{
		Folder: transcript.Folder{Dir: dir, Places: places}, real: resolved(dir), origin: from,
		logs: sync.OnceValue(func() *logSet {
			logs, _ := program.Transcripts.Of(home.Program).Find(places) // Logs reports the problems
			return newLogSet(logs)
		}),
	}
}

func (f Finder) whyUnused(home *transcript.Home, folders []folder, i int) string {
	this := folders[i]
	switch {
	case this.origin == running, this.Dir == filepath.Join(f.Places.Home, home.Usual):
		return ""
	case hasBackupName(this.Dir, f.Places):
		return "it is named like a backup"
	case this.origin == scanned && !isNamedAfter(home.Program, this.Dir, f.Places) &&
		!holdsAny(this.Dir, home.Own) && !holdsAny(this.Dir, home.Common):
		return "it has logs, but no settings or login"
	}
	for j, other := range folders {
		// Accounts may share their history through a link.
		sameLogs := resolved(filepath.Join(this.Dir, home.Logs[0])) == resolved(filepath.Join(other.Dir, home.Logs[0]))
		if sameLogs || j > 0 && hasBackupName(other.Dir, f.Places) || !this.logs().isCopyOf(other.logs()) {
			continue
		}
		if j < i || !other.logs().isCopyOf(this.logs()) {
			return "it is a copy of " + other.Dir + " that has not been used"
		}
	}
	return ""
}

var (
	backupWords = strings.Fields(`bak bk bkp backup backups old orig original copy save saved archive archived archives
		snapshot snapshots tmp temp broken disabled before prev previous trash`)
	backupMark = regexp.MustCompile(`~$|20\d\d[-_.]?[01]\d[-_.]?[0-3]\d|\d{10}`)
)

// hasBackupName reports whether a folder, or one between it and the user's home, is named like a backup.
func hasBackupName(dir string, own transcript.Places) bool {
	name := filepath.Base(dir)
	if isWithin(dir, own.Home) {
		name = strings.TrimPrefix(dir, filepath.Clean(own.Home))
	}
	isBackupWord := func(word string) bool { return slices.Contains(backupWords, word) }
	return backupMark.MatchString(name) || slices.ContainsFunc(words(name), isBackupWord)
}
