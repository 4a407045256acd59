package view

import (
	"context"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/fleet"
)

func (h handler) send(ctx context.Context, a *agent.Agent, message agent.Message) (agent.Delivery, error) {
	caller, refusal := h.guard(ctx, message.Via, h.home.AgentsMay.Send, "send")
	if refusal != "" {
		return agent.Delivery{Result: agent.DeliveryRefused, Caller: caller, Reason: refusal}, nil
	}
	return h.view.Send(ctx, a, caller, message)
}

func (h handler) answer(ctx context.Context, a *agent.Agent, answer agent.Answer) (agent.Delivery, error) {
	caller, refusal := h.guard(ctx, answer.Via, h.home.AgentsMay.Answer, "answer")
	if refusal == "" && answer.Fingerprint == "" {
		answer.Fingerprint, refusal = h.view.fingerprintOf(ctx, a)
	}
	if refusal != "" {
		return agent.Delivery{Result: agent.DeliveryRefused, Caller: caller, Reason: refusal}, nil
	}
	return h.view.Answer(ctx, a, caller, answer)
}

// guard applies this machine's agents_may. The other machine is told who asks, and applies its own.
func (h handler) guard(ctx context.Context, via agent.Via, allowed bool, key string) (caller agent.Caller, refusal string) {
	caller = h.home.Identify(ctx, api.CallerOf(ctx, via))
	if caller.Via == agent.ViaMCP && caller.Agent == "" { // a model calls, even if its program is not one that is watched
		caller.Agent = string(agent.ViaMCP)
	}
	if allowed || caller.Agent == "" && !caller.Unknown {
		return caller, ""
	}
	return caller, "an agent may not do that to another; to allow it, set agents_may." + key + " in the config of both machines"
}

// dialogLag is how long after a hook has said blocked the dialog may take to be read and to get here.
const dialogLag = 2 * time.Second

// fingerprintOf is that of the dialog which this machine sees. No answer leaves without one, as it may be seconds old
// when it arrives.
func (v *View) fingerprintOf(ctx context.Context, a *agent.Agent) (fingerprint, refusal string) {
	ctx, cancel := context.WithTimeout(ctx, dialogLag)
	defer cancel()
	for {
		changed := v.Changed()
		if _, err := v.address(a, fleet.Request{}); err != nil {
			return "", err.Error()
		}
		switch now := v.Current(a); {
		case now == nil:
			continue
		case now.Dialog != nil && now.Dialog.Fingerprint != "":
			return now.Dialog.Fingerprint, ""
		case now.State != agent.Blocked:
			return "", "it is " + string(now.State) + " and shows no dialog"
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return "", "it is blocked, but " + a.Host + " cannot read its dialog; answer it there"
		}
	}
}
