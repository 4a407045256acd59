package history

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"agentwatch/internal/judge/cost"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
	"agentwatch/internal/text/secret"
)

// Dimension is something that a report can be grouped by.
type Dimension string

// The dimensions.
const (
	ByDay     Dimension = "day"
	ByModel   Dimension = "model"
	ByProject Dimension = "project"
	ByProgram Dimension = "program"
	BySession Dimension = "session"
	ByHost    Dimension = "host"
)

// Dimensions lists them all.
var Dimensions = []Dimension{ByDay, ByModel, ByProject, ByProgram, BySession, ByHost}

// Key says what a row is the sum of. What it is not grouped by is empty.
type Key struct {
	Day     string `json:"day,omitempty"`
	Model   string `json:"model,omitempty"`
	Project string `json:"project,omitempty"`
	Program string `json:"program,omitempty"`
	Session string `json:"session,omitempty"`
	Host    string `json:"host,omitempty"`
}

func (k *Key) field(dimension Dimension) *string {
	switch dimension {
	case ByDay:
		return &k.Day
	case ByModel:
		return &k.Model
	case ByProject:
		return &k.Project
	case ByProgram:
		return &k.Program
	case ByHost:
		return &k.Host
	}
	return &k.Session
}

// Get is the key's value in one dimension.
func (k Key) Get(dimension Dimension) string { return *k.field(dimension) }

// only keeps the given dimensions. A session has one program and one project, so those come with it.
func (k Key) only(by []Dimension) Key {
	var kept Key
	for _, dimension := range by {
		*kept.field(dimension) = k.Get(dimension)
	}
	if kept.Session != "" {
		kept.Program, kept.Project = k.Program, k.Project
	}
	return kept
}

// Row is one group of a report.
type Row struct {
	Key
	cost.Sum
	Waste cost.Sum
}

// Report is the usage of a period.
type Report struct {
	Period Period
	// Host is the name of this machine, whose keys have none.
	Host  string
	Total cost.Sum
	// Before is the total of the period of the same length before.
	Before cost.Sum
	// WithoutUsage are the sessions whose logs give no usage. They are in no sum.
	WithoutUsage []store.Session
	// NotUnderstood are the logs that may hold usage which no sum has, by cause.
	NotUnderstood []*transcript.FormatError
	// KnownSince is the date of the oldest usage of all, or zero. What was spent before it is unknown.
	KnownSince time.Time
	// UnmatchedPrices are the keys of the config's prices that apply to no model.
	UnmatchedPrices []string
	// Waiting is nil if no wait was recorded.
	Waiting *Waiting

	// Waste and Episodes, the costliest first, are set by AddWaste.
	Waste    cost.Sum
	Episodes []Episode

	sums   map[Key]*cost.Sum
	wasted map[Key]cost.Sum
	// earliest is the start of the period before.
	earliest, start, end time.Time
}

// unknownProject stands for the folder of a session whose log names none.
const unknownProject = "unknown"

// NewReport prices what the store holds for a period.
func NewReport(ctx context.Context, db *store.Store, prices *cost.Table, period Period) (*Report, error) {
	report, start := EmptyReport(period), period.Start()
	err := db.EachSpending(ctx, period.Before().Start(), period.End(), prices.LongThresholds(), func(spent store.Spending) {
		report.Add("", spent, prices)
	})
	if err != nil {
		return nil, err
	}
	first, err := db.FirstUsage(ctx)
	if err != nil {
		return nil, err
	}
	report.NoteUsageAt(first)
	models, err := db.Models(ctx)
	if err != nil {
		return nil, err
	}
	report.UnmatchedPrices = maskAll(prices.Unmatched(models))
	if report.Waiting, err = waitingIn(ctx, db, period); err != nil {
		return nil, err
	}
	report.WithoutUsage, err = db.WithoutUsage(ctx, start, period.End())
	return report, err
}

// EmptyReport has no usage yet.
func EmptyReport(period Period) *Report {
	host, _ := os.Hostname() // the sums are no less right without it
	return &Report{
		Period: period, Host: host, sums: map[Key]*cost.Sum{}, earliest: period.Before().Start(), start: period.Start(), end: period.End(),
	}
}

// NoteProblems takes what could not be found or read, and gives back all that is not about an unknown format.
func (r *Report) NoteProblems(problems []error) (others []error) {
	r.NotUnderstood, others = transcript.ByCause(problems, r.start)
	for _, unread := range r.NotUnderstood {
		unread.Cause, unread.Path = secret.Line(unread.Cause), secret.Line(unread.Path)
	}
	return others
}

// NoteUsageAt takes a time at which something was spent, in or out of the period. It may be zero.
func (r *Report) NoteUsageAt(at time.Time) {
	if date := DateOf(at, r.Period.Zone); !at.IsZero() && (r.KnownSince.IsZero() || date.Before(r.KnownSince)) {
		r.KnownSince = date
	}
}

// UnknownDays counts the days at the start of a period that come before the oldest usage.
func (r *Report) UnknownDays(period Period) int {
	if r.KnownSince.IsZero() {
		return period.Days()
	}
	return min(max(Period{First: period.First, Last: r.KnownSince}.Days()-1, 0), period.Days())
}

// Add counts what a machine spent, if that was in the period or the one before. This machine's name is empty.
func (r *Report) Add(host string, spent store.Spending, prices *cost.Table) {
	if spent.Time.Before(r.earliest) || !spent.Time.Before(r.end) {
		return
	}
	if host != "" { // this machine's store has said all that it knows
		r.NoteUsageAt(spent.Time)
		r.UnmatchedPrices = slices.DeleteFunc(r.UnmatchedPrices,
			func(key string) bool { return prices.Applies(key, spent.Model) })
	}
	usd, priced := priceOf(spent, prices)
	if spent.Time.Before(r.start) {
		r.Before.Add(spent.Model, spent.Usage, usd, priced)
		return
	}
	r.Total.Add(spent.Model, spent.Usage, usd, priced)
	key := r.keyOf(spent)
	if key.Host = host; r.sums[key] == nil {
		r.sums[key] = &cost.Sum{}
	}
	r.sums[key].Add(spent.Model, spent.Usage, usd, priced)
}

func priceOf(spent store.Spending, prices *cost.Table) (usd float64, priced bool) {
	return prices.OfPurchase(cost.Purchase{
		Model: spent.Model, Time: spent.Time, Usage: spent.Usage, Tier: spent.Tier, PromptSize: spent.PromptSize,
		LoggedUSD: spent.LoggedUSD,
	})
}

func (r *Report) keyOf(spent store.Spending) Key {
	return Key{
		Day:     spent.Time.In(r.Period.Zone).Format(time.DateOnly),
		Model:   cmp.Or(spent.Model, cost.UnknownModel),
		Project: cmp.Or(spent.Session.Project, unknownProject),
		Program: spent.Session.Program,
		Session: spent.Session.ID,
	}
}

// Rows groups the report: by day if that is a dimension, and then the costliest first.
func (r *Report) Rows(by ...Dimension) []Row {
	groups := map[Key]Row{}
	for key, sum := range r.sums {
		named := key
		named.Host = cmp.Or(key.Host, r.Host)
		group := named.only(by)
		groups[group] = Row{group, groups[group].Plus(*sum), groups[group].Waste.Plus(r.wasted[key])}
	}
	rows := slices.Collect(maps.Values(groups))
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(
			cmp.Compare(a.Day, b.Day),
			cmp.Compare(b.KnownUSD(), a.KnownUSD()),
			cmp.Compare(b.Usage.Total(), a.Usage.Total()),
			cmp.Compare(a.Session, b.Session),
			cmp.Compare(a.Project, b.Project),
			cmp.Compare(a.Program, b.Program),
			cmp.Compare(a.Model, b.Model),
			cmp.Compare(a.Host, b.Host),
		)
	})
	return rows
}
