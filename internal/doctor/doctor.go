// Package doctor examines all that agentwatch depends on, and says how to mend what is wrong. It changes nothing,
// starts no agent and sends nothing. An area that hangs or fails keeps no other from being examined.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/history/account"
	"agentwatch/internal/reach"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/figure"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// Status says how much a result matters.
type Status string

// The statuses. A note is worth knowing, but nothing is wrong.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Result is one thing that was examined. Its texts are masked.
type Result struct {
	Area    string `json:"area"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Fix is empty only if the status is OK.
	Fix string `json:"fix"`
}

// Report is a whole examination.
type Report struct {
	Version string `json:"version"`
	// Status is the worst of the results, with a note counting as OK.
	Status  Status   `json:"status"`
	Results []Result `json:"results"`
}

// Count is the number of results with a status.
func (r Report) Count(status Status) int {
	return len(slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Status != status }))
}

// Setup is the installation to examine.
type Setup struct {
	reach.Scope
	// Binary is this process's file.
	Binary string
	// CheckWeb says why the dashboard would refuse its settings.
	CheckWeb func(config.Web) error
}

// exam holds what several areas need. Each is worked out once, by the first that asks.
type exam struct {
	Setup
	dirs      config.Dirs
	config    func() (config.Config, error)
	detectors func() (screen.Catalog, []error)
	look      func() (*watch.Look, error)
	accounts  func() account.Finder
	logs      func() ([]transcript.Log, []error)
	daemon    func() (api.Status, error)
}

// area is one topic. Its examine leaves Result.Area empty.
type area struct {
	name      string
	examine   func(*exam, context.Context) []Result
	needsHome bool
}

var areas = []area{
	{"install", (*exam).examineInstall, false},
	{"tmux", (*exam).examineTmux, false},
	{"agents", (*exam).examineAgents, false},
	{"logs", (*exam).examineLogs, true},
	{"hooks", (*exam).examineHooks, true},
	{"config", (*exam).examineConfig, true},
	{"detectors", (*exam).examineDetectors, true},
	{"folders", (*exam).examineFolders, false},
	{"database", (*exam).examineDatabase, true},
	{"daemon", (*exam).examineDaemon, true},
	{"cost", (*exam).examineCost, true},
	{"alerts", (*exam).examineAlerts, true},
	{"team", (*exam).examineTeam, true},
	{"web", (*exam).examineWeb, true},
	{"fleet", (*exam).examineFleet, true},
}

// patience is how long an area may take. A pipe in a file's place, or a dead network disk, would never answer.
const patience = 20 * time.Second

// Examine runs every area. The look, which is nil if it failed, is for a bug report.
func Examine(ctx context.Context, setup Setup) (Report, *watch.Look) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	x := newExam(ctx, setup)
	results := make([][]Result, len(areas))
	var group sync.WaitGroup
	for i, a := range areas {
		if x.dirs.Home != "" || !a.needsHome {
			group.Go(func() { results[i] = a.run(ctx, x) })
		}
	}
	var look *watch.Look
	group.Go(func() {
		look, _ = guarded(ctx, func() *watch.Look {
			look, _ := x.look() // the agents' area reports a failure
			return look
		})
	})
	group.Wait()
	report := Report{Version: setup.Version, Status: OK, Results: slices.Concat(results...)}
	for _, status := range []Status{Warning, Failed} {
		if report.Count(status) > 0 {
			report.Status = status
		}
	}
	return report, look
}

func newExam(ctx context.Context, setup Setup) *exam {
	x := &exam{Setup: setup}
	x.dirs, _ = config.FindDirs(setup.Getenv) // the folders' area reports a failure
	x.config = sync.OnceValues(x.loadConfig)
	x.detectors = sync.OnceValues(x.Detectors)
	x.accounts = sync.OnceValue(func() account.Finder { return x.findAccounts(ctx) })
	x.logs = sync.OnceValues(x.findLogs)
	x.daemon = sync.OnceValues(func() (api.Status, error) { return x.askDaemon(ctx) })
	x.look = sync.OnceValues(func() (*watch.Look, error) {
		detectors, _ := x.detectors()
		return (&watch.Watcher{Detectors: detectors, Sockets: x.Sockets, Getenv: x.Getenv, Now: x.Now}).Look(ctx)
	})
	return x
}

func (a area) run(ctx context.Context, x *exam) []Result {
	results, err := guarded(ctx, func() []Result { return a.examine(x, ctx) })
	if err != nil {
		results = []Result{problem(Failed, err.Error(), reportBug)}
	}
	for i, r := range results {
		results[i].Area, results[i].Message, results[i].Fix = a.name, x.shown(r.Message), x.shown(r.Fix)
	}
	return results
}

const reportBug = "report it, with the archive from 'agentwatch doctor --bundle'"

// guarded gives up on work that panics or outlasts the context.
func guarded[T any](ctx context.Context, work func() T) (result T, err error) {
	done, faults := make(chan T, 1), make(chan error, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				faults <- fmt.Errorf("a fault in agentwatch: %v", fault)
			}
		}()
		done <- work()
	}()
	select {
	case result = <-done:
	case err = <-faults:
	case <-ctx.Done():
		err = fmt.Errorf("no answer within %s; look for a network disk that hangs, or a pipe in place of a file", patience)
	}
	return result, err
}

// shown makes untrusted text fit to be shown on one line.
func (x *exam) shown(s string) string {
	s = secret.Line(s)
	if home := strings.TrimRight(x.dirs.Home, "/"); home != "" {
		s = strings.ReplaceAll(" "+s, " "+home+"/", " ~/")[1:]
	}
	return s
}

func fine(format string, args ...any) Result {
	return Result{Status: OK, Message: fmt.Sprintf(format, args...)}
}

// problem takes a message of the form "cause; fix", as all of our errors have. One without a fix gets the usual one.
func problem(status Status, message, usualFix string) Result {
	if cause, fix, found := strings.Cut(message, "; "); found {
		return Result{Status: status, Message: cause, Fix: fix}
	}
	return Result{Status: status, Message: message, Fix: usualFix}
}

var counted = figure.Counted
