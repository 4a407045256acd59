package tail

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/judge/quota"
	"agentwatch/internal/store"
)

const (
	// lately is the time over which sessions are compared, give or take the store's quarter of an hour.
	lately    = 15 * time.Minute
	fiveHours = 5 * time.Hour
	// rearmShare is how far spending over a moving period must fall before its budget is announced again.
	rearmShare = 0.7
)

// spender is a running agent with what it has lately used.
type spender struct {
	agent.Agent
	used     cost.Sum
	follower *follower
}

// spentSince is nil if the store cannot be read.
func (b *books) spentSince(from time.Time) (bySession map[store.Session]cost.Sum) {
	t := b.tails
	if !t.tryStore("adding up spending", func(db *store.Store) (err error) {
		bySession, err = history.SpentBySession(t.ctx, db, t.currentRules().Prices, from, time.Now())
		return err
	}) {
		return nil
	}
	return bySession
}

// spenders lists the running agents, the one that spends fastest first.
func (b *books) spenders(now time.Time) []spender {
	t := b.tails
	bySession := b.spentSince(now.Add(-lately))
	var all []spender
	for _, f := range t.all() {
		next := spender{Agent: f.latest().Agent, follower: f}
		if review := t.Review(f.id); review != nil {
			next.Health, next.SessionID = review.Health(), &review.SessionID
			next.used = bySession[store.Session{Program: review.Program, ID: review.SessionID}]
		}
		all = append(all, next)
	}
	slices.SortFunc(all, func(a, b spender) int {
		return cmp.Or(cmp.Compare(b.used.KnownUSD(), a.used.KnownUSD()), cmp.Compare(b.used.Usage.Total(), a.used.Usage.Total()), cmp.Compare(a.ID, b.ID))
	})
	return all
}

func (s spender) isSpending() bool { return s.used.Usage.Total() > 0 }

func (s spender) blame() string {
	if !s.isSpending() {
		return ""
	}
	return fmt.Sprintf(" %s is using it fastest.", s.Name)
}

// announce tells of a level that its subject has not reached before.
func (b *books) announce(subject string, level int, who spender, event agent.Event) {
	if level <= b.levels[subject] {
		return
	}
	if b.levels[subject] = level; b.tails.isNews(subject, level) {
		event.Agent = who.Agent
		b.tails.Loop.Announce(who.ID, event)
	}
}

func (b *books) accountUsedBy(f *follower) string {
	b.tails.lock.Lock()
	name, log := f.sighting.Agent.Program, f.logPath()
	b.tails.lock.Unlock()
	return b.accountOf(name, log)
}

func (b *books) announceQuotas() {
	now := time.Now()
	for _, use := range b.quotas() {
		subject, level := "quota "+quota.Cycle(use), quota.Level(use)
		runs := func(f *follower) bool {
			return f.latest().Agent.Program == use.Program && b.accountUsedBy(f) == use.Account
		}
		if level <= b.levels[subject] || !slices.ContainsFunc(b.tails.all(), runs) {
			continue
		}
		spenders := b.spenders(now)
		if i := slices.IndexFunc(spenders, func(s spender) bool { return runs(s.follower) }); i >= 0 {
			b.announce(subject, level, spenders[i], agent.Event{Type: agent.EventQuota, Message: quota.Describe(use, now) + spenders[i].blame()})
		}
	}
}

// announceBudgets says nothing while no running agent spends, since there is then nothing to stop.
func (b *books) announceBudgets() {
	budget, now := b.tails.currentBudget(), time.Now()
	if !budget.IsSet() {
		return
	}
	spenders := slices.DeleteFunc(b.spenders(now), func(s spender) bool { return !s.isSpending() })
	if len(spenders) == 0 {
		return
	}
	for _, s := range spenders {
		if s.CostUSD != nil {
			spent := spending{subject: "session " + *s.SessionID, period: "by " + s.Name, usd: *s.CostUSD, limit: budget.SessionUSD}
			b.announce(spent.key(), spent.level(), s, spent.event(""))
		}
	}
	fastest, today := spenders[0], history.DateOf(now, now.Location())
	midnight := history.Period{First: today, Last: today, Zone: now.Location()}.Start()
	b.announcePeriod(spending{subject: "day " + now.Format(time.DateOnly), period: "today", limit: budget.DailyUSD}, midnight, fastest)
	b.announcePeriod(spending{subject: "five hours", period: "in the last five hours", limit: budget.FiveHourUSD}, now.Add(-fiveHours), fastest)
}

func (b *books) announcePeriod(spent spending, from time.Time, fastest spender) {
	t := b.tails
	if spent.limit == 0 {
		return
	}
	bySession := b.spentSince(from)
	if bySession == nil {
		return
	}
	for _, sum := range bySession {
		spent.usd += sum.KnownUSD()
	}
	if level, known := b.levels[spent.key()]; spent.usd < rearmShare*spent.limit && (level > 0 || !known) {
		b.levels[spent.key()] = 0
		t.tryStore("resetting a budget", func(db *store.Store) error { return db.ForgetAnnounced(t.ctx, spent.key()) })
	}
	b.announce(spent.key(), spent.level(), fastest, spent.event(fastest.blame()))
}

// spending is what has been spent of one budget.
type spending struct {
	subject, period string
	usd, limit      float64
}

// key has the limit in it, so that a new limit is announced afresh.
func (s spending) key() string { return fmt.Sprintf("budget %g for %s", s.limit, s.subject) }

func (s spending) level() int { return quota.BudgetLevel(s.usd, s.limit) }

func (s spending) event(blame string) agent.Event {
	const words = "An estimated $%.2f has been spent %s, %.0f%% of the budget of $%.2f.%s"
	return agent.Event{Type: agent.EventBudget, Message: fmt.Sprintf(words, s.usd, s.period, 100*s.usd/s.limit, s.limit, blame)}
}
