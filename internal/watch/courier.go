package watch

import (
	"context"
	"time"

	"agentwatch/internal/act/reply"
	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/source/screen"
)

// Courier is the one way to send and to answer, in the daemon and without one. It finds out who asks, applies the
// config, and records each attempt. A sighting may be old: all that a key depends on is looked at afresh.
type Courier struct {
	Detectors screen.Catalog
	Config    config.Config
	// Checks tunes the checks that judge a dialog which the sighting does not have.
	Checks check.Options
	// Record gets each attempt's event, which has no Seq.
	Record func(agent.Event)
}

// Send submits a message.
func (c Courier) Send(ctx context.Context, to *Sighting, caller agent.Caller, message agent.Message) agent.Delivery {
	to.Secrets.LearnPrompt(message.Text)
	return c.record(ctx, agent.EventSend, to, c.sender(ctx, caller).Send(ctx, to.target(c.Detectors, c.Checks), message))
}

// Answer chooses in a dialog.
func (c Courier) Answer(ctx context.Context, to *Sighting, caller agent.Caller, answer agent.Answer) agent.Delivery {
	to.Secrets.LearnPrompt(answer.Text)
	return c.record(ctx, agent.EventAnswer, to, c.sender(ctx, caller).Answer(ctx, to.target(c.Detectors, c.Checks), answer))
}

func (c Courier) sender(ctx context.Context, caller agent.Caller) reply.Sender {
	may := c.Config.AgentsMay
	return reply.Sender{
		Caller: Identify(ctx, c.Detectors, caller),
		Policy: reply.Policy{AgentsMaySend: may.Send, AgentsMayAnswer: may.Answer, Unproved: c.Config.UnprovedKeys},
	}
}

func (c Courier) record(ctx context.Context, kind agent.EventType, to *Sighting, delivery agent.Delivery) agent.Delivery {
	to.ReadSecrets(ctx)
	delivery = to.maskDelivery(delivery)
	c.Record(agent.Event{Time: time.Now(), Type: kind, Agent: to.Agent, Delivery: new(delivery)})
	return delivery
}
