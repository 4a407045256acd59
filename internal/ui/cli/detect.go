package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// mostCaptureBytes is how much of the end of a capture is kept.
const mostCaptureBytes = 4 << 20

type explainedReading struct {
	screen.Reading
	Matches []screen.Match `json:"matches"`
}

type detectOptions struct {
	command, title, program string
	explain, json           bool
}

func newDetectCommand(e *env) *cobra.Command {
	var options detectOptions
	cmd := &cobra.Command{
		Use:   "detect FILE",
		Short: "Read one saved screen",
		Long: "Read one saved screen: which program it shows, in what state, and what it asks.\n" +
			"FILE is the output of 'tmux capture-pane -p -e', or - for standard input.",
		Example: "  tmux capture-pane -p -e -t %3 | agentwatch detect - --explain\n" +
			"  agentwatch detect saved.screen --program codex --json",
		Args: argCount(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return e.detect(args[0], options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.command, "command", "", "the pane's foreground `command`")
	flags.StringVar(&options.title, "title", "", "the pane's `title`")
	flags.StringVar(&options.program, "program", "", "read it as a screen of this `program`, instead of finding that out")
	flags.BoolVar(&options.explain, "explain", false, "list the patterns that matched")
	addJSONFlag(cmd, &options.json)
	return cmd
}

func (e *env) detect(file string, options detectOptions) error {
	capture, err := e.readCapture(file)
	if err != nil {
		return err
	}
	detectors := e.reach().DetectorsOrRemark()
	name := strings.ToLower(options.program)
	if name != "" && detectors.Find(name) == nil {
		e.remark("there is no detector for %q, so the generic one is used; 'agentwatch detectors list' shows them", name)
	}
	reading := watch.ReadMasked(capture, func(capture string) screen.Reading {
		s := screen.Parse(capture)
		s.Command, s.Title = options.command, secret.Mask(options.title)
		if name == "" {
			return detectors.Read(s)
		}
		return detectors.ReadAs(name, s)
	})
	switch {
	case options.json && options.explain:
		return e.printJSON(explainedReading{reading, append([]screen.Match{}, reading.Matches...)})
	case options.json:
		return e.printJSON(reading)
	}
	e.printReading(reading)
	if options.explain {
		e.printf("\n")
		e.printMatches(reading.Matches)
	}
	return nil
}

// readCapture keeps only the end of a huge input, which is where the state is.
func (e *env) readCapture(file string) (string, error) {
	input := e.stdin
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", fmt.Errorf("%w; give a saved screen, or - for standard input", err)
		}
		defer opened.Close()
		input = opened
	}
	var kept []byte
	for {
		chunk, err := io.ReadAll(io.LimitReader(input, mostCaptureBytes))
		if err != nil {
			return "", fmt.Errorf("%w; give a saved screen, or - for standard input", err)
		}
		kept = append(kept[max(len(kept)-mostCaptureBytes, 0):], chunk...)
		if len(chunk) < mostCaptureBytes {
			return screen.Bottom(string(text.Decode(kept))), nil
		}
	}
}

func (e *env) printReading(r screen.Reading) {
	e.printField("Program", fmt.Sprintf("%s (confidence %.2f)", text.OneLine(r.Program+" "+r.Version), r.ProgramConfidence))
	e.printField("State", e.stateLine(r.State, r.Detail, r.Confidence))
	e.printField("Screen", string(r.Screen))
	e.printField("Draft", text.Safe(r.BoxText))
	e.printDialog(r.Dialog)
}
