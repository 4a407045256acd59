package aider

import (
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

func TestSession(t *testing.T) {
	content := logtest.Data(t, "history.md")
	logtest.Conform(t, Transcript, content)
	session := logtest.ReadText(t, Transcript, content)
	logtest.Expect(t, session, `
		edit failed paths="test.js" replaced="missing" written="found" output="## SearchReplaceNoExactMatch: This SEARC"
		edit ok paths="cart.js" replaced="sum += item.price;" written="sum += item.price * item.qty;"
		command failed command="eslint cart.js" output="cart.js:3 missing semicolon"
		command refused command="rm -rf dist"
		command ok command="node build.js"
		command failed command="npm test"
		edit ok paths="notes.txt" written="a note"
		read ok paths="README.md"
		prompt "Fix the cart\nand its test"
		reply "The total ignores quantities.\n\n#### A he"
		reply "notes.txt\n`+"```"+`\na note\n`+"```"+`"
		prompt "/ask Why?"
		API error 401 "litellm.AuthenticationError: Error code:"
		2 responses: 3400 in, 272 out, 8000 cache read, 1500 cache write; 0 skipped`)
	if first := session.Responses[0]; first.Model != "claude-sonnet-4-5" || first.Time.Hour() != 9 || first.ID != session.Steps[0].ResponseID {
		t.Errorf("the first response is %+v", first)
	}
}

func TestFollowingAGrowingHistory(t *testing.T) {
	content := logtest.Data(t, "history.md")
	var stages []string
	for _, next := range []string{"#### Fix", "The total", "> Tokens: 12k", "> rm -rf", "> Tokens: 900", "#### /ask"} {
		before, _, _ := strings.Cut(content, next)
		stages = append(stages, before)
	}
	logtest.Follow(t, Transcript, append(stages, content))
}

const trimmed = `# aider chat started at 2026-12-25 10:00:00

> Model: gpt-5 with udiff edit format

#### Rename it

` + "```diff\n--- a.go\n+++ a.go\n@@ ... @@\n-old\n+new\n```" + `

> Tokens: 1,200 sent, 30 received.
> Applied edit to a.go

#### Again
> ^C again to exit
`

func TestUnifiedDiffInAFileWithoutHardBreaks(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Transcript, trimmed), `
		edit ok paths="a.go" replaced="old" written="new"
		prompt "Rename it"
		reply "`+"```"+`diff\n--- a.go\n+++ a.go\n@@ ... @@\n-old"
		prompt "Again"
		interrupted
		1 responses: 1200 in, 30 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestSessionsOfOneFileAreApart(t *testing.T) {
	project := t.TempDir()
	logtest.WriteAt(t, filepath.Join(project, ".git", "HEAD"), "ref: refs/heads/main")
	logtest.WriteAt(t, filepath.Join(project, historyName), logtest.Data(t, "history.md")+trimmed+trimmed)
	places := transcript.Places{Home: t.TempDir(), Getenv: func(string) string { return "" }, Projects: []string{filepath.Join(project, "src")}}
	logs, problems := transcript.Formats{Transcript}.Find(places)
	if len(logs) != 3 || len(problems) > 0 || logs[0].Session != "2026-12-25T10:00:00.2" && logs[1].Session != "2026-12-25T10:00:00.2" {
		t.Fatalf("found %+v, %v", logs, problems)
	}
	responses := map[string]bool{}
	for _, log := range logs {
		for _, response := range logtest.Collect(t, log).Responses {
			if responses[response.ID] {
				t.Errorf("%s is told twice", response.ID)
			}
			responses[response.ID] = true
		}
	}
	if len(responses) != 4 {
		t.Errorf("the responses are %v", responses)
	}
}

func TestSessionIsFoundAfterTheFileWasEdited(t *testing.T) {
	earlier := logtest.Data(t, "history.md")
	log := logtest.Open(t, Transcript, logtest.Write(t, earlier+trimmed))
	if log.Offset != int64(len(earlier)) {
		t.Fatalf("the latest session is %+v, want it at %d", log, len(earlier))
	}
	for _, content := range []string{trimmed, earlier + earlier + trimmed} {
		logtest.WriteAt(t, log.Path, content)
		logtest.WantPrompts(t, logtest.Collect(t, log), "Rename it", "Again")
	}
}

func TestFind(t *testing.T) {
	logtest.Finds(t, Transcript, trimmed, map[string]string{"AIDER_CHAT_HISTORY_FILE": "~/chat.md"},
		[]string{historyName, "chat.md"}, []string{"other.md"})
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, logtest.Data(f, "history.md"), trimmed)
}
