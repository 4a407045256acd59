package claude

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/transcript"
)

// Opening the list of sessions parks the conversation: it goes on as a job in a process of Claude Code's own daemon,
// and the process in the pane only shows it. The daemon also keeps spare processes for the jobs to come.

// beganAsSpare also holds once the process has been given a job.
func beganAsSpare(p *proc.Process) bool { return slices.Contains(p.Args, "--bg-spare") }

// jobStartTimeout is far longer than a job takes to write its session file.
const jobStartTimeout = 30 * time.Second

// isStartingJob reports whether the daemon has only just started the process. Until its session file is there, nothing
// tells a pane's parked conversation from a session of its own.
func isStartingJob(p *proc.Process, now time.Time) bool {
	if now.Sub(p.Started) > jobStartTimeout {
		return false
	}
	// Between its fork and its exec, the job still has the arguments of its host.
	isHost := func(p *proc.Process) bool { return p != nil && slices.Contains(p.Args, "--bg-pty-host") }
	return isHost(p) || isHost(proc.One(context.Background(), p.Parent))
}

// parkedJob finds the job that has taken this session's conversation over.
func (f *sessionFile) parkedJob(dir string) (*sessionFile, *proc.Process) {
	if f.ParkedJobID == "" {
		return nil, nil
	}
	return findLive(dir, func(other *sessionFile) bool { return other.JobID == f.ParkedJobID })
}

// isParked reports whether this is the job of a process that still runs.
func (f *sessionFile) isParked(dir string) bool {
	if f.JobID == "" {
		return false
	}
	front, _ := findLive(dir, func(other *sessionFile) bool { return other.ParkedJobID == f.JobID })
	return front != nil
}

func findLive(dir string, wanted func(*sessionFile) bool) (*sessionFile, *proc.Process) {
	for _, path := range transcript.FilesIn(dir, func(name string) bool { return filepath.Ext(name) == ".json" }) {
		if file, err := readSessionFile(path); err == nil && wanted(&file) {
			if p := proc.One(context.Background(), file.PID); p != nil && file.belongsTo(p) {
				return &file, p
			}
		}
	}
	return nil, nil
}
