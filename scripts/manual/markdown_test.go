package manual

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"agentwatch/internal/text/shell"
	"agentwatch/internal/ui/cli"
	"agentwatch/internal/ui/cli/usage"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func TestTheReferenceIsUpToDate(t *testing.T) {
	const path = "../../docs/commands.md"
	want := Reference(cli.Commands())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/commands.md is not what the commands' help says (%v); run: go test ./scripts/manual -update", err)
	}
}

// An example goes stale when a flag is renamed or an argument added.
func TestEveryCommandHasAnExampleThatItAccepts(t *testing.T) {
	for _, cmd := range usage.Commands(cli.Commands()) {
		shown := false
		for _, call := range shell.Parse(cmd.Example).Commands() {
			// Another program may be told to run us, as in "claude mcp add agentwatch -- agentwatch mcp".
			args := call.Args
			if len(args) > 0 && args[0] != "agentwatch" {
				args = args[slices.Index(args, "--")+1:]
			}
			if len(args) == 0 || args[0] != "agentwatch" {
				continue
			}
			called, err := parse(args[1:])
			if err != nil {
				t.Errorf("the example %q of '%s': %v", call.Args, cmd.CommandPath(), err)
			}
			shown = shown || strings.HasPrefix(called.CommandPath()+" ", cmd.CommandPath()+" ")
		}
		if !shown || cmd.Short == "" {
			t.Errorf("'%s' needs a Short, and an Example that runs it", cmd.CommandPath())
		}
	}
}

// parse finds the command of a line and checks its flags and arguments, without running it.
func parse(args []string) (*cobra.Command, error) {
	cmd, rest, err := cli.Commands().Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	return cmd, err
}
