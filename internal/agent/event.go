package agent

import "time"

// EventType says what an event tells.
type EventType string

// The types of event. Later releases may add more.
const (
	EventState      EventType = "state"  // has From and To
	EventDialog     EventType = "dialog" // what a blocked agent asks has been read, or has changed
	EventGone       EventType = "gone"   // has From
	EventFinding    EventType = "finding"
	EventLoopBroken EventType = "loop_broken" // has Message
	EventQuota      EventType = "quota"       // has Message; the agent is the one that spends fastest
	EventBudget     EventType = "budget"      // likewise
	EventTeam       EventType = "team"        // a notice that its lead cannot get: has Message, and To if it holds only in that state
	EventStale      EventType = "stale"       // only in an alert: a machine has fallen silent; has Message, and the agent is its name
	EventSend       EventType = "send"        // has Delivery
	EventAnswer     EventType = "answer"      // likewise
)

// Event is something that happened to an agent. Its texts are masked.
type Event struct {
	// Seq rises with each event of a host, also across restarts.
	Seq int64 `json:"seq"`
	// HostSeq is set among a fleet's events, whose Seq is the hub's: it is the number on the event's own machine.
	HostSeq int64     `json:"host_seq,omitempty"`
	Time    time.Time `json:"time"`
	Type    EventType `json:"type"`
	Agent   Agent     `json:"agent"`

	// From is Unknown when an agent is first seen.
	From State `json:"from,omitempty"`
	To   State `json:"to,omitempty"`
	// HeldSeconds is how long the agent was seen in the state that it left.
	HeldSeconds float64 `json:"held_seconds,omitempty"`

	Finding  *Finding  `json:"finding,omitempty"`
	Delivery *Delivery `json:"delivery,omitempty"`
	Message  string    `json:"message,omitempty"`
	// Uncounted marks a budget event which says that the budget cannot see what this agent spends.
	Uncounted bool `json:"uncounted,omitempty"`
}
