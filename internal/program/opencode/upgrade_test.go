package opencode

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

// The columns that are read, as in 2.2.5.
const schema2 = `
	CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, directory text, title text, version text,
		time_created integer, time_updated integer);
	CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer,
		time_updated integer, data text);
	CREATE TABLE session_part (message_id text, ordinal integer, data text);`

const (
	addSession2 = "INSERT INTO session_v2 VALUES (?, NULL, '/shop', NULL, '2.2.5', 1000, 1000)"
	putRecord   = "REPLACE INTO session_message VALUES (?1, 's', ?2, ?3, ?3, ?3, ?4)"
)

// responsesIn gives the usage of every session under a home, by the id of each response.
func responsesIn(t *testing.T, home string) (byID map[string]agent.Usage, total agent.Usage) {
	t.Helper()
	byID = map[string]agent.Usage{}
	for _, log := range logtest.Find(t, Database, home, nil) {
		for _, entry := range logtest.Entries(t, transcript.NewReader(log, transcript.UsageOnly)) {
			if response, ok := entry.(agent.Response); ok {
				byID[response.ID], total = response.Usage, total.Plus(response.Usage)
			}
		}
		if unread, err := transcript.Examine(t.Context(), log); unread != nil || err != nil {
			t.Errorf("a healthy session gives %v, %v", unread, err)
		}
	}
	return byID, total
}

func sessionEndingIn(t *testing.T, home, id string) transcript.Log {
	t.Helper()
	logs := logtest.Find(t, Database, home, nil)
	return logs[slices.IndexFunc(logs, func(log transcript.Log) bool { return strings.HasSuffix(log.Session, id) })]
}

// The totals are the model server's, less one request for a title in each version.
func TestUpgradeCountsEachResponseOnce(t *testing.T) {
	home := t.TempDir()
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema+logtest.Data(t, "version1.sql"))
	before, total := responsesIn(t, home)
	if want := (agent.Usage{Input: 28401, Output: 737, CacheRead: 23600}); total != want {
		t.Errorf("before the upgrade: got %+v, want %+v", total, want)
	}
	writer.Exec(schema2 + logtest.Data(t, "version2.sql"))
	after, total := responsesIn(t, home)
	if want := (agent.Usage{Input: 104405, Output: 3075, CacheRead: 99800}); total != want {
		t.Errorf("after the upgrade: got %+v, want %+v", total, want)
	}
	for id, usage := range before {
		if after[id] != usage {
			t.Errorf("%s was stored as %+v, and is now %+v", id, usage, after[id])
		}
	}
	if logs := logtest.Find(t, Database, home, nil); len(logs) != 7 {
		t.Errorf("got %d sessions, want 7", len(logs))
	}
	logtest.Expect(t, logtest.Collect(t, sessionEndingIn(t, home, "IhlH")), `
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\ntest.js\n" exit=0
		read ok command="cat cart.js" paths="cart.js" output="exports.total = (lines) => lines.reduce(" exit=0
		command ok command="node test.js" output="1 test ok\n" exit=0
		subagent ok query="Check" output="<task id=\"ses_d36540bedffe68icIZAGhM4s23"
		command refused command="rm -rf dist" output="The user rejected permission to use this"
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\nnotes.txt\nte" exit=0
		read ok command="cat cart.js" paths="cart.js" output="exports.total = (lines) => lines.reduce(" exit=0
		command ok command="node test.js" output="1 test ok\n" exit=0
		prompt "Run the tests [healthy]"
		reply "I will look around first."
		reply "All tests pass."
		turn end
		prompt "Delegate [sub]"
		reply "The helper is done."
		turn end
		prompt "Go [stream]"
		reply "The cart keeps one line for each product"
		interrupted
		prompt "Go [error]"
		API error 400 "The request could not be processed."
		compaction
		prompt "Remove [permission]"
		reply "I will remove the old output."
		interrupted
		prompt "Run again [healthy]"
		reply "I will look around first."
		reply "All tests pass."
		turn end
		12 responses: 24401 in, 687 out, 23600 cache read, 0 cache write; 0 skipped`)
}

func TestFreshInstallOfVersion2(t *testing.T) {
	home := t.TempDir()
	logtest.NewWriter(t, filepath.Join(home, databasePath), schema2+logtest.Data(t, "version2.sql"))
	log := sessionEndingIn(t, home, "3V9M")
	session := logtest.Collect(t, log)
	logtest.Expect(t, session, `
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\ntest.js\n" exit=0
		read ok command="cat cart.js" paths="cart.js" output="exports.total = (lines) => lines.reduce(" exit=0
		command ok command="node test.js" output="1 test ok\n" exit=0
		read ok paths="cart.js" range="offset 1 limit 5" output="Read file cart.js, lines 1-1\n1: exports."
		edit ok paths="notes.txt" written="a note" output="Created file successfully: notes.txt"
		edit failed paths="cart.js" replaced="l.cents" written="l.price" output="Unable to edit cart.js"
		read failed paths="missing.js" output="File not found: missing.js"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist" exit=1
		command failed command="sleep 5" output="(no output)\n\nCommand exceeded timeout of"
		command ok command="sleep 2; false" output="Command moved to the background (shell I"
		other ok output="1"
		skill failed skill="nope" output="Unable to load skill nope"
		subagent ok query="Check" output="<subagent sessionID=\"ses_d36525282ffe2NH"
		command cancelled command="node build.js 12000" output="Tool execution interrupted"
		subagent ok query="Build" output="The subagent is working in the backgroun"
		prompt "Run the tests [healthy]"
		reply "I will look around first."
		reply "All tests pass."
		turn end
		prompt "Look [tour]"
		reply "Tour over."
		turn end
		turn start
		reply "Shop cart work"
		turn end
		prompt "Delegate [sub]"
		reply "The helper is done."
		turn end
		prompt "Go [stream]"
		reply "The cart keeps one line for each product"
		interrupted
		prompt "Go [wait]"
		interrupted
		prompt "Go [tool]"
		interrupted
		prompt "Go [error]"
		API error 400 "The request could not be processed."
		prompt "Go [ratelimit]"
		interrupted
		prompt "Remove [permission]"
		prompt "Later [bgsub]"
		reply "The helper runs."
		turn end
		turn start
		reply "Shop cart work"
		turn end
		21 responses: 39502 in, 1494 out, 52600 cache read, 0 cache write; 0 skipped`)
	if got := session.Responses[0].LoggedUSD; got != 0.0085 {
		t.Errorf("the logged cost is %v", got)
	}
	subagents := log.Subagents()
	if len(subagents) != 2 {
		t.Fatalf("the subagents are %+v", subagents)
	}
	logtest.WantPrompts(t, logtest.Collect(t, sessionEndingIn(t, home, "G6ks")), "Check it [healthy]")
	logtest.WantSteps(t, logtest.Collect(t, sessionEndingIn(t, home, "5F4m")),
		"subagent Build ok", "command rm -rf dist refused", "other  refused")
}

func TestExportOfVersion2(t *testing.T) {
	content := logtest.Data(t, "export2.json")
	logtest.Conform(t, Export, content)
	session := logtest.ReadText(t, Export, content)
	if session.Session.Dir != "/home/dev/shop" || len(session.Steps) != 9 {
		t.Errorf("got %+v, %q", session.Session, logtest.Describe(session))
	}
}

func TestFollowingVersion2(t *testing.T) {
	home := t.TempDir()
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema2)
	writer.Exec(addSession2, "s")
	log := logtest.Find(t, Database, home, nil)[0]
	reader := transcript.NewReader(log, transcript.Steps)
	const said, call = `{"type":"text","text":"I will build."},`, `{"type":"tool","id":"c","name":"shell","state":`
	var got []agent.Entry
	for _, content := range []string{
		`{"type":"text","text":"I wi"}]}`,
		said + call + `{"status":"streaming","input":"{\"comm"}}]}`,
		said + call + `{"status":"running","input":{"command":"make"}}}]}`,
		said + call + `{"status":"completed","input":{"command":"make"},"metadata":{"exit":2}}}]}`,
	} {
		writer.Exec(putRecord, "m", "assistant", 2000, `{"time":{"created":2000},"content":[`+content)
		got = append(got, logtest.Entries(t, reader)...)
	}
	want := logtest.Entries(t, transcript.NewReader(log, transcript.Steps))
	if len(want) != 4 || !reflect.DeepEqual(got, want) {
		t.Errorf("followed: %+v\nread whole: %+v", got, want)
	}
	if last := logtest.Find(t, Database, home, nil)[0]; !last.Modified.After(log.Modified) {
		t.Errorf("the session changed, but is still listed as %+v", last)
	}
}

func TestBothVersionsInOneSession(t *testing.T) {
	home := t.TempDir()
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema+schema2)
	writer.Exec(addSession, "s", nil)
	writer.Exec(addSession2, "s")
	writer.Exec(putMessage, "old", 2000, 2000, `{"role":"user","time":{"created":2000}}`)
	writer.Exec(putPart, "p1", "old", `{"type":"text","text":"First"}`)
	writer.Exec(putRecord, "old", "user", 2000, `{"time":{"created":2000},"text":"First"}`)
	writer.Exec(putRecord, "new", "assistant", 3000, `{"time":{"created":3000,"completed":3001},"content":[],
		"finish":"stop","tokens":{"input":10,"output":5,"reasoning":3}}`)
	writer.Exec("INSERT INTO session_part VALUES ('new', 1, ?), ('new', 0, ?)",
		`{"type":"text","text":"b"}`, `{"type":"text","text":"a"}`)
	writer.Exec(putMessage, "back", 4000, 4000, `{"role":"user","time":{"created":4000}}`)
	writer.Exec(putPart, "p2", "back", `{"type":"text","text":"Back in version 1"}`)
	logtest.Expect(t, logtest.Collect(t, logtest.Find(t, Database, home, nil)[0]), `
		prompt "First"
		reply "a"
		reply "b"
		turn end
		prompt "Back in version 1"
		1 responses: 10 in, 8 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestUnknownTablesAreReported(t *testing.T) {
	const usage = `CREATE TABLE exchange (data text); INSERT INTO exchange VALUES ('{"tokens":{"output":5}}');`
	filled := func(table, column string) string {
		return fmt.Sprintf("CREATE TABLE %s (%s); INSERT INTO %[1]s VALUES ('{}');", table, column)
	}
	renamed := strings.Replace(schema2, "seq integer", "place integer", 1) + filled("migration", "id")
	for name, c := range map[string]struct {
		tables, cause string
		sessions      int
	}{
		"only new tables":       {usage, "none of the tables", 0},
		"a renamed column":      {renamed, "none of the tables", 0},
		"usage beside the old":  {schema2 + usage, "unknown tables: exchange", 1},
		"a successor":           {schema2 + filled("session_v3", "id"), "unknown tables: session_v3", 1},
		"an empty successor":    {schema2 + "CREATE TABLE session_v3 (id);", "", 1},
		"a table of other kind": {schema2 + filled("session_inbox", "payload"), "", 1},
		"just created":          {"CREATE TABLE migration (id);", "", 0},
	} {
		home := t.TempDir()
		writer := logtest.NewWriter(t, filepath.Join(home, databasePath), c.tables)
		if c.sessions > 0 {
			writer.Exec(addSession2, "s")
		}
		places := transcript.Places{Home: home, Getenv: func(string) string { return "" }}
		logs, problems := transcript.Formats{Database}.Find(places)
		unread, _ := errors.AsType[*transcript.FormatError](errors.Join(problems...))
		named := unread != nil && unread.Program == "opencode" && strings.Contains(unread.Cause, c.cause)
		if len(logs) != c.sessions || c.cause == "" && len(problems) > 0 || c.cause != "" && !named {
			t.Errorf("%s: got %d sessions and %v", name, len(logs), problems)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("assistant", `{"content":[{"type":"tool","name":"shell","state":{"status":"error","input":{}}}]}`)
	f.Add("idle", `{"error":`)
	f.Fuzz(func(t *testing.T, kind, data string) {
		path := filepath.Join(t.TempDir(), "db")
		writer := logtest.NewWriter(t, path, schema2)
		writer.Exec(addSession2, "s")
		writer.Exec(putRecord, "m", kind, 1, data)
		logtest.Sound(t, logtest.Open(t, Database, path))
	})
}
