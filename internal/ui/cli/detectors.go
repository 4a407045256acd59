package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/source/corpus"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/ui/cli/usage"
)

func newDetectorsCommand(e *env) *cobra.Command {
	return group(&cobra.Command{
		Use:     "detectors",
		Short:   "List, test and extend the screen detectors",
		Example: "  agentwatch detectors list\n  agentwatch detectors capture shop\n  agentwatch detectors test corpus",
	}, newDetectorsListCommand(e), newDetectorsTestCommand(e), newDetectorsCaptureCommand(e))
}

func newDetectorsListCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the screen detectors, highest priority first",
		Example: "  agentwatch detectors list",
		Args:    argCount(0, 0),
		RunE:    func(*cobra.Command, []string) error { return e.listScreenDetectors(asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) listScreenDetectors(asJSON bool) error {
	infos := e.reach().DetectorsOrRemark().Infos()
	if asJSON {
		return e.printJSON(infos)
	}
	var rows [][]cell
	for _, info := range infos {
		sources := info.Files
		if info.BuiltIn {
			sources = append([]string{"built in"}, sources...)
		}
		rows = append(rows, []cell{
			{info.Program, bold}, {info.Name, plain}, {strconv.Itoa(info.Priority), plain},
			{strconv.Itoa(info.Patterns), plain}, {info.Extends, plain}, {strings.Join(sources, ", "), plain},
		})
	}
	e.printTable([]column{
		{title: "PROGRAM"}, {title: "NAME", narrowest: 12, dropOrder: 3}, {title: "PRIORITY", alignRight: true, dropOrder: 1},
		{title: "PATTERNS", alignRight: true, dropOrder: 2}, {title: "EXTENDS"}, {title: "FROM", narrowest: 20},
	}, rows)
	return nil
}

type corpusResult struct {
	Passed  int             `json:"passed"`
	Failed  int             `json:"failed"`
	Skipped int             `json:"skipped"`
	Screens []screenFailure `json:"failures"`
}

type screenFailure struct {
	Path       string            `json:"path"`
	Mismatches []corpus.Mismatch `json:"mismatches"`
}

func newDetectorsTestCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:         "test DIR...",
		Short:       "Score the detectors against labelled screens",
		Long:        "Score the detectors against labelled screens: every NAME.screen under DIR, with its NAME.yaml.",
		Annotations: usage.Verdicts("A screen is misread, or one of your detector files does not load"),
		Example:     "  agentwatch detectors test corpus",
		Args:        argCount(1, maxArguments),
		RunE:        func(_ *cobra.Command, args []string) error { return e.testDetectors(args, asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

const maxArguments = 1 << 20

func (e *env) testDetectors(dirs []string, asJSON bool) error {
	var paths []string
	for _, dir := range dirs {
		found, err := corpus.Find(dir)
		if err != nil {
			return fmt.Errorf("%w; give a folder of labelled screens", err)
		}
		if len(found) == 0 {
			return fmt.Errorf("there is no .screen file under %s; 'agentwatch detectors capture AGENT' saves one", dir)
		}
		paths = append(paths, found...)
	}
	detectors, problems := e.reach().Detectors()
	e.reach().RemarkSkipped(problems)
	result := corpusResult{Screens: []screenFailure{}}
	for _, path := range paths {
		fixture, err := corpus.Read(path)
		if err == nil && fixture.Label.Skipped() {
			result.Skipped++
			continue
		}
		var mismatches []corpus.Mismatch
		if err != nil {
			mismatches = []corpus.Mismatch{{Field: "label", Got: err.Error(), Want: "a readable label"}}
		} else {
			mismatches = fixture.Compare(detectors)
		}
		if len(mismatches) == 0 {
			result.Passed++
			continue
		}
		for i, m := range mismatches {
			mismatches[i].Got, mismatches[i].Want = secret.Mask(m.Got), secret.Mask(m.Want)
		}
		result.Failed++
		result.Screens = append(result.Screens, screenFailure{path, mismatches})
	}
	if err := e.printCorpusResult(result, asJSON); err != nil {
		return err
	}
	if result.Failed > 0 || len(problems) > 0 {
		return exitCode(1)
	}
	return nil
}

func (e *env) printCorpusResult(result corpusResult, asJSON bool) error {
	if asJSON {
		return e.printJSON(result)
	}
	for _, failure := range result.Screens {
		e.printf("%s %s\n", e.paint(red, "FAIL"), text.OneLine(failure.Path))
		for _, m := range failure.Mismatches {
			e.printf("     %s: got %q, want %q\n", m.Field, m.Got, m.Want)
		}
	}
	e.printf("%d passed, %d failed, %d skipped\n", result.Passed, result.Failed, result.Skipped)
	return nil
}
