package reach

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
	"agentwatch/internal/fleet/hub"
	"agentwatch/internal/fleet/view"
	"agentwatch/internal/history"
	"agentwatch/internal/text/figure"
	"agentwatch/internal/watch"
)

// membership is this machine's in a fleet. A hub's own machine can view its fleet without having joined.
func (sc Scope) membership() (fleet.Membership, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return fleet.Membership{}, err
	}
	settings, err := sc.Config()
	if err != nil {
		return fleet.Membership{}, err
	}
	member, err := fleet.Find(dirs, settings.Fleet)
	if errors.Is(err, fleet.ErrNotJoined) {
		if owner, ownErr := hub.FolderIn(dirs).Owner(); !errors.Is(ownErr, hub.ErrNoHub) {
			return owner, ownErr
		}
	}
	return member, err
}

// viewFleet follows the other machines until stop is called. A hub that cannot be reached is the view's Fault.
func (sc Scope) viewFleet(ctx context.Context) (v *view.View, stop func(), err error) {
	member, err := sc.membership()
	if err != nil {
		return nil, nil, err
	}
	v, stop = view.Open(ctx, member)
	if ctx.Err() != nil {
		stop()
		return nil, nil, errors.New("interrupted")
	}
	return v, stop, nil
}

// fleetClient is the API of a view. own is this machine's, or nil to leave that out.
func (sc Scope) fleetClient(v *view.View, own *api.Client) (*api.Client, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, err
	}
	settings, rules, err := sc.Rules()
	if err != nil {
		return nil, err
	}
	return api.ClientOf(v.Handler(view.Home{
		API: own, StateDir: dirs.State, Prices: rules.Prices, AgentsMay: settings.AgentsMay,
		Identify: func(ctx context.Context, caller agent.Caller) agent.Caller {
			detectors, _ := sc.Detectors() // a look reports their problems
			return watch.Identify(ctx, detectors, caller)
		},
	})), nil
}

// listFleet has this machine's agents even if the hub cannot be reached.
func (sc Scope) listFleet(ctx context.Context, allPanes bool) (api.Agents, error) {
	v, stop, err := sc.viewFleet(ctx)
	if err != nil {
		return api.Agents{}, err
	}
	defer stop()
	if v.Self == fleet.Owner {
		return v.List(), v.Fault()
	}
	own, err := sc.listAgents(ctx, allPanes, sc.lookWithHealth)
	v.SetLocal(own, nil)
	return v.List(), err
}

// farAgent is an agent on another machine, with the ways to it.
type farAgent struct {
	*agent.Agent
	view   *view.View
	client *api.Client
	stop   func()
}

// findFar is nil if a query means an agent on this machine, which is then to be looked for as local.
func (sc Scope) findFar(ctx context.Context, query string) (far *farAgent, local string, err error) {
	if hostName, _, qualified := strings.Cut(query, "/"); !sc.Fleet {
		if !qualified || !config.IsMachineName(hostName) {
			return nil, query, nil
		}
		if _, err := sc.membership(); errors.Is(err, fleet.ErrNotJoined) {
			return nil, query, nil
		}
	}
	v, stop, err := sc.viewFleet(ctx)
	if err != nil {
		return nil, "", err
	}
	if v.Self != fleet.Owner && !v.Qualifies(query) {
		own, err := sc.listAgents(ctx, false, sc.look)
		v.SetLocal(own, err)
	}
	far = &farAgent{view: v, stop: stop}
	if far.Agent, local, err = v.Locate(query); err == nil && far.Agent != nil {
		if far.client, err = sc.fleetClient(v, nil); err == nil {
			return far, "", nil
		}
	}
	stop()
	return nil, local, err
}

// ReportsOnFleet is also true of --by host on a machine that is in one.
func (sc Scope) ReportsOnFleet(by []history.Dimension) bool {
	if sc.Fleet || !slices.Contains(by, history.ByHost) {
		return sc.Fleet
	}
	_, err := sc.membership()
	return !errors.Is(err, fleet.ErrNotJoined)
}

// WithFleetUsage adds the other machines to this one's report.
func (sc Scope) WithFleetUsage(ctx context.Context, report *history.Report, rules history.Rules) (*history.Report, error) {
	v, stop, err := sc.viewFleet(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	if v.Self == fleet.Owner {
		report = history.EmptyReport(report.Period)
	} else if report.Waiting != nil {
		sc.Remark("the waiting is that of this machine's agents only")
	}
	for _, h := range v.List().Hosts {
		if h.Stale {
			sc.Remark("%s is stale, so what it has spent in the last %s is not counted", h.Name, figure.Duration(sc.Now().Sub(h.LastSeen)))
		}
	}
	return report, v.AddUsage(ctx, report, rules.Prices)
}
