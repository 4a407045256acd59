package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
	"agentwatch/internal/store"
)

type eventsOptions struct {
	after                     int64
	resumes, follow, skipPast bool
	asJSON                    bool
}

func newEventsCommand(e *env) *cobra.Command {
	var o eventsOptions
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Show what has happened to your agents",
		Long: `Show the events that the daemon has recorded, oldest first: changes of state, new
dialogs, findings. Each has a sequence number, from which --after resumes.

With no daemon, --follow watches by itself until one starts. Those events have no
number and are not kept.`,
		Example: `  agentwatch events
  agentwatch events --follow --json --after 120
  agentwatch events --new --json | jq -r 'select(.to == "blocked") | .agent.name'`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.resumes = cmd.Flags().Changed("after")
			return e.events(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&o.follow, "follow", "f", false, "go on with each new event")
	flags.BoolVar(&o.skipPast, "new", false, "follow, and leave out the past")
	flags.Int64Var(&o.after, "after", 0, "start after the event with this sequence `number`")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON, one object a line")
	return cmd
}

// eventFeed prints each recorded event once, whether the daemon or the store gives it.
type eventFeed struct {
	*env
	eventsOptions
	stateDir string
	client   *api.Client
	printed  bool
}

func (e *env) events(ctx context.Context, o eventsOptions) error {
	if o.after < 0 {
		return fmt.Errorf("--after %d is no sequence number; give 0 or more", o.after)
	}
	if o.resumes && o.skipPast {
		return errors.New("--after and --new both say where to start; give one of them")
	}
	dirs, err := e.dirs()
	if err != nil {
		return err
	}
	feed := &eventFeed{env: e, eventsOptions: o, stateDir: dirs.State, client: api.NewClient(dirs.State)}
	if e.fleet {
		return feed.fleetEvents(ctx)
	}
	fromDaemon, err := feed.printPast(ctx)
	switch {
	case err != nil:
		return err
	case o.follow || o.skipPast:
		if err := feed.printNew(ctx, fromDaemon); ctx.Err() == nil {
			return err
		}
	case !feed.printed && !fromDaemon && !o.resumes:
		e.remark("no events yet; the daemon records them: 'agentwatch daemon start'")
	}
	return nil
}

func (f *eventFeed) printPast(ctx context.Context) (fromDaemon bool, err error) {
	for {
		page, err := patiently(ctx, func(ctx context.Context) (api.Events, error) { return f.client.Events(ctx, f.after) })
		if err != nil {
			return false, f.printStored(ctx)
		}
		if f.skipPast {
			f.after = page.Seq
			return true, nil
		}
		for _, event := range page.Events {
			f.print(event)
		}
		if len(page.Events) < api.PageSize {
			return true, nil
		}
	}
}

func (f *eventFeed) printStored(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(f.stateDir, store.FileName)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	db, err := store.Open(ctx, f.stateDir)
	if err != nil {
		return err
	}
	defer db.Close()
	if f.skipPast {
		f.after, err = db.LastSeq(ctx)
		return err
	}
	for {
		events, err := db.Events(ctx, f.after, api.PageSize)
		if err != nil || len(events) == 0 {
			return err
		}
		for _, event := range events {
			f.print(event)
		}
	}
}

// reconnectEvery is how often a follower asks whether the daemon is back.
const reconnectEvery = 200 * time.Millisecond

// printNew follows the daemon through its restarts, until the context ends.
func (f *eventFeed) printNew(ctx context.Context, daemonRuns bool) error {
	// A script that resumes counts on numbers, so it waits for the daemon instead.
	if !daemonRuns && !f.resumes {
		f.remark("the daemon is not running, so these events have no number and are not kept")
		if err := f.watchUntilDaemon(ctx); err != nil {
			return err
		}
	}
	for told := false; ctx.Err() == nil; {
		err := f.client.Follow(ctx, f.after, func(event agent.Event) bool {
			f.print(event)
			told = false
			return true
		})
		if api.HasStatus(err, http.StatusConflict) {
			return err
		}
		if !told && ctx.Err() == nil {
			f.remark("%v; waiting to go on after event %d", err, f.after)
			told = true
		}
		pause.For(ctx, reconnectEvery)
	}
	return nil
}

func (f *eventFeed) watchUntilDaemon(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ctx.Err() == nil {
			if _, err := patiently(ctx, f.client.Status); err == nil {
				stop()
			}
			pause.For(ctx, reconnectEvery)
		}
	}()
	return f.monitor(ctx, func(_ agent.Snapshot, events []agent.Event) {
		for _, event := range events {
			f.print(event)
		}
	})
}

// eventLine is an event as JSON. One that no daemon has numbered has a null seq.
type eventLine struct {
	Seq *int64 `json:"seq"`
	agent.Event
}

func (f *eventFeed) print(event agent.Event) {
	line := eventLine{Event: event}
	if event.Seq > 0 {
		if missed := event.Seq - f.after - 1; missed > 0 && f.after > 0 {
			f.remark("warning: the history no longer has the %s before event %d", counted(int(missed), "event"), event.Seq)
		}
		line.Seq, f.after = &event.Seq, event.Seq
	}
	f.printed = true
	if !f.asJSON {
		f.printEvent(&event)
		return
	}
	encoder := json.NewEncoder(f.stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // a write that fails ends the command
}

// fleetEvents prints in the hub's order, and with its numbers.
func (f *eventFeed) fleetEvents(ctx context.Context) error {
	v, stop, err := f.viewFleet(ctx)
	if err != nil {
		return err
	}
	defer stop()
	show := func(event agent.Event) bool {
		f.print(event)
		return true
	}
	if f.skipPast {
		if f.after, err = v.LastSeq(ctx); err != nil {
			return err
		}
	} else if !f.follow {
		return v.Events(ctx, f.after, show)
	}
	err = v.Follow(ctx, f.after, show, func(err error) { f.remark("%v; waiting to go on after event %d", err, f.after) })
	if ctx.Err() != nil {
		return nil
	}
	return err
}
