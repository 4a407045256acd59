package teams

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

// Query says what to show beside the teams that run.
type Query struct {
	// Dir is a folder whose team is shown even if nobody runs there, or "".
	Dir string
	// Verdicts is how many of the last to give.
	Verdicts int
}

// Show describes the teams of a look, where nobody watches them.
func (s Surveyor) Show(ctx context.Context, look *watch.Look, times config.Team, query Query) agent.Teams {
	return s.show(ctx, look, times, query, func(*surveyed) []string { return nil })
}

func (s Surveyor) show(ctx context.Context, look *watch.Look, times config.Team, query Query, troubles func(*surveyed) []string) agent.Teams {
	now := time.Now()
	shown := agent.Teams{Enabled: times.Enabled, Teams: []agent.Team{}}
	for _, t := range s.survey(look, times, query.Dir, now) {
		problems := troubles(t)
		verdicts, err := s.verdicts(ctx, t, query.Verdicts)
		if err != nil {
			problems = append(problems, "the verdicts cannot be read: "+err.Error())
		}
		one := t.describe(problems, now)
		one.Verdicts = append(one.Verdicts, verdicts...)
		shown.Teams = append(shown.Teams, one)
	}
	return shown
}

func (s Surveyor) verdicts(ctx context.Context, t *surveyed, most int) (verdicts []agent.TeamVerdict, err error) {
	if _, err := os.Stat(filepath.Join(s.Dirs.State, store.FileName)); most == 0 || os.IsNotExist(err) {
		return nil, nil // a look is no reason to start a history
	}
	err = store.Briefly(ctx, s.Dirs.State, func(db *store.Store) error {
		verdicts, err = db.TeamVerdicts(ctx, t.project(), most)
		return err
	})
	return verdicts, err
}
