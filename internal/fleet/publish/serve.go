package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
)

const (
	// mostAtOnce bounds the work that other machines can cause. A request beyond it is dropped, and so repeated.
	mostAtOnce   = 32
	readPatience = 20 * time.Second
)

// serve answers other machines until stop is called.
func (p *Publisher) serve(ctx context.Context, link *fleet.Link) (stop func()) {
	room := make(chan struct{}, mostAtOnce)
	subscription, err := link.Conn.Subscribe(fleet.AskSubject(link.Name, fleet.Any), func(message *nats.Msg) {
		select {
		case room <- struct{}{}:
			go func() {
				defer func() { <-room }()
				p.answer(ctx, link, message)
			}()
		default:
		}
	})
	if err != nil {
		return func() {} // the link is closed
	}
	return func() { _ = subscription.Unsubscribe() }
}

// readRequest passes only what can be answered on a subject of the asker's.
func readRequest(from string, data []byte) (request fleet.Request, isRequest bool) {
	request, err := fleet.DecodeVerbatim[fleet.Request](data)
	fleet.Clean(&request.Caller)
	request.Caller.Host = from
	return request, err == nil && (config.IsMachineName(from) || from == fleet.Owner) && config.IsMachineName(request.ID)
}

func (p *Publisher) answer(ctx context.Context, link *fleet.Link, message *nats.Msg) {
	from := fleet.Asker(link.Name, message.Subject)
	request, isRequest := readRequest(from, message.Data)
	if !isRequest {
		return
	}
	data, err := fleet.Encode(p.respond(ctx, link.Name, request))
	if err != nil {
		data, _ = fleet.Encode(refusal(http.StatusInternalServerError, "%v", err)) // a string always encodes
	}
	_ = link.Conn.Publish(fleet.TellSubject(from, link.Name, request.ID), data) // the request is repeated
}

func refusal(status int, format string, args ...any) fleet.Response {
	return fleet.Response{Status: status, Fault: fmt.Sprintf(format, args...)}
}

// forbidden is nil if a list of the config has the machine.
func forbidden(allowed config.Machines, key, what, self, from string) *fleet.Response {
	if allowed.Has(from) {
		return nil
	}
	name := from
	if from == fleet.Owner {
		name = config.AllMachines
	}
	return new(refusal(http.StatusForbidden, "%s does not let %s %s; to allow that, set 'fleet: {%s: [%s]}' in the config on %[1]s", self, from, what, key, name))
}

func (p *Publisher) respond(ctx context.Context, self string, request fleet.Request) fleet.Response {
	from := request.Caller.Host
	mayControl := func() *fleet.Response {
		return forbidden(p.machine.Config().Fleet.AllowControl, "allow_control", "control its agents", self, from)
	}
	switch request.Operation {
	case fleet.OpDetail, fleet.OpScreen, fleet.OpFindings:
		if refused := forbidden(p.machine.Config().Fleet.AllowScreens, "allow_screens", "see its screens and findings", self, from); refused != nil {
			return *refused
		}
		ctx, cancel := context.WithTimeout(ctx, readPatience)
		defer cancel()
		return p.do(ctx, request)
	case fleet.OpTicket:
		if refused := mayControl(); refused != nil {
			p.machine.Log.Warn("refused control to another machine", "from", from)
			return *refused
		}
		return p.tickets.issue(from)
	}
	return p.tickets.redeem(ctx, from, request.Ticket, func(ctx context.Context) fleet.Response {
		if refused := mayControl(); refused != nil {
			return *refused
		}
		p.machine.Log.Info("request from another machine", "from", from, "operation", request.Operation, "agent", request.AgentID)
		return p.do(ctx, request)
	})
}

// do carries out a request that is allowed.
func (p *Publisher) do(ctx context.Context, request fleet.Request) (response fleet.Response) {
	id, client, snapshot := request.AgentID, p.machine.API, p.machine.Snapshot()
	if snapshot == nil {
		return refusal(http.StatusServiceUnavailable, "its daemon has no current look; try again in a moment")
	}
	// An id is used again by a later process. The start is reckoned from the time of boot, which moves with the clock.
	if !slices.ContainsFunc(snapshot.Agents, func(a agent.Agent) bool { return a.ID == id && !a.StartedAfter(request.Started) }) {
		return refusal(http.StatusNotFound, "that agent has ended; 'agentwatch status --fleet' lists the others")
	}
	var err error
	switch request.Operation {
	case fleet.OpDetail:
		response.Detail, err = pointerTo(client.Agent(ctx, id, ""))
	case fleet.OpScreen:
		response.Screen, err = firstScreen(ctx, client, id)
	case fleet.OpFindings:
		response.Review, err = client.Findings(ctx, id)
	case fleet.OpSend, fleet.OpAnswer:
		return p.deliver(ctx, request)
	case fleet.OpMute:
		response.Mute, err = pointerTo(client.Mute(ctx, id, time.Duration(request.MuteSeconds*float64(time.Second))))
	case fleet.OpUnmute:
		response.Mute, err = pointerTo(client.Unmute(ctx, id))
	case fleet.OpAck:
		if response.Acked, err = pointerTo(client.Ack(ctx, id, request.Ack)); err == nil {
			p.withhold(response.Acked, request.Caller.Host)
		}
	default:
		return refusal(http.StatusNotImplemented, "its agentwatch cannot do that; upgrade it")
	}
	if err != nil {
		return refusalFor(err)
	}
	return response
}

// withhold keeps control from showing more than the machine has allowed.
func (p *Publisher) withhold(acked *api.Acked, from string) {
	if settings := p.machine.Config().Fleet; !settings.AllowScreens.Has(from) {
		acked.Agent = shared(acked.Agent, settings)
		for i := range acked.Findings {
			acked.Findings[i].Message, acked.Findings[i].Advice = "", ""
		}
	}
}

func refusalFor(err error) fleet.Response {
	fault, _ := errors.AsType[*api.Error](err)
	return refusal(cmp.Or(fault, &api.Error{Status: http.StatusInternalServerError}).Status, "%v", err)
}

func pointerTo[T any](value T, err error) (*T, error) { return &value, err }

func firstScreen(ctx context.Context, client *api.Client, id string) (first *api.Screen, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err = client.WatchScreen(ctx, id, func(screen api.Screen) {
		first = &screen
		stop()
	})
	if first != nil {
		err = nil
	}
	return first, err
}

// deliver runs the same protocol as for a caller on this machine, under this machine's agents_may.
func (p *Publisher) deliver(ctx context.Context, request fleet.Request) (response fleet.Response) {
	ctx = api.WithCaller(ctx, request.Caller)
	var err error
	if request.Operation == fleet.OpSend {
		response.Delivery, err = pointerTo(p.machine.API.Send(ctx, request.AgentID, request.Message))
	} else {
		response.Delivery, err = pointerTo(p.machine.API.Answer(ctx, request.AgentID, request.Answer))
	}
	if err == nil {
		return response
	}
	if fault, ok := errors.AsType[*api.Error](err); ok && fault.Status != http.StatusInternalServerError {
		return refusalFor(err)
	}
	return fleet.Response{Forgotten: true} // it was cut short, perhaps after a key
}
