package argv

import (
	"fmt"
	"strings"
	"testing"
)

var syntax = Syntax{
	Switches: []string{"-c", "-p", "--verbose"}, ValueFlags: []string{"--system", "-dir"}, ListFlags: []string{"--add"},
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"--verbose|mcp|list":    "{[{--verbose }] [mcp list]}",
		"--new|mcp":             "{[{--new mcp}] []}",
		"--new|-p|go":           "{[{--new } {-p }] [go]}",
		"--new=a=b|mcp":         "{[{--new a=b}] [mcp]}",
		"--new=|mcp":            "{[{--new }] [mcp]}",
		"--system|-p|go":        "{[{--system -p}] [go]}",
		"--add|a|mcp|-c|go":     "{[{--add a} {-c }] [go]}",
		"-cp|go":                "{[{-c } {-p }] [go]}",
		"-cm|opus|go":           "{[{-c } {-m opus}] [go]}",
		"-mopus|go":             "{[{-m opus}] [go]}",
		"-kp=1|go":              "{[{-k p=1}] [go]}",
		"-dir|db|up":            "{[{-dir db}] [up]}",
		"--new|--|-p|mcp":       "{[{--new }] []}",
		"- fix it|-p is broken": "{[] [- fix it -p is broken]}",
		"--system":              "{[{--system }] []}",
	} {
		if got := fmt.Sprint(syntax.Parse(strings.Split(line, "|"))); got != want {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}

func TestHas(t *testing.T) {
	args := syntax.Parse([]string{"--mode", "rpc", "--socket=/run/a", "session", "list", "a b/c"})
	for glob, want := range map[string]bool{
		"--mode": true, "--mode=rpc": true, "--mode=text": false, "--so*": true, "--socket=*": true, "-m": false,
		"session": true, "session list": true, "session list *": true, "session list * *": false,
		"list": false, "rpc": false, "": false,
	} {
		if args.Has(glob) != want {
			t.Errorf("Has(%q) is not %v", glob, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-cp|--add|a|b|--system|--|-x=1")
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, "|")
		if parsed := syntax.Parse(args); len(parsed.Words) > len(args) {
			t.Fatalf("%q gives %v", args, parsed)
		}
	})
}
