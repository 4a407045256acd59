package cli

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/scrub"
	"agentwatch/internal/text"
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
		Use:   "scrub FILE",
		Short: "Copy a log without its secrets and personal data",
		Long: `Copy a log, or any text file, with placeholders for its secrets and personal data:
e-mail addresses, user names, and telephone, card and US social security numbers.
The copy of NAME.EXT is NAME.scrubbed.EXT. FILE may be - for standard input, which is copied to standard output.
Read the copy before you share it: no scanner knows every secret.`,
		Annotations: usage.Verdicts("With --dry-run: something would be replaced"),
		Example: `  agentwatch scrub session.jsonl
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

func runScrub(ctx context.Context, e *env, path string, o scrubOptions) error {
	switch {
	case o.inPlace && o.output != "":
		return errors.New("--in-place and -o both say where to write; give one of them")
	case o.noBackup && !o.inPlace:
		return errors.New("--no-backup applies only to --in-place; add that, or leave it out")
	}
	in, err := openScrubInput(e, path)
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

func openScrubInput(e *env, path string) (*scrub.Input, error) {
	if path == "-" {
		return scrub.Spool("standard input", e.stdin)
	}
	return scrub.Open(path)
}

func writeScrubbed(ctx context.Context, e *env, in *scrub.Input, o scrubOptions) (report scrubReport, err error) {
	options := scrub.Options{SecretsOnly: o.secretsOnly, Home: strings.TrimRight(e.getenv("HOME"), "/")}
	report = scrubReport{File: in.Name, DryRun: o.dryRun}
	switch {
	case o.dryRun:
		report.Found, err = scrub.Copy(ctx, io.Discard, in, options)
	case o.inPlace:
		var backup string
		report.Found, backup, err = scrub.InPlace(ctx, in, options, !o.noBackup)
		if len(report.Found) > 0 {
			report.Output = &in.Name
		}
		if backup != "" {
			report.Backup = &backup
		}
	case o.output == "-" || o.output == "" && !in.IsFile:
		if o.json {
			return report, errors.New("the copy and --json would both go to standard output; add -o FILE or --dry-run")
		}
		out := e.stdout
		if e.stdoutIsTerminal {
			out = plainTextWriter{out}
		}
		report.Output = new("-")
		report.Found, err = scrub.Copy(ctx, out, in, options)
	default:
		if o.output == "" {
			o.output = scrub.CopyName(in.Name)
		}
		report.Output = &o.output
		report.Found, err = scrub.ToFile(ctx, o.output, in, options, o.force)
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
		if item.Secret {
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
