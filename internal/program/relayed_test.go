package program_test

import (
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/corpus"
	"agentwatch/internal/source/screen"
)

func shownProgram(t *testing.T, s *screen.Screen, before string) string {
	if d := builtIn(t).Shown(s, builtIn(t).Find(before)); d != nil {
		return d.Info().Program
	}
	return ""
}

// followedBy is a recording with more lines below it.
func followedBy(f corpus.Fixture, lines string) *screen.Screen {
	s := screen.Parse(screen.Bottom(f.Capture) + "\x1b[0m\n" + lines)
	s.Title = f.Screen().Title
	s.DropStatusBar()
	return s
}

// clearRecordings are those of the agents with the most recordings that have a live box or ask for permission.
func clearRecordings(t *testing.T) (found []corpus.Fixture) {
	for _, f := range recordings(t) {
		program, r := f.Label.Program(), read(t, f)
		asks := r.Dialog != nil && r.Dialog.Kind == agent.DialogPermission
		if (program == "claude" || program == "codex") && (asks || r.Screen == agent.ScreenIdle) {
			found = append(found, f)
		}
	}
	if len(found) == 0 {
		t.Fatal("no recordings")
	}
	return found
}

func TestAScreenAloneShowsItsAgent(t *testing.T) {
	const statusBar = "\x1b[30;42m[work] 0:bash- 1:node*      \"box\" 12:00 31-Dec-26"
	for _, f := range clearRecordings(t) {
		for _, below := range []string{"", statusBar} {
			if got := shownProgram(t, followedBy(f, below), ""); got != f.Label.Program() {
				t.Errorf("%s above %q shows %q", f.Path, below, got)
			}
		}
	}
}

func TestAScreenAboveAPromptShowsNoAgent(t *testing.T) {
	for _, f := range clearRecordings(t) {
		for _, prompt := range []string{
			"dev@box:~/shop$ ", "root@3f2a:/# ls", "/ # ", "~/shop on main\n❯ ", "➜  shop git:(main) ✗ ", "shop> ",
			"Killed\nsh-5.1$ make\ncc a.c", "\x1b[44m dev \ue0b0 ~/shop \ue0b0 ", "╭─ ~/shop\n╰─ ",
			"dev@box:~$ tail -f log\n  one\n  two", "Connection to box closed.",
		} {
			program, s := f.Label.Program(), followedBy(f, prompt)
			if got := shownProgram(t, s, program); got != "" {
				t.Errorf("%s above %q shows %s", f.Path, prompt, got)
			}
			if r := builtIn(t).ReadRelayed(program, s); r.State == agent.Idle || r.State == agent.Blocked {
				t.Errorf("%s above %q is %s", f.Path, prompt, r.State)
			}
		}
	}
}

func TestNoShellOrPagerShowsAnAgent(t *testing.T) {
	for _, f := range recordings(t) {
		if program := f.Label.Program(); program == agent.Shell || program == agent.Other {
			if got := shownProgram(t, f.Screen(), ""); got != "" {
				t.Errorf("%s shows %s", f.Path, got)
			}
		}
	}
}
