package teams

import (
	"cmp"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/team"
	"agentwatch/internal/source/harness"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// Surveyor finds the teams among the agents of a look. It changes nothing.
type Surveyor struct {
	Dirs config.Dirs
	// Review gives what is known of an agent's transcript, or nil.
	Review func(*watch.Sighting) *history.Review
}

// surveyed is a team with what its files say.
type surveyed struct {
	team.Team
	settings harness.Settings
	// lead is nil if none runs.
	lead *watch.Sighting
}

func projectOf(r *team.Roster) harness.Project { return harness.Project{Root: r.Root, Main: r.Project} }

// rosters reads each checkout's roster once.
type rosters struct {
	files    harness.Rosters
	byRoot   map[string]*team.Roster
	problems map[string][]error
}

// of gives the roster that counts in a folder, or nil.
func (r rosters) of(dir string) *team.Roster {
	project, found := harness.FindProject(dir)
	if found && r.byRoot[project.Root] == nil {
		roster := &team.Roster{Project: project.Main, Root: project.Root}
		roster.Seats, r.problems[project.Root] = r.files.Of(project)
		r.byRoot[project.Root] = roster
	}
	return r.byRoot[project.Root]
}

// survey also lists the team of the folder dir, if that has a roster, although nobody runs there.
func (s Surveyor) survey(look *watch.Look, times config.Team, dir string, now time.Time) []*surveyed {
	read := rosters{harness.Rosters{}, map[string]*team.Roster{}, map[string][]error{}}
	var candidates []team.Candidate
	for _, seen := range look.Sightings {
		candidates = append(candidates, team.Candidate{Agent: &seen.Agent, SessionName: harness.Name(seen.SessionName), Headless: seen.Headless, Home: read.of(seen.Dir)})
	}
	if len(read.byRoot) > 0 { // with no team, nobody's environment is read
		for i := range candidates {
			candidates[i].Email = proc.Getenv(candidates[i].Agent.PID, "GIT_AUTHOR_EMAIL")
		}
	}
	lineups := team.Form(candidates)
	if here := read.of(dir); here != nil && !slices.ContainsFunc(lineups, func(l team.Lineup) bool { return l.Roster.Project == here.Project }) {
		lineups = append(lineups, team.Vacant(here))
	}
	var all []*surveyed
	for _, lineup := range lineups {
		all = append(all, s.fill(lineup, look, times, read.problems[lineup.Roster.Root], now))
	}
	return all
}

func (s Surveyor) fill(lineup team.Lineup, look *watch.Look, times config.Team, rosterProblems []error, now time.Time) *surveyed {
	t := &surveyed{Team: team.Team{Lineup: lineup}}
	getenv := func(string) string { return "" }
	if lead := t.Lead.Agent; lead != nil {
		t.lead = look.Of(lead)
		t.Keyless = queueOf(t.lead) != nil
		getenv = func(name string) string { return proc.Getenv(lead.PID, name) }
	}
	settings, problems := projectOf(t.Roster).Settings(getenv, s.Dirs.Home)
	rows, rowProblems := settings.Rows(now.Add(-team.RowStale))
	for _, problem := range slices.Concat(rosterProblems, problems, rowProblems) {
		t.Problems = append(t.Problems, problem.Error())
	}
	t.settings = settings
	t.Rules = team.Rules{Grace: times.Grace, NudgeEvery: times.NudgeEvery, IdleThreshold: cmp.Or(settings.IdleThreshold, times.IdleThreshold)}
	if settings.Paused() {
		t.PausedBy = settings.PauseFile()
	}
	for i := range t.Members {
		m := &t.Members[i]
		if m.Row = team.FreshRow(rows, m.Name, now); m.Agent == nil {
			continue
		}
		if review := s.Review(look.Of(m.Agent)); review != nil {
			m.Findings, m.Reviewed = review.Findings, true
		}
	}
	return t
}

func (s *surveyed) describe(troubles []string, now time.Time) agent.Team {
	shown := s.Describe(troubles, now)
	shown.Roster = secret.Line(projectOf(s.Roster).RosterPath())
	return shown
}
