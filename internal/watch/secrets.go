package watch

import (
	"context"
	"slices"
	"sync"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text/secret"
)

const (
	// The monitor waits maxSecretsWait for what a log has added, and a first look maxFirstSecretsWait for all logs.
	// What is shown before a log has been read is masked by its looks alone.
	maxSecretsWait      = 100 * time.Millisecond
	maxFirstSecretsWait = 2 * time.Second
	// maxLightLog is the size up to which the monitor also waits for a log that it reads from its start.
	maxLightLog = 2 << 20
	// maxTinyLog is the size up to which a single look reads every log.
	maxTinyLog = 128 << 10
	// subagentSecretsEvery is how often the logs of subagents at work are read.
	subagentSecretsEvery = time.Second
)

// wholeSecretReads lets two large logs be read from their start at a time.
var wholeSecretReads = make(chan struct{}, 2)

// secretTracker learns the secrets of one agent from its screen, its hooks and its logs. The logs are read on a
// goroutine of their own.
type secretTracker struct {
	known   *secret.Known
	reading *screen.Reading // the last that was learnt from
	heard   *agent.Step

	logKey string
	reader *history.SecretReader
	// seen is where the agent stood when the last read began, and done is closed when that read has ended.
	seen          turnMark
	done          chan struct{}
	subagentsRead time.Time
	// isLate is set if the agent was last described before that read had ended.
	isLate bool
}

// turnMark changes with whatever brings new text from a log into view.
type turnMark struct {
	logged   time.Time
	prompt   int
	lastStep *agent.Step
	// These also change when text from a subagent's log comes into view.
	reply, pending int
	dialog         string
}

func (s *subject) turnMark() turnMark {
	t := s.turn
	mark := turnMark{logged: t.Logged, prompt: len(t.Prompt.Text), lastStep: t.LastStep, reply: len(t.Reply),
		pending: len(t.Pending)}
	if s.reading != nil && s.reading.Dialog != nil {
		mark.dialog = s.reading.Dialog.Fingerprint
	}
	return mark
}

// learnShownSecrets learns from the screen and from the latest call that a hook has announced.
func (s *subject) learnShownSecrets() {
	t := &s.secrets
	if t.known == nil {
		t.known = &secret.Known{}
	}
	if s.reading != t.reading && s.pane != nil {
		t.reading = s.reading
		t.known.Learn(s.pane.Capture)
	}
	if last := len(s.heard) - 1; last >= 0 && s.heard[last].Step != t.heard {
		t.heard = s.heard[last].Step
		history.Learn(t.known, agent.StepStarted{Step: t.heard})
	}
}

// startReadingSecrets reads what is new in the subject's logs, and calls wake when it has. It reports whether the read
// is worth waiting for.
func (s *subject) startReadingSecrets(ctx context.Context, now time.Time, wake func(*subject)) (isLight bool) {
	t := &s.secrets
	if s.turn == nil || s.binding.Log == nil || t.isReading() {
		return false
	}
	mark, isFirst := s.turnMark(), t.logKey != s.binding.Log.Key()
	isDelegating := slices.ContainsFunc(s.turn.Pending,
		func(step *agent.Step) bool { return step.Kind == agent.StepSubagent })
	subagents := isFirst || isDelegating && now.Sub(t.subagentsRead) > subagentSecretsEvery ||
		(s.turn.Delegated || mark.dialog != "") &&
			(mark.reply != t.seen.reply || mark.dialog != t.seen.dialog || mark.pending != t.seen.pending)
	if mark == t.seen && !subagents {
		return false
	}
	if isFirst {
		t.logKey, t.reader = s.binding.Log.Key(), history.NewSecretReader(*s.binding.Log, t.known)
	}
	if subagents {
		t.subagentsRead = now
	}
	isLight = !isFirst || s.binding.Log.Size <= maxLightLog
	reader, done := t.reader, make(chan struct{})
	t.seen, t.done = mark, done
	go func() {
		if !isLight {
			wholeSecretReads <- struct{}{}
			defer func() { <-wholeSecretReads }()
		}
		_ = reader.Read(ctx, subagents) // reading the turn reports a log that cannot be read
		close(done)
		if wake != nil {
			wake(s)
		}
	}()
	return isLight
}

func (t *secretTracker) isReading() bool {
	select {
	case <-t.done:
		return false
	default:
		return t.done != nil
	}
}

// await waits for the read under way, and notes whether the agent's logs have been read.
func (t *secretTracker) await(ctx context.Context) {
	if t.done != nil {
		select {
		case <-t.done:
		case <-ctx.Done():
		}
	}
	t.isLate = t.isReading()
	t.known.SetIncomplete(t.isLate)
}

// learnSecrets brings what is known up to date, before the monitor describes an agent.
func (w *Watcher) learnSecrets(ctx context.Context, s *subject) {
	s.learnShownSecrets()
	var wait time.Duration
	if s.startReadingSecrets(ctx, w.Now(), w.onJudged) {
		wait = maxSecretsWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	s.secrets.await(ctx)
}

// learnAllSecrets is learnSecrets for a first look. A single look leaves the logs of an agent unread if nothing that it
// tells of that agent could be a secret.
func (w *Watcher) learnAllSecrets(ctx context.Context, subjects []*subject) {
	waiting, cancel := context.WithTimeout(ctx, maxFirstSecretsWait)
	defer cancel()
	var late sync.WaitGroup
	inParallel(subjects, func(s *subject) {
		s.learnShownSecrets()
		if w.onJudged == nil && !s.mayShowSecret() {
			s.secrets.known.SetIncomplete(s.turn != nil)
			return
		}
		isLight := s.startReadingSecrets(ctx, w.Now(), w.onJudged)
		if isLight {
			s.secrets.await(waiting)
		} else {
			late.Go(func() { s.secrets.await(waiting) })
		}
	})
	late.Wait()
}

func (s *subject) mayShowSecret() bool {
	if s.binding.Log != nil && s.binding.Log.Size <= maxTinyLog {
		return true // reading it costs hardly more than asking
	}
	texts := []string{s.sessionName()}
	if r := s.reading; r != nil {
		if r.Dialog != nil {
			return true
		}
		texts = append(texts, r.Detail, r.BoxText)
	}
	if t := s.turn; t != nil {
		shown := activity(t, agent.Working)
		texts = append(texts, shown.Asked, shown.Step, shown.Reply)
		if t.Failure != nil {
			texts = append(texts, t.Failure.Message)
		}
	}
	return slices.ContainsFunc(texts, secret.MayHoldKnown)
}

// ReadSecrets reads the logs that a single look has left unread. Until then, every word on the agent's screen that
// looks like a password is masked. It does nothing for a sighting of the monitor.
func (s *Sighting) ReadSecrets(ctx context.Context) {
	if s.unmasked == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxFirstSecretsWait)
	defer cancel()
	s.subject.startReadingSecrets(ctx, time.Now(), nil)
	s.subject.secrets.await(ctx)
	s.maskKnown(s.unmasked)
}

// withSecretsMasked masks the subject's known values in what conclude has found. With again, ReadSecrets can do that
// once more.
func (s *subject) withSecretsMasked(found *Sighting, again bool) *Sighting {
	masked := *found
	masked.Secrets = s.secrets.known
	masked.maskKnown(found)
	if again {
		masked.subject, masked.unmasked = s, found
	}
	return &masked
}

func (s *Sighting) maskKnown(from *Sighting) {
	mask, a, was := s.Secrets.MaskAgain, &s.Agent, &from.Agent
	a.Detail, a.BoxText, a.Dialog = mask(was.Detail), mask(was.BoxText), maskDialog(s.Secrets, was.Dialog)
	a.Asked, a.Step, a.Reply = mask(was.Asked), mask(was.Step), mask(was.Reply)
	if from.SessionName != "" {
		a.Name = mask(was.Name)
	}
	if a.Aliases = was.Aliases; a.Name != was.Name {
		a.Aliases = append(slices.Clone(was.Aliases), was.Name)
	}
	s.Verdict.Detail, s.Verdict.Note = mask(from.Verdict.Detail), mask(from.Verdict.Note)
	s.Evidence = slices.Clone(from.Evidence)
	for i, e := range s.Evidence {
		s.Evidence[i].Detail, s.Evidence[i].Note = mask(e.Detail), mask(e.Note)
	}
}

// maskDialog returns a copy without the known values. The fingerprint stays.
func maskDialog(known *secret.Known, dialog *agent.Dialog) *agent.Dialog {
	if dialog == nil {
		return nil
	}
	d := *dialog
	d.Question, d.Subject, d.Options = known.MaskAgain(d.Question), known.MaskAgain(d.Subject), slices.Clone(d.Options)
	for i, option := range d.Options {
		d.Options[i].Label = known.MaskAgain(option.Label)
	}
	if d.Risk != nil {
		d.Risk = new(*d.Risk)
		d.Risk.Summary, d.Risk.Reasons = known.MaskAgain(d.Risk.Summary), slices.Clone(d.Risk.Reasons)
		for i, reason := range d.Risk.Reasons {
			d.Risk.Reasons[i].Message = known.MaskAgain(reason.Message)
		}
	}
	return &d
}

// maskDelivery masks the agent's known values in the record of a message or an answer.
func (s *Sighting) maskDelivery(d agent.Delivery) agent.Delivery {
	d.Sent, d.Reason = s.Secrets.MaskAgain(d.Sent), s.Secrets.MaskAgain(d.Reason)
	d.Dialog, d.Next = maskDialog(s.Secrets, d.Dialog), maskDialog(s.Secrets, d.Next)
	return d
}

// MaskedScreen is the pane's capture with the session's secrets masked cell for cell.
func (s *Sighting) MaskedScreen() string { return s.Secrets.MaskScreen(s.Pane.Capture) }
