package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

// addWaste runs the health checks on the period's logs that have changed, and puts their cost in the report.
func (e *env) addWaste(ctx context.Context, report *history.Report, db *store.Store, logs []transcript.Log, rules history.Rules) error {
	// Little stays alive while logs stream by, so by default the collector would run every few megabytes.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	bar := e.newProgressBar("Looking for waste")
	finder := history.WasteFinder{Store: db, Rules: rules, Build: buildStamp(), Progress: bar.show}
	problems, err := finder.Find(ctx, logs, report.Period)
	bar.clear()
	if err != nil {
		return resumable(err)
	}
	for _, problem := range problems {
		e.remark("warning: a log's waste is not counted: %v", problem)
	}
	return report.AddWaste(ctx, db, rules.Prices)
}

func (e *env) printWaste(report *history.Report) {
	waste := report.Waste.USD()
	switch {
	case waste == nil:
		return
	case *waste == 0:
		e.printFacts(bold, "No waste found")
	default:
		e.printFacts(bold, "Waste "+dollars(waste), fmt.Sprintf("%.1f%% went on steps behind health findings", 100**waste/report.Total.KnownUSD()))
	}
	var rows [][]cell
	for _, episode := range report.Episodes {
		rows = append(rows, []cell{
			{text: dollars(&episode.CostUSD)},
			{episode.Check, severityStyles[episode.Severity]},
			{text: ansi.Truncate(episode.Session, shortSessionID, "")},
			{fmt.Sprintf("steps %d-%d", episode.FirstStep, episode.LastStep), faint},
			{filepath.Base(episode.Project), faint},
		})
	}
	e.printIndented(rows)
	if len(rows) > 0 {
		e.printHanging("", len(indent), faint, "To see one: agentwatch check SESSION")
	}
	e.printf("\n")
}
