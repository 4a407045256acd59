package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/reply"
	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

var deliveryVerdicts = usage.Verdicts("It was refused, and no key was sent", "Keys were sent, but their result was not seen")

func newSendCommand(e *env) *cobra.Command {
	var asJSON, wait bool
	var timeout time.Duration
	message := agent.Message{Via: agent.ViaCommand}
	cmd := &cobra.Command{
		Use:   "send AGENT TEXT",
		Short: "Submit a message to an agent",
		Long: "Submit a message to an agent in tmux; a TEXT of - is read from standard input. It is refused while the agent shows a dialog, " +
			"a draft or a screen that is not known. An agent that is working queues it.",
		Annotations: deliveryVerdicts,
		Example:     "  agentwatch send shop 'Now run the tests'\n  git diff | agentwatch send %3 - --wait\n  agentwatch send shop /compact --raw",
		Args:        argCount(2, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if timeout <= 0 {
				return errors.New("--timeout must be more than zero, such as 30s")
			}
			if wait || cmd.Flags().Changed("timeout") {
				message.WaitSeconds = timeout.Seconds()
			}
			if message.Text, err = e.textOrStdin(args[1]); err != nil {
				return err
			}
			name, delivery, err := e.reach().Send(cmd.Context(), args[0], message)
			if err != nil {
				return err
			}
			return e.reportDelivery(name, "delivered", delivery, asJSON)
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "hold the message until it is safe to send")
	addDurationFlag(cmd, &timeout, "timeout", time.Hour, "how long to hold it; implies --wait")
	cmd.Flags().BoolVar(&message.WhenIdle, "idle", false, "do not send to an agent that is working")
	cmd.Flags().BoolVar(&message.Raw, "raw", false, "allow control characters, and a text that the agent runs as a command")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func newAnswerCommand(e *env) *cobra.Command {
	var asJSON bool
	answer := agent.Answer{Via: agent.ViaCommand}
	cmd := &cobra.Command{
		Use:   "answer AGENT OPTION...",
		Short: "Pick an option in an agent's dialog",
		Long: "Pick an option in an agent's dialog by its number, its label or the start of its label. yes and no are the plain, " +
			"one-time options, and esc closes the dialog. Give several options where several can be ticked.",
		Annotations: deliveryVerdicts,
		Example: "  agentwatch answer shop yes --fingerprint 9f2c41d07b3e\n  agentwatch answer shop Card Voucher\n" +
			"  agentwatch answer %3 --text 'Use DuckDB'",
		Args: argCount(1, 100),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch answer.Options = args[1:]; {
			case cmd.Flags().Changed("fingerprint") && answer.Fingerprint == "":
				return errors.New("--fingerprint is empty; give the one from 'agentwatch status --json', or leave it out")
			case cmd.Flags().Changed("text"):
				if answer.Text, err = e.textOrStdin(answer.Text); err != nil {
					return err
				}
			case len(answer.Options) == 0:
				return fmt.Errorf("an option is missing; run it as '%s'", usage.Synopsis(cmd))
			}
			name, delivery, err := e.reach().Answer(cmd.Context(), args[0], answer)
			if err != nil {
				return err
			}
			return e.reportDelivery(name, "answered", delivery, asJSON)
		},
	}
	cmd.Flags().StringVar(&answer.Fingerprint, "fingerprint", "", "answer only the dialog with this `fingerprint`")
	cmd.Flags().StringVar(&answer.Text, "text", "", "the `text` for the option that takes one; - is standard input")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// keepDashedText lets a message start with a dash, as a list does. No flag has white space in its name.
func keepDashedText(root *cobra.Command, args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return strings.HasPrefix(name, "-") && strings.ContainsFunc(name, unicode.IsSpace)
	})
	if at < 0 || slices.Contains(args, "--") {
		return args
	}
	if cmd, _, err := root.Find(args[:at]); err != nil || cmd.CommandPath() != root.Name()+" send" {
		return args
	}
	return slices.Concat(args[:at], args[at+1:], []string{"--", args[at]})
}

func (e *env) textOrStdin(given string) (string, error) {
	if given == "-" {
		data, err := io.ReadAll(io.LimitReader(e.stdin, reply.MostBytes+1))
		if err != nil {
			return "", fmt.Errorf("cannot read the text from stdin: %w", err)
		}
		if len(data) > reply.MostBytes {
			return "", fmt.Errorf("the text is over %d MiB; put it in a file and send the path", reply.MostBytes>>20)
		}
		given = strings.TrimPrefix(string(data), "\uFEFF")
	}
	switch {
	case strings.TrimSpace(given) == "":
		return "", errors.New("the text is empty; give it as an argument, or as - with the text on stdin")
	case !utf8.ValidString(given):
		return "", errors.New("the text is not UTF-8; convert it, for example with iconv")
	}
	return given, nil
}

// reportDelivery takes the word for what was to be done, as in "not answered".
func (e *env) reportDelivery(name, done string, delivery agent.Delivery, asJSON bool) error {
	if asJSON {
		_ = e.printJSON(delivery) // a write that fails is reported anyway
	} else {
		e.printDelivery(text.OneLine(name), done, delivery)
	}
	switch delivery.Result {
	case agent.DeliveryProved:
		return exitCode(0) // even if the output is lost: a script that saw 3 would send it again
	case agent.DeliveryRefused:
		return exitCode(1)
	}
	return exitCode(2)
}

func (e *env) printDelivery(name, done string, d agent.Delivery) {
	switch d.Result {
	case agent.DeliveryProved:
		e.printSentence(plain, fmt.Sprintf("%s: %s (%s).", name, d.Reason, d.Sent))
		e.printOptions(e.stdout, d.Next)
		return
	case agent.DeliveryRefused:
		e.remark("%s: not %s, and no key was sent: %s", name, done, d.Reason)
	default:
		e.remark("%s: %s", name, d.Reason)
	}
	e.printOptions(e.stderr, d.Dialog)
}

// printOptions shows a dialog with all that the next answer needs.
func (e *env) printOptions(w io.Writer, d *agent.Dialog) {
	if d == nil {
		return
	}
	lines := []string{d.Question, d.Subject}
	if d.Risk.NeedsCare() {
		lines = append(lines, fmt.Sprintf("risk %s: %s", d.Risk.Level, d.Risk.Summary))
	}
	for _, option := range d.Options {
		lines = append(lines, fmt.Sprintf("%d. %s", option.N, option.Label))
	}
	for _, line := range append(lines, "fingerprint "+d.Fingerprint) {
		if line != "" {
			_, _ = fmt.Fprintf(w, "  %s\n", text.OneLine(line))
		}
	}
}
