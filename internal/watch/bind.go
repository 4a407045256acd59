package watch

import (
	"context"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// Binding is an agent's transcript.
type Binding struct {
	// Log is nil unless it is surely this agent's. Why says how that is known, or what is in the way.
	Log *transcript.Log
	Why string
	// proved is set if the binding does not depend on the other agents.
	proved bool
	// held is set if the proof is an open file, which a new session replaces without a word.
	held bool
}

// binder finds the transcripts of one look's agents. It reads no folder and no log twice.
type binder struct {
	ctx  context.Context
	look *Look
	// projects are the agents' folders, in which some programs keep their logs.
	projects []string
	listings []*listing
	turns    map[string]*history.Turn
	owners   map[string]*subject
	// earlier has the logs that an earlier look bound.
	earlier map[*subject]string
}

// bindTranscripts finds the logs of the subjects. Those of the settled ones are nobody else's.
func bindTranscripts(ctx context.Context, look *Look, subjects, settled []*subject) {
	b := &binder{
		ctx: ctx, look: look,
		turns: map[string]*history.Turn{}, owners: map[string]*subject{}, earlier: map[*subject]string{},
	}
	for _, s := range settled {
		if s.binding.Log != nil {
			b.owners[s.binding.Log.Key()] = s
		}
	}
	for _, s := range subjects {
		if s.turn != nil {
			b.earlier[s], b.turns[s.binding.Log.Key()] = s.binding.Log.Key(), s.turn
		}
		s.binding, s.turn, s.mayOwn = Binding{}, nil, nil
		if s.running != nil && s.dir() != "" && !slices.Contains(b.projects, s.dir()) {
			b.projects = append(b.projects, s.dir())
		}
	}
	var proved, open []*subject
	for _, s := range subjects {
		switch {
		case s.running == nil:
		case !s.running.hasOwnFiles():
			s.binding.Why = "its files are not this user's on this machine"
		case len(formatsOf(s)) == 0:
			s.binding.Why = "agentwatch does not read this program's transcripts"
		case b.bindByProof(s):
			s.binding.proved = true
			proved = append(proved, s)
		default:
			open = append(open, s)
		}
	}
	failures := make([]error, len(proved))
	inParallel(proved, func(s *subject) {
		if s.binding.Log == nil {
			return
		}
		if s.turn = b.turns[s.binding.Log.Key()]; s.turn == nil || b.earlier[s] != s.binding.Log.Key() {
			s.turn, failures[slices.Index(proved, s)] = history.ReadTurn(ctx, *s.binding.Log)
		}
	})
	for _, err := range failures {
		if err != nil {
			look.AddProblem(string(agent.SourceTranscript), err)
		}
	}
	b.bindByElimination(open)
	for _, s := range subjects {
		s.endUndoneTurn()
	}
}

func formatsOf(s *subject) transcript.Formats {
	return program.Transcripts.Of(s.program())
}

func (b *binder) bind(s *subject, log transcript.Log, why string) {
	s.binding = Binding{Log: &log, Why: why}
	b.owners[log.Key()] = s
}

// bindByProof binds what the process holds open or what its own files name. It reports whether that settles it.
func (b *binder) bindByProof(s *subject) bool {
	if log, found := heldOpen(b.ctx, s); found {
		b.bind(s, log, "the process has it open")
		s.binding.held = true
		return true
	}
	path, proof := s.report.Transcript, s.report.Proof
	if s.told != "" {
		path, proof = s.told, "its hook names it"
	}
	if path != "" {
		s.binding.Why = "its session has no transcript yet"
		if log, err := transcript.FileLog(path); err == nil {
			log.Format = formatsOf(s)[0]
			if formats := formatsOf(s); len(formats) > 1 {
				if logs, err := formats.Identify(path); err == nil {
					log = logs[0]
				}
			}
			b.bind(s, log, proof)
		}
		return true
	}
	if !s.report.Owned {
		return false
	}
	logs := b.logsOf(s)
	i := slices.IndexFunc(logs, func(log transcript.Log) bool { return !log.Subagent && s.report.Candidates(log) })
	if i < 0 {
		s.report.Candidates, s.report.Proof = nil, "" // an older version may not leave that mark
		return false
	}
	b.bind(s, logs[i], s.report.Proof)
	return true
}

// heldOpen finds the conversation that the process writes. A program that lists its past sessions opens those too, so
// only a log that has changed since it began counts.
func heldOpen(ctx context.Context, s *subject) (transcript.Log, bool) {
	var newest transcript.Log
	for _, path := range s.open.Files {
		if !strings.HasSuffix(path, ".jsonl") {
			continue
		}
		logs, err := formatsOf(s).Identify(path)
		if err != nil || len(logs) != 1 || !logs[0].Modified.After(newest.Modified) {
			continue
		}
		written := logs[0].Modified.After(s.started())
		if (written || s.report.Transcript == "") && history.IsConversation(ctx, logs[0]) {
			newest = logs[0]
		}
	}
	return newest, newest.Path != ""
}

// listing is a program's logs, with the variables that were read to find them.
type listing struct {
	program, home string
	variables     map[string]string
	logs          []transcript.Log
}

func (l *listing) serves(s *subject) bool {
	for name, value := range l.variables {
		if s.places.Getenv(name) != value {
			return false
		}
	}
	return l.program == s.program() && l.home == s.places.Home
}

// logsOf lists the logs of the subject's program, newest first. Agents with the same folders share a listing.
func (b *binder) logsOf(s *subject) []transcript.Log {
	if i := slices.IndexFunc(b.listings, func(l *listing) bool { return l.serves(s) }); i >= 0 {
		return b.listings[i].logs
	}
	l := &listing{program: s.program(), home: s.places.Home, variables: map[string]string{}}
	getenv := func(name string) string {
		l.variables[name] = s.places.Getenv(name)
		return l.variables[name]
	}
	var problems []error
	l.logs, problems = formatsOf(s).Find(transcript.Places{Home: l.home, Getenv: getenv, Projects: b.projects})
	// An old file of an unknown kind says nothing about this agent.
	unread, problems := transcript.ByCause(problems, s.started())
	for _, problem := range unread {
		problems = append(problems, problem)
	}
	for _, problem := range problems {
		b.look.AddProblem(string(agent.SourceTranscript), problem)
	}
	b.listings = append(b.listings, l)
	return l.logs
}
