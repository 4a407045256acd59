package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
	"agentwatch/internal/watch"
)

// errand is a message or an answer, with the two ways to deliver it.
type errand struct {
	// done is the word for its success.
	done    string
	through func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error)
	with    func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery
}

func thisCommand() agent.Caller { return agent.Caller{Via: agent.ViaCommand, PID: os.Getpid()} }

func sending(message agent.Message) errand {
	return errand{
		done: "delivered",
		through: func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error) {
			return client.Send(ctx, ref, message)
		},
		with: func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery {
			return courier.Send(ctx, to, thisCommand(), message)
		},
	}
}

func answering(answer agent.Answer) errand {
	return errand{
		done: "answered",
		through: func(ctx context.Context, client *api.Client, ref string) (agent.Delivery, error) {
			return client.Answer(ctx, ref, answer)
		},
		with: func(ctx context.Context, courier watch.Courier, to *watch.Sighting) agent.Delivery {
			return courier.Answer(ctx, to, thisCommand(), answer)
		},
	}
}

func (e *env) deliver(ctx context.Context, query string, asJSON bool, what errand) error {
	name, delivery, err := e.attempt(ctx, query, what)
	if err != nil {
		return err
	}
	if asJSON {
		_ = e.printJSON(delivery) // a write that fails is reported anyway
	} else {
		e.printDelivery(text.OneLine(name), what.done, delivery)
	}
	switch delivery.Result {
	case agent.DeliveryProved:
		return exitCode(0) // even if the output is lost: a script that saw 3 would send it again
	case agent.DeliveryRefused:
		return exitCode(1)
	}
	return exitCode(2)
}

// attempt goes through the daemon if that knows the agent, and otherwise types from this process.
func (e *env) attempt(ctx context.Context, query string, what errand) (name string, delivery agent.Delivery, err error) {
	dirs, err := e.dirs()
	if err != nil {
		return "", delivery, err
	}
	settings, rules, err := e.rules()
	if err != nil {
		return "", delivery, err
	}
	far, query, err := e.findFar(ctx, query)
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
	if link, _ := e.reachDaemon(ctx); link != nil {
		found, err := patiently(ctx, func(ctx context.Context) (api.Detail, error) { return link.Agent(ctx, query, tmux.OwnSocket(e.getenv)) })
		if api.HasStatus(err, http.StatusConflict) {
			return "", delivery, err
		}
		if err == nil {
			if delivery, taken := deliverThrough(ctx, link.Client, found.Agent.Ref(), what); taken {
				return found.Agent.Name, delivery, nil
			}
		}
	}
	found, err := e.sight(ctx, query, e.look)
	if err != nil {
		return "", delivery, err
	}
	detectors, _ := e.detectors() // the look has reported the problems
	courier := watch.Courier{Detectors: detectors, Config: settings, Checks: rules.Options, Record: func(event agent.Event) {
		if err := daemon.Record(dirs.State, event); err != nil {
			e.remark("the attempt is not in the history: %v", err)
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

func (e *env) printDelivery(name, done string, d agent.Delivery) {
	switch d.Result {
	case agent.DeliveryProved:
		e.printSentence(plain, fmt.Sprintf("%s: %s (%s).", name, d.Reason, d.Sent))
		e.printOptions(e.stdout, d.Next)
		return
	case agent.DeliveryRefused:
		e.remark("%s: not %s, and no key was sent: %s", name, done, d.Reason)
	default:
		e.remark("%s: %s", name, d.Reason)
	}
	e.printOptions(e.stderr, d.Dialog)
}

// printOptions shows a dialog with all that the next answer needs.
func (e *env) printOptions(w io.Writer, d *agent.Dialog) {
	if d == nil {
		return
	}
	lines := []string{d.Question, d.Subject}
	if d.Risk.NeedsCare() {
		lines = append(lines, fmt.Sprintf("risk %s: %s", d.Risk.Level, d.Risk.Summary))
	}
	for _, option := range d.Options {
		lines = append(lines, fmt.Sprintf("%d. %s", option.N, option.Label))
	}
	for _, line := range append(lines, "fingerprint "+d.Fingerprint) {
		if line != "" {
			_, _ = fmt.Fprintf(w, "  %s\n", text.OneLine(line))
		}
	}
}
