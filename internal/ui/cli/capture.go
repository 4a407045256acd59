package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/source/corpus"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
)

type captureOptions struct {
	dir, name, program string
	json               bool
}

type savedFixture struct {
	Screen string `json:"screen"`
	Label  string `json:"label"`
}

func newDetectorsCaptureCommand(e *env) *cobra.Command {
	var options captureOptions
	cmd := &cobra.Command{
		Use:   "capture AGENT",
		Short: "Save an agent's screen as a labelled fixture",
		Long: "Save an agent's screen, with secrets masked, as DIR/PROGRAM/screens/NAME.screen.\n" +
			"NAME.yaml beside it holds what is read there now: correct it, then run 'agentwatch detectors test DIR'.",
		Example: "  agentwatch detectors capture %3 --name new-permission",
		Args:    argCount(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.capture(cmd.Context(), args[0], options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.dir, "dir", "corpus", "the `folder` of labelled screens")
	flags.StringVar(&options.name, "name", "", "the fixture's `name` (default its state, size and time)")
	flags.StringVar(&options.program, "program", "", "the `program` to file it under, if it is not recognised yet")
	addJSONFlag(cmd, &options.json)
	return cmd
}

func (e *env) capture(ctx context.Context, query string, options captureOptions) error {
	if strings.ContainsRune(options.name+options.program, filepath.Separator) {
		return errors.New("--name and --program must not hold a slash; use --dir to choose the folder")
	}
	found, err := e.reach().Sight(ctx, query)
	if err != nil {
		return err
	}
	pane := found.Pane
	if pane == nil || !pane.Captured {
		return fmt.Errorf("%s has no screen to capture; run it inside tmux", found.Agent.Name)
	}
	found.ReadSecrets(ctx)
	fixture := corpus.Fixture{Capture: found.MaskedScreen()}
	s := screen.Parse(fixture.Capture)
	s.Title, s.Command = found.Secrets.Line(pane.Title), text.OneLine(pane.Command)
	detectors, _ := e.reach().Detectors() // sight has remarked on them
	reading := detectors.ReadAs(cmp.Or(strings.ToLower(options.program), found.Agent.Program), s)
	reading.Version = cmp.Or(found.Agent.Version, reading.Version)

	now := e.now()
	fixture.Label = corpus.LabelOf(reading, s)
	fixture.Label.Measured, fixture.Label.Pane = now.Format(time.DateOnly), corpus.Size{Cols: pane.Width, Rows: pane.Height}
	fixture.Label.NeedsProcess = detectors.Read(s).Program != reading.Program
	name := cmp.Or(options.name, fmt.Sprintf("%s-%dx%d-%s", reading.State, pane.Width, pane.Height, now.Format("20060102-150405")))
	stem := filepath.Join(options.dir, reading.Program, "screens", name)
	fixture.Path = stem + ".screen"
	if err := fixture.Write(); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; choose another --name", err)
	} else if err != nil {
		return fmt.Errorf("%w; choose another --dir", err)
	}
	saved := savedFixture{Screen: fixture.Path, Label: stem + ".yaml"}
	if options.json {
		return e.printJSON(saved)
	}
	e.printf("%s\n%s\n", saved.Screen, saved.Label)
	e.remark("the label says what is read now (%s); correct it, and read the screen before you share it", reading.State)
	return nil
}
