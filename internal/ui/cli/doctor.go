package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/install"
	"agentwatch/internal/config"
	"agentwatch/internal/doctor"
	"agentwatch/internal/doctor/bundle"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

type doctorOptions struct {
	bundle, noScreens, json bool
	output                  string
}

// diagnosis is the JSON of `doctor`.
type diagnosis struct {
	doctor.Report
	// Bundle is nil unless one was asked for.
	Bundle *savedBundle `json:"bundle"`
}

type savedBundle struct {
	Path string `json:"path"`
	bundle.Bundle
}

func newDoctorCommand(e *env) *cobra.Command {
	var o doctorOptions
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and give the fix for each problem",
		Long: "Check tmux, your agents and their versions, logs, hooks, config, database, daemon and alerts, and give the fix\n" +
			"for each problem. It changes nothing and sends nothing.",
		Annotations: usage.Verdicts("There is a warning", "A part does not work"),
		Example:     "  agentwatch doctor\n  agentwatch doctor --bundle --no-screens -o report.tar.gz",
		Args:        argCount(0, 0),
		RunE:        func(cmd *cobra.Command, _ []string) error { return e.doctor(cmd.Context(), o) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.bundle, "bundle", false, "also write a masked archive for a bug report")
	flags.StringVarP(&o.output, "output", "o", "", "the archive's `file` (default agentwatch-doctor-TIME.tar.gz)")
	flags.BoolVar(&o.noScreens, "no-screens", false, "leave your agents' screens out of the archive")
	addJSONFlag(cmd, &o.json)
	return cmd
}

func (e *env) doctor(ctx context.Context, o doctorOptions) error {
	switch {
	case !o.bundle && (o.output != "" || o.noScreens):
		return errors.New("--output and --no-screens are about the archive; add --bundle")
	case o.output == "-":
		return errors.New("the archive is not written to standard output, as you should read it first; give --output a file")
	}
	binary, _ := install.OwnBinary()
	report, look := doctor.Examine(ctx, doctor.Setup{
		Scope: e.reach(), Binary: cmp.Or(binary, os.Args[0]),
		CheckWeb: func(c config.Web) error { return webSettings(c).Check() },
	})
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	result := diagnosis{Report: report}
	var unsaved error
	if o.bundle {
		result.Bundle, unsaved = e.saveBundle(ctx, o.output, bundle.Sources{Report: report, Look: look, Screens: !o.noScreens, Getenv: e.getenv})
	}
	if !o.json {
		e.printDiagnosis(result)
	} else if err := e.printJSON(result); err != nil {
		return err
	}
	switch {
	case unsaved != nil:
		return unsaved
	case report.Status == doctor.Failed:
		return exitCode(2)
	case report.Status == doctor.Warning:
		return exitCode(1)
	}
	return nil
}

func (e *env) saveBundle(ctx context.Context, path string, from bundle.Sources) (*savedBundle, error) {
	saved := &savedBundle{
		Path:   cmp.Or(path, "agentwatch-doctor-"+e.now().Format("20060102-150405")+".tar.gz"),
		Bundle: bundle.Gather(ctx, from),
	}
	if err := saved.Write(saved.Path, e.now()); err != nil {
		return nil, fmt.Errorf("cannot write the archive: %w; give --output a new file in a folder that you can write to", err)
	}
	return saved, nil
}

var doctorStyles = map[doctor.Status]style{doctor.OK: green, doctor.Note: cyan, doctor.Warning: yellow, doctor.Failed: boldRed}

func (e *env) printDiagnosis(d diagnosis) {
	const statusWidth, indent = 9, 20
	for _, r := range d.Results {
		e.printHanging(e.paint(doctorStyles[r.Status], fmt.Sprintf("%-*s", statusWidth, r.Status))+r.Area, indent, plain, r.Message)
		if r.Fix != "" {
			e.printHanging(fmt.Sprintf("%*s", indent+len("Fix:"), "Fix:"), indent+len("Fix: "), faint, r.Fix)
		}
	}
	e.printf("\n")
	if d.Status == doctor.OK {
		e.printSentence(bold, "Nothing is wrong.")
	} else {
		e.printSentence(bold, counted(d.Count(doctor.Failed), "failure")+", "+counted(d.Count(doctor.Warning), "warning")+".")
	}
	if d.Bundle != nil {
		e.printBundle(d.Bundle)
	}
}

func (e *env) printBundle(saved *savedBundle) {
	e.printf("\nWrote %s\n", e.paint(bold, text.OneLine(saved.Path)))
	widest := 0
	for _, file := range saved.Files {
		widest = max(widest, text.Width(file.Name))
	}
	for _, file := range saved.Files {
		e.printHanging("  "+file.Name, widest+4, plain, file.Holds)
	}
	for _, missing := range saved.Missing {
		e.printHanging("  Left out:", len("  Left out: "), yellow, missing)
	}
	e.printHanging("", 0, plain, bundle.Promise)
}
