package harm

import (
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// Carried is a command line that a program runs for its caller.
type Carried struct {
	Command string
	// IsRemote is set if it runs on another machine, and not here with other variables.
	IsRemote bool
}

const (
	remoteWords   = "ssh rsh mosh pssh pdsh clush console send-command run-command execute-command"
	carryingWords = remoteWords + " exec run shell"
	commandFlags  = "c command cmd script scripts commands"
)

// Carried finds the command in the likes of `TOOL ssh box --command …` and `TOOL run -- …`. The shell package
// already follows ssh itself, containers and the usual wrappers.
func (j *Judge) Carried(run *shell.Run) Carried {
	if len(run.Args) < 2 || run.IsShell() || run.Code.Text != "" || textTools()[run.Name] ||
		listed("docker podman nerdctl docker-compose kubectl oc tmux git", run.Name) {
		return Carried{}
	}
	c := j.read(run)
	c.rule = c.applyRules()
	at := c.carryingWord()
	isModule := slices.ContainsFunc(c.args, func(a arg) bool {
		return a.flag == "m" && listed("shell command raw", a.value)
	})
	if at < -1 && !isModule && !c.carriesAfterDashes() || c.rule.Act == Nothing || c.isDryRun() {
		return Carried{}
	}
	found := Carried{IsRemote: isModule || at == -1 || at >= 0 && listed(remoteWords, c.args[at].text)}
	found.IsRemote = found.IsRemote || c.rule.DefaultTarget == Remote && at >= 0 && c.args[at].text == "exec"
	for i, a := range c.args {
		switch {
		case a.text == "--" && c.carriesAfterDashes():
			found.Command = joinCommand(c.args[i+1:])
			return found
		case listed(commandFlags, a.flag) && strings.Contains(a.value, " "), isModule && a.flag == "a":
			found.Command = a.value
		case a.flag == "parameters" && strings.Contains(a.value, "commands"):
			_, list, _ := strings.Cut(a.value, "commands")
			found.Command = strings.ReplaceAll(strings.Trim(list, `"'=:[]{} `), `","`, "\n")
		case a.isOperand() && i == len(c.args)-1 && found.Command == "" && found.IsRemote &&
			strings.Contains(a.text, " "):
			found.Command = a.text
		}
	}
	if found.Command == "" && at >= -1 {
		starts := func(a arg) bool {
			return a.isOperand() && (listed("rm sh bash find sudo", a.text) || j.hasRulesFor(a.text))
		}
		if start := slices.IndexFunc(c.args[at+1:min(at+1+maxCarrierArgs, len(c.args))], starts); start >= 0 &&
			(found.IsRemote || c.rule.DefaultTarget == Remote) {
			found.Command = joinCommand(c.args[at+1+start:])
		}
	}
	return found
}

// carryingWord is the place of the word that says that a command follows: -1 for the program's name, or -2 for none.
func (c *command) carryingWord() int {
	if anyListed(remoteWords, tokens(c.name)) && c.name != "console" && !strings.HasPrefix(c.name, "ssh-") {
		return -1
	}
	for i, a := range c.args[:min(len(c.args), maxSubcommands)] {
		if a.isWord() && listed(carryingWords, a.text) {
			return i
		}
	}
	return -2
}

// carriesAfterDashes reports whether -- starts another program, and not more arguments for a task of the project.
func (c *command) carriesAfterDashes() bool {
	at := slices.IndexFunc(c.args, func(a arg) bool { return a.text == "--" })
	if at < 0 || at == len(c.args)-1 || !c.args[at+1].isOperand() || c.isProjects {
		return false
	}
	return !listed("npm pnpm yarn bun cargo go dotnet make just task", c.name) && verbs()[c.args[at+1].text] == notAVerb
}

func joinCommand(args []arg) string {
	if len(args) == 1 {
		return args[0].text
	}
	words := make([]string, len(args))
	for i, a := range args {
		words[i] = a.text
	}
	return strings.ReplaceAll(shell.Join(words), "'~'", "~")
}
