package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/scrub"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/ui/cli/usage"
)

type scrubOptions struct {
	output                                              string
	dryRun, inPlace, noBackup, force, secretsOnly, json bool
}

// scrubReport is the JSON of the scrub command.
type scrubReport struct {
	File   string       `json:"file"`
	Output *string      `json:"output"`
	Backup *string      `json:"backup"`
	DryRun bool         `json:"dry_run"`
	Found  []scrub.Item `json:"found"`
}

func newScrubCommand(e *env) *cobra.Command {
	var o scrubOptions
	cmd := &cobra.Command{
		Use:   "scrub SESSION|FILE",
		Short: "Copy a log without its secrets and personal data",
		Long: `Copy a session's log, or any text file, with placeholders for its secrets and personal data:
e-mail addresses, user names, and telephone, card and US social security numbers.
SESSION is a session's id or its start, a running agent, or a log's path.
The copy of NAME.EXT is NAME.scrubbed.EXT in the working folder.
FILE may be - for standard input, which is copied to standard output.
Read the copy before you share it: no scanner knows every secret.`,
		Annotations: usage.Verdicts("With --dry-run: something would be replaced"),
		Example: `  agentwatch scrub 465bfb6a
  agentwatch scrub --dry-run session.jsonl
  gzip -dc old.jsonl.gz | agentwatch scrub - -o old.jsonl`,
		Args: argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return runScrub(cmd.Context(), e, args[0], o) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write the copy to this `file`; - is standard output")
	flags.BoolVar(&o.dryRun, "dry-run", false, "say what would be replaced, and write nothing")
	flags.BoolVar(&o.inPlace, "in-place", false, "replace FILE, keeping the original as FILE.bak")
	flags.BoolVar(&o.noBackup, "no-backup", false, "with --in-place, do not keep the original")
	flags.BoolVar(&o.force, "force", false, "replace the output file if it exists")
	flags.BoolVar(&o.secretsOnly, "secrets-only", false, "keep personal data")
	flags.BoolVar(&o.json, "json", false, "print the summary as JSON")
	return cmd
}

func runScrub(ctx context.Context, e *env, name string, o scrubOptions) error {
	switch {
	case o.inPlace && o.output != "":
		return errors.New("--in-place and -o both say where to write; give one of them")
	case o.noBackup && !o.inPlace:
		return errors.New("--no-backup applies only to --in-place; add that, or leave it out")
	}
	in, err := e.openScrubInput(ctx, name, o.inPlace)
	if err != nil {
		return err
	}
	defer in.Close()
	report, err := writeScrubbed(ctx, e, in, o)
	if err != nil {
		return err
	}
	if o.json {
		err = e.printJSON(report)
	} else {
		printScrubReport(e, report)
	}
	if err == nil && o.dryRun && len(report.Found) > 0 {
		return exitCode(1)
	}
	return err
}

// stopSignals would end the process before it has removed an unfinished copy.
var stopSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

func writeScrubbed(ctx context.Context, e *env, in scrubInput, o scrubOptions) (report scrubReport, err error) {
	options := scrub.Options{SecretsOnly: o.secretsOnly, Home: strings.TrimRight(e.getenv("HOME"), "/")}
	if options.Sharing, err = in.learn(ctx); err != nil {
		return report, err
	}
	toStdout := !o.inPlace && (o.output == "-" || o.output == "" && in.fileName == "")
	if !toStdout {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, stopSignals...)
		defer stop()
	}
	report = scrubReport{File: in.Name, DryRun: o.dryRun}
	switch {
	case o.dryRun:
		report.Found, err = scrub.Copy(ctx, io.Discard, in.Input, options)
	case o.inPlace:
		if a := e.reach().AgentWriting(ctx, in.Name); a != nil {
			return report, fmt.Errorf("%s is the log of %s, which still runs, so it is left as it is; end that agent, or scrub to a copy", in.Name, a.Name)
		}
		var backup string
		report.Found, backup, err = scrub.InPlace(ctx, in.Input, options, !o.noBackup)
		if len(report.Found) > 0 {
			report.Output = &in.Name
		}
		if backup != "" {
			report.Backup = &backup
		}
	case toStdout:
		if o.json {
			return report, errors.New("the copy and --json would both go to standard output; add -o FILE or --dry-run")
		}
		out := e.stdout
		if e.stdoutIsTerminal {
			out = plainTextWriter{out}
		}
		report.Output = new("-")
		report.Found, err = scrub.Copy(ctx, out, in.Input, options)
	default:
		if o.output == "" {
			o.output = e.defaultCopyPath(in)
		}
		report.Output = &o.output
		report.Found, err = scrub.ToFile(ctx, o.output, in.Input, options, o.force)
	}
	return report, err
}

// plainTextWriter keeps a log's escape sequences from the terminal.
type plainTextWriter struct{ terminal io.Writer }

func (w plainTextWriter) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.terminal, text.Safe(string(data)))
	return len(data), err
}

func printScrubReport(e *env, report scrubReport) {
	toStdout := report.Output != nil && *report.Output == "-"
	if toStdout {
		aside := *e
		aside.stdout, aside.stdoutIsTerminal = e.stderr, e.stderrIsTerminal
		e = &aside
	}
	var rows [][]cell
	var secrets []string
	for _, item := range report.Found {
		kind := cell{text: item.Kind}
		if item.Secret && item.Kind != secret.KindRandom { // most of those are ids
			kind.style, secrets = red, append(secrets, item.Kind)
		}
		rows = append(rows, []cell{kind, {text: strconv.Itoa(item.Distinct)}, {text: strconv.Itoa(item.Occurrences)}, {text: strconv.Itoa(item.FirstLine)}})
	}
	if len(rows) == 0 {
		e.printf("Found nothing to remove in %s.\n", text.OneLine(report.File))
	} else {
		e.printTable([]column{
			{title: "KIND"}, {title: "VALUES", alignRight: true}, {title: "PLACES", alignRight: true}, {title: "FIRST LINE", alignRight: true},
		}, rows)
		e.printf("\n")
	}
	if report.DryRun {
		e.printf("Dry run: nothing was written.\n")
	} else if report.Output != nil && !toStdout {
		e.printf("Wrote %s. Read it before you share it.\n", text.OneLine(*report.Output))
	}
	if report.Backup != nil {
		e.printf("The original is %s. Delete it once you have checked the result.\n", text.OneLine(*report.Backup))
	}
	if len(secrets) > 0 {
		e.printf("%s %s.\n", e.paint(bold, "Replace these credentials:"), strings.Join(secrets, ", "))
		e.printSentence(plain, "Create new ones and revoke the old: masking a copy does not undo a leak.")
	}
}
