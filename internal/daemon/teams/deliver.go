package teams

import (
	"context"
	"errors"
	"strings"
	"time"

	"agentwatch/internal/act/queue"
	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/pause"
	"agentwatch/internal/program"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/watch"
)

const (
	// proofPatience is well over the time in which an agent looks at its queue.
	proofPatience = 30 * time.Second
	proofEvery    = 250 * time.Millisecond
)

// queueOf gives the keyless way to an agent, or nil. An agent has no session before its first prompt.
func queueOf(s *watch.Sighting) *session.Queue {
	q := program.Queues[s.Agent.Program]
	if q == nil || s.Agent.SessionID == nil || s.Binding.Log == nil || q.StallsOnInterrupt && s.Interrupted || !queue.Installed(q) {
		return nil
	}
	return q
}

// deliver types only where there is no queue, or it has surely not taken the notice.
func (w *Watcher) deliver(ctx context.Context, lead *watch.Sighting, notice string) agent.Delivery {
	a := &lead.Agent
	q := queueOf(lead)
	if q == nil {
		return w.Send(ctx, lead, notice)
	}
	began := time.Now()
	if err := queue.Add(ctx, q, a.PID, *a.SessionID, notice); err != nil && !errors.Is(err, queue.ErrUnsure) {
		w.Log.Warn("a notice is typed instead", "agent", a.ID, "error", err)
		return w.Send(ctx, lead, notice)
	}
	delivery := agent.Delivery{
		Result: agent.DeliveryProved, Reason: "queued without keys, and its transcript has it",
		Caller: agent.Caller{Via: agent.ViaTeam}, Sent: notice,
	}
	if !awaitPrompt(ctx, *lead.Binding.Log, notice, began) {
		delivery.Result, delivery.Reason = agent.DeliveryUnproved, "it was queued, but the lead has not taken it up; look at its queue"
	}
	w.Announce(a.ID, agent.Event{Type: agent.EventSend, Agent: *a, Delivery: &delivery})
	return delivery
}

// awaitPrompt reports whether the log comes to have the text as a prompt that is later than a time.
func awaitPrompt(ctx context.Context, log transcript.Log, text string, after time.Time) bool {
	ctx, cancel := context.WithTimeout(ctx, proofPatience)
	defer cancel()
	turn, err := history.ReadTurn(ctx, log)
	for ; err == nil; err = turn.Update(ctx) {
		if strings.Contains(turn.Prompt.Text, text) && !turn.Prompt.Time.Before(after.Truncate(time.Millisecond)) {
			return true
		}
		if !pause.For(ctx, proofEvery) {
			return false
		}
	}
	return false
}
