package tail

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

// session is an agent's log with those of its subagents. Only the holder of the follower's turn uses it.
type session struct {
	follower  *follower
	tails     *Tails
	main      *tailed
	subagents []*tailed
	rules     *rules
	window    int64

	scanned time.Time
	// grown is set if a log has changed since the subagents were last looked for.
	grown bool

	acks    store.Acks // nil until loaded
	acksDue time.Time
	// known is the severity at which each finding was announced, or found to be old.
	known map[string]agent.Severity
	// broken has the keys of the loops of which a call was refused.
	broken map[string]bool
	// connections are given to the checks again whenever the log is read again, since they are in no log.
	connections []agent.Connection
}

func newSession(f *follower, log transcript.Log) *session {
	return &session{follower: f, tails: f.tails, main: newTailed(log), known: map[string]agent.Severity{}, broken: map[string]bool{}}
}

func (s *session) logs() []*tailed { return append([]*tailed{s.main}, s.subagents...) }

// read brings every log's review up to date.
func (s *session) read(rules *rules, window int64) error {
	if rules != s.rules {
		s.rules = rules
		for _, l := range s.logs() {
			l.reviewer, l.unread, l.judged = nil, true, false
		}
	}
	if window != s.window {
		s.window, s.main.unread = window, true
	}
	problems := []error{s.readLog(s.main)}
	if s.scanIsDue() {
		s.scan()
	}
	for _, l := range s.subagents {
		if l.reviewer != nil || l.unread {
			problems = append(problems, s.readLog(l))
		}
	}
	return errors.Join(problems...)
}

func (s *session) readLog(l *tailed) error {
	if l.notice(); !l.unread {
		return nil
	}
	t, whole := s.tails, l.reviewer == nil
	t.files.add(l.log.Path, s.follower)
	if whole {
		select {
		case t.readers <- struct{}{}:
			defer func() { <-t.readers }()
		case <-t.ctx.Done():
			return nil
		}
		l.start(s.rules)
	}
	if l == s.main && s.window > 0 {
		l.reviewer.SetWindow(s.window)
	}
	found, err := l.read(t.ctx, s.follower.latest().Secrets)
	if errors.Is(err, fs.ErrNotExist) {
		l.reviewer, l.unread = nil, false
		return nil
	} else if err != nil {
		return err
	}
	if whole && l == s.main {
		for _, connection := range s.connections {
			l.reviewer.Engine.Connection(connection)
		}
	}
	l.review, s.grown = l.reviewer.Review(), true
	if found.spawned {
		s.follower.expectSubagent()
	}
	t.books.noteLog(l.log)
	t.books.noteQuotas(l.review.Program, l.log.Path, found.quotas, false)
	if s.isQuiet(l) && !l.wanted {
		s.sleep(l) // at once, so that a hundred old logs are never in memory together
	}
	return nil
}

// subagentDelay is how long after its call a subagent's log is expected.
const subagentDelay = 6 * time.Second

func (f *follower) expectSubagent() {
	f.tails.lock.Lock()
	defer f.tails.lock.Unlock()
	f.seekUntil = time.Now().Add(subagentDelay)
}

// scanIsDue limits the looking for subagents, which reads whole folders.
func (s *session) scanIsDue() bool {
	if s.main.log.Format.Subagents == nil {
		return false
	}
	s.tails.lock.Lock()
	expected := s.scanned.Before(s.follower.seekUntil)
	s.tails.lock.Unlock()
	since := time.Since(s.scanned)
	return expected && since > s.tails.pace.read || s.grown && since > s.tails.pace.rescan
}

// scan finds new subagents, and sleeping ones that have gone on.
func (s *session) scan() {
	s.scanned, s.grown = time.Now(), false
	for _, log := range history.Subagents(s.main.log) {
		i := slices.IndexFunc(s.subagents, func(l *tailed) bool { return l.log.Key() == log.Key() })
		if i < 0 {
			s.subagents = append(s.subagents, newTailed(log))
		} else {
			s.subagents[i].notice()
		}
	}
}

// isBehind costs a session that sleeps one look at one file.
func (s *session) isBehind() bool {
	for _, l := range s.logs() {
		if l == s.main || l.reviewer != nil {
			l.notice()
		}
		if l.unread {
			return true
		}
	}
	return s.scanIsDue()
}

// crowd is the number of agents from which memory matters more than reading a log again.
const crowd = 20

// isQuiet reports whether a log should sleep. In a crowd, that of an agent that does not work sleeps early, and at once
// unless it has been woken before.
func (s *session) isQuiet(l *tailed) bool {
	t, unchanged := s.tails, time.Since(l.log.Modified)
	t.lock.Lock()
	defer t.lock.Unlock()
	resting := len(t.followers) > crowd && s.follower.sighting.Agent.State != agent.Working
	return unchanged > t.pace.sleep || resting && (!l.woken || unchanged > t.pace.rescan)
}

func (s *session) letSleep() {
	for _, l := range s.logs() {
		if l.reviewer != nil && s.isQuiet(l) {
			s.sleep(l)
		}
	}
}

// sleep keeps only the log's review. Its next change has it read from the start.
func (s *session) sleep(l *tailed) {
	l.reviewer, l.recent = nil, recentSteps{}
	if l != s.main {
		s.tails.files.remove(l.log.Path, s.follower)
	}
}

func (s *session) close() {
	for _, l := range s.logs() {
		s.tails.files.remove(l.log.Path, s.follower)
	}
}

// judge gives the session's review, or nil if its log has not been read, and the findings that are news.
func (s *session) judge() (*history.Review, []agent.Finding) {
	if s.main.review == nil {
		return nil, nil
	}
	review, logs := s.main.review.Clone(), []*tailed{s.main}
	for _, l := range s.subagents {
		if l.review != nil {
			review.AddSubagent(l.review.Clone())
			logs = append(logs, l)
		}
	}
	review.MaskKnown(s.follower.latest().Secrets)
	s.loadAcks(review)
	review.ApplyAcks(s.acks)
	news := s.newsIn(s.main, review)
	for i, subagent := range review.Subagents {
		news = append(news, s.newsIn(logs[i+1], subagent)...)
	}
	return review, news
}

// loadAcks leaves the store alone until there is a finding, and asks one that fails only now and then.
func (s *session) loadAcks(review *history.Review) {
	t := s.tails
	if s.acks != nil || time.Now().Before(s.acksDue) || len(review.AllFindings()) == 0 {
		return
	}
	load := func(db *store.Store) (err error) {
		s.acks, err = db.Acks(t.ctx, s.main.log.Key())
		return err
	}
	if !t.tryStore("loading acknowledgements", load) {
		s.acks, s.acksDue = nil, time.Now().Add(t.pace.rescan)
	}
}

// newsIn lists the findings of one log that have appeared or grown worse.
func (s *session) newsIn(l *tailed, review *history.Review) (news []agent.Finding) {
	if l.unread {
		return nil // the review is from before a read that failed
	}
	newsFrom := latest(s.follower.newsFrom, s.rules.since)
	for _, finding := range review.Findings {
		key := review.FindingKey(finding)
		if finding.Severity <= s.known[key] {
			continue
		}
		s.known[key] = finding.Severity
		old := !l.judged && !finding.Time.After(newsFrom)
		// Read again with what has been learnt since, such as the window's size, a log can show more of its past.
		past := !finding.Active && !finding.Time.IsZero() && finding.Time.Before(l.rereadUntil)
		if !old && !past && !finding.Acknowledged && s.tails.isNews("finding "+key, int(finding.Severity)) {
			news = append(news, finding)
		}
	}
	l.judged = true
	return news
}
