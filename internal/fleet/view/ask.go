package view

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/fleet"
)

const (
	// askPatience is how long a machine may leave a request that changes nothing unanswered.
	askPatience = 8 * time.Second
	// actPatience outlasts a ticket, so a request that is given up on can no longer begin.
	actPatience = fleet.TicketLife + 2*time.Second
)

// errUnknownOutcome means that a request was sent, and may have run.
var errUnknownOutcome = errors.New("did not say how the request ended, so it may have been done; look at the agent before trying again")

// ask sends a request that changes nothing.
func (v *View) ask(ctx context.Context, a *agent.Agent, request fleet.Request) (fleet.Response, error) {
	request, err := v.address(a, request)
	if err != nil {
		return fleet.Response{}, err
	}
	response, err := v.exchange(ctx, a.Host, request, askPatience)
	if err != nil {
		return response, api.Failure(http.StatusServiceUnavailable, "%s does not answer; check that its daemon runs, and reaches the hub", a.Host)
	}
	return response, faultOf(response)
}

// act sends a request that changes something. With any error but errUnknownOutcome, nothing was done.
func (v *View) act(ctx context.Context, a *agent.Agent, request fleet.Request) (fleet.Response, error) {
	request, err := v.address(a, request)
	if err != nil {
		return fleet.Response{}, err
	}
	granted, err := v.ask(ctx, a, fleet.Request{Operation: fleet.OpTicket})
	if err != nil {
		return granted, err
	}
	request.Ticket = granted.Ticket
	response, err := v.exchange(ctx, a.Host, request, actPatience)
	if err != nil || response.Forgotten {
		return response, errors.Join(errUnknownOutcome, ctx.Err())
	}
	return response, faultOf(response)
}

func (v *View) address(a *agent.Agent, request fleet.Request) (fleet.Request, error) {
	v.lock.Lock()
	defer v.lock.Unlock()
	switch h, own := v.own(a); {
	case v.fault != nil:
		return request, api.Failure(http.StatusServiceUnavailable, "%v", v.fault)
	case own == nil:
		return request, api.Failure(http.StatusNotFound, "%s has ended", a.Ref())
	case h.stale():
		return request, api.Failure(http.StatusServiceUnavailable, "%s has been silent for %s; check that its daemon runs, and reaches the hub",
			a.Host, fleet.Age(h.seen).Round(time.Second))
	default:
		request.ID, request.AgentID, request.Started = rand.Text(), own.ID, own.Started
	}
	_, err := fleet.Encode(request)
	if err != nil {
		return request, api.Failure(http.StatusRequestEntityTooLarge, "%v; send less", err)
	}
	return request, nil
}

func faultOf(response fleet.Response) error {
	switch {
	case response.Fault == "":
		return nil
	case response.Status < http.StatusBadRequest || response.Status > http.StatusNetworkAuthenticationRequired:
		response.Status = http.StatusBadGateway
	}
	return api.Failure(response.Status, "%s", response.Fault)
}

// exchange repeats a request until it has its result, or the machine has said nothing for too long.
func (v *View) exchange(ctx context.Context, hostName string, request fleet.Request, patience time.Duration) (response fleet.Response, err error) {
	v.lock.Lock()
	conn := v.link.Conn // there is one, since it has told of the machine
	v.lock.Unlock()
	data, err := fleet.Encode(request)
	if err != nil {
		return response, err
	}
	subject := fleet.TellSubject(v.Self, hostName, request.ID)
	answers, err := conn.SubscribeSync(subject)
	if err != nil {
		return response, err
	}
	defer answers.Unsubscribe() //nolint:errcheck // it fails only once the connection is closed
	for heard := time.Now(); time.Since(heard) < patience && ctx.Err() == nil; {
		_ = conn.Publish(fleet.AskSubject(hostName, v.Self), data) // the connection may be back for the next
		waiting, cancel := context.WithTimeout(ctx, 2*fleet.AskAgainEvery)
		for {
			answer, err := answers.NextMsgWithContext(waiting)
			if err != nil {
				<-waiting.Done()
				break
			}
			if response, err = fleet.Decode[fleet.Response](answer.Data); err == nil && answer.Subject == subject {
				heard = time.Now()
				if response.Running {
					break
				}
				cancel()
				return response, nil
			}
		}
		cancel()
	}
	return fleet.Response{}, errors.New("no answer")
}
