// Package session is the contract for what a program's own files say about one of its running agents. It knows no
// vendor.
package session

import (
	"encoding/json"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/transcript"
)

// Running is a live agent.
type Running struct {
	// Processes are its launchers and, last, the agent itself.
	Processes []*proc.Process
	Dir       string
	// Name is what the pane's title calls the conversation.
	Name string
	// Places has the process's own environment, which may name other folders than ours.
	Places transcript.Places
	Now    time.Time
}

// Started is when the agent was launched. Starts are only known to the second, so it errs on the early side.
func (r Running) Started() time.Time { return r.Processes[0].Started.Add(-time.Second) }

// Has reports whether the pid is that of one of the agent's processes.
func (r Running) Has(pid int) bool {
	return slices.ContainsFunc(r.Processes, func(p *proc.Process) bool { return p.PID == pid })
}

// NamedIn reports whether the JSON file at path, written since the agent began, has one of its pids under "pid".
func (r Running) NamedIn(path string) bool {
	if log, err := transcript.FileLog(path); err != nil || log.Modified.Before(r.Started()) {
		return false
	}
	var file struct {
		PID int `json:"pid"`
	}
	data, err := transcript.ReadFile(path)
	return err == nil && json.Unmarshal(data, &file) == nil && r.Has(file.PID)
}

// Report is what the files say. Its texts are untrusted, and any may be empty.
type Report struct {
	// Helper is set if the process is no agent of its own: it waits to become one, or is another's Worker.
	Helper bool
	// Worker, if not 0, is the process in which the conversation runs, while the agent's own only shows it. OutOfSight
	// is set while that shows something else.
	Worker     int
	OutOfSight bool

	PID         int
	SessionID   string
	Name, Alias string
	Version     string
	Evidence    []agent.Evidence
	// SubagentsLogTheirEnd is set if a subagent whose log has no end of turn is still at work.
	SubagentsLogTheirEnd bool
	// Folder, if not empty, is where the program keeps a file named after the pid, which changes with its state.
	Folder string
	// Transcript is the path of the session's log, which need not exist yet. Proof says how that is known.
	Transcript, Proof string
	// Candidates, if not nil, are the only logs that can be the agent's. Proof says why.
	Candidates func(transcript.Log) bool
	// Owned is set if every candidate is this process's own, so that the newest is the one in use.
	Owned bool
}

// Reader reads a program's files. An error comes with whatever could be read.
type Reader func(Running) (Report, error)
