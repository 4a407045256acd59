package daemon

import (
	"context"
	"fmt"
	"os"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/fleet/view"
	"agentwatch/internal/history"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

// The daemon is the api.Backend.

func (d *daemon) Process() api.Process {
	return api.Process{
		PID: os.Getpid(), Version: d.Version, Build: d.Build, Started: d.started, TmuxSockets: append([]string{}, d.Sockets...),
	}
}

func (d *daemon) Look() *watch.Look {
	if d.stalled.Load() {
		return nil
	}
	select {
	case <-d.monitor.Ready():
		return d.monitor.Latest()
	default:
		return nil
	}
}

func (d *daemon) Problems() []agent.Problem {
	var own watch.Look
	if d.stalled.Load() {
		own.AddProblem(api.SourceDaemon, errStalled)
	}
	if fault := d.settings.Load().fault; fault != nil {
		own.AddProblem("config", fmt.Errorf("the daemon keeps its last good config: %w", fault))
	}
	for _, problem := range d.Rules().Problems {
		own.AddProblem(history.RiskRulesSource, problem)
	}
	if fault := d.journal.Fault(); fault != nil {
		own.AddProblem("store", fmt.Errorf("events are not being saved: %w", fault))
	}
	if fault := d.unrecorded.get(); fault != nil {
		own.AddProblem("store", fmt.Errorf("the last message or answer is not in the history: %w", fault))
	}
	if fault := d.logFile.fault.get(); fault != nil {
		own.AddProblem("log", fmt.Errorf("the daemon cannot write its log: %w; check that its disk has room", fault))
	}
	if fault := d.webFault.get(); fault != nil {
		own.AddProblem("web", fault)
	}
	if fault := d.fleet.problem(); fault != nil {
		own.AddProblem(view.Source, fault)
	}
	for _, fault := range d.alerter.Faults() {
		own.AddProblem("alerts", fault)
	}
	if fault := d.metricsFault.get(); fault != nil {
		own.AddProblem("metrics", fault)
	}
	return append(own.Problems, d.teams.Problems()...)
}

func (d *daemon) Signal(ctx context.Context, signal agent.Signal) agent.SignalReply {
	return d.monitor.Signal(ctx, signal)
}

func (d *daemon) Rules() history.Rules { return d.settings.Load().rules }

func (d *daemon) Review(ctx context.Context, sighting *watch.Sighting) (*history.Review, error) {
	return d.tails.CatchUp(ctx, sighting)
}

// Ack returns once the look has the new verdict.
func (d *daemon) Ack(ctx context.Context, sighting *watch.Sighting, checkName string) (api.Acked, error) {
	findings, err := d.tails.Ack(ctx, sighting, checkName)
	acked := api.Acked{Findings: findings, Agent: sighting.Agent}
	acked.Agent.Health = d.tails.Health(sighting.Agent.ID)
	d.monitor.Sync(ctx)
	return acked, err
}

func (d *daemon) Report(ctx context.Context, period history.Period, withWaste bool) (*history.Report, error) {
	d.reporting.Lock()
	defer d.reporting.Unlock()
	db, err := store.Open(ctx, d.Dirs.State)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	accounts, err := d.tails.Accounts().WithHistory(ctx, db)
	if err != nil {
		return nil, err
	}
	logs, problems := accounts.Logs()
	indexed, err := history.Indexer{Store: db}.Index(ctx, logs)
	if err != nil {
		return nil, err
	}
	rules := d.Rules()
	report, err := history.NewReport(ctx, db, rules.Prices, period)
	if err != nil {
		return nil, err
	}
	d.logLeftOut(report.NoteProblems(append(problems, indexed.Problems...)))
	if !withWaste {
		return report, nil
	}
	problems, err = history.WasteFinder{Store: db, Rules: rules, Build: d.Build}.Find(ctx, logs, period)
	if err != nil {
		return nil, err
	}
	d.logLeftOut(problems)
	return report, report.AddWaste(ctx, db, rules.Prices)
}

func (d *daemon) logLeftOut(problems []error) {
	for _, problem := range problems {
		d.log.Warn("a log is not counted in full", "error", problem)
	}
}
