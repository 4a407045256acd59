package teams

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"syscall"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/team"
	"agentwatch/internal/store"
	"agentwatch/internal/text/secret"
)

// mostUnsaved bounds the verdicts that wait for a store that cannot be written. The daemon's log has them all.
const mostUnsaved = 100

// project is the team's folder as it is stored.
func (s *surveyed) project() string { return secret.Line(s.Roster.Project) }

func (s *surveyed) key() string { return s.project() + "\n" + secret.Line(s.Lead.Name) }

// record is a team's memory, and how much of it the store has.
type record struct {
	memory  team.Memory
	saved   []byte
	unsaved []agent.TeamVerdict
	// The faults are those of the last use of the store, and of the harness's log.
	storeFault, logFault error
}

func loadRecord(ctx context.Context, dir string, t *surveyed) *record {
	r := &record{}
	r.storeFault = store.Briefly(ctx, dir, func(db *store.Store) (err error) {
		if r.saved, err = db.TeamMemory(ctx, t.key()); err != nil || r.saved == nil {
			return err
		}
		return json.Unmarshal(r.saved, &r.memory)
	})
	return r
}

// keep writes what has changed. What fails is written the next time.
func (r *record) keep(ctx context.Context, dir string, t *surveyed, step team.Step, now time.Time) {
	r.memory = step.Memory
	for _, verdict := range step.Verdicts {
		r.unsaved = append(r.unsaved, agent.TeamVerdict{Time: now, Text: verdict})
	}
	r.unsaved = r.unsaved[max(len(r.unsaved)-mostUnsaved, 0):]
	if len(step.Verdicts) > 0 {
		r.logFault = appendVerdicts(t.settings.VerdictLog(), step.Verdicts, now)
	}
	memory, _ := json.Marshal(r.memory) // strings, numbers and times
	if len(r.unsaved) == 0 && bytes.Equal(memory, r.saved) {
		return
	}
	r.storeFault = store.Briefly(ctx, dir, func(db *store.Store) error {
		return db.SaveTeam(ctx, t.key(), t.project(), memory, r.unsaved, now)
	})
	if r.storeFault == nil {
		r.saved, r.unsaved = memory, nil
	}
}

func (r *record) troubles() (troubles []string) {
	if r.memory.Trouble != "" {
		troubles = append(troubles, r.memory.Trouble)
	}
	if r.storeFault != nil {
		troubles = append(troubles, fmt.Sprintf("notices are not being recorded, so a restart may repeat them: %v", r.storeFault))
	}
	if r.logFault != nil {
		troubles = append(troubles, fmt.Sprintf("cannot log the verdicts: %v", r.logFault))
	}
	return troubles
}

// appendVerdicts follows no link and waits for no pipe, since a project's own files say where the log is.
func appendVerdicts(path string, verdicts []string, now time.Time) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	var lines []byte
	for _, verdict := range verdicts {
		lines = fmt.Appendln(lines, now.Format(time.DateTime), verdict)
	}
	_, err = file.Write(lines)
	return err
}
