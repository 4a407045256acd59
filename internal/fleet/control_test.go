package fleet_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
)

// controlled is a machine that lets the laptop control it, and counts the messages that reach its agent.
func controlled(w *world) (box *machine, sent *atomic.Int32) {
	box, sent = w.join("box"), new(atomic.Int32)
	box.settings.Store(&config.Config{Fleet: config.Fleet{AllowControl: config.Machines{"laptop"}, AllowScreens: config.Machines{"laptop"}}})
	box.daemon.HandleFunc("POST /api/v1/agents/a/send", func(out http.ResponseWriter, request *http.Request) {
		sent.Add(1)
		_, _ = fmt.Fprint(out, asJSON(agent.Delivery{Result: agent.DeliveryProved, Caller: api.CallerOf(request.Context(), "")}))
	})
	box.daemon.HandleFunc("GET /api/v1/agents/a/screen/stream", func(out http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(out, `data: {"text": "hello", "lines": [[{"text": "hel\u001b[2Jlo", "fg": "red;x:url(y)", "bg": "#00ff00"}]]}`+"\n\n")
	})
	box.show(made("a", agent.Idle))
	return box, sent
}

// asker sends single requests, as a network that repeats and delays them would.
func (m *machine) asker() func(fleet.Request) fleet.Response {
	link := m.dial()
	answers, err := link.Conn.SubscribeSync(fleet.TellSubject(link.Name, "box", "*"))
	m.check(err)
	count := 0
	return func(request fleet.Request) (response fleet.Response) {
		count++
		request.ID, request.AgentID = fmt.Sprint(count), "a"
		data, err := fleet.Encode(request)
		m.check(err)
		m.eventually(func() error {
			m.check(link.Conn.Publish(fleet.AskSubject("box", link.Name), data))
			for {
				answer, err := answers.NextMsg(2 * time.Second)
				if err == nil && !strings.HasSuffix(answer.Subject, "."+request.ID) {
					continue
				}
				if err == nil {
					response, err = fleet.Decode[fleet.Response](answer.Data)
				}
				if response.Running {
					return fmt.Errorf("still running: %w", err)
				}
				return err
			}
		})
		return response
	}
}

func TestARequestRunsAtMostOnceAndExpires(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, sent := controlled(w)
	stop := box.publish()
	ask, askAsBuild := w.join("laptop").asker(), w.join("build").asker()
	ticketed := func() fleet.Request {
		ticket := ask(fleet.Request{Operation: fleet.OpTicket}).Ticket
		return fleet.Request{Operation: fleet.OpSend, Ticket: ticket, Caller: agent.Caller{Host: "someone-else", Agent: "claude-7"}}
	}
	late, request := ticketed(), ticketed()
	expires := time.Now().Add(fleet.TicketLife)
	if response := askAsBuild(request); response.Delivery != nil {
		t.Error("one machine used another's ticket")
	}
	if response := askAsBuild(fleet.Request{Operation: fleet.OpTicket, Caller: agent.Caller{Host: "laptop"}}); response.Status != http.StatusForbidden {
		t.Errorf("a machine that is not allowed got %+v", response)
	}
	for range 3 {
		if d := ask(request).Delivery; d == nil || d.Caller.Host != "laptop" || d.Caller.Agent != "claude-7" {
			t.Fatalf("got %+v", d)
		}
	}
	time.Sleep(time.Until(expires) + time.Millisecond)
	if response := ask(late); !strings.Contains(response.Fault, "expired") {
		t.Errorf("a late request got %+v", response)
	}
	unused := ticketed()
	stop()
	box.publish()
	for _, old := range []fleet.Request{request, unused} {
		if response := ask(old); !response.Forgotten {
			t.Errorf("after a restart: %+v", response)
		}
	}
	if sent.Load() != 1 {
		t.Errorf("the message was sent %d times", sent.Load())
	}
}

func TestAMessageIsUnprovedIfItsMachineRestartsMeanwhile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, _ := controlled(w)
	box.show(made("slow", agent.Idle))
	began := make(chan struct{}, 10)
	box.daemon.HandleFunc("POST /api/v1/agents/slow/send", func(_ http.ResponseWriter, request *http.Request) {
		began <- struct{}{}
		<-request.Context().Done()
	})
	stop := box.publish()
	v, client := w.join("laptop").view()
	w.becomes("fresh agents", func() string { return fmt.Sprint(freshAgents(v.List())) }, "1")
	w.background(func(context.Context) {
		<-began
		stop()
		box.publish()
	})
	delivery, err := client.Send(t.Context(), "box/slow", agent.Message{Text: "hello"})
	if err != nil || delivery.Result != agent.DeliveryUnproved || len(began) > 0 {
		t.Errorf("got %+v, %v, after %d more attempts", delivery, err, len(began))
	}
}

func TestNoAnswerLeavesWithoutAFingerprint(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, _ := controlled(w)
	box.daemon.Handle("POST /api/v1/agents/a/answer", api.Relay(map[string]api.Operation{
		"answerDialog": api.Takes(func(_ *http.Request, answer agent.Answer) (agent.Delivery, error) {
			return agent.Delivery{Result: agent.DeliveryProved, Reason: "bound to " + answer.Fingerprint}, nil
		}),
	}, nil))
	box.publish()
	v, client := w.join("laptop").view()
	asking := made("a", agent.Blocked)
	asking.Dialog = &agent.Dialog{Fingerprint: "f00d"}
	for want, a := range map[string]agent.Agent{
		"shows no dialog": made("a", agent.Working), "cannot read its dialog": made("a", agent.Blocked), "bound to f00d": asking,
	} {
		a.Name = want
		box.show(a)
		w.becomes("fresh agents", func() string { return fmt.Sprint(freshAgents(v.List())) }, "1")
		w.becomes("its name", func() string { return v.List().Agents[0].Name }, want)
		if d, err := client.Answer(t.Context(), "box/a", agent.Answer{Options: []string{"1"}}); err != nil || !strings.Contains(d.Reason, want) {
			t.Errorf("got %+v, %v, want %q", d, err, want)
		}
	}
}

func freshAgents(list api.Agents) (count int) {
	for _, a := range list.Agents {
		if !a.Stale {
			count++
		}
	}
	return count
}

func TestScreensAndControlGoOnlyWhereAllowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	box, sent := controlled(w)
	box.publish()
	open := func(name string) *api.Client {
		v, client := w.join(name).view()
		w.becomes("fresh agents", func() string { return fmt.Sprint(freshAgents(v.List())) }, "1")
		return client
	}
	laptop, build := open("laptop"), open("build")

	watching, stop := context.WithCancel(t.Context())
	var seen string
	_ = laptop.WatchScreen(watching, "box/a", func(screen api.Screen) { seen = asJSON(screen.Lines); stop() })
	if seen != `[[{"text":"hello","bg":"#00ff00"}]]` {
		t.Errorf("the screen is %s", seen)
	}
	w.fails(build.WatchScreen(t.Context(), "box/a", nil), "allow_screens: [build]")
	_, err := build.Findings(t.Context(), "box/a")
	w.fails(err, "allow_screens")
	_, err = build.Mute(t.Context(), "box/a", 0)
	w.fails(err, "allow_control")
	_, err = laptop.Steps(t.Context(), "box/a")
	w.fails(err, "stays on its machine")
	if detail, err := build.Agent(t.Context(), "box/a", ""); err != nil || detail.Screen != nil || detail.Agent.Ref() != "box/a" {
		t.Errorf("got %+v, %v", detail, err)
	}
	for caller, client := range map[agent.Caller]*api.Client{{PID: 1}: build, {Agent: "claude-1"}: laptop, {Unknown: true}: laptop, {Via: agent.ViaMCP}: laptop} {
		if d, err := client.Send(api.WithCaller(t.Context(), caller), "box/a", agent.Message{Text: "hello"}); err != nil || d.Result != agent.DeliveryRefused {
			t.Errorf("%+v got %+v, %v", caller, d, err)
		}
	}
	if d, err := laptop.Send(t.Context(), "box/a", agent.Message{Text: "hello"}); err != nil || d.Result != agent.DeliveryProved || sent.Load() != 1 {
		t.Errorf("got %+v, %v, and %d were sent", d, err, sent.Load())
	}
}
