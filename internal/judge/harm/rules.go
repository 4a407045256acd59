package harm

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Rule says what the words of a command cannot tell about one tool. What it leaves out is judged as for any program.
type Rule struct {
	// Program lists names, with spaces between them.
	Program string
	// Command has the first words after the program. With has arguments that must all be there, and Without those of
	// which none may be. In each word, | separates choices and * stands for any text.
	Command string
	With    string
	Without string

	Act  Act
	Undo Undo
	// Target holds whatever the command names, except that Remote gives way to production or staging. DefaultTarget
	// holds if it names none.
	Target        Target
	DefaultTarget Target
	What          string

	// Hit is a command that the rule fits, and Gives its level. Miss is one like it that gets another level.
	Hit   string
	Gives string
	Miss  string
}

// Rules is a set of rules. It is safe for concurrent use.
type Rules struct {
	// Files are those that the user's rules came from, and Count how many rules they hold.
	Files []string
	Count int

	byProgram map[string][]Rule
	// load, if set, stands in for byProgram.
	load func(program string) []Rule
}

func (r *Rules) of(program string) []Rule {
	switch {
	case r == nil:
		return nil
	case r.load != nil:
		return r.load(program)
	}
	return r.byProgram[program]
}

func (j *Judge) hasRulesFor(program string) bool {
	return slices.ContainsFunc(j.Rules, func(r *Rules) bool { return len(r.of(program)) > 0 })
}

// applyRules takes each field from the first rule that fits and has it. A rule with an act is the last to say what is
// lost, while later ones may still give the tool's usual target.
func (c *command) applyRules() (said Rule) {
	for _, rules := range c.Rules {
		for _, rule := range rules.of(c.name) {
			words, fits := c.fits(rule)
			if !fits {
				continue
			}
			if said.Act == "" && (said.Undo == "" || rule.Act != Nothing) {
				said.Act, said.Undo, said.What = rule.Act, cmp.Or(said.Undo, rule.Undo), cmp.Or(said.What, rule.What)
				c.ruleWords = words
			}
			if said.Target == "" && said.DefaultTarget == "" {
				said.Target, said.DefaultTarget = rule.Target, rule.DefaultTarget
			}
		}
	}
	return said
}

// fits also gives the words of the command that the rule spells out, which are safe to show.
func (c *command) fits(rule Rule) (shown string, fits bool) {
	words, fits := matchWords(strings.Fields(rule.Command), c.args)
	if !fits {
		return "", false
	}
	for pattern := range strings.FieldsSeq(rule.With) {
		found := c.find(pattern)
		if found == "" {
			return "", false
		}
		if found[0] == '-' && !strings.Contains(found, "*") && !slices.Contains(words, found) {
			words = append(words, found)
		}
	}
	for pattern := range strings.FieldsSeq(rule.Without) {
		if c.find(pattern) != "" {
			return "", false
		}
	}
	return strings.Join(words, " "), true
}

// matchWords matches the first operands. One that follows a flag may be that flag's value, and is passed over if it
// does not fit.
func matchWords(patterns []string, args []arg) (shown []string, fits bool) {
	for _, a := range args {
		if len(patterns) == 0 {
			break
		}
		if !a.isOperand() {
			continue
		}
		choice := matchChoice(patterns[0], a.text)
		switch {
		case choice != "" && (choice != "*" || a.after == ""):
			if !strings.Contains(choice, "*") {
				shown = append(shown, a.text)
			}
			patterns = patterns[1:]
		case a.after == "":
			return nil, false
		}
	}
	return shown, len(patterns) == 0
}

// matchChoice gives the first choice of a pattern that a word fits, whatever its case, or "".
func matchChoice(pattern, word string) string {
	if len(word) > maxWord {
		return ""
	}
	for choice := range strings.SplitSeq(pattern, "|") {
		isShortFlag := len(choice) == 2 && choice[0] == '-'
		if choice == word || !isShortFlag && strings.EqualFold(choice, word) {
			return choice
		}
		if strings.Contains(choice, "*") {
			hideSlashes := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
			if fits, _ := path.Match(hideSlashes(choice), hideSlashes(word)); fits {
				return choice
			}
		}
	}
	return ""
}

// find gives the choice of a pattern that fits an argument or a variable, or "". --a=b also fits --a b, and -f
// fits -fd.
func (c *command) find(pattern string) string {
	for _, a := range c.args {
		forms := []string{a.text}
		name, _, _ := strings.Cut(a.text, "=")
		switch {
		case a.isAttached && a.isOn():
			forms = append(forms, name)
		case !a.isOperand() && !a.isAttached && len(a.value) <= maxWord:
			forms = append(forms, a.text+"="+a.value)
			if len(a.text) <= 5 && a.text[1] != '-' {
				for _, letter := range a.text[1:] {
					forms = append(forms, "-"+string(letter))
				}
			}
		}
		for _, form := range forms {
			if choice := matchChoice(pattern, form); choice != "" {
				return choice
			}
		}
	}
	for _, variable := range c.run.Env {
		if choice := matchChoice(pattern, variable); strings.Contains(choice, "=") {
			return choice
		}
	}
	return ""
}
