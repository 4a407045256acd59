package tail

import (
	"context"
	"os"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/quota"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// tailed is one log.
type tailed struct {
	log    transcript.Log
	stamps [2]fileStamp
	unread bool

	reviewer *history.Reviewer // nil while the log sleeps
	recent   recentSteps
	// wanted keeps a quiet log from going to sleep as soon as it is read.
	wanted bool

	review *history.Review
	// judged is false until the findings that the log came with are known.
	judged bool
	// woken is set once the log has been read from its start again, and rereadUntil is how far it had come then.
	woken       bool
	rereadUntil time.Time
}

func newTailed(log transcript.Log) *tailed { return &tailed{log: log, unread: true} }

// fileStamp changes whenever its file does. It is zero for a file that is missing.
type fileStamp struct{ size, modified int64 }

func stampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// notice sets unread if the log has changed.
func (l *tailed) notice() {
	stamps := [2]fileStamp{stampOf(l.log.Path)}
	if l.log.Format.NewParser == nil {
		stamps[1] = stampOf(l.log.Path + "-wal") // SQLite writes there
	}
	if stamps == l.stamps || stamps[0] == (fileStamp{}) {
		return
	}
	l.stamps = stamps
	if l.log.Session == "" {
		l.log.Size, l.log.Modified, l.unread = stamps[0].size, time.Unix(0, stamps[0].modified), true
		return
	}
	// The file holds other sessions too, and the change may be theirs.
	logs, _ := transcript.Formats{l.log.Format}.Identify(l.log.Path) // reading it will name the cause
	i := slices.IndexFunc(logs, func(log transcript.Log) bool { return log.Session == l.log.Session })
	if i < 0 {
		l.unread = true
	} else if logs[i].Size != l.log.Size || !logs[i].Modified.Equal(l.log.Modified) {
		l.log.Size, l.log.Modified, l.unread = logs[i].Size, logs[i].Modified, true
	}
}

// start goes back to the beginning of the log.
func (l *tailed) start(rules *rules) {
	l.reviewer, l.recent = history.NewReviewer(l.log, rules.Rules), recentSteps{}
	if l.review != nil {
		l.woken, l.rereadUntil = true, l.review.Last()
	}
}

// sideNotes is what one read showed, apart from the review.
type sideNotes struct {
	spawned bool
	// quotas has the last figure for each limit and period, and then a message that a limit is reached.
	quotas []agent.Quota
}

func (l *tailed) read(ctx context.Context, secrets *secret.Known) (sideNotes, error) {
	var found sideNotes
	var failure *agent.APIError
	err := l.reviewer.Read(ctx, func(entry agent.Entry) {
		history.Learn(secrets, entry)
		switch entry := entry.(type) {
		case agent.Restart:
			l.judged, l.recent = false, recentSteps{}
		case agent.StepStarted:
			found.spawned = found.spawned || entry.Kind == agent.StepSubagent
			l.recent.start(entry.Step)
		case agent.StepEnded:
			l.recent.end(entry.Step)
		case agent.Response:
			failure = nil
		case agent.APIError:
			failure = &entry
		case agent.Quota:
			replaced := func(q agent.Quota) bool { return q.Limit == entry.Limit && q.Period == entry.Period }
			found.quotas = append(slices.DeleteFunc(found.quotas, replaced), entry)
		}
	})
	if failure != nil {
		if reached, ok := quota.FromFailure(*failure, time.Local); ok {
			found.quotas = append(found.quotas, reached)
		}
	}
	l.unread = err != nil
	return found, err
}

func sameFile(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
