package doctor

import (
	"context"
	"strings"

	"agentwatch/internal/act/install"
	"agentwatch/internal/program"
)

func (x *exam) examineHooks(ctx context.Context) []Result {
	installer := install.Installer{
		Places: x.accounts().Places, Binary: x.Binary, Receipts: x.dirs.HookReceipts(), DryRun: true,
	}
	var results []Result
	var without []string
	folders := x.accounts().Folders()
	for _, dialect := range program.Hooks {
		for _, target := range installer.Targets(dialect, folders[dialect.Program]) {
			if target.IsLeftOut() {
				continue
			}
			status, _ := target.Status(ctx, dialect) // a failure is among its problems
			switch {
			case status.State != install.NotInstalled:
				results = append(results, hookResults(status)...)
			case target.Dir != "":
				without = append(without, dialect.Program+" in "+target.Dir)
			case target.Uses(dialect):
				without = append(without, dialect.Program)
			}
		}
	}
	if len(without) > 0 {
		results = append(results, Result{Status: Note, Message: "none for " + strings.Join(without, ", ") + ", so the daemon sees changes a little later",
			Fix: "run 'agentwatch hooks install'"})
	}
	return results
}

func hookResults(status install.Status) (results []Result) {
	for _, message := range status.Problems {
		results = append(results, problem(Warning, status.Program+": "+message, "correct "+status.File+", then run 'agentwatch hooks install "+status.Program+"'"))
	}
	for _, notice := range status.Notices {
		results = append(results, Result{Status: Warning, Message: status.Program + ": the hooks are installed, but do not run yet", Fix: notice})
	}
	if len(results) == 0 {
		return []Result{fine("%s: %s in %s", status.Program, counted(len(status.Events), "hook"), status.File)}
	}
	return results
}
