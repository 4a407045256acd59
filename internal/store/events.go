package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"agentwatch/internal/agent"
)

// SaveEvents commits numbered events, with the waits that they end. One that is already there is left as it is.
func (s *Store) SaveEvents(ctx context.Context, events []agent.Event) error {
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		for i := range events {
			if err := saveEvent(ctx, tx, &events[i]); err != nil {
				return err
			}
		}
		return nil
	}))
}

func saveEvent(ctx context.Context, tx *sql.Tx, e *agent.Event) error {
	data, err := json.Marshal(WithoutConversation(e))
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO events VALUES (?, ?, ?)`, e.Seq, e.Time.UnixMilli(), string(data))
	endsWait := e.From == agent.Blocked && (e.Type == agent.EventState || e.Type == agent.EventGone)
	if err != nil || !endsWait {
		return err
	}
	session := e.Agent.ID
	if e.Agent.SessionID != nil {
		session = *e.Agent.SessionID
	}
	_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO waits VALUES (?, ?, ?, ?, ?, ?)`,
		e.Seq, e.Time.UnixMilli(), e.HeldSeconds, e.Agent.Program, e.Agent.Dir, session)
	return err
}

// WithoutConversation copies the fields that cannot quote a prompt, a reply, a command or its output. It names those
// that are kept, so that a new field stays out of the store until someone has thought about it.
func WithoutConversation(e *agent.Event) agent.Event {
	a := &e.Agent
	kept := agent.Event{Seq: e.Seq, Time: e.Time, Type: e.Type, From: e.From, To: e.To, HeldSeconds: e.HeldSeconds}
	kept.Agent = agent.Agent{
		ID: a.ID, Host: a.Host, Name: a.Name, Program: a.Program, Version: a.Version, PID: a.PID,
		Pane: a.Pane, Address: a.Address, Socket: a.Socket, Via: a.Via,
		Dir: a.Dir, Project: a.Project, Branch: a.Branch,
		SessionID: a.SessionID, Transcript: a.Transcript,
		State: a.State, Detail: a.State.Detail(), Since: a.Since, SinceExact: a.SinceExact, Confidence: a.Confidence,
		Screen: a.Screen, Watched: a.Watched, Unseen: a.Unseen, Health: a.Health,
	}
	kept.Agent.Pulse = nil
	if a.State == agent.Error {
		kept.Agent.Detail = a.Detail
	}
	if a.Dialog != nil {
		kept.Agent.Dialog = &agent.Dialog{Kind: a.Dialog.Kind, Fingerprint: a.Dialog.Fingerprint, Options: []agent.Option{}}
	}
	if e.Finding != nil {
		kept.Finding = new(*e.Finding)
		kept.Finding.Message, kept.Finding.Advice = "", ""
	}
	if d := e.Delivery; d != nil {
		kept.Delivery = &agent.Delivery{Result: d.Result, Reason: d.Reason, Caller: d.Caller}
		switch {
		case e.Type == agent.EventAnswer: // kept with what it agreed to, so that it can be audited
			kept.Delivery.Sent, kept.Delivery.Dialog = d.Sent, d.Dialog
		case d.Dialog != nil:
			kept.Delivery.Dialog = &agent.Dialog{Kind: d.Dialog.Kind, Fingerprint: d.Dialog.Fingerprint, Options: []agent.Option{}}
		}
	}
	if e.Type == agent.EventQuota || e.Type == agent.EventBudget {
		kept.Message, kept.Uncounted = e.Message, e.Uncounted
	}
	return kept
}

// Events lists at most limit events that come after a sequence number, oldest first.
func (s *Store) Events(ctx context.Context, after int64, limit int) ([]agent.Event, error) {
	return s.events(ctx, `SELECT event FROM events WHERE seq > ? ORDER BY seq LIMIT ?`, after, limit)
}

// EventsSince lists the events from a time on, oldest first, but only the latest limit.
func (s *Store) EventsSince(ctx context.Context, start time.Time, limit int) ([]agent.Event, error) {
	const latest = `SELECT seq, event FROM events WHERE time_ms >= ? ORDER BY seq DESC LIMIT ?`
	return s.events(ctx, `SELECT event FROM (`+latest+`) ORDER BY seq`, start.UnixMilli(), limit)
}

func (s *Store) events(ctx context.Context, query string, from int64, limit int) ([]agent.Event, error) {
	var events []agent.Event
	var data []byte
	var damaged error
	err := eachRow(ctx, s.db, query, []any{from, limit}, []any{&data}, func() {
		var event agent.Event
		if json.Unmarshal(data, &event) != nil {
			damaged = ErrDamaged
		}
		events = append(events, event)
	})
	if err := errors.Join(err, damaged); err != nil {
		return nil, s.explain(err)
	}
	return events, nil
}

// LastSeq is the number of the latest event, or 0.
func (s *Store) LastSeq(ctx context.Context) (seq int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT coalesce(max(seq), 0) FROM events`).Scan(&seq)
	return seq, s.explain(err)
}

// DropEvents deletes the events from before a time, and all but the latest keep. The very latest always stays, as the
// numbering goes on from it.
func (s *Store) DropEvents(ctx context.Context, before time.Time, keep int) error {
	_, err := s.db.ExecContext(ctx, `WITH latest (seq) AS (SELECT max(seq) FROM events)
		DELETE FROM events WHERE seq < coalesce(
			(SELECT seq FROM events WHERE seq > (SELECT seq FROM latest) - ? AND time_ms >= ? ORDER BY seq LIMIT 1),
			(SELECT seq FROM latest))`, keep, before.UnixMilli())
	return s.explain(err)
}

// Waited is a sum of waits.
type Waited struct {
	Waits          int     `json:"waits"`
	Seconds        float64 `json:"seconds"`
	LongestSeconds float64 `json:"longest_seconds"`
}

// SessionWaits is how long one session waited for its person.
type SessionWaits struct {
	Program string `json:"program"`
	Project string `json:"project"`
	Session string `json:"session"`
	Waited
}

// Waits sums the waits that ended from start to just before end, the session that waited most first.
func (s *Store) Waits(ctx context.Context, start, end time.Time) ([]SessionWaits, error) {
	var all []SessionWaits
	var w SessionWaits
	err := eachRow(ctx, s.db, `SELECT program, min(project), session, count(*), sum(seconds) AS total, max(seconds)
		FROM waits WHERE ended_ms >= ? AND ended_ms < ? GROUP BY program, session ORDER BY total DESC, session`,
		[]any{start.UnixMilli(), end.UnixMilli()},
		[]any{&w.Program, &w.Project, &w.Session, &w.Waits, &w.Seconds, &w.LongestSeconds},
		func() { all = append(all, w) })
	return all, s.explain(err)
}
