package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/opinion"
	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/ui/cli/usage"
)

type checkOptions struct {
	model                                 string
	security, securityGiven, onlySecurity bool
	llm, all, asJSON                      bool
}

const checkArgumentHelp = `Name a transcript of any known agent, a session's id or a running agent. Without
one, the latest session is checked.`

func newCheckCommand(e *env) *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [LOG|AGENT]",
		Short: "See whether a session is getting anywhere, and whether it did something risky",
		Long: `Look for loops, repeated errors, a full context and risky actions in a session,
with the steps that show them and what to do next.

` + checkArgumentHelp,
		Example: `  agentwatch check
  agentwatch check 465bfb6a
  agentwatch check --json session.jsonl | jq '.findings[] | select(.active)'`,
	}
	cmd.Flags().BoolVarP(&o.security, "security", "s", false, "run the security checks even if the config turns them off")
	return withCheckFlags(e, cmd, &o)
}

func newSecurityScanCommand(e *env) *cobra.Command {
	return withCheckFlags(e, &cobra.Command{
		Use:   "security-scan [LOG|AGENT]",
		Short: "See whether a session did something risky",
		Long: `Run only the security checks on a session: secrets, prompt injection, data leaving
the machine, dangerous commands and skills.

` + checkArgumentHelp,
		Example: `  agentwatch security-scan
  agentwatch security-scan --json session.jsonl`,
	}, &checkOptions{onlySecurity: true})
}

func withCheckFlags(e *env, cmd *cobra.Command, o *checkOptions) *cobra.Command {
	cmd.Annotations = usage.Verdicts("The verdict is warning", "The verdict is critical")
	takeSession(cmd, func(ctx context.Context, name string) error {
		o.securityGiven = cmd.Flags().Changed("security")
		return e.check(ctx, name, *o)
	})
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "list every problem in full, however many there are")
	flags.BoolVar(&o.llm, "llm", false, "ask a model in Ollama for a second opinion (at OLLAMA_HOST, by default on this machine)")
	flags.StringVar(&o.model, "llm-model", "", "the `model` to ask; implies --llm (default the first one installed)")
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

// checkResult is the JSON of check and security-scan.
type checkResult struct {
	*history.Review
	Opinion *history.SecondOpinion `json:"opinion,omitempty"`
}

func (e *env) check(ctx context.Context, name string, o checkOptions) error {
	settings, rules, err := e.reach().Rules()
	if err != nil {
		return err
	}
	theme := e.chosenTheme(settings)
	if o.securityGiven {
		rules.Security = o.security
	}
	if o.onlySecurity {
		rules.Health, rules.Security = false, true
	}
	for _, problem := range rules.Problems {
		e.remark("warning: %v", problem)
	}
	log, err := e.reach().ResolveLog(ctx, name)
	if err != nil {
		return err
	}
	review, err := history.ReviewLog(ctx, log, rules)
	if err != nil {
		return err
	}
	e.remarkOnUnread(review)
	result := checkResult{Review: review}
	if o.llm || o.model != "" {
		if e.stderrIsTerminal {
			e.remark("asking Ollama for a second opinion…")
		}
		result.Opinion = new(history.AskOpinion(ctx, review, opinion.Options{Host: e.getenv("OLLAMA_HOST"), Model: o.model}))
		if result.Opinion.Error != "" {
			defer e.remark("%s", result.Opinion.Error)
		}
	}
	if !o.asJSON {
		e.printCheck(result, theme, o.all)
	} else if err := e.printJSON(result); err != nil {
		return err
	}
	switch review.Verdict {
	case agent.VerdictWarning:
		return exitCode(1)
	case agent.VerdictCritical:
		return exitCode(2)
	}
	return nil
}

func (e *env) remarkOnUnread(review *history.Review) {
	e.remarkOnSkipped(review.Summary)
	for _, subagent := range review.Subagents {
		e.remarkOnSkipped(subagent.Summary)
	}
	for _, problem := range review.Unread {
		e.remark("warning: %v", problem)
	}
}
