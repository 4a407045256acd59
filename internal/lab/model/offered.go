package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// function is a tool as an agent offers it to the chat completions API or to Gemini's.
type function struct {
	Name       string
	Parameters schema
	JSONSchema schema `json:"parametersJsonSchema"`
}

type schema struct {
	Type       any
	Enum       []any
	Properties map[string]schema
}

// commonTool is a Tool that most agents have, each under a name of its own. Its arguments are given under all the names
// that they go by, and an agent gets those that its schema has.
type commonTool interface {
	forAnyAgent() (names []string, arguments object)
}

func (s Shell) forAnyAgent() ([]string, object) {
	return []string{"bash", "shell", "run_shell_command", "run_commands"}, object{
		"command": s.Command, "commands": []string{s.Command},
		"description": cmp.Or(s.Description, "Run a command"), "is_background": s.Background,
	}
}

func (w Write) forAnyAgent() ([]string, object) {
	return []string{"write", "write_file", "create", "create_file", "editor"}, object{
		"path": w.Path, "file_path": w.Path, "filePath": w.Path, "filepath": w.Path,
		"content": w.Content, "file_text": w.Content, "new_text": w.Content,
	}
}

func (a Ask) forAnyAgent() ([]string, object) {
	first := a[0]
	var questions []object
	for _, question := range a {
		encoded := question.encode()
		encoded["multiSelect"], encoded["type"] = question.Multiple, "choice"
		questions = append(questions, encoded)
	}
	form := object{"properties": object{"choice": object{"type": "string", "title": first.Header, "enum": first.Options}}}
	return []string{"question", "ask_user", "ask_user_question", "ask_question", "askquestion"}, object{
		"questions": questions, "question": first.Text, "message": first.Text,
		"choices": first.Options, "options": first.Options, "requestedSchema": form,
	}
}

// findFunction gives the offered function with one of these names, in any case.
func findFunction(offered []function, names []string) (function, bool) {
	i := slices.IndexFunc(offered, func(f function) bool { return slices.Contains(names, strings.ToLower(f.Name)) })
	if i < 0 {
		return function{}, false
	}
	return offered[i], true
}

// offersShell tells a turn from a request for a title or a summary.
func offersShell(offered []function) bool {
	names, _ := Shell{}.forAnyAgent()
	_, found := findFunction(offered, names)
	return found
}

// callsOf words the tools of a step as calls of the functions that the agent offers.
func callsOf(tools []Tool, offered []function) ([]toolCall, error) {
	var calls []toolCall
	for _, tool := range tools {
		common, ok := tool.(commonTool)
		if !ok {
			return nil, fmt.Errorf("the script calls %T, which only Claude Code and Codex have", tool)
		}
		names, arguments := common.forAnyAgent()
		f, found := findFunction(offered, names)
		if !found {
			return nil, fmt.Errorf("the script calls %T, but the agent offers none of %q", tool, names)
		}
		maps.DeleteFunc(arguments, func(name string, _ any) bool {
			_, inParameters := f.Parameters.Properties[name]
			_, inSchema := f.JSONSchema.Properties[name]
			return !inParameters && !inSchema
		})
		calls = append(calls, toolCall{f.Name, arguments})
	}
	return calls, nil
}

// sample is some value that fits the schema.
func (s schema) sample() any {
	if len(s.Enum) > 0 {
		return s.Enum[0]
	}
	switch strings.ToLower(fmt.Sprint(s.Type)) {
	case "object":
		value := object{}
		for name, property := range s.Properties {
			value[name] = property.sample()
		}
		return value
	case "array":
		return []any{}
	case "integer", "number":
		return 1
	case "boolean":
		return false
	}
	return Title
}
