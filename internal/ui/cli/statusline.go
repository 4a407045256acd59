package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/wrap"
	"agentwatch/internal/agent"
	"agentwatch/internal/program"
	"agentwatch/internal/source/hook"
)

// statusLineDeadline is how long the line waits for the daemon. Claude Code shows it only once we have exited.
const statusLineDeadline = 150 * time.Millisecond

func newStatusLineCommand(e *env) *cobra.Command {
	var wrapped string
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Serve as Claude Code's status line",
		Long: `Pass the size of the context window and the real quota from Claude Code's status-line input to the daemon,
and print a line: the model, the context, the cost and the quota, or whatever the command after --wrap prints.
'agentwatch hooks install --statusline' sets it up.`,
		Example:            "  agentwatch statusline < input.json\n  agentwatch statusline --wrap '~/.claude/my-line.sh' < input.json",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run:                func(cmd *cobra.Command, _ []string) { e.statusLine(cmd.Context(), wrapped) },
	}
	cmd.Flags().StringVar(&wrapped, "wrap", "", "a shell `command` that gets the same input and prints the line")
	return cmd
}

func (e *env) statusLine(ctx context.Context, wrapped string) {
	started := e.now()
	input := within(ctx, hookDeadline, func(context.Context) []byte {
		input, _ := hook.ReadPayload(e.stdin)
		return input
	})
	line := program.ReadStatusLine(input, started)
	var sending sync.WaitGroup
	defer sending.Wait()
	if line.Signal.SessionID != "" {
		sending.Go(func() {
			within(ctx, statusLineDeadline, func(ctx context.Context) agent.SignalReply { return e.sendSignal(ctx, line.Signal, started) })
		})
	}
	if wrapped != "" {
		_ = wrap.Run(ctx, wrapped, bytes.NewReader(input), e.stdout) // what it printed stands, however it ended
		return
	}
	e.printFacts(plain, statusLineFacts(line)...)
}

func statusLineFacts(line hook.StatusLine) []string {
	facts := []string{line.Model}
	if line.ContextPercent != nil && line.Signal.Window > 0 {
		facts = append(facts, fmt.Sprintf("context %d%% of %s", *line.ContextPercent, shortCount(line.Signal.Window)))
	} else if line.ContextPercent != nil {
		facts = append(facts, fmt.Sprintf("context %d%%", *line.ContextPercent))
	}
	if line.CostUSD != nil {
		facts = append(facts, dollars(line.CostUSD))
	}
	for _, quota := range line.Signal.Quotas {
		period := fmt.Sprintf("%.0fh", quota.Period.Hours())
		if quota.Period > 24*time.Hour {
			period = fmt.Sprintf("%.0fd", quota.Period.Hours()/24)
		}
		if quota.Period == 0 {
			period = ""
		}
		name := strings.TrimSpace(period + " " + cmp.Or(quota.LimitName, quota.Limit))
		facts = append(facts, fmt.Sprintf("%s quota %.0f%%", name, quota.UsedPercent))
	}
	return facts
}
