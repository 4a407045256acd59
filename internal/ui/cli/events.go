package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/reach"
	"agentwatch/internal/text"
)

func newEventsCommand(e *env) *cobra.Command {
	var query reach.EventQuery
	var asJSON bool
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
			query.Resumes = cmd.Flags().Changed("after")
			if query.After < 0 {
				return fmt.Errorf("--after %d is no sequence number; give 0 or more", query.After)
			}
			if query.Resumes && query.SkipPast {
				return errors.New("--after and --new both say where to start; give one of them")
			}
			return e.reach().Events(cmd.Context(), query, func(event agent.Event) {
				if asJSON {
					e.printEventJSON(event)
				} else {
					e.printEvent(&event)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&query.Follow, "follow", "f", false, "go on with each new event")
	flags.BoolVar(&query.SkipPast, "new", false, "follow, and leave out the past")
	flags.Int64Var(&query.After, "after", 0, "start after the event with this sequence `number`")
	flags.BoolVar(&asJSON, "json", false, "print JSON, one object a line")
	return cmd
}

// eventLine is an event as JSON. One that no daemon has numbered has a null seq.
type eventLine struct {
	Seq *int64 `json:"seq"`
	agent.Event
}

func (e *env) printEventJSON(event agent.Event) {
	line := eventLine{Event: event}
	if event.Seq > 0 {
		line.Seq = &event.Seq
	}
	encoder := json.NewEncoder(e.stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // a write that fails ends the command
}

// printEvent writes columns of fixed widths, as later lines are not known yet.
func (e *env) printEvent(event *agent.Event) {
	const idWidth, whatWidth, leastNoteWidth, roomForDate, roomForID = 16, 17, 8, 60, 100
	nameWidth, clock := 20, time.Stamp
	if e.columns > 0 && e.columns < roomForDate {
		clock = time.TimeOnly
	}
	besideName := len("12345") + len(clock) + whatWidth + 3*columnGap
	if e.columns > 0 {
		nameWidth = min(max(e.columns-besideName, 8), nameWidth)
	}
	padded := func(s string, width int) string {
		s = text.OneLine(s)
		if e.columns > 0 {
			s = text.Fit(s, width)
		}
		return fmt.Sprintf("%s%*s", s, max(width-text.Width(s), 0), "")
	}
	seq := "-"
	if event.Seq > 0 {
		seq = fmt.Sprint(event.Seq)
	}
	name := event.Agent.Name
	if e.fleet {
		name = event.Agent.Host + "/" + name
	}
	what, note := describeEvent(event)
	if e.columns > 0 && e.columns < besideName+nameWidth+leastNoteWidth {
		note = ""
	}
	who := e.paint(bold, padded(name, nameWidth))
	if e.columns == 0 || e.columns >= roomForID {
		who += "  " + e.paint(faint, padded(event.Agent.ID, idWidth)) // names repeat, and change with the task
	}
	line := fmt.Sprintf("%s  %s  %s  %s",
		e.paint(faint, fmt.Sprintf("%5s  %s", seq, event.Time.In(e.now().Location()).Format(clock))),
		who, e.paint(stateStyles[event.To], padded(what, whatWidth)), text.OneLine(note))
	e.printf("%s\n", e.fitLine(strings.TrimRight(line, " ")))
}

func describeEvent(event *agent.Event) (what, note string) {
	a := &event.Agent
	switch {
	case event.Finding != nil:
		f := event.Finding
		return string(event.Type), strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", f.Check, f.Severity, f.Message), ": ")
	case event.Delivery != nil:
		return fmt.Sprintf("%s %s", event.Type, event.Delivery.Result), describeDelivery(event.Delivery)
	case event.Type == agent.EventGone:
		return string(event.Type), "was " + string(event.From)
	case event.Type == agent.EventState:
		what = fmt.Sprintf("%s → %s", event.From, event.To)
	case event.Type == agent.EventDialog:
		what = "asks"
	default:
		return string(event.Type), event.Message
	}
	switch {
	case a.Dialog != nil:
		note = strings.TrimSpace(cmp.Or(a.Dialog.Question, string(a.Dialog.Kind)) + " " + a.Dialog.Subject)
		if risk := a.Dialog.Risk; risk.NeedsCare() {
			note = fmt.Sprintf("[%s risk] %s", risk.Level, note) // first, as a narrow line is cut
		}
	case a.State == agent.Error:
		note = a.Detail
	case event.From != agent.Unknown:
		note = "after " + shortSeconds(event.HeldSeconds)
	}
	return what, note
}

// describeDelivery is an attempt on one line: who asked, and what came of it.
func describeDelivery(d *agent.Delivery) string {
	who := strings.Join(strings.Fields(fmt.Sprint(d.Caller.Host, " ", d.Caller.Agent, " ", d.Caller.Via)), " ")
	what := d.Reason
	if d.Result == agent.DeliveryProved {
		what = cmp.Or(d.Sent, d.Reason)
		if d.Dialog != nil {
			what += " to " + cmp.Or(d.Dialog.Subject, d.Dialog.Question)
		}
	}
	return fmt.Sprintf("by %s: %s", who, what)
}
