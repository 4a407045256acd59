package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

// leastGap merges changes that come in a burst.
const leastGap = 50 * time.Millisecond

// Update is one message of the stream of agents. The first has every agent.
type Update struct {
	// Order has the ref of every agent, the one most in need first. It is left out while it stays the same.
	Order []string `json:"order,omitzero"`
	// Changed has each agent that is new or differs from its last message.
	Changed []agent.Agent `json:"changed"`

	Problems      []agent.Problem  `json:"problems"`
	Quotas        []agent.QuotaUse `json:"quotas,omitempty"`
	Hosts         []agent.Host     `json:"hosts,omitempty"`
	Panes         int              `json:"panes"`
	TmuxInstalled bool             `json:"tmux_installed"`
	Demo          bool             `json:"demo,omitempty"`
}

// StreamAgents serves the stream of a list. changed gives a channel that is closed at the list's next change.
func StreamAgents(w http.ResponseWriter, request *http.Request, changed func() <-chan struct{}, list func() (Agents, error)) error {
	var order []string
	var rest Update
	sent := map[string]*agent.Agent{}
	return streamChanges(w, request, changed, func() (*Update, error) {
		now, err := list()
		if err != nil {
			return nil, err
		}
		update := Update{Problems: now.Problems, Quotas: now.Quotas, Hosts: now.Hosts, Panes: now.Panes, TmuxInstalled: now.TmuxInstalled, Demo: now.Demo}
		same := reflect.DeepEqual(update, rest)
		rest, update.Changed = update, []agent.Agent{}
		refs, current := make([]string, len(now.Agents)), make(map[string]*agent.Agent, len(now.Agents))
		for i := range now.Agents {
			a := &now.Agents[i]
			refs[i] = a.Ref()
			if current[refs[i]] = a; !reflect.DeepEqual(a, sent[refs[i]]) {
				update.Changed = append(update.Changed, *a)
			}
		}
		if order == nil || !slices.Equal(refs, order) {
			update.Order = refs
		}
		if order, sent = refs, current; same && update.Order == nil && len(update.Changed) == 0 {
			return nil, nil
		}
		return &update, nil
	})
}

// streamChanges sends what next gives, at once and after each change. A slow client skips to the present.
func streamChanges[T any](w http.ResponseWriter, request *http.Request, changed func() <-chan struct{}, next func() (*T, error)) error {
	ctx, out := request.Context(), eventWriter{w}
	pulse := time.NewTicker(heartbeat)
	defer pulse.Stop()
	for first := true; ; first = false {
		nextChange := changed()
		message, err := next()
		switch {
		case err != nil && first:
			return err
		case err != nil:
			out.drop(err)
			return nil
		case message != nil:
			data, err := json.Marshal(message)
			if err != nil {
				return err
			}
			if first {
				setContentType(w, "text/event-stream")
			}
			_ = out.send(fmt.Appendf(nil, "data: %s\n\n", data)) // a failed write ends the request's context
			time.Sleep(leastGap)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-nextChange:
		case <-pulse.C:
			_ = out.send([]byte(aliveMessage))
		}
	}
}

func (s *server) streamAgents(w http.ResponseWriter, request *http.Request) error {
	return StreamAgents(w, request, s.backend.Changed, func() (Agents, error) { return s.agents(request) })
}

// Watch hands visit the whole list, at once and after each change, until the stream ends. visit may keep the list.
func (c *Client) Watch(ctx context.Context, visit func(Agents)) error {
	var order []string
	known := map[string]agent.Agent{}
	err := readStream(ctx, c, "/agents/stream", func(update Update) bool {
		for _, a := range update.Changed {
			known[a.Ref()] = a
		}
		if update.Order != nil {
			order = update.Order
		}
		list := Agents{Panes: update.Panes, TmuxInstalled: update.TmuxInstalled, Snapshot: agent.Snapshot{
			Agents: make([]agent.Agent, len(order)), Problems: update.Problems, Quotas: update.Quotas, Hosts: update.Hosts,
			Demo: update.Demo,
		}}
		for i, ref := range order {
			if list.Agents[i] = known[ref]; list.Agents[i].ID == "" {
				return false
			}
		}
		if len(known) > len(order) {
			clear(known)
			for _, a := range list.Agents {
				known[a.Ref()] = a
			}
		}
		visit(list)
		return true
	})
	return cmp.Or(err, errors.New("the daemon lists an agent that it has not described; restart the daemon"))
}
