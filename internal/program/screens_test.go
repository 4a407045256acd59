package program_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"agentwatch/internal/agent"
	"agentwatch/internal/program"
	"agentwatch/internal/source/corpus"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
)

// TestMain seeds the property tests, so that every run is the same. -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var loadBuiltIn = sync.OnceValues(func() (screen.Catalog, []error) { return program.Detectors("") })

func builtIn(t testing.TB) screen.Catalog {
	t.Helper()
	detectors, problems := loadBuiltIn()
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return detectors
}

func recordings(t testing.TB) []corpus.Fixture {
	t.Helper()
	paths, err := corpus.Find(".")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d screens: %v", len(paths), err)
	}
	fixtures := make([]corpus.Fixture, len(paths))
	for i, path := range paths {
		if fixtures[i], err = corpus.Read(path); err != nil {
			t.Fatal(err)
		}
	}
	return fixtures
}

func recording(t testing.TB, name string) corpus.Fixture {
	t.Helper()
	folder, file := filepath.Split(name)
	f, err := corpus.Read(filepath.Join(folder, "testdata/screens", file+".screen"))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func read(t testing.TB, f corpus.Fixture) screen.Reading {
	return builtIn(t).ReadAs(f.Label.Program(), f.Screen())
}

func TestRecordedScreens(t *testing.T) {
	for _, f := range recordings(t) {
		if !f.Label.Skipped() {
			for _, m := range f.Compare(builtIn(t)) {
				t.Errorf("%s: %s: got %q, want %q", f.Path, m.Field, m.Got, m.Want)
			}
		} else if r := read(t, f); f.Label.Watch.State == agent.Working && r.State == agent.Idle && !r.Tentative {
			t.Errorf("%s: one frame cannot tell, so it must ask for a second look", f.Path)
		}
	}
}

func TestNoRecordingIsIdleWithoutItsStylesAndTitle(t *testing.T) {
	for _, f := range recordings(t) {
		want := f.Label.Watch.State
		r := builtIn(t).ReadAs(f.Label.Program(), screen.Parse(text.Safe(f.Capture)))
		if (want == agent.Blocked || want == agent.Working) && r.State == agent.Idle && !r.Tentative {
			t.Errorf("%s: plain, it reads as surely idle, but is %s", f.Path, want)
		}
	}
}

// Claude Code's logo moves as it starts, and is drawn in a colour that counts as red.
func TestNoFrameOfALogoIsAnError(t *testing.T) {
	f := recording(t, "claude/fresh-250x60")
	for block := '▀'; block <= '▟'; block++ {
		frame := f
		frame.Capture = strings.Replace(f.Capture, "▝", string(block), 1)
		if got := read(t, frame); got.State != agent.Idle {
			t.Errorf("with %c it is %s: %s", block, got.State, got.Detail)
		}
	}
}

func TestSubjects(t *testing.T) {
	for name, want := range map[string]string{
		"claude/permission-bash":                        "rm -rf dist && mkdir dist",
		"claude/permission-with-draft":                  "rm -rf dist && mkdir dist",
		"claude/permission-edit":                        "cart.js",
		"claude/permission-webfetch":                    "http://127.0.0.1:8787/docs",
		"claude/trust-folder":                           "/home/dev/shop",
		"claude/permission-fetch-v2.0.76-120x40":        "http://127.0.0.1:8787/docs",
		"claude/permission-fetch-v2.1.200-120x40":       "http://127.0.0.1:8787/docs",
		"codex/approval-edit-v0.98.0-120x40":            "~/notes.txt",
		"gemini/approval-command-v0.20.0-70x24":         "touch ../deploy.stamp",
		"cline/permission-80x24":                        "rm -rf dist",
		"codex/approval-command-120x40":                 "touch ../deploy.stamp",
		"codex/approval-edit-120x40":                    "/home/dev/notes.txt",
		"copilot/permission-40x36":                      "rm -rf dist",
		"copilot/trust-80x24":                           "/home/dev/shop",
		"gemini/approval-command-120x40":                "npm test",
		"gemini/approval-edit-120x40":                   "cart.js",
		"opencode/permission-200x50":                    "rm -rf dist",
		"pi/permission-120x40":                          "rm -rf dist",
		"qwen/permission-80x24":                         "rm -rf dist",
		"claude/classic-permission-long-command-100x15": "for name in cart checkout invoice; do\n  mkdir -p ../build/$name && touch ../build/$name/a-stamp-with-a-rather-long-name.txt\ndone\nrm -rf ../build/tmp",
	} {
		if got := read(t, recording(t, name)).Dialog.Subject; got != want {
			t.Errorf("%s: subject %q, want %q", name, got, want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	fingerprint := func(name string, replacements ...string) string {
		f := recording(t, name)
		f.Capture = strings.NewReplacer(replacements...).Replace(text.Safe(f.Capture))
		return read(t, f).Dialog.Fingerprint
	}
	bash := fingerprint("claude/permission-bash")
	for what, other := range map[string]string{
		"another width and history": fingerprint("claude/classic-permission-bash"),
		"the cursor moved":          fingerprint("claude/permission-bash", "❯ 1.", "  1.", "  4. No", "❯ 4. No"),
		"a draft under it":          fingerprint("claude/permission-with-draft"),
	} {
		if other != bash {
			t.Errorf("%s changes the fingerprint", what)
		}
	}
	for what, other := range map[string]string{
		"another command":        fingerprint("claude/permission-bash", "\n rm -rf dist", "\n rm -rf src"),
		"a space in the command": fingerprint("claude/permission-bash", "\n rm -rf dist", "\n rm -rf di st"),
		"another option":         fingerprint("claude/permission-bash", "4. No", "4. Yes, always"),
	} {
		if other == bash {
			t.Errorf("%s keeps the fingerprint", what)
		}
	}
	if fingerprint("claude/permission-edit") == fingerprint("claude/permission-edit", "price * item", "price / item") {
		t.Error("another edit of the same file keeps the fingerprint")
	}
}

// replies says how each program marks the first line of a reply, and indents the rest.
var replies = map[string]struct{ mark, indent string }{
	"claude": {"● ", "  "}, "codex": {"• ", "  "}, "gemini": {"✦ ", "  "}, "qwen": {"  ◆︎ ", "    "},
	"copilot": {" ● ", "   "}, "cline": {" * ", "   "}, "opencode": {"     ", "     "}, "pi": {" ", "   "},
}

// The worst that an agent can print is a piece of some agent's screen.
func TestTextInTheHistoryNeverChangesTheState(t *testing.T) {
	all := recordings(t)
	// A pane that is too short for its dialog shows no history, and a floating dialog lies over it. Added rows
	// would cut a side panel in two.
	targets := slices.DeleteFunc(slices.Clone(all), func(f corpus.Fixture) bool {
		_, known := replies[f.Label.Program()]
		return !known || strings.Contains(f.Path, "panel") || strings.Contains(f.Path, "sidebar") ||
			f.Label.Skipped() || f.Label.Expect.State.TakesNoKeys()
	})
	rapid.Check(t, func(rt *rapid.T) {
		for range 30 {
			target := targets[rapid.IntRange(0, len(targets)-1).Draw(rt, "target")]
			source := strings.Split(strings.TrimRight(text.Safe(all[rapid.IntRange(0, len(all)-1).Draw(rt, "source")].Capture), "\n "), "\n")
			quoted := source[max(len(source)-rapid.IntRange(1, 25).Draw(rt, "lines"), 0):]
			before, changed := read(t, target), withQuote(target, quoted, rapid.Bool().Draw(rt, "in the last reply"))
			if after := read(t, changed); after.State != before.State || after.Screen != before.Screen || after.BoxText != before.BoxText {
				rt.Fatalf("%s: %s %s became %s %s: %+v\n%s", target.Path, before.State, before.Screen, after.State, after.Screen,
					after.Matches, text.Safe(changed.Capture))
			}
		}
	})
}

// withQuote adds lines to the last reply on the screen, or as a reply above all else.
func withQuote(f corpus.Fixture, quoted []string, inLastReply bool) corpus.Fixture {
	reply := replies[f.Label.Program()]
	lines := strings.Split(f.Capture, "\n")
	at, added := 0, []string{reply.mark + "It looks like this:"}
	for i, l := range slices.Backward(lines) {
		if plain := text.Safe(l); inLastReply && strings.TrimSpace(reply.mark) != "" && strings.HasPrefix(plain, reply.mark) &&
			!strings.Contains(plain, "esc to") && !strings.Contains(plain, "Error") {
			at, added = i+1, nil
			break
		}
	}
	for _, l := range quoted {
		added = append(added, text.Fit(reply.indent+l, f.Label.Pane.Cols-2))
	}
	if at == 0 {
		added = append(added, "", reply.mark+"That is all.", "")
	}
	f.Capture = strings.Join(slices.Insert(lines, at, added...), "\n")
	return f
}

func TestNoInputPanics(t *testing.T) {
	all, detectors := recordings(t), builtIn(t)
	junk := rapid.SampledFrom([]string{"", "\n", "\x1b[", "\x1b[38;5", "\x1b[48;2;1;2;3m", "\x1b]8;;", "\xff", "─", "│", "❯ 1. ", "漢", "\u0301", "\t", "? ", "  "})
	rapid.Check(t, func(rt *rapid.T) {
		capture := all[rapid.IntRange(0, len(all)-1).Draw(rt, "screen")].Capture
		for range rapid.IntRange(1, 8).Draw(rt, "edits") {
			start := len(capture) - rapid.IntRange(0, len(capture)).Draw(rt, "from the end")
			end := min(start+rapid.IntRange(0, 200).Draw(rt, "length"), len(capture))
			capture = capture[:start] + junk.Draw(rt, "junk") + capture[end:]
		}
		readEveryWay(rt, detectors, capture)
	})
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"claude/question-multi", "codex/question-120x40", "opencode/permission-80x24", "cline/menu-120x40", "pi/permission-120x40"} {
		f.Add(recording(f, name).Capture)
	}
	f.Add("│ ❯ 1. \n│ 2) 漢\x1b[7m\n↑/↓ ?")
	f.Fuzz(func(t *testing.T, capture string) { readEveryWay(t, builtIn(t), capture) })
}

func readEveryWay(t interface{ Fatalf(string, ...any) }, detectors screen.Catalog, capture string) {
	s := screen.Parse(capture)
	readings := []screen.Reading{detectors.Read(s)}
	for _, d := range detectors {
		if d.Info().Extends != screen.Generic {
			readings = append(readings, d.Read(s))
		}
	}
	for _, r := range readings {
		if !slices.Contains(agent.States, r.State) || !slices.Contains(agent.Screens, r.Screen) || strings.Contains(r.Detail+r.BoxText, "\x1b") {
			t.Fatalf("got %+v", r)
		}
	}
}

// BenchmarkRead reads every recorded 120x40 screen in turn: as `status` does, with the program known, and as `detect`
// does, finding it from the screen and the title.
func BenchmarkRead(b *testing.B) {
	fixtures := slices.DeleteFunc(recordings(b), func(f corpus.Fixture) bool {
		return f.Label.Pane != corpus.Size{Cols: 120, Rows: 40}
	})
	detectors := builtIn(b)
	b.Run("known", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			f := &fixtures[i%len(fixtures)]
			detectors.ReadAs(f.Label.Program(), f.Screen())
		}
	})
	b.Run("identified", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			detectors.Read(fixtures[i%len(fixtures)].Screen())
		}
	})
}

func BenchmarkLoadDetectors(b *testing.B) {
	for b.Loop() {
		program.Detectors("")
	}
}
