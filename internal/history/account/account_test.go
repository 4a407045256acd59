package account

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

const (
	claudeLog = `{"type":"user","sessionId":"ID","cwd":"/shop","message":{"content":"ID"}}` + "\n"
	codexLog  = `{"type":"session_meta","payload":{"id":"ID"}}` + "\n"
	geminiLog = `{"sessionId":"ID","projectHash":"h"}` + "\n"
	qwenLog   = `{"sessionId":"ID","type":"user","message":{"parts":[]}}` + "\n"
	piLog     = `{"type":"session","id":"ID","cwd":"/shop"}` + "\n"
)

type world struct {
	*testing.T
	Finder
	environment map[string]string
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, environment: map[string]string{}}
	w.Places = transcript.Places{Home: t.TempDir(), Getenv: func(name string) string { return w.environment[name] }}
	w.StateDir = t.TempDir()
	return w
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Places.Home, name)
}

// write makes a file that is some hours old, with its own name for an id.
func (w *world) write(name, content string, hoursOld int) {
	path := logtest.WriteAt(w, w.path(name), strings.ReplaceAll(content, "ID", filepath.Base(name)))
	at := time.Now().Add(-time.Duration(hoursOld) * time.Hour).Truncate(time.Hour)
	if err := os.Chtimes(path, at, at); err != nil {
		w.Fatal(err)
	}
}

func (w *world) link(name, target string) {
	if err := os.Symlink(w.path(target), w.path(name)); err != nil {
		w.Fatal(err)
	}
}

func (w *world) short(path string) string { return strings.TrimPrefix(path, w.Places.Home+"/") }

func (w *world) wantLogs(want ...string) {
	w.Helper()
	logs, problems := w.Logs()
	var got []string
	for _, log := range logs {
		got = append(got, log.Format.Program+" "+w.short(log.Path))
	}
	if slices.Sort(got); len(problems) > 0 || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		w.Errorf("got %q and %v\nwant %q", got, problems, want)
	}
}

// wantFolders takes, by folder, a word of the reason why it is unused.
func (w *world) wantFolders(program string, want map[string]string) {
	w.Helper()
	got := map[string]string{}
	for _, folder := range w.Folders()[program] {
		got[w.short(folder.Dir)] = folder.Unused
	}
	fits := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
	if !maps.EqualFunc(got, want, fits) {
		w.Errorf("got %q, want %q", got, want)
	}
}

func TestAccountsAreFoundByWhatTheyHold(t *testing.T) {
	w := newWorld(t)
	var want []string
	for path, content := range map[string]string{
		"claude .claude/projects/p/a.jsonl":                         claudeLog,
		"claude .claude-work/projects/p/b.jsonl":                    claudeLog,
		"claude .acme/projects/p/c.jsonl":                           claudeLog,
		"claude work/.claude/projects/p/d.jsonl":                    claudeLog,
		"claude .config/claude-client/projects/p/e.jsonl":           claudeLog,
		"claude .switcher/instances/team/projects/p/f.jsonl":        claudeLog,
		"claude .claude-accounts/two/projects/p/g.jsonl":            claudeLog,
		"codex .codex_work/sessions/2026/12/30/rollout-a.jsonl":     codexLog,
		"gemini .gemini-work/.gemini/tmp/p/chats/session-a.jsonl":   geminiLog,
		"gemini .gemini.personal/tmp/p/chats/session-b.jsonl":       geminiLog,
		"qwen .qwen2/projects/p/chats/a.jsonl":                      qwenLog,
		"pi .pi-work/agent/sessions/p/a.jsonl":                      piLog,
		"copilot .copilot-work/session-state/a/events.jsonl":        `{"type":"session.start","data":{}}`,
		"cline .cline-work/data/sessions/a/a.messages.json":         `{"version":1,"updated_at":"now","messages":[]}`,
		"openclaw .openclaw-work/agents/main/sessions/a.jsonl":      piLog,
		"none .codebuddy/projects/p/a.jsonl":                        claudeLog,
		"none .code/sessions/2026/12/30/rollout-b.jsonl":            codexLog,
		"none work/projects/shop/data.jsonl":                        `{"price":1}`,
		"none src/projects/parser/testdata/sample.jsonl":            claudeLog,
		"none src/projects/parser/.git/HEAD":                        "",
		"none .claude/projects/p/a/tool-results/projects/p/x.jsonz": claudeLog,
	} {
		program, name, _ := strings.Cut(path, " ")
		if w.write(name, content, 1); program != "none" {
			want = append(want, path)
		}
	}
	w.wantLogs(want...)
}

func TestCopiesAndLinksCountOnceAndGetNoHooks(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/projects/p/a.jsonl", claudeLog+claudeLog, 1)
	w.write(".claude.bak/projects/p/a.jsonl", claudeLog, 9)
	w.write(".claude.bak/projects/p/deleted.jsonl", claudeLog, 20)
	w.write(".claude-20261201/projects/p/a.jsonl", claudeLog, 9)
	w.write(".claude2/projects/p/a.jsonl", claudeLog, 9)
	w.write(".claude2/projects/p/deleted.jsonl", claudeLog, 20)
	w.write(".claude-work/projects/p/a.jsonl", claudeLog, 9)
	w.write(".claude-work/projects/p/own.jsonl", claudeLog, 2)
	w.write(".claude-job/projects/p/a.jsonl", claudeLog, 9)
	w.write(".claude-job/projects/p/own.jsonl", claudeLog, 2)
	w.write(".claude-fresh/.claude.json", "{}", 1)
	w.write(".claude-shared/settings.json", "{}", 1)
	w.link(".claude-shared/projects", ".claude/projects")
	w.link(".claude-link", ".claude")
	w.write("exported/projects/p/theirs.jsonl", claudeLog, 1)
	w.write(".claude-mem/settings.json", "{}", 1)
	w.write("shop/.claude/settings.json", "{}", 1)
	w.write("shop/.gemini/settings.json", "{}", 1)
	w.wantLogs("claude .claude/projects/p/a.jsonl", "claude .claude2/projects/p/deleted.jsonl",
		"claude .claude-job/projects/p/own.jsonl", "claude exported/projects/p/theirs.jsonl")
	w.wantFolders("claude", map[string]string{
		".claude.bak": "backup", ".claude-20261201": "backup", ".claude2": "copy", ".claude-work": "copy",
		".claude-job": "", ".claude-fresh": "", ".claude-shared": "", "exported": "no settings",
	})
	w.wantFolders("gemini", nil)
}

func TestLogsThatOnlyShareANameAreBothRead(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/projects/p/a.jsonl", claudeLog, 1)
	w.write(".claude-work/projects/p/a.jsonl", strings.Replace(claudeLog, "shop", "cart", 1), 1)
	w.wantLogs("claude .claude/projects/p/a.jsonl", "claude .claude-work/projects/p/a.jsonl")
}

func TestARunningAgentsFolderIsRemembered(t *testing.T) {
	w, elsewhere := newWorld(t), t.TempDir()
	w.write(elsewhere+"/old/projects/p/a.jsonl", claudeLog, 1)
	w.write(elsewhere+"/other/.claude/projects/p/b.jsonl", claudeLog, 1)
	w.wantLogs()
	for _, environment := range []map[string]string{
		{"HOME": w.Places.Home, "CLAUDE_CONFIG_DIR": "old"},
		{"HOME": elsewhere + "/other"},
	} {
		getenv := func(name string) string { return environment[name] }
		w.Running = append(w.Running, Agent{Program: "claude", Dir: elsewhere, Getenv: getenv})
	}
	w.ReadOnly = true
	w.wantFolders("claude", map[string]string{elsewhere + "/old": ""})
	if exists(w.memoryFile()) {
		t.Error("a search that may not write has written")
	}
	w.ReadOnly = false
	w.wantLogs("claude " + elsewhere + "/old/projects/p/a.jsonl")
	w.Running = nil
	w.wantLogs("claude " + elsewhere + "/old/projects/p/a.jsonl")
}

func TestOurOwnVariableHidesNoOtherAccount(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/projects/p/a.jsonl", claudeLog, 1)
	w.write(".claude-work/projects/p/b.jsonl", claudeLog, 1)
	w.environment["CLAUDE_CONFIG_DIR"] = w.path(".claude-work")
	w.wantLogs("claude .claude/projects/p/a.jsonl", "claude .claude-work/projects/p/b.jsonl")
	w.wantFolders("claude", map[string]string{".claude": ""})
}

func TestTheHistoryGoesBackToAFolderThatItHasRead(t *testing.T) {
	w, folder := newWorld(t), t.TempDir()+"/projects/acme/login"
	w.write(folder+"/projects/p/new.jsonl", claudeLog, 1)
	db, err := store.Open(t.Context(), w.StateDir)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	state := &store.LogState{Key: folder + "/projects/p/deleted.jsonl", Cursor: []byte("{}")}
	readings := []store.Reading{{Session: store.Session{Program: "claude"}, State: state}}
	if err := db.SaveUsage(t.Context(), readings); err != nil {
		t.Fatal(err)
	}
	if w.Finder, err = w.WithHistory(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	w.wantLogs("claude " + folder + "/projects/p/new.jsonl")
}
