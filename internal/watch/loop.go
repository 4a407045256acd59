package watch

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/tmux"
)

// loop is the state of a running Monitor. One goroutine owns it.
type loop struct {
	ctx     context.Context
	cancel  context.CancelFunc
	monitor *Monitor
	watcher Watcher
	host    string
	debug   debugLog

	pollers map[string]*poller
	answers chan serverLook
	polling sync.WaitGroup
	// files is nil where there are no file events. The ticks then find the same a little later.
	files   *fsnotify.Watcher
	folders map[string]bool

	processes *proc.Table
	agents    []*tracked
	// relayed has the panes with a relay by their first pids, and redirect is set when the pollers must be told of them.
	relayed  map[int]*relayedPane
	redirect bool
	// scanDue is when the processes are read again, and bindDue the earliest next search through the logs.
	scanDue, scanned, bindDue, swept time.Time
	// scanTimer wakes the loop for a reading that has been brought forward.
	scanTimer *time.Timer

	mutes            agent.Mutes
	tmuxInstalled    bool
	detectorProblems []error
	scanErr          error
	bindProblems     []agent.Problem

	events  []agent.Event
	changed bool
}

func newLoop(ctx context.Context, m *Monitor) *loop {
	l := &loop{
		monitor: m, watcher: m.Watcher, host: hostname(),
		pollers: map[string]*poller{}, answers: make(chan serverLook), folders: map[string]bool{},
		relayed: map[int]*relayedPane{}, scanTimer: time.NewTimer(leastScanGap),
	}
	l.ctx, l.cancel = context.WithCancel(ctx)
	l.debug.log = cmp.Or(m.Log, slog.New(slog.DiscardHandler))
	var err error
	if l.files, err = fsnotify.NewWatcher(); err != nil {
		l.debug.log.Warn("no file events; changes will be found by polling", "error", err)
	}
	return l
}

func (l *loop) close() {
	l.cancel()
	l.polling.Wait()
	if l.files != nil {
		_ = l.files.Close()
	}
}

// start takes the same look as a one-off status, whose second look has already settled each state.
func (l *loop) start() error {
	starts := &proc.Starts{}
	starts.Next(l.ctx) // from now on
	look := l.watcher.newLook()
	subjects, err := l.watcher.observeAll(l.ctx, look)
	if err != nil {
		return err
	}
	l.tmuxInstalled, l.changed = look.TmuxInstalled, true
	for _, s := range subjects {
		t := &tracked{subject: s}
		l.agents = append(l.agents, t)
		l.begin(t)
	}
	if l.processes, err = proc.Read(l.ctx); err != nil {
		return err
	}
	l.scanned, l.scanDue = time.Now(), time.Now().Add(leastScanGap)
	l.followServers()
	l.beginRelayed()
	l.polling.Go(func() { l.followStarts(starts) })
	return nil
}

func (l *loop) run() {
	var fileEvents <-chan fsnotify.Event
	var fileErrors <-chan error
	if l.files != nil {
		fileEvents, fileErrors = l.files.Events, l.files.Errors
	}
	ticks := time.NewTicker(idleTick)
	defer ticks.Stop()
	for {
		select {
		case <-l.ctx.Done():
			return
		case <-l.monitor.posted:
		case answer := <-l.answers:
			l.takeAnswer(answer)
		case event := <-fileEvents:
			l.takeFileEvent(event)
		case <-fileErrors: // events were lost
			l.swept = time.Time{}
		case <-l.scanTimer.C:
		case <-ticks.C:
			l.tick()
		}
		l.runTasks()
		if time.Now().After(l.scanDue) {
			l.scan()
		}
		l.judgeDirty()
		l.publish()
		if l.rebind() {
			l.judgeDirty()
			l.publish()
		}
	}
}

func (l *loop) runTasks() {
	for _, task := range l.monitor.takeTasks() {
		task(l)
	}
}

// sweepEvery is how often every agent is judged again, whether or not anything told of a change.
const sweepEvery = 20 * time.Second

// tick judges the agents that no pane's change would bring up.
func (l *loop) tick() {
	now := l.watcher.Now()
	// The wall clock, unlike the monotonic one, has moved on after the machine slept.
	sweep := now.Round(0).Sub(l.swept).Abs() > sweepEvery
	if sweep {
		l.swept, l.changed = now.Round(0), true
	}
	l.dropRelayed()
	for _, t := range l.agents {
		resting := t.tracker.State() == agent.Idle && !t.tracker.Unsettled(now) && t.reading != nil
		unmuted := t.sighting != nil && t.sighting.Agent.Muted != nil && l.mutes.Of(&t.sighting.Agent, now) == nil
		t.dirty = t.dirty || sweep || unmuted || !resting && now.Sub(t.judged) > idleTick
		if !proc.Exists(t.running.process().PID) {
			l.scanSoon()
		}
	}
}

func (l *loop) takeFileEvent(event fsnotify.Event) {
	if l.folders[event.Name] && event.Has(fsnotify.Remove|fsnotify.Rename) {
		delete(l.folders, event.Name)
	}
	pid, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(event.Name), ".json"))
	if err != nil {
		return
	}
	if t := l.byPID(pid); t != nil {
		t.dirty, t.filesRead = true, time.Time{}
	} else if event.Has(fsnotify.Create) {
		l.scanSoon()
	}
}

func (l *loop) watchFolder(folder string) {
	if l.files != nil && folder != "" && !l.folders[folder] && l.files.Add(folder) == nil {
		l.folders[folder] = true
	}
}

func (l *loop) find(fits func(*tracked) bool) *tracked {
	if i := slices.IndexFunc(l.agents, fits); i >= 0 {
		return l.agents[i]
	}
	return nil
}

func (l *loop) byID(id string) *tracked {
	return l.find(func(t *tracked) bool { return t.sighting != nil && t.sighting.Agent.ID == id })
}

func (l *loop) byPID(pid int) *tracked {
	return l.find(func(t *tracked) bool {
		return t.report.Worker == pid && pid != 0 || slices.ContainsFunc(t.running.processes, func(p *proc.Process) bool { return p.PID == pid })
	})
}

// judgeDirty judges what may have changed, and tells the pollers what to look at next.
func (l *loop) judgeDirty() {
	judged := false
	for _, t := range l.agents {
		if judged = judged || t.dirty || t.hurry; t.dirty {
			l.judge(t)
		}
	}
	if judged || l.changed || l.redirect {
		l.redirect = false
		l.directPollers()
	}
}

func (l *loop) directPollers() {
	now := l.watcher.Now()
	for socket, p := range l.pollers {
		wanted, busy, hurry := map[int]bool{}, false, false
		for _, t := range l.agents {
			if t.pane == nil || t.server.Socket != socket {
				continue
			}
			unsettled := t.tracker.Unsettled(now) || t.hurry
			wanted[t.pane.PID] = unsettled || !t.pane.Captured
			busy = busy || unsettled || t.tracker.State() == agent.Working || t.tracker.State() == agent.Blocked
			hurry, t.hurry = hurry || t.hurry, false
		}
		for _, pane := range p.latest.panes {
			if r := l.relayed[pane.PID]; r != nil {
				wanted[pane.PID] = wanted[pane.PID] || !r.captured
			}
		}
		p.want(wanted, busy)
		if hurry {
			p.hurry()
		}
	}
}

func (l *loop) publish() {
	if !l.changed && len(l.events) == 0 {
		return
	}
	look := l.watcher.newLook()
	look.TmuxInstalled, look.Problems = l.tmuxInstalled, slices.Clone(l.bindProblems)
	l.watcher.noteServers(look, l.serverLooks())
	for _, problem := range l.detectorProblems {
		look.AddProblem("detector", problem)
	}
	if l.scanErr != nil {
		look.AddProblem(string(agent.SourceProcess), l.scanErr)
	}
	for _, t := range l.agents {
		look.add(t.subject, t.sighting)
	}
	look.sort()
	if companion := l.monitor.Companion; companion != nil {
		companion.Follow(look.Sightings)
		for _, problem := range companion.Problems() {
			look.AddProblem(problem.Source, errors.New(problem.Message))
		}
		look.Quotas = companion.Quotas()
	}
	l.monitor.latest.Store(look)
	events := l.events
	l.events, l.changed = nil, false
	if l.monitor.Publish != nil {
		l.monitor.Publish(look.Snapshot(), events)
	}
}

func (l *loop) serverLooks() []serverLook {
	var looks []serverLook
	for _, p := range l.pollers {
		looks = append(looks, p.latest)
	}
	slices.SortFunc(looks, func(a, b serverLook) int { return cmp.Compare(a.server.Socket, b.server.Socket) })
	return looks
}

// followServers keeps one poller for each socket.
func (l *loop) followServers() {
	sockets := l.watcher.sockets(l.ctx, l.processes)
	for socket, p := range l.pollers {
		if !slices.Contains(sockets, socket) {
			p.stop()
			delete(l.pollers, socket)
		}
	}
	for _, socket := range sockets {
		if l.pollers[socket] == nil {
			ctx, stop := context.WithCancel(l.ctx)
			server := tmux.Server{Socket: socket}
			p := &poller{server: server, wake: make(chan struct{}, 1), stop: stop, latest: serverLook{server: server}}
			l.pollers[socket] = p
			l.polling.Go(func() { p.run(ctx, l.answers) })
		}
	}
}
