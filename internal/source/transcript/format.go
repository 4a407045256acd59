// Package transcript turns agents' logs into entries. It holds the contract that each format meets, and all that
// formats share: streaming lines, resuming, numbering steps and telling nothing twice. It knows no vendor.
//
// A format tells a Recorder what it finds. A consumer makes a Reader for a Log and calls Read, again and again
// if it wants to follow the log.
package transcript

import (
	"context"
	"time"

	"agentwatch/internal/agent"
)

// ReadersVersion must rise with each release that reads other usage from the same logs. Stored usage is then
// read again.
// A response that keeps its ID keeps the larger of its old and new counts; see agent.Response.FormerID for the others.
const ReadersVersion = 2

// Format is one way in which a program logs. It sets exactly one of NewParser and Load.
type Format struct {
	Program string

	// Find lists the logs in the program's usual places, subagents' too. A place that does not exist is no error;
	// after another error it still returns what it found.
	Find func(Places) ([]Log, error)
	// Recognise reports whether a file is of this format, whatever its name.
	Recognise func(Sample) bool
	// Sessions lists the logs in a file that holds many. It is nil if a file is one session.
	Sessions func(path string) ([]Log, error)
	// Subagents lists the logs of a session's subagents. It is nil if they have no logs of their own.
	Subagents func(Log) []Log
	// MayBeOther reports whether a file that Find lists may be no log at all, so that its content need not be known.
	// OmitsUsage reports whether a session rightly has no usage. Both may be nil.
	MayBeOther func(path string) bool
	OmitsUsage func(agent.SessionInfo) bool

	// SilentStops are the points at which a turn may end without a word in the log.
	SilentStops Points
	// Companion gives the path of another file that Load reads, and whose changes count too. It may be nil.
	Companion func(Log) string

	// NewParser is for a file of JSON lines that only grows, which is streamed and resumed from an offset.
	// A change log is one too: the Recorder drops what a rewritten message repeats.
	NewParser func(Log, *Recorder) Parser
	// Load is for all else: a database, a whole document, Markdown. It tells the whole session each time that the
	// log has changed, and the Recorder passes on only what is new.
	Load func(context.Context, Log, *Recorder) error
}

// Points is a set of points in a turn.
type Points uint8

// The points of a turn, by the last thing that its log holds.
const (
	AfterPrompt Points = 1 << iota
	AfterReply
	AfterCall
	AfterResult
)

// Parser reads the lines of one log. One that needs earlier lines to count usage (the current model, a running
// total) also implements Resumable.
type Parser interface {
	// Line takes a line that is not blank, without its line end or a byte order mark. The bytes are reused after
	// the call. It reports false for a torn or unknown line, which is counted.
	Line(line []byte) bool
}

// Resumable is a Parser whose state is saved in a Cursor.
type Resumable interface {
	// State returns a pointer to a struct, which is saved and restored as JSON. It must hold no prompt or output.
	State() any
}

// Places says where to look for logs.
type Places struct {
	Home   string
	Getenv func(string) string
	// Projects are folders in which the user works, for programs that log there.
	Projects []string
}

// Log is one session's record.
type Log struct {
	Format *Format // set by Formats; a format's own functions leave it nil
	Path   string
	// Session picks the session in a file that holds many; otherwise it is empty.
	Session string
	// Offset is where that session began in a text file when it was listed. It only saves searching for it.
	Offset   int64
	Subagent bool
	// Size and Modified are those of the file. Where a file holds many sessions they are the session's own, if
	// known. The history skips a log for which both are unchanged, so one of them must move with each change.
	Size     int64
	Modified time.Time
}

// Key names the log among all others.
func (l Log) Key() string {
	if l.Session == "" {
		return l.Path
	}
	return l.Path + "#" + l.Session
}

// Detail is how much of a log a consumer wants.
type Detail int

// The levels of detail, cheapest first.
const (
	// UsageOnly gives SessionInfo, Response, SessionCost and Restart. To keep memory flat, a response may then come
	// many times without Update: the consumer merges those of one ID with Usage.Max.
	UsageOnly Detail = iota
	// Steps gives every entry.
	Steps
	// StepsAndExtras also fills Result.Extra.
	StepsAndExtras
)
