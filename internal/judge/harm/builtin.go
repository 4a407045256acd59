package harm

import (
	"embed"
	"strings"
	"sync"
)

//go:embed rules/*.yaml
var builtinFiles embed.FS

// Builtin has the rules that come with agentwatch. Parsing them all would take longer than a hook may, so their files
// are only cut into rules, and a program's own are parsed when it is first judged. A test validates the files whole.
var Builtin = &Rules{load: func(program string) []Rule {
	if load := builtinIndex()[program]; load != nil {
		return load.rules()
	}
	return nil
}}

// ruleStart opens each rule of a built-in file.
const ruleStart = "\n  - program: "

type lazyRules struct {
	texts []string
	rules func() []Rule
}

var builtinIndex = sync.OnceValue(indexBuiltin)

func indexBuiltin() map[string]*lazyRules {
	byProgram := map[string]*lazyRules{}
	for _, file := range builtinTexts() {
		for _, text := range strings.Split(string(file.Data), ruleStart)[1:] {
			// The names may go on over further lines, which are indented more than a key.
			end := 0
			for end == 0 || strings.HasPrefix(text[end:], "     ") {
				end += strings.IndexByte(text[end:], '\n') + 1
			}
			for program := range strings.FieldsSeq(text[:end]) {
				if byProgram[program] == nil {
					entry := &lazyRules{}
					entry.rules = sync.OnceValue(entry.parse)
					byProgram[program] = entry
				}
				byProgram[program].texts = append(byProgram[program].texts, text)
			}
		}
	}
	return byProgram
}

func (l *lazyRules) parse() []Rule {
	rules, _ := parseRules(File{Data: []byte("rules:" + ruleStart + strings.Join(l.texts, ruleStart))}) // see Builtin
	parsed := make([]Rule, len(rules))
	for i, rule := range rules {
		parsed[i] = rule.Rule
	}
	return parsed
}

func builtinTexts() []File {
	entries, _ := builtinFiles.ReadDir("rules") // they are part of the program
	files := make([]File, len(entries))
	for i, entry := range entries {
		data, _ := builtinFiles.ReadFile("rules/" + entry.Name())
		files[i] = File{Name: entry.Name(), Data: data}
	}
	return files
}
