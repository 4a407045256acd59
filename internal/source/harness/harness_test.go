package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// tree writes files into a new folder.
func tree(t *testing.T, files map[string]string) string {
	root := resolved(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func expect(t *testing.T, got, want string, problems []error, problem string) {
	t.Helper()
	if got != want || (problem == "") != (problems == nil) || !strings.Contains(fmt.Sprint(problems), problem) {
		t.Errorf("got %s with %v, want %s with %q", got, problems, want, problem)
	}
}

func TestFindProject(t *testing.T) {
	const head = "ref: refs/heads/main"
	root := tree(t, map[string]string{
		RosterFile: "", "plain/x": "", "other/.git/HEAD": head,
		"shop/.git/HEAD": head, "shop/" + RosterFile: "", "shop/src/x": "",
		"shop/.git/worktrees/ann/HEAD": head, "shop-ann/.git": "gitdir: ../shop/.git/worktrees/ann\r\n", "shop-ann/" + RosterFile: "",
		"shop-ann/app/" + RosterFile: "",
	})
	for dir, want := range map[string]string{
		"shop/src": "{/shop /shop} true", "shop-ann": "{/shop-ann /shop} true", "shop-ann/app": "{/shop-ann/app /shop/app} true",
		"other": "{ } false", "plain": "{ } false",
	} {
		expect(t, strings.ReplaceAll(fmt.Sprint(FindProject(filepath.Join(root, dir))), root, ""), want, nil, "")
	}
}

func TestRoster(t *testing.T) {
	const ann = `{"name": "Ann", "email": "ann@x", "status": "active"}`
	for _, c := range []struct{ file, want, problem string }{
		{`{"agents": [` + ann + `, {"name": "Old", "status": "retired", "email": 1}, {"name": "New"}], "assistants": [` + ann + `]}`, "[{Ann ann@x agent}]", ""},
		{"\uFEFF{\"agents\": [\r\n" + `{"name": " Lee ", "email": "Lee@X ", "role": "Delivery Lead", "status": "Active"},]} // ours`, "[{Lee lee@x delivery-lead}]", ""},
		{`{"agents": [{"name": "Zoe\u0308", "status": "active"}]}`, "[{Zo\u00eb  agent}]", ""},
		{`{"agents": [{"name": 7, "status": "active"}, ` + ann + `]}`, "[{Ann ann@x agent}]", "agent 1 is left out"},
		{`{"agents": [{"status": "active"}, ` + ann + `]}`, "[{Ann ann@x agent}]", "it has no name"},
		{`{"agents": [` + ann + `,` + ann + `]}`, "[{Ann ann@x agent}]", "Ann has an active row already"},
		{`{"agents": [` + ann + `,` + strings.Replace(ann, "Ann", "Bob", 1) + `]}`, "[{Ann  agent} {Bob  agent}]", "Ann and Bob have one email"},
		{`{"agents": [{"name": "Ann"}]}`, "[]", "has no active agent"},
		{"{\n\"agents\": [", "[]", "line 3"},
		{`[` + ann + `]`, "[]", "no list of agents"},
		{"{\"agents\": [{\"name\": \"Zo\xeb\"}]}", "[]", "not UTF-8"},
	} {
		seats, problems := Rosters{}.Of(Project{Root: tree(t, map[string]string{RosterFile: c.file})})
		expect(t, fmt.Sprint(seats), c.want, problems, c.problem)
	}
}

func TestSettings(t *testing.T) {
	const usual = "/home/.local/state/shop/context"
	for _, c := range []struct {
		env                 map[string]string
		file, want, problem string
	}{
		{nil, "", "0s " + usual, ""},
		{nil, "# LEAD_NUDGE_THRESHOLD_S=1\r\n  export LEAD_NUDGE_THRESHOLD_S=600 # ten minutes\r\n", "10m0s " + usual, ""},
		{nil, "LEAD_NUDGE_THRESHOLD_S=1\nLEAD_NUDGE_THRESHOLD_S='60'#x\nHARNESS_PROJECT=\"a #b\" # c", "1m0s /home/.local/state/a #b/context", ""},
		{nil, "LEAD_NUDGE_THRESHOLD_S= # none\nCONTEXT_DIR=\"\"\nOTHER=$(date)\nif (", "0s " + usual, ""},
		{nil, "LEAD_NUDGE_THRESHOLD_S=${LEAD_NUDGE_THRESHOLD_S:-$((2*60))}\nP=x\nCONTEXT_DIR=\"$HOME/$P/rows/\"", "2m0s /home/x/rows", ""},
		{nil, "CONTEXT_DIR=~/a#b", "0s /home/a#b", ""},
		{nil, "A=a\n" + strings.Repeat("A=$A$A\n", 64) + "CONTEXT_DIR=${A//a/$A}", "0s " + usual, "CONTEXT_DIR is ignored"},
		{nil, "CONTEXT_DIR=rows", "0s /shop-lee/rows", ""},
		{nil, "\nCONTEXT_DIR=\"$(pwd)/rows\"", "0s " + usual, "harness.env:2: CONTEXT_DIR is ignored"},
		{nil, "CONTEXT_DIR=${HOME@Q${1}A}", "0s " + usual, "CONTEXT_DIR is ignored"},
		{nil, "LEAD_NUDGE_THRESHOLD_S=15m", "0s " + usual, `"15m" is ignored`},
		{map[string]string{"TOKEN": "x"}, "CONTEXT_DIR=/a$TOKEN", "0s /a", ""},
		{map[string]string{thresholdKey: "5", contextDirKey: "/env"}, "LEAD_NUDGE_THRESHOLD_S=60\nCONTEXT_DIR=/file", "5s /env", ""},
		{map[string]string{thresholdKey: "0", projectKey: "env"}, "LEAD_NUDGE_THRESHOLD_S=60\nHARNESS_PROJECT=file", "1m0s /home/.local/state/env/context", "environment"},
	} {
		root := tree(t, map[string]string{"shop/harness.env": c.file})
		settings, problems := Project{Root: root + "/shop-lee", Main: root + "/shop"}.Settings(func(name string) string { return c.env[name] }, "/home")
		expect(t, strings.ReplaceAll(fmt.Sprint(settings.IdleThreshold, " ", settings.ContextDir), root, ""), c.want, problems, c.problem)
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct{ file, want, problem string }{
		{`{"agent": "Ann", "ts": "2026-12-01T09:00:00Z", "activity": "idle", "idle_s": 90.5, "context": {"remaining_pct": 10}}`, "Ann 09:00 idle 1m30.5s 0.9", ""},
		{`{"agent": "Ann", "ts": "2026-12-01T10:00:00.123+0100", "activity": "working", "idle_s": null, "context": null}`, "Ann 09:00 working 0s", ""},
		{`{"agent": "Ann", "ts": "2026-12-01 09:00:00", "activity": "thinking", "idle_s": "7"}`, "Ann 09:00 unknown 7s", ""},
		{`{"agent": "Ann", "ts": "01/12/2026"}`, "", `"ts"`},
		{`{"agent": `, "", "one JSON object"},
	} {
		dir := tree(t, map[string]string{"a.json": c.file, ".a.tokens": "1", ".tmp.json": "{", "old.json": "{"})
		if err := os.Chtimes(dir+"/old.json", time.Time{}, time.Unix(1, 0)); err != nil {
			t.Fatal(err)
		}
		rows, problems := Settings{ContextDir: dir}.Rows(time.Now().Add(-time.Hour))
		var got string
		for _, row := range rows {
			if got += fmt.Sprintf("%s %s %s %s", row.Name, row.Time.UTC().Format("15:04"), row.State, row.IdleFor); row.ContextUsed != nil {
				got += fmt.Sprint(" ", *row.ContextUsed)
			}
		}
		expect(t, got, c.want, problems, c.problem)
	}
}

func TestOnlyAContextDirThatWasNamedIsMissed(t *testing.T) {
	for named, problem := range map[bool]string{false: "", true: "context dir missing"} {
		_, problems := Settings{ContextDir: t.TempDir() + "/none", contextDirNamed: named}.Rows(time.Time{})
		expect(t, "", "", problems, problem)
	}
}

func FuzzEnvFile(f *testing.F) {
	for _, seed := range []string{"export A=\"$HOME/x\" # c\nB=${A:-$((2*60))}", "A=${B:1:2}${#A}${A%/*}${!A}${A@Q}${A[0]}", "A=$(b) <(c) `d`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		values, _ := parseEnvFile(envFile, content, func(string) string { return "" })
		for name := range values {
			if !strings.Contains(content, name) {
				t.Errorf("%s is not in the file", name)
			}
		}
	})
}

func FuzzRoster(f *testing.F) {
	f.Add(rosterShape)
	f.Add(`{"agents": [null, {"name": " A\u001b[1m", "status": "Active"}, {"name": "A", "status": "active"},]} // end`)
	f.Fuzz(func(t *testing.T, content string) {
		seats, problems := parseRoster([]byte(content))
		if len(seats) == 0 && len(problems) == 0 {
			t.Error("no seat, and no word of why")
		}
		named := map[string]bool{"": true}
		for _, seat := range seats {
			if named[seat.Name] || strings.ContainsAny(seat.Name+seat.Role, "\x1b\n") {
				t.Errorf("seat %+q", seat)
			}
			named[seat.Name] = true
		}
	})
}

func FuzzRow(f *testing.F) {
	f.Add(`{"agent": "Ann", "ts": "2026-12-01 09:30:00+0100", "activity": "idle", "idle_s": "1e99", "context": {"remaining_pct": 40}}`)
	f.Fuzz(func(t *testing.T, content string) {
		row, err := parseRow([]byte(content))
		if used := row.ContextUsed; err == nil && (row.Name == "" || row.IdleFor < 0 || used != nil && (*used < 0 || *used > 1)) {
			t.Errorf("row %+v", row)
		}
	})
}

func TestARosterThatNestsWithoutEndIsAProblem(t *testing.T) {
	_, problems := parseRoster([]byte(strings.Repeat("[", mostFileBytes)))
	expect(t, "", "", problems, "nests")
}
