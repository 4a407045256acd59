package agent

import "time"

// SignalKind is what a hook reports, whatever its program calls it.
type SignalKind string

// The kinds of signal. Each of them makes the daemon look at the agent at once.
const (
	SignalPrompt     SignalKind = "prompt"     // a prompt was sent or queued
	SignalToolStart  SignalKind = "tool_start" // has Call
	SignalAsk        SignalKind = "ask"        // a permission or a question is about to be shown
	SignalToolEnd    SignalKind = "tool_end"
	SignalStop       SignalKind = "stop" // the turn ended or was interrupted, and no subagent is left at work
	SignalFailure    SignalKind = "failure"
	SignalStatusLine SignalKind = "status_line"
	SignalOther      SignalKind = "other" // it says nothing of the state
)

// Signal is one call of a hook or of the status line. Its texts are untrusted and unmasked, and it is never stored.
type Signal struct {
	Program string     `json:"program"`
	Kind    SignalKind `json:"kind"`
	// Time is when the hook's process started.
	Time time.Time `json:"time"`
	// Ancestors are the pids above the hook's process, nearest first.
	Ancestors []int `json:"ancestors"`

	SessionID  string `json:"session_id,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Dir        string `json:"cwd,omitempty"`
	// Subagent is the id of the subagent that acts, if one does.
	Subagent string `json:"subagent,omitempty"`
	// Detail words a failure, or what is asked.
	Detail string `json:"detail,omitempty"`

	Call *Call `json:"call,omitempty"`
	// MayRefuse is set if the hook will stop the call when the reply says so.
	MayRefuse bool `json:"may_refuse,omitempty"`

	// Window is the size of the context window, or 0.
	Window int64   `json:"window,omitempty"`
	Quotas []Quota `json:"quotas,omitempty"`
}

// Call is a tool call as a hook gives it.
type Call struct {
	ID   string `json:"id,omitempty"`
	Tool string `json:"tool"`
	// Input is the arguments as JSON, and Command the command line if a shell is to run.
	Input   string `json:"input,omitempty"`
	Command string `json:"command,omitempty"`
	// CommandStart stands in for both if a command is too long to be sent whole.
	CommandStart string `json:"command_start,omitempty"`
}

// SignalReply is the daemon's answer to a signal.
type SignalReply struct {
	// Refusal, if not empty, is why the call must not run. The model reads it.
	Refusal string `json:"refusal,omitempty"`
}
