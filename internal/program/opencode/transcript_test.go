package opencode

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// The columns that are read, as in 1.19.5.
const schema = `
	CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, version text, time_created integer, time_updated integer);
	CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
	CREATE TABLE part (id text PRIMARY KEY, message_id text, data text);`

const (
	databasePath = ".local/share/opencode/opencode.db"
	addSession   = "INSERT INTO session VALUES (?, ?, '/shop', '', '', 1000, 1000)"
	putMessage   = "REPLACE INTO message VALUES (?, 's', ?, ?, ?)"
	putPart      = "REPLACE INTO part VALUES (?, ?, ?)"
)

func TestRecordedExport(t *testing.T) {
	content := logtest.Data(t, "export.json")
	logtest.Conform(t, Export, content)
	logtest.Expect(t, logtest.ReadText(t, Export, content), `
		read ok paths="cart.js" output="<path>/home/dev/shop/cart.js</path>\n<typ"
		edit ok paths="notes.txt" written="a note" output="Wrote file successfully."
		edit ok paths="cart.js" replaced="l.cents" written="l.price" output="Edit applied successfully."
		search failed query="total" output="ripgrep execution failed"
		read failed paths="missing.js" output="File not found: /home/dev/shop/missing.j"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist\n" exit=1
		subagent ok query="Check the tests" output="<task id=\"ses_d543ac329ffes9Xj5aZqgMi1gD"
		command refused command="rm -rf dist" output="The user rejected permission to use this"
		prompt "\"Look around [tour]\""
		interrupted
		8 responses: 13800 in, 680 out, 26600 cache read, 0 cache write; 0 skipped`)
}

func TestEveryStoreReadsTheSame(t *testing.T) {
	export, home := rawjson.Value(logtest.Data(t, "export.json")), t.TempDir()
	want := logtest.ReadText(t, Export, string(export))
	session := want.Session
	store := func(kind, owner string, value rawjson.Value) {
		name := value.Get("id").String() + ".json"
		logtest.WriteAt(t, filepath.Join(home, ".local/share/opencode/storage", kind, owner, name), string(value))
	}
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema)
	store("session", "project", export.Get("info"))
	for message := range export.Get("messages").Items() {
		info := message.Get("info")
		id := info.Get("id").String()
		store("message", session.ID, info)
		writer.Exec("INSERT INTO message VALUES (?, ?, ?, 1, ?)", id, session.ID, info.Get("time", "created").Int(), string(info))
		for part := range message.Get("parts").Items() {
			store("part", id, part)
			writer.Exec(putPart, part.Get("id").String(), id, string(part))
		}
	}
	stored := logtest.Find(t, Storage, home, nil)[0]
	writer.Exec("INSERT INTO session VALUES (?, NULL, ?, ?, ?, 1, 1)", session.ID, session.Dir, session.Title, session.Version)
	for _, log := range []transcript.Log{logtest.Open(t, Storage, stored.Path), logtest.Find(t, Database, home, nil)[0]} {
		if got := logtest.Collect(t, log); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", log.Path, logtest.Describe(got), logtest.Describe(want))
		}
	}
	if moved := logtest.Find(t, Storage, home, nil); len(moved) > 0 {
		t.Errorf("a session that is in the database is also listed as %+v", moved)
	}
}

func TestFollowingALiveDatabase(t *testing.T) {
	home := t.TempDir()
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema)
	writer.Exec(addSession, "s", nil)
	first := logtest.Find(t, Database, home, nil)[0]
	reader := transcript.NewReader(first, transcript.Steps)
	var got []agent.Entry
	writer.Exec(putMessage, "m", 2000, 2000, `{"role":"assistant","time":{"created":2000},"tokens":{"input":0}}`)
	for _, change := range [][2]string{
		{"p1", `{"type":"text","text":"I wi","time":{"start":2001}}`},
		{"p1", `{"type":"text","text":"I will build.","time":{"start":2001,"end":2002}}`},
		{"p2", `{"type":"tool","tool":"bash","callID":"c","state":{"status":"pending","input":{}}}`},
		{"p2", `{"type":"tool","tool":"bash","callID":"c","state":{"status":"running","input":{"command":"make"}}}`},
		{"p2", `{"type":"tool","tool":"bash","callID":"c","state":{"status":"completed","input":{"command":"make"},"metadata":{"exit":2}}}`},
		{"p3", `{"type":"step-finish","tokens":{"input":10,"output":1}}`},
	} {
		writer.Exec(putPart, change[0], "m", change[1])
		got = append(got, logtest.Entries(t, reader)...)
	}
	if want := logtest.Entries(t, transcript.NewReader(first, transcript.Steps)); len(want) != 5 || !reflect.DeepEqual(got, want) {
		t.Errorf("followed: %+v\nread whole: %+v", got, want)
	}
	if usage := logtest.Entries(t, transcript.NewReader(first, transcript.UsageOnly)); !slices.Contains(usage, got[len(got)-1]) {
		t.Errorf("reading usage alone gives %+v", usage)
	}
	if last := logtest.Find(t, Database, home, nil)[0]; !last.Modified.After(first.Modified) {
		t.Errorf("the session changed, but is still listed as %+v", last)
	}
}

const endings = `{"info":{"id":"ses_1","directory":"/shop","time":{"created":1000}},"messages":[
{"info":{"id":"copied","role":"assistant","time":{"created":900},"tokens":{"input":5000}},"parts":[]},
{"info":{"id":"u","role":"user"},"parts":[{"id":"1","type":"text","text":"Go"},{"id":"2","type":"text","text":"A file","synthetic":true}]},
{"info":{"id":"a","role":"assistant","tokens":{"input":20},"error":{"name":"MessageAbortedError"}},"parts":[
 {"id":"3","type":"tool","tool":"apply_patch","state":{"status":"error","input":{"patchText":"*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"},"error":"Tool execution aborted"}},
 {"id":"4","type":"step-finish","tokens":{"input":10,"output":5,"reasoning":3}},
 {"id":"5","type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"make"},"output":"<bash_metadata>\nUser aborted the command","metadata":{"exit":null}}},
 {"id":"6","type":"tool","tool":"bash","state":{"status":"completed","input":{"command":"make"},"output":"<shell_metadata>\ntimeout","metadata":{"exit":null}}},
 {"id":"7","type":"step-finish","tokens":{"total":28,"input":20,"output":5,"reasoning":3}}]},
{"info":{"id":"b","role":"assistant","summary":true,"time":{"completed":2000}},"parts":[{"id":"8","type":"text","text":"So far"}]},
{"info":{"id":"c","role":"assistant","error":{"name":"APIError","data":{"message":"Too many","statusCode":429}}},"parts":[]},
{"info":{"id":"retried","role":"assistant","time":{"completed":3000}},"parts":[]},
{"info":{"id":"d","role":"from-the-future"}}
]}`

func TestForksSeveralRequestsAndEndings(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Export, endings), `
		edit cancelled paths="a" written="x\n" output="Tool execution aborted"
		command cancelled command="make" output="<bash_metadata>\nUser aborted the command"
		command failed command="make" output="<shell_metadata>\ntimeout"
		prompt "Go"
		interrupted
		compaction
		API error 429 "Too many"
		interrupted
		2 responses: 30 in, 13 out, 0 cache read, 0 cache write; 1 skipped`)
}

func TestResponsesWithoutIDsCountEach(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Export, `{"info":{"id":"ses_1","time":{}},"messages":[
		{"info":{"role":"assistant","time":{"created":1000},"tokens":{"input":20}}},
		{"info":{"role":"assistant","time":{"created":2000},"tokens":{"input":20}}}]}`), `
		2 responses: 40 in, 0 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestPlacesSubagentsAndKilo(t *testing.T) {
	home := t.TempDir()
	for path, extra := range map[string]string{"data/opencode/opencode-beta.db": "", "elsewhere": "CREATE TABLE kilo_board (id)"} {
		writer := logtest.NewWriter(t, filepath.Join(home, path), schema+extra)
		writer.Exec(addSession, "a", nil)
		writer.Exec(addSession, "child", "a")
	}
	for _, format := range []*transcript.Format{Database, KiloDatabase} {
		logs := logtest.Find(t, format, home, map[string]string{"XDG_DATA_HOME": "$HOME/data", "KILO_DB": "$HOME/elsewhere"})
		if len(logs) != 2 || logs[0].Subagent || !logs[1].Subagent {
			t.Fatalf("%s has %+v", format.Program, logs)
		}
		named, err := transcript.Formats{KiloDatabase, Database}.Identify(logs[0].Path)
		if err != nil {
			t.Fatal(err)
		}
		want := agent.SessionInfo{Program: format.Program, ID: "child", Parent: "a", Agent: "child", Dir: "/shop"}
		if got := logtest.Collect(t, named[0].Subagents()[0]).Session; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func FuzzExport(f *testing.F) {
	logtest.Fuzz(f, Export, logtest.Data(f, "export.json"), endings)
}

func FuzzDatabase(f *testing.F) {
	f.Add(`{"role":"assistant"}`, `{"type":"tool","tool":"bash","state":{"status":"error"}}`)
	f.Add(`{"role":"user"`, "")
	f.Fuzz(func(t *testing.T, message, part string) {
		path := filepath.Join(t.TempDir(), "db")
		writer := logtest.NewWriter(t, path, schema)
		writer.Exec(addSession, "s", nil)
		writer.Exec(putMessage, "m", 1, 1, message)
		writer.Exec(putPart, "p", "m", part)
		logtest.Sound(t, logtest.Open(t, Database, path))
	})
}
