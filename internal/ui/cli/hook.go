package cli

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/program"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/proc"
)

// hookDeadline is the longest that a hook holds up its agent. A test of what is sent lengthens it.
var hookDeadline = 500 * time.Millisecond

const (
	// refusalDeadline takes its place for a hook that may refuse a call.
	refusalDeadline = time.Second
	// mostCallBytes bounds what is sent of a tool's input. Of a longer one only a command's start is sent, and its
	// call is never refused.
	mostCallBytes = 128 << 10
)

type hookOptions struct {
	event       string
	loopBreaker bool
}

func newHookCommand(e *env) *cobra.Command {
	var o hookOptions
	cmd := &cobra.Command{
		Use:   "hook PROGRAM",
		Short: "Pass one call of an agent's hook to the daemon",
		Long: `Pass the payload on standard input to the daemon. The agents call this; 'agentwatch hooks install' sets that up.
It prints nothing, unless the loop breaker refuses a call, and exits 0 within a second whatever happens.`,
		Example: "  agentwatch hook claude < payload.json",
		// The settings may have been written by a newer version.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && e.stdoutIsTerminal {
				return cmd.Help()
			}
			if len(args) > 0 {
				e.hook(cmd.Context(), program.HooksOf(args[0]), o)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&o.loopBreaker, "loop-breaker", false, "refuse the tool call if the daemon sees it as part of a loop")
	cmd.Flags().StringVar(&o.event, "event", "", "the `name` of the event, for a program whose payload lacks it")
	return cmd
}

func (e *env) hook(ctx context.Context, dialect *hook.Dialect, o hookOptions) {
	started, deadline := e.now(), hookDeadline
	if o.loopBreaker {
		deadline = refusalDeadline
	}
	denial := within(ctx, deadline, func(ctx context.Context) []byte {
		payload, whole := hook.ReadPayload(e.stdin)
		if !whole {
			defer func() { _, _ = io.Copy(io.Discard, e.stdin) }() // the agent must not write into a closed pipe
		}
		if dialect == nil || !whole && len(payload) < hook.MostPayloadBytes {
			return nil
		}
		if !whole {
			payload = hook.CloseCut(payload)
		}
		signal := dialect.Read(o.event, payload)
		if call := signal.Call; call != nil && (len(call.Input) > mostCallBytes || !whole) {
			call.CommandStart = strings.ToValidUTF8(call.Command[:min(len(call.Command), mostCallBytes)], "")
			call.Input, call.Command = "", ""
		} else {
			signal.MayRefuse = o.loopBreaker && dialect.Deny != nil && signal.Kind == agent.SignalToolStart
		}
		if reply := e.sendSignal(ctx, signal, started); signal.MayRefuse && reply.Refusal != "" {
			return dialect.Deny(reply.Refusal)
		}
		return nil
	})
	e.printf("%s", denial)
}

// sendSignal gives an empty reply if anything goes wrong. It reads no config, so a broken one is no matter.
func (e *env) sendSignal(ctx context.Context, signal agent.Signal, started time.Time) agent.SignalReply {
	dirs, err := e.dirs()
	if err != nil {
		return agent.SignalReply{}
	}
	signal.Time, signal.Ancestors = started, proc.Ancestors()
	reply, err := api.NewClient(dirs.State).Signal(ctx, signal)
	if err != nil {
		return agent.SignalReply{}
	}
	return reply
}
