package view

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/cost"
)

// Home is the machine on which the fleet is viewed.
type Home struct {
	// API is nil if its own agents are no part of the view.
	API       *api.Client
	StateDir  string
	Prices    *cost.Table
	AgentsMay config.AgentsMay
	// Identify finds the agent, if any, for which a caller acts.
	Identify func(context.Context, agent.Caller) agent.Caller
}

type handler struct {
	view *View
	home Home
}

// Handler serves the daemon's API for the whole fleet. What concerns this machine alone is passed on to it.
func (v *View) Handler(home Home) http.Handler {
	h := handler{v, home}
	return api.Relay(map[string]api.Operation{
		"getDaemon":  api.Gives(h.status),
		"listAgents": api.Gives(func(*http.Request) (api.Agents, error) { return v.List(), nil }),
		"streamAgents": func(w http.ResponseWriter, request *http.Request) error {
			return api.StreamAgents(w, request, v.Changed, func() (api.Agents, error) { return v.List(), nil })
		},
		"getAgent":     h.ofAgent(asks(func(ctx context.Context, a *agent.Agent) (api.Detail, error) { return v.Detail(ctx, a), nil })),
		"streamScreen": h.ofAgent(h.streamScreen),
		"getFindings":  h.ofAgent(asks(v.Findings)),
		"ackFindings":  h.ofAgent(acts(v.Ack)),
		"sendMessage":  h.ofAgent(acts(h.send)),
		"answerDialog": h.ofAgent(acts(h.answer)),
		"mute":         h.mute(false),
		"unmute":       h.mute(true),
		"getReport":    api.Gives(h.report),
		"getDay":       api.Gives(h.day),
		"listEvents":   api.Gives(h.events),
		"streamEvents": h.streamEvents,
	}, h.theRest)
}

// WatchHome keeps this machine's own agents in the view until the context ends. It returns after the first answer.
func (v *View) WatchHome(ctx context.Context, client *api.Client) {
	v.SetLocal(client.Agents(ctx))
	go func() {
		for ; ctx.Err() == nil; time.Sleep(time.Second / 2) {
			v.SetLocal(api.Agents{}, client.Watch(ctx, func(list api.Agents) { v.SetLocal(list, nil) }))
		}
	}()
}

func (h handler) theRest(w http.ResponseWriter, request *http.Request) error {
	if request.PathValue("agent") == "" {
		return h.passHome(w, request)
	}
	return h.ofAgent(func(a *agent.Agent) api.Operation {
		return func(http.ResponseWriter, *http.Request) error {
			return api.Failure(http.StatusForbidden, "a transcript stays on its machine; ask on %s", a.Host)
		}
	})(w, request)
}

var errNotOurs = &api.Error{Status: http.StatusNotFound, Message: "this machine is not one of the fleet's; name an agent as HOST/AGENT"}

func (h handler) passHome(w http.ResponseWriter, request *http.Request) error {
	if h.home.API == nil {
		return errNotOurs
	}
	h.home.API.Handler().ServeHTTP(w, request)
	return nil
}

// ofAgent serves a route under /agents/{agent} with far if that agent runs on another machine.
func (h handler) ofAgent(far func(*agent.Agent) api.Operation) api.Operation {
	return func(w http.ResponseWriter, request *http.Request) error {
		query := request.PathValue("agent")
		a, local, err := h.view.Locate(query)
		switch {
		case err != nil:
			return err
		case a != nil:
			return far(a)(w, request)
		}
		const base = api.Prefix + "/agents/"
		rest := strings.TrimPrefix(request.URL.Path, base+query)
		request = request.Clone(request.Context())
		request.URL.Path, request.URL.RawPath = base+local+rest, base+url.PathEscape(local)+rest
		return h.passHome(w, request)
	}
}

func asks[Reply any](ask func(context.Context, *agent.Agent) (Reply, error)) func(*agent.Agent) api.Operation {
	return func(a *agent.Agent) api.Operation {
		return api.Gives(func(request *http.Request) (Reply, error) { return ask(request.Context(), a) })
	}
}

func acts[Body, Reply any](act func(context.Context, *agent.Agent, Body) (Reply, error)) func(*agent.Agent) api.Operation {
	return func(a *agent.Agent) api.Operation {
		return api.Takes(func(request *http.Request, body Body) (Reply, error) { return act(request.Context(), a, body) })
	}
}

func (h handler) status(request *http.Request) (api.Status, error) {
	var status api.Status
	if h.home.API != nil {
		status, _ = h.home.API.Status(request.Context()) // the list has that as a problem
	}
	list := h.view.List()
	status.Ready, status.Problems, status.States = true, list.Problems, map[agent.State]int{}
	status.Seq, _ = h.view.LastSeq(request.Context()) // likewise
	for _, state := range agent.States {
		status.States[state] = 0
	}
	for i := range list.Agents {
		if a := &list.Agents[i]; a.Stale {
			status.States[agent.Unknown]++
		} else {
			status.States[a.State]++
		}
	}
	return status, nil
}

// screenEvery is how often a screen is asked for while somebody looks at it.
const screenEvery = 400 * time.Millisecond

func (h handler) streamScreen(a *agent.Agent) api.Operation {
	soon := func() <-chan struct{} {
		due := make(chan struct{})
		time.AfterFunc(screenEvery, func() { close(due) })
		return due
	}
	return func(w http.ResponseWriter, request *http.Request) error {
		var sent *api.Screen
		return api.StreamScreen(w, request, soon, func() (*api.Screen, error) {
			screen, err := h.view.Screen(request.Context(), a)
			if err != nil || reflect.DeepEqual(&screen, sent) {
				return nil, err
			}
			sent = &screen
			return sent, nil
		})
	}
}

func (h handler) mute(undo bool) api.Operation {
	return api.Takes(func(request *http.Request, asked api.MuteRequest) (api.MuteReply, error) {
		ctx := request.Context()
		a, local, err := h.view.Locate(asked.AgentID)
		switch {
		case err != nil:
			return api.MuteReply{}, err
		case a != nil:
			return h.view.Mute(ctx, a, asked.Seconds, undo)
		case h.home.API == nil:
			return api.MuteReply{}, errNotOurs
		}
		asked.AgentID = local
		return api.Post[api.MuteReply](ctx, h.home.API, strings.TrimPrefix(request.URL.Path, api.Prefix), asked)
	})
}
