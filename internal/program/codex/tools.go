package codex

import (
	"cmp"
	"path"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
	"agentwatch/internal/text/shell"
)

// The prefixes of handles, which name what a poll waits for.
const (
	processHandle = "process "
	scriptHandle  = "script "
)

func readCall(step agent.Step, item rawjson.Value) *call {
	c := &call{Step: step}
	c.Tool = cmp.Or(item.Get("name").String(), strings.TrimSuffix(item.Get("type").String(), "_call"))
	c.Input = cmp.Or(item.Get("arguments").String(), item.Get("input").String(), string(item.Get("action")), string(item.Get("arguments")))
	arguments := rawjson.Value(strings.TrimSpace(c.Input))
	field := func(key string) string { return arguments.Get(key).String() }
	switch c.Tool {
	case "shell", "local_shell", "container.exec", "shell_command", "exec_command":
		c.workIn(cmp.Or(field("workdir"), field("working_directory")))
		c.addCommand(cmp.Or(field("cmd"), commandLine(arguments.Get("command"))))
	case "apply_patch":
		c.addPatch(cmp.Or(field("input"), c.Input))
	case "exec":
		c.readScript(c.Input)
	case "write_stdin":
		c.addTyping(strings.Trim(string(arguments.Get("session_id")), `"`), field("chars"))
	case "wait", "wait_agent", "sleep":
		c.Polls, c.awaits = true, scriptHandle+strings.Trim(string(arguments.Get("cell_id")), `"`)
	case "view_image", "read_file":
		c.Kind, c.Paths = agent.StepRead, []string{field("path"), field("file_path")}
		c.Range = strings.TrimSpace(string(arguments.Get("offset")) + " " + string(arguments.Get("limit")))
	case "grep_files", "list_dir":
		c.Kind, c.Query, c.Paths = agent.StepSearch, field("pattern"), []string{field("path"), field("dir_path")}
	case "web_search":
		c.Kind, c.Query, c.URL = agent.StepFetch, field("query"), field("url")
	case "spawn_agent":
		c.Kind, c.Query = agent.StepSubagent, cmp.Or(field("task_name"), field("message"))
	default:
		c.URL = field("url")
	}
	return c
}

func (c *call) workIn(dir string) {
	if path.IsAbs(dir) || strings.Contains(dir, `:\`) {
		c.Dir = dir
	} else if dir != "" && c.Dir != "" {
		c.Dir = path.Join(c.Dir, dir)
	}
}

func (c *call) addCommand(command string) {
	if program, _, _ := strings.Cut(strings.TrimSpace(command), " "); program == "apply_patch" && strings.Contains(command, transcript.PatchOpening) {
		c.addPatch(command)
		// Whatever follows the patch and its here-document is still run.
		_, after, _ := strings.Cut(command, transcript.PatchClosing)
		if len(strings.Fields(after)) <= 1 {
			return
		}
	}
	c.Kind = cmp.Or(c.Kind, agent.StepCommand)
	c.Command = joinLines(c.Command, command)
	c.commands = append(c.commands, command)
}

// addTyping records input to a running process. With none, the call only asks how it is doing.
func (c *call) addTyping(process, typed string) {
	c.awaits = processHandle + process
	if strings.Trim(typed, " \r\n\x03\x04") == "" {
		c.Polls = true
		return
	}
	// The process is often a shell, so checks must see this as a command.
	c.Kind = cmp.Or(c.Kind, agent.StepCommand)
	c.Command = joinLines(c.Command, strings.TrimSpace(typed))
}

func (c *call) addPatch(patch string) {
	c.patches++
	transcript.AddPatch(&c.Step, patch)
}

// addChanges reads the changes of a FileChange item.
func addChanges(step *agent.Step, changes rawjson.Value) {
	changes.Object(func(name []byte, change rawjson.Value) {
		step.Paths = append(step.Paths, rawjson.Value(`"`+string(name)+`"`).String())
		transcript.AddDiff(step, change.Get("unified_diff").String())
		if change.Get("type").Is("add") {
			step.Written += change.Get("content").String()
		}
	})
}

// commandLine reads a command, which is a string or an argument list that usually hands one to a shell.
func commandLine(command rawjson.Value) string {
	args := command.Strings()
	switch {
	case len(args) == 0:
		return command.String()
	case len(args) == 3 && strings.HasSuffix(args[0], "sh") && (args[1] == "-lc" || args[1] == "-c"):
		return args[2]
	case len(args) == 2 && args[0] == "apply_patch":
		return strings.Join(args, " ")
	case len(args) > 2 && strings.EqualFold(args[len(args)-2], "-Command"):
		return args[len(args)-1]
	}
	return shell.Join(args)
}

func joinLines(first, second string) string {
	if first == "" {
		return second
	}
	return first + "\n" + second
}
