package reach

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/watch"
)

// errand is a message or an answer, with the two ways to deliver it.
type errand struct {
	through func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error)
	with    func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery
}

func thisCommand() agent.Caller { return agent.Caller{Via: agent.ViaCommand, PID: os.Getpid()} }

// Send submits a message. An error means that no key was sent; name is that of the agent which the query meant.
func (sc Scope) Send(ctx context.Context, query string, message agent.Message) (name string, _ agent.Delivery, _ error) {
	return sc.attempt(ctx, query, errand{
		through: func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error) {
			return client.Send(ctx, ref, message)
		},
		with: func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery {
			return courier.Send(ctx, to, thisCommand(), message)
		},
	})
}

// Answer answers a dialog, as Send sends.
func (sc Scope) Answer(ctx context.Context, query string, answer agent.Answer) (name string, _ agent.Delivery, _ error) {
	return sc.attempt(ctx, query, errand{
		through: func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error) {
			return client.Answer(ctx, ref, answer)
		},
		with: func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery {
			return courier.Answer(ctx, to, thisCommand(), answer)
		},
	})
}

// attempt goes through the daemon if that knows the agent, and otherwise types from this process.
func (sc Scope) attempt(ctx context.Context, query string, what errand) (name string, delivery agent.Delivery, err error) {
	dirs, err := sc.dirs()
	if err != nil {
		return "", delivery, err
	}
	settings, rules, err := sc.Rules()
	if err != nil {
		return "", delivery, err
	}
	far, query, err := sc.findFar(ctx, query)
	if err != nil {
		return "", delivery, err
	}
	if far != nil {
		defer far.stop()
		delivery, taken := deliverThrough(ctx, far.client, far.Ref(), what)
		if !taken {
			err = fmt.Errorf("%s has ended; 'agentwatch status --fleet' lists the others", far.FullName())
		}
		return far.FullName(), delivery, err
	}
	if link, _ := sc.reachDaemon(ctx); link != nil {
		found, err := patiently(ctx, func(ctx context.Context) (api.Detail, error) {
			return link.Agent(ctx, query, tmux.OwnSocket(sc.Getenv))
		})
		if api.HasStatus(err, http.StatusConflict) {
			return "", delivery, err
		}
		if err == nil {
			if delivery, taken := deliverThrough(ctx, link.Client, found.Agent.Ref(), what); taken {
				return found.Agent.Name, delivery, nil
			}
		}
	}
	found, err := sc.sight(ctx, query, sc.look)
	if err != nil {
		return "", delivery, err
	}
	detectors, _ := sc.Detectors() // the look has reported the problems
	courier := watch.Courier{Detectors: detectors, Config: settings, Checks: rules.Options, Record: func(event agent.Event) {
		if err := daemon.Record(dirs.State, event); err != nil {
			sc.Remark("the attempt is not in the history: %v", err)
		}
	}}
	return found.Agent.Name, what.with(ctx, courier, found), nil
}

// deliverThrough reports false only if the daemon has surely typed nothing, so that nothing is ever sent twice.
func deliverThrough(ctx context.Context, client *api.Client, ref string, what errand) (delivery agent.Delivery, taken bool) {
	delivery, err := what.through(ctx, client, ref)
	switch {
	case errors.Is(err, api.ErrNotRunning), api.HasStatus(err, http.StatusNotFound), api.HasStatus(err, http.StatusServiceUnavailable):
		return delivery, false
	case err != nil:
		delivery.Result, delivery.Caller = agent.DeliveryUnproved, thisCommand()
		delivery.Reason = fmt.Sprintf("%v; 'agentwatch events' may show what happened", err)
	}
	return delivery, true
}
