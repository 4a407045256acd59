package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text"
)

// sessionFile is sessions/<pid>.json. It is rewritten on each change, and stays behind after a kill.
type sessionFile struct {
	PID        int             `json:"pid"`
	SessionID  string          `json:"sessionId"`
	Dir        string          `json:"cwd"`
	ProcStart  json.RawMessage `json:"procStart"`
	Version    string          `json:"version"`
	Name       string          `json:"name"`
	NameSource string          `json:"nameSource"`
	Status     string          `json:"status"`
	WaitingFor string          `json:"waitingFor"`

	// JobID is set for a session in the background, and Unwatched while no terminal shows it.
	JobID       string `json:"jobId"`
	ParkedJobID string `json:"parkedJobId"`
	Spare       bool   `json:"spare"`
	Unwatched   bool   `json:"unwatched"`

	// The times are in milliseconds.
	StartedAt       int64 `json:"startedAt"`
	UpdatedAt       int64 `json:"updatedAt"`
	StatusUpdatedAt int64 `json:"statusUpdatedAt"`
	PromptedAt      int64 `json:"promptedAt"`
}

// ReadSession reads the file in which Claude Code keeps its own status.
func ReadSession(r session.Running) (session.Report, error) {
	dir := filepath.Join(r.Places.Dir("CLAUDE_CONFIG_DIR", ".claude"), "sessions")
	report, err := readSessionIn(dir, r)
	report.Folder = dir
	return report, err
}

func readSessionIn(dir string, r session.Running) (session.Report, error) {
	note := "no session file, as before the start-up dialogs are answered"
	for _, p := range slices.Backward(r.Processes) {
		path := filepath.Join(dir, strconv.Itoa(p.PID)+".json")
		file, err := readSessionFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			if isStartingJob(r.Processes[0], r.Now) { // it is being written for the first time
				return session.Report{Helper: true}, nil
			}
			return withoutStatus("the session file cannot be read"), err
		case !file.belongsTo(p):
			note = path + " was left by an earlier process with the same pid"
		case file.Spare || file.isParked(dir):
			return session.Report{Helper: true}, nil
		default:
			job, worker := file.parkedJob(dir)
			if job == nil {
				return file.report(r, p), nil
			}
			report := job.report(r, p)
			report.Worker, report.OutOfSight = worker.PID, job.Unwatched
			return report, nil
		}
	}
	report := withoutStatus(note)
	report.Helper = slices.ContainsFunc(r.Processes, beganAsSpare) || isStartingJob(r.Processes[0], r.Now)
	return report, nil
}

func withoutStatus(note string) session.Report {
	return session.Report{Evidence: []agent.Evidence{{Source: agent.SourceSession, Note: note}}}
}

const mostSessionBytes = 1 << 20

func readSessionFile(path string) (sessionFile, error) {
	var file sessionFile
	info, err := os.Stat(path)
	if err != nil {
		return file, err
	}
	if !info.Mode().IsRegular() || info.Size() > mostSessionBytes {
		return file, fmt.Errorf("%s is not a session file, so it is ignored", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	err = json.Unmarshal(text.Decode(data), &file)
	// A field whose type has changed leaves the others usable.
	if _, changed := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !changed {
		return file, fmt.Errorf("%s is half-written or damaged, so it is ignored: %w", path, err)
	}
	return file, nil
}

func (f *sessionFile) belongsTo(p *proc.Process) bool {
	stamp := strings.Fields(strings.Trim(string(f.ProcStart), `"`))
	if len(stamp) == 0 || stamp[0] == "null" {
		// Older versions give no stamp, but cannot have written the file before they were started.
		return time.UnixMilli(f.StartedAt).After(p.Started.Add(-2 * time.Second))
	}
	return slices.Equal(stamp, strings.Fields(p.StartStamp))
}

func (f *sessionFile) report(r session.Running, p *proc.Process) session.Report {
	status := f.evidence()
	report := session.Report{
		PID: p.PID, SessionID: f.SessionID, Version: f.Version, Alias: f.Name, Evidence: []agent.Evidence{status},
	}
	if f.NameSource != "derived" { // a derived name is the folder's with two random letters
		report.Name = f.Name
	}
	if f.SessionID == "" || f.SessionID != filepath.Base(f.SessionID) {
		return report
	}
	path := f.transcriptPath(r.Places)
	log, err := transcript.FileLog(path)
	if prompted := time.UnixMilli(f.PromptedAt); f.PromptedAt > 0 && r.Now.Sub(prompted) > logDelay && log.Modified.Before(prompted.Add(-logDelay)) {
		report.SessionID = ""
		report.Candidates = func(other transcript.Log) bool { return other.Modified.After(prompted) }
		report.Proof = "its session file names a log that the last prompt did not go to"
		return report
	}
	report.Transcript, report.Proof = path, "its session file names it"
	if err == nil && status.State == agent.Idle {
		report.Evidence = append(report.Evidence, subagentEvidence(log, status.Since, r.Now)...)
	}
	return report
}

// logDelay is far longer than a prompt takes to reach the log.
const logDelay = 10 * time.Second

var waitDetails = map[string]string{
	"permission prompt": "Permission dialog", "input needed": "Question", "dialog open": "Menu selection",
}

func (f *sessionFile) evidence() agent.Evidence {
	e := agent.Evidence{Source: agent.SourceSession, Confidence: 0.95, Note: fmt.Sprintf("status is %q", f.Status)}
	if changed := cmp.Or(f.StatusUpdatedAt, f.UpdatedAt); changed > 0 {
		e.Since = time.UnixMilli(changed)
		e.At = e.Since
	}
	switch f.Status {
	case "idle":
		e.State = agent.Idle
	case "shell":
		e.State, e.Detail = agent.Idle, "Ready; a background command runs"
	case "busy":
		e.State = agent.Working
	case "waiting":
		e.State, e.Detail = agent.Blocked, cmp.Or(waitDetails[f.WaitingFor], f.WaitingFor)
		e.Note += fmt.Sprintf(", for %q", f.WaitingFor)
	default:
		return agent.Evidence{Source: agent.SourceSession, Note: e.Note}
	}
	return e
}

var notInFolderName = regexp.MustCompile(`[^a-zA-Z0-9]`)

func (f *sessionFile) transcriptPath(places transcript.Places) string {
	name, roots := f.SessionID+".jsonl", projectRoots(places)
	usual := filepath.Join(roots[0], notInFolderName.ReplaceAllString(f.Dir, "-"), name)
	if _, err := os.Stat(usual); err == nil {
		return usual
	}
	// A long path is shortened with a hash, and a resumed session stays in the folder where it began.
	for _, root := range roots {
		for _, project := range transcript.FilesIn(root, func(string) bool { return true }) {
			if _, err := os.Stat(filepath.Join(project, name)); err == nil {
				return filepath.Join(project, name)
			}
		}
	}
	return usual
}

// subagentQuiet is how long a subagent's log may stand still before it no longer proves work.
const subagentQuiet = 30 * time.Second

// subagentEvidence looks for a subagent that has written since the parent went idle. A subagent that ends wakes its
// parent, whose status is then the newer one.
func subagentEvidence(parent transcript.Log, idleSince, now time.Time) []agent.Evidence {
	logs, _ := transcript.Walk(filepath.Join(strings.TrimSuffix(parent.Path, ".jsonl"), "subagents"), isSubagentLog)
	for _, log := range logs {
		if log.Modified.After(idleSince.Add(time.Second)) && now.Sub(log.Modified) < subagentQuiet {
			return []agent.Evidence{{
				Source: agent.SourceSubagent, State: agent.Working, Detail: "Waiting for a subagent", Confidence: 0.8,
				Note: filepath.Base(log.Path) + " is still growing",
			}}
		}
	}
	return nil
}
