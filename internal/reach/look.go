package reach

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

// watcher judges dialogs by the config. One that cannot be read allows nothing, and hides no agent.
func (sc Scope) watcher(detectors screen.Catalog) watch.Watcher {
	watcher := watch.Watcher{Detectors: detectors, Sockets: sc.Sockets, Getenv: sc.Getenv, Now: sc.Now}
	if _, rules, err := sc.Rules(); err == nil {
		watcher.Checks = rules.Options
	}
	return watcher
}

// look observes every agent once, without the daemon.
func (sc Scope) look(ctx context.Context, allPanes bool) (*watch.Look, error) {
	detectors, problems := sc.Detectors()
	watcher := sc.watcher(detectors)
	watcher.AllPanes = allPanes
	look, err := watcher.Look(ctx)
	if err != nil {
		return nil, err
	}
	for _, problem := range problems {
		look.AddProblem("detector", problem)
	}
	return look, nil
}

// lookWithHealth also reviews the agents' transcripts.
func (sc Scope) lookWithHealth(ctx context.Context, allPanes bool) (*watch.Look, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, err
	}
	settings, rules, err := sc.Rules()
	if err != nil {
		return nil, err
	}
	edition, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	look, err := sc.look(ctx, allPanes)
	if err != nil {
		return nil, err
	}
	for _, problem := range rules.Problems {
		look.AddProblem(history.RiskRulesSource, problem)
	}
	cache := history.OpenHealthCache(dirs.Cache, rules, sc.Build+string(edition))
	// Without a history nothing has been acknowledged or muted, and a look is no reason to start one.
	if _, err := os.Stat(filepath.Join(dirs.State, store.FileName)); err == nil && len(look.Sightings) > 0 {
		if cache.Store, err = store.OpenWithPatience(ctx, dirs.State, time.Second); err != nil {
			look.AddProblem("store", fmt.Errorf("mutes are not shown, and acknowledged findings count again: %w", err))
		} else {
			defer cache.Store.Close()
			sc.addMutes(ctx, look, cache.Store)
		}
	}
	look.AddHealth(ctx, cache)
	return look, nil
}

// looker is look or lookWithHealth.
type looker func(ctx context.Context, allPanes bool) (*watch.Look, error)

// sight looks for the agent or the pane that a user names, without the daemon.
func (sc Scope) sight(ctx context.Context, query string, lookWith looker) (*watch.Sighting, error) {
	look, err := lookWith(ctx, true)
	if err != nil {
		return nil, err
	}
	sc.RemarkProblems(look.Problems)
	return look.Select(query)
}

// monitor watches in this process until the context ends, for a command that finds no daemon.
func (sc Scope) monitor(ctx context.Context, publish func(agent.Snapshot, []agent.Event)) error {
	return (&watch.Monitor{Watcher: sc.watcher(sc.DetectorsOrRemark()), Publish: publish}).Run(ctx)
}

// addMutes marks the muted agents of a look that was taken without the daemon.
func (sc Scope) addMutes(ctx context.Context, look *watch.Look, db *store.Store) {
	mutes, err := db.Mutes(ctx)
	if err != nil {
		look.AddProblem("store", err)
	}
	for _, s := range look.Sightings {
		s.Agent.Muted = mutes.Of(&s.Agent, sc.Now())
	}
}

// Sight looks at the agent or the pane that a user names, without the daemon.
func (sc Scope) Sight(ctx context.Context, query string) (*watch.Sighting, error) {
	return sc.sight(ctx, query, sc.look)
}
