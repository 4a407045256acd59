package history

import (
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/source/transcript"
)

// Document is a report as JSON.
type Document struct {
	Since    string `json:"since"`
	Until    string `json:"until"`
	Timezone string `json:"timezone"`
	// KnownSince is the day of the oldest usage, or nil if there is none.
	KnownSince *string       `json:"known_since"`
	Rows       []DocumentRow `json:"rows"`
	Total      Amount        `json:"total"`
	// Previous is the total of the period of the same length before.
	Previous     Amount   `json:"previous"`
	Unpriced     []string `json:"unpriced"`
	WithoutUsage []Key    `json:"without_usage"`
	// NotUnderstood are the logs that may hold usage which no sum has, by cause.
	NotUnderstood []*transcript.FormatError `json:"not_understood"`
	// UnmatchedPrices are the keys of the config's prices that apply to no model.
	UnmatchedPrices []string `json:"unmatched_prices"`
	PricesDate      string   `json:"prices_date"`
	// Episodes are the costliest stretches of waste.
	Episodes []Episode `json:"episodes"`
	Waiting  *Waiting  `json:"waiting"`
}

// DocumentRow is one group.
type DocumentRow struct {
	Key
	Amount
}

// Amount is tokens and what they cost.
type Amount struct {
	Tokens agent.Usage `json:"tokens"`
	// CostUSD is nil if no model has a price. Partial says that only some have.
	CostUSD  *float64 `json:"cost_usd"`
	Partial  bool     `json:"cost_partial,omitempty"`
	WasteUSD *float64 `json:"waste_usd"`
	// UnknownDays counts the first days of a period, before the oldest usage, that its total leaves out.
	UnknownDays int `json:"unknown_days,omitempty"`
}

// AmountOf describes a sum. No tokens cost nothing.
func AmountOf(sum cost.Sum) Amount {
	amount := Amount{Tokens: sum.Usage, CostUSD: sum.USD(), Partial: sum.USD() != nil && len(sum.Unpriced) > 0}
	if sum.Usage.Total() == 0 {
		amount.CostUSD = new(0.0)
	}
	return amount
}

// Amount describes the row, with its waste.
func (r Row) Amount() Amount {
	amount := AmountOf(r.Sum)
	amount.WasteUSD = r.Waste.USD()
	return amount
}

func (r *Report) amountIn(period Period, sum cost.Sum) Amount {
	amount := AmountOf(sum)
	if amount.UnknownDays = r.UnknownDays(period); amount.UnknownDays == period.Days() {
		amount.CostUSD = nil
	}
	return amount
}

// Document groups the report for printing as JSON.
func (r *Report) Document(by []Dimension, prices *cost.Table) Document {
	document := Document{
		Since:           r.Period.First.Format(time.DateOnly),
		Until:           r.Period.Last.Format(time.DateOnly),
		Timezone:        r.Period.ZoneName(),
		Rows:            []DocumentRow{},
		Total:           r.amountIn(r.Period, r.Total),
		Previous:        r.amountIn(r.Period.Before(), r.Before),
		UnmatchedPrices: append([]string{}, r.UnmatchedPrices...),
		Unpriced:        append([]string{}, r.Total.Unpriced...),
		WithoutUsage:    []Key{},
		NotUnderstood:   append([]*transcript.FormatError{}, r.NotUnderstood...),
		PricesDate:      prices.Checked(),
		Episodes:        append([]Episode{}, r.Episodes...),
		Waiting:         r.Waiting,
	}
	if document.Total.UnknownDays < r.Period.Days() {
		document.Total.WasteUSD = r.Waste.USD()
	}
	if !r.KnownSince.IsZero() {
		document.KnownSince = new(r.KnownSince.Format(time.DateOnly))
	}
	for _, row := range r.Rows(by...) {
		document.Rows = append(document.Rows, DocumentRow{row.Key, row.Amount()})
	}
	for _, session := range r.WithoutUsage {
		document.WithoutUsage = append(document.WithoutUsage, Key{Program: session.Program, Project: session.Project, Session: session.ID})
	}
	if len(r.WithoutUsage)+len(r.NotUnderstood) > 0 && r.Total.USD() == nil {
		document.Total.CostUSD = nil // something was spent, and nothing says how much
	}
	document.Total.Partial = document.Total.Partial || document.Total.CostUSD != nil && len(r.NotUnderstood) > 0
	return document
}
