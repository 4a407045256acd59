package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

type costInput struct {
	Days int      `json:"days,omitempty" jsonschema:"the number of days, today included; 1 by default"`
	By   []string `json:"by,omitempty" jsonschema:"any of day, model, project, program, session and host; project by default"`
}

type costReport struct {
	Since  string      `json:"since"`
	Until  string      `json:"until"`
	Tokens agent.Usage `json:"tokens"`
	// CostUSD is null if no model has a price, and Partial is set if only some have.
	CostUSD *float64 `json:"cost_usd"`
	Partial bool     `json:"cost_partial,omitempty"`
	// UnknownDays counts the first days, which come before the oldest log.
	UnknownDays int       `json:"unknown_days,omitempty"`
	Rows        []costRow `json:"rows"`
	LeftOut     int       `json:"left_out,omitempty"`
}

type costRow struct {
	Tokens    int64     `json:"tokens"`
	CostUSD   *float64  `json:"cost_usd"`
	Untrusted costTexts `json:"untrusted"`
}

type costTexts struct {
	Group string `json:"group"`
}

const mostCostRows = 40

func (s *server) getCost(ctx context.Context, client *api.Client, in costInput) (costReport, error) {
	if len(in.By) == 0 {
		in.By = []string{"project"}
	}
	report, err := client.Report(ctx, api.ReportQuery{By: in.By, Days: cmp.Or(in.Days, 1)})
	if err != nil {
		return costReport{}, err
	}
	rows := []costRow{}
	for _, row := range report.Rows {
		group := slices.DeleteFunc([]string{row.Day, row.Host, row.Program, row.Model, row.Project, row.Session}, func(s string) bool { return s == "" })
		rows = append(rows, costRow{row.Tokens.Total(), rounded(row.CostUSD, 4), costTexts{line(strings.Join(group, ", "), shortLine)}})
	}
	usd := func(row costRow) float64 { return *cmp.Or(row.CostUSD, new(0.0)) }
	slices.SortStableFunc(rows, func(a, b costRow) int { return cmp.Compare(usd(b), usd(a)) })
	kept := min(len(rows), mostCostRows)
	return costReport{
		Since: report.Since, Until: report.Until, Tokens: report.Total.Tokens, UnknownDays: report.Total.UnknownDays,
		CostUSD: rounded(report.Total.CostUSD, 4), Partial: report.Total.Partial, Rows: rows[:kept], LeftOut: len(rows) - kept,
	}, nil
}
