package cli

import (
	"context"
	"errors"
	"maps"
	"slices"
	_ "time/tzdata" // --timezone must work on a machine without a zone database

	"github.com/spf13/cobra"

	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

type reportOptions struct {
	history.Query
	asJSON, asCSV, noWaste bool
}

func newReportCommand(e *env) *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Show what your agents' tokens cost",
		Long: `Show the tokens and cost of all your agents, by default for the last seven days.

The cost is an API-equivalent estimate: what the tokens would cost at list prices,
which a subscription does not pay. Each run reads only what is new in the logs,
and what was once counted stays after a log is deleted.

Waste is the cost of the steps behind health findings, such as a loop.`,
		Example: `  agentwatch report
  agentwatch report --days 30 --by project,model
  agentwatch report --since 2026-12-01 --until 2026-12-31 --by day --csv > december.csv`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.DaysGiven = cmd.Flags().Changed("days")
			return e.report(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.By, "by", nil, "a table grouped by these `columns`: any of "+history.DimensionNames())
	flags.IntVar(&o.Days, "days", history.DefaultDays, "the `number` of days, today included")
	flags.StringVar(&o.Since, "since", "", "the first `day`, as 2026-12-01")
	flags.StringVar(&o.Until, "until", "", "the last `day`, included (default today)")
	flags.StringVar(&o.Timezone, "timezone", "", "the `zone` whose days count, as UTC or Europe/Paris (default this machine's)")
	addJSONFlag(cmd, &o.asJSON)
	flags.BoolVar(&o.asCSV, "csv", false, "print CSV")
	flags.BoolVar(&o.noWaste, "no-waste", false, "do not look for waste, which makes a first report faster")
	return cmd
}

func (e *env) report(ctx context.Context, o reportOptions) error {
	if o.asJSON && o.asCSV {
		return errors.New("--json and --csv are two formats; give one of them")
	}
	by, period, err := o.Parse(e.now())
	if err != nil {
		return err
	}
	_, rules, err := e.reach().Rules()
	if err != nil {
		return err
	}
	db, err := e.reach().OpenStore(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	accounts, err := e.reach().Accounts(ctx)
	if err != nil {
		return err
	}
	accounts, err = accounts.WithHistory(ctx, db)
	if err != nil {
		return err
	}
	logs, unlisted := accounts.Logs()
	unindexed, err := e.indexLogs(ctx, db, logs)
	if err != nil {
		return err
	}
	prices := rules.Prices
	report, err := history.NewReport(ctx, db, prices, period)
	switch {
	case err != nil:
	case e.reach().ReportsOnFleet(by): // waste is found in transcripts, which stay on their machines
		report, err = e.reach().WithFleetUsage(ctx, report, rules)
	case !o.noWaste:
		err = e.addWaste(ctx, report, db, logs, rules)
	}
	if err != nil {
		return err
	}
	for _, problem := range report.NoteProblems(append(unlisted, unindexed...)) {
		e.remark("warning: a log is not counted in full: %v", problem)
	}
	for _, key := range report.UnmatchedPrices {
		e.remark("warning: the price for %q in config.yaml matches no model; 'agentwatch report --by model' shows their ids", key)
	}
	if len(by) == 0 && (o.asJSON || o.asCSV) {
		by = []history.Dimension{history.ByDay}
	}
	switch {
	case o.asJSON:
		return e.printJSON(report.Document(by, prices))
	case o.asCSV:
		return e.printReportCSV(report, by)
	}
	e.printReport(report, by, prices)
	return nil
}

// indexLogs brings the store up to date, remarks on skipped lines, and gives the logs that could not be read.
func (e *env) indexLogs(ctx context.Context, db *store.Store, logs []transcript.Log) ([]error, error) {
	bar := e.newProgressBar("Reading logs")
	indexed, err := history.Indexer{Store: db, Progress: bar.show}.Index(ctx, logs)
	bar.clear()
	if err != nil {
		return nil, resumable(err)
	}
	for _, path := range slices.Sorted(maps.Keys(indexed.TooLong)) {
		e.remarkTooLong(path, indexed.TooLong[path])
	}
	if indexed.SkippedLines > 0 {
		e.remark("skipped %s", counted(indexed.SkippedLines, "torn or unknown line"))
	}
	return indexed.Problems, nil
}

// resumable explains an interruption, after which nothing that was read is lost.
func resumable(err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; run it again to go on from here")
	}
	return err
}
