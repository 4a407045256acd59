package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// calledByShell reports whether the arguments are those with which a completion script asks.
func calledByShell(args []string) bool {
	return len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd)
}

// addCompletions completes a command's arguments by the words in its usage line, and its flags by their names, so that
// a new command needs no code of its own.
func (e *env) addCompletions(cmd *cobra.Command) {
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return e.completeArgument(cmd, argumentKinds(cmd.Use, len(args)), args, typed)
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// It is refused only for a flag that has a completion of its own.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return e.completeFlag(flag, typed)
		})
	})
	for _, sub := range cmd.Commands() {
		e.addCompletions(sub)
	}
}

// argumentKinds gives what may stand at a position: LOG and AGENT at 0 of "check [LOG|AGENT]".
func argumentKinds(use string, position int) []string {
	words := strings.Fields(use)[1:]
	if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "["), "-") }); i >= 0 {
		words = words[:i]
	}
	if last := len(words) - 1; last >= 0 && strings.Contains(words[last], "...") {
		position = min(position, last)
	}
	if position >= len(words) {
		return nil
	}
	return strings.Split(strings.Trim(words[position], "[]."), "|")
}

func (e *env) completeArgument(cmd *cobra.Command, kinds, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var offers []string
	directive := cobra.ShellCompDirectiveNoFileComp
	for _, kind := range kinds {
		switch kind {
		case "AGENT", "SESSION":
			offers = append(offers, offerAgents(e.agentsForShell(cmd, typed), typed)...)
		case "OPTION":
			offers = append(offers, offerOptions(e.agentsForShell(cmd, args[0]), args[0])...)
		case "PROGRAM":
			offers = append(offers, strings.Split(hookedPrograms(), ", ")...)
		case "CHECK":
			offers = append(offers, offerChecks()...)
		case "LOG", "FILE":
			directive = cobra.ShellCompDirectiveDefault // the shell offers files when nothing of ours fits
		case "DIR":
			directive = cobra.ShellCompDirectiveFilterDirs
		}
	}
	return startingWith(typed, offers), directive
}

func (e *env) completeFlag(flag *pflag.Flag, typed string) ([]string, cobra.ShellCompDirective) {
	placeholder, _ := pflag.UnquoteUsage(flag)
	switch placeholder = strings.ToLower(placeholder); placeholder {
	case "folder":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case "file", "path":
		return nil, cobra.ShellCompDirectiveDefault
	}
	offers := e.offerFlagValues(flag.Name, placeholder)
	if flag.Value.Type() == "stringSlice" {
		given := typed[:strings.LastIndex(typed, ",")+1]
		offers = slices.DeleteFunc(offers, func(offer string) bool { return slices.Contains(strings.Split(given, ","), offer) })
		for i := range offers {
			offers[i] = given + offers[i]
		}
	}
	return startingWith(typed, offers), cobra.ShellCompDirectiveNoFileComp
}

func startingWith(typed string, offers []string) []string {
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, typed) })
}

// addCompletionCommand adds cobra's own, with the examples and errors that all of ours have.
func addCompletionCommand(root *cobra.Command) {
	examples := map[string]string{
		"bash":       "source <(agentwatch completion bash)",
		"zsh":        `agentwatch completion zsh > "${fpath[1]}/_agentwatch"`,
		"fish":       "agentwatch completion fish > ~/.config/fish/completions/agentwatch.fish",
		"powershell": "agentwatch completion powershell | Out-String | Invoke-Expression",
	}
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	cmd.Short, cmd.Long, cmd.Example = "Print the script that completes commands, flags and agents in a shell", "", "  "+examples["bash"]
	for _, shell := range group(cmd).Commands() {
		shell.Short, shell.Long, shell.Example = "Print the completion script for "+shell.Name(), "", "  "+examples[shell.Name()]
		shell.Args = argCount(0, 0)
	}
}
