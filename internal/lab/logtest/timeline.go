package logtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
)

// WriteAt puts a file at path, with the folders that lead to it.
func WriteAt(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Data gives a file from the package's testdata/transcripts folder.
func Data(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "transcripts", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Open recognises a file as being of the format, and gives its newest session.
func Open(t testing.TB, format *transcript.Format, path string) transcript.Log {
	t.Helper()
	logs, err := transcript.Formats{format}.Identify(path)
	if err != nil {
		t.Fatal(err)
	}
	return logs[0]
}

// Collect reads a whole log.
func Collect(t testing.TB, log transcript.Log) Collected {
	t.Helper()
	session, err := collect(t.Context(), log)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

// ReadText reads a log with this content, from a file whose name gives nothing away.
func ReadText(t testing.TB, format *transcript.Format, content string) Collected {
	t.Helper()
	return Collect(t, Open(t, format, WriteAt(t, filepath.Join(t.TempDir(), "log"), content)))
}

// Expect compares a session with the lines that Describe should give for it. Their indentation does not count.
func Expect(t testing.TB, session Collected, want string) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if got := Describe(session); !slices.Equal(got, lines) {
		t.Errorf("got:\n%s\n\nwant:\n%s", strings.Join(got, "\n"), strings.Join(lines, "\n"))
	}
}

// Describe gives a line for each step, then for each note, then the totals. Paths are relative to the session's
// folder, and long text is cut.
func Describe(session Collected) []string {
	var lines []string
	for _, step := range session.Steps {
		lines = append(lines, describeStep(step, session.Session.Dir))
	}
	for _, note := range session.Notes {
		lines = append(lines, describeNote(note))
	}
	usage := session.Usage()
	return append(lines, fmt.Sprintf("%d responses: %d in, %d out, %d cache read, %d cache write; %d skipped",
		len(session.Responses), usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite, session.Skipped))
}

func describeStep(step *agent.Step, dir string) string {
	line := fmt.Sprintf("%s%s %s", inThread(step.Thread), step.Kind, step.Outcome)
	add := func(label, value string) {
		if value != "" {
			line += fmt.Sprintf(" %s=%.40q", label, value)
		}
	}
	var paths []string
	for _, path := range step.Paths {
		if dir != "" {
			path = strings.TrimPrefix(path, dir+"/")
		}
		paths = append(paths, path)
	}
	add("command", step.Command)
	add("paths", strings.Join(paths, " "))
	add("range", step.Range)
	add("url", step.URL)
	add("query", step.Query)
	add("skill", step.Skill)
	add("replaced", step.Replaced)
	add("written", step.Written)
	add("output", step.Output)
	if step.ExitCode != nil {
		line += fmt.Sprintf(" exit=%d", *step.ExitCode)
	}
	if step.Polls {
		line += " polls"
	}
	return line
}

func describeNote(note agent.Entry) string {
	switch note := note.(type) {
	case agent.Prompt:
		return fmt.Sprintf("%sprompt %.40q", inThread(note.Thread), note.Text)
	case agent.Reply:
		return fmt.Sprintf("%sreply %.40q", inThread(note.Thread), note.Text)
	case agent.APIError:
		return fmt.Sprintf("%sAPI error %d %.40q", inThread(note.Thread), note.Status, note.Message)
	case agent.Compaction:
		return inThread(note.Thread) + "compaction"
	case agent.TurnStart:
		return "turn start"
	case agent.TurnEnd:
		if note.Interrupted {
			return inThread(note.Thread) + "interrupted"
		}
		return inThread(note.Thread) + "turn end"
	}
	return fmt.Sprintf("%T", note)
}

func inThread(thread string) string {
	if thread == "" {
		return ""
	}
	return fmt.Sprintf("[%.15s] ", thread)
}

// Finds puts files with this content under a scratch home and checks which of them the format lists. In the
// environment, $HOME stands for that folder. A wanted path that is a subagent's log is written with a leading "+".
func Finds(t *testing.T, format *transcript.Format, content string, environment map[string]string, wanted, unwanted []string) {
	t.Helper()
	home := t.TempDir()
	for _, name := range slices.Concat(wanted, unwanted) {
		WriteAt(t, filepath.Join(home, strings.TrimPrefix(name, "+")), content)
	}
	var found []string
	for _, log := range Find(t, format, home, environment) {
		name := strings.TrimPrefix(log.Path, home+"/")
		if log.Subagent {
			name = "+" + name
		}
		found = append(found, name)
	}
	if found = slices.Compact(slices.Sorted(slices.Values(found))); !slices.Equal(found, slices.Sorted(slices.Values(wanted))) {
		t.Errorf("found %q, want %q", found, wanted)
	}
}

// Find lists a format's logs under a home folder, newest first. In the environment, $HOME stands for that folder.
func Find(t *testing.T, format *transcript.Format, home string, environment map[string]string) []transcript.Log {
	t.Helper()
	getenv := func(name string) string { return strings.ReplaceAll(environment[name], "$HOME", home) }
	logs, problems := transcript.Formats{format}.Find(transcript.Places{Home: home, Getenv: getenv})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return logs
}
