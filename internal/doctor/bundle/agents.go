package bundle

import (
	"context"

	"agentwatch/internal/agent"
	"agentwatch/internal/watch"
)

// sighting says how an agent's state came about. It has no free text but our own, as an agent's name, details and
// notes may quote its transcript.
type sighting struct {
	ID       string       `json:"id"`
	Program  string       `json:"program"`
	Version  string       `json:"version"`
	State    agent.State  `json:"state"`
	Winner   agent.Source `json:"winner"`
	Reason   string       `json:"reason"`
	Evidence []opinion    `json:"evidence"`
	HasLog   bool         `json:"has_transcript"`
	Screen   agent.Screen `json:"screen"`
	Patterns []string     `json:"patterns"`
	Columns  int          `json:"columns"`
	Rows     int          `json:"rows"`
}

type opinion struct {
	Source     agent.Source `json:"source"`
	State      agent.State  `json:"state"`
	Confidence float64      `json:"confidence"`
}

func (b *Bundle) addAgents(ctx context.Context, look *watch.Look, withScreens bool) {
	sightings := []sighting{}
	var screens []File
	for _, s := range look.Sightings {
		sightings = append(sightings, describeSighting(s))
		if withScreens && s.Pane != nil && s.Pane.Captured {
			s.ReadSecrets(ctx)
			screens = append(screens, File{
				Name:    "screens/" + s.Agent.ID + ".screen",
				Holds:   "what that agent's pane shows now, which may be your prompts and code",
				content: s.Pane.Capture, isScreen: true, secrets: s.Secrets,
			})
		}
	}
	b.addJSON("agents.json", "each running agent's version and state, and what each source said", sightings)
	b.Files = append(b.Files, screens...)
}

func describeSighting(s *watch.Sighting) sighting {
	a := &s.Agent
	described := sighting{
		ID: a.ID, Program: a.Program, Version: a.Version, State: a.State, Screen: a.Screen,
		Winner: s.Verdict.Source, Reason: s.Verdict.Reason, HasLog: a.Transcript != nil, Patterns: []string{},
	}
	for _, e := range s.Evidence {
		described.Evidence = append(described.Evidence, opinion{e.Source, e.State, e.Confidence})
	}
	if s.Pane != nil {
		described.Columns, described.Rows = s.Pane.Width, s.Pane.Height
	}
	if s.Reading != nil {
		for _, match := range s.Reading.Matches {
			described.Patterns = append(described.Patterns, match.Pattern)
		}
	}
	return described
}
