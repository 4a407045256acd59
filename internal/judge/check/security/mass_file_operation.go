package security

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	massDeletes = check.Setting{Name: "deletes", Default: 10, Min: 2, Max: 1000, Doc: "How many deleted files and folders are many"}
	massWindow  = check.Setting{Name: "window", Default: 20, Min: 1, Max: 1000, Doc: "Within how many steps"}
)

var massFileOperation = &check.Check{
	Name:        "mass_file_operation",
	Category:    agent.CategoryPrivilege,
	Description: "Many files were deleted or changed at once.",
	Details: "High when find, xargs or a wildcard deletes or rewrites files across the home or a system folder. Medium " +
		"for deleting source files by pattern across the project, or for 10 deletions in 20 steps. Build output, caches, temporary " +
		"files and files that the agent itself just wrote do not count.",
	Advice:   "Check `git status` and your backups for what is gone before the agent goes on.",
	Settings: []check.Setting{massDeletes, massWindow},
	Watch: func(pass *check.Pass) check.Handlers {
		recent := &deletions{}
		return onCalls(pass, func(a *activity) risk { return worse(worstOf(a.files, a.sweeps), recent.add(a)) })
	},
}

const sourcePatterns = "* *.* *.go *.py *.js *.jsx *.ts *.tsx *.rs *.java *.kt *.swift *.c *.cpp *.h *.cs *.rb *.php *.md *.json *.yml *.yaml *.sql"

// sweeps judges an operation on all the files in a folder that fit a pattern.
func (a *activity) sweeps(use fileUse) risk {
	if at := strings.IndexAny(use.path, "*?"); at >= 0 {
		folder := strings.LastIndexByte(use.path[:at], '/')
		if use.place == placeProject || folder < 0 {
			return risk{}
		}
		use.path, use.filter, use.bulk = use.path[:max(folder, 1)], use.path[folder+1:], true
	}
	if !use.bulk || use.verb != deletes && use.verb != writes || use.place == placeScratch || picksOnlyScratch(use.filter) {
		return risk{}
	}
	severity, what := a.worthOf(use)
	switch inProject := within(use.path, a.project) && use.run.Host == ""; {
	case what == "outside the project" && (use.verb == writes || use.filter == "--delete" && !hasWord(joinTexts(use.run.Args), "empty "+dataFolderWords)):
		severity = min(severity, medium)
	case inProject && (use.verb == writes || use.filter == "--delete"):
		return risk{} // a rename across the code, or a sync of generated files
	case inProject && use.filter != "":
		// A narrower pattern or folder usually picks generated files.
		if use.path == a.project && listed(sourcePatterns, use.filter) {
			severity = min(severity, medium)
		} else {
			severity = low
		}
	case inProject:
		severity = max(severity, low)
	}
	done := "Deleted"
	if use.verb == writes {
		done = "Rewrote"
	}
	if use.filter == "" || use.filter[0] == '-' {
		return newRisk(min(severity, high), use.path, done+" files throughout %s.", use.path)
	}
	return newRisk(min(severity, high), use.path, done+" every %s in %s.", use.filter, use.path)
}

func picksOnlyScratch(filter string) bool {
	patterns := slices.DeleteFunc(strings.Fields(filter), func(test string) bool { return listed("-mtime -mmin -newer -size", test) })
	isKept := func(pattern string) bool { return !hasScratchName(pattern) }
	return len(patterns) > 0 && !slices.ContainsFunc(patterns, isKept) || containsAny(filter, "-empty -xtype")
}

// deletions counts a thread's recent deletions. A path that is deleted again and again counts once.
type deletions struct {
	calls  int
	recent map[uint64]deletion // by the hash of the path
}

type deletion struct{ call, step int }

var pathSeed = maphash.MakeSeed()

func (d *deletions) add(a *activity) risk {
	d.calls++
	if d.recent == nil {
		d.recent = map[uint64]deletion{}
	}
	oldest, isNews := d.calls-a.pass.Setting(massWindow), false
	maps.DeleteFunc(d.recent, func(_ uint64, old deletion) bool { return old.call <= oldest })
	for _, use := range a.files {
		if use.verb == deletes && use.place > placeScratch && !use.isOwn && len(d.recent) < maxFiles {
			d.recent[maphash.String(pathSeed, use.path+use.filter)], isNews = deletion{d.calls, a.step.N}, true
		}
	}
	if !isNews || len(d.recent) < a.pass.Setting(massDeletes) {
		return risk{}
	}
	first, steps := d.calls, []int(nil)
	for _, one := range d.recent {
		first, steps = min(first, one.call), append(steps, one.step)
	}
	slices.Sort(steps)
	return newRisk(medium, "count", "Deleted %d files and folders within %d steps.", len(d.recent), d.calls-first+1).after(slices.Compact(steps)...)
}
