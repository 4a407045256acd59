package scrub

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/lab"
)

var (
	token    = "gh" + "p_" + strings.Repeat("a1B2c3D4e5F6", 3)
	password = "tulip" + "42x"
)

const tokenMark, passwordMark = "[REDACTED:github-pat:1]", "[REDACTED:password:1]"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scrubText(text string, options Options) (string, []Item, error) {
	in := must(Spool("input", strings.NewReader(text)))
	defer in.Close()
	var out strings.Builder
	items, err := Copy(context.Background(), &out, in, options)
	return out.String(), items, err
}

func quote(s string) string { return string(must(json.Marshal(s))) }

func TestCopyAtEveryDepthOfJSON(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "",
		"\uFEFF# Notes\r\n`" + token + "`\r\n": "\uFEFF# Notes\r\n`" + tokenMark + "`\r\n",
		"try " + password + "\nDB_PASSWORD=" + password: "try " + passwordMark + "\nDB_PASSWORD=" + passwordMark,
		"DB_PASSWORD=postgres\nimage: postgres":         "DB_PASSWORD=" + passwordMark + "\nimage: postgres",
		`{"password": 48151623, "n": 48151623}`:         `{"password": "` + passwordMark + `", "n": 48151623}`,
		`"\u0067` + token[1:] + `" ` + token:            `"` + tokenMark + `" ` + tokenMark,
		"by\nAda@shop.org <ada@shop.org>, bo@shop.org.": "by\n[REDACTED:email:1] <[REDACTED:email:1]>, [REDACTED:email:2].",
		"/home/nadia/x -home-nadia-x\nnadia staff":      "/home/[REDACTED:user:1]/x -home-[REDACTED:user:1]-x\n[REDACTED:user:1] staff",
		`C:\Users\tom\x /Users/dev/x npm run dev`:       `C:\Users\[REDACTED:user:1]\x /Users/[REDACTED:user:2]/x npm run dev`,
		"/home/josé/x":                          "/home/[REDACTED:user:1]/x",
		"https://me:" + password + "@shop.org/": "https://me:[REDACTED:url-password:1]@shop.org/",
	} {
		for range 3 {
			got, _, err := scrubText(text, Options{})
			if err != nil || got != want {
				t.Errorf("%s\n got %s, %v\nwant %s", text, got, err, want)
			}
			if _, again, _ := scrubText(got, Options{}); len(again) > 0 {
				t.Errorf("%s is not clean: %v", got, again)
			}
			text, want = quote(text), quote(want)
		}
	}
}

func TestCopyKeepsOtherBytes(t *testing.T) {
	text := "{ \"a\" : 1.50, \"b\":\"\\u00e9\\/\"}\r\ncaf\xe9 git@host.org:a/b icon@2x.png pkg@1.2.3 src/home/view\\n@pytest.fixture\n+@app.route"
	if got, items, err := scrubText(text, Options{}); got != text || len(items) != 0 || err != nil {
		t.Errorf("got %q, %v, %v", got, items, err)
	}
}

func TestSummaryAndSecretsOnly(t *testing.T) {
	text := "ada@shop.org /srv/nadia\n\n" + token + " " + token
	secrets := Item{Kind: "github-pat", Secret: true, Distinct: 1, Occurrences: 2, FirstLine: 3}
	_, items, _ := scrubText(text, Options{Home: "/srv/nadia"})
	if want := []Item{secrets, {KindEmail, false, 1, 1, 1}, {KindUser, false, 1, 1, 1}}; !slices.Equal(items, want) {
		t.Errorf("got %v, want %v", items, want)
	}
	if _, items, _ = scrubText(text, Options{Home: "/srv/nadia", SecretsOnly: true}); !slices.Equal(items, []Item{secrets}) {
		t.Errorf("secrets only: got %v", items)
	}
}

func TestSecretsAtTheEdgesOfWindows(t *testing.T) {
	for _, edge := range []int{windowSize - overlap, windowSize, windowSize - 2*overlap} {
		for back := 0; back < 70; back += 7 {
			before, after := strings.Repeat(" ", edge-back), strings.Repeat(" ", 3*overlap)
			got, _, err := scrubText(before+"PASSWORD="+password+" "+token+after, Options{})
			if err != nil || got != before+"PASSWORD="+passwordMark+" "+tokenMark+after {
				t.Errorf("%d before %d: got %q, %v", back, edge, strings.TrimSpace(got), err)
			}
		}
	}
}

func TestRefusesWhatIsNotText(t *testing.T) {
	var compressed bytes.Buffer
	zipper := gzip.NewWriter(&compressed)
	must(zipper.Write([]byte(token)))
	_ = zipper.Close()
	for text, cause := range map[string]string{
		compressed.String(): "gzip", "\xff\xfeg\x00": "UTF-16", "SQLite format 3\x00": "SQLite", "\x01\x02\x03\x9c": "binary",
		strings.Repeat("text\n", windowSize/2) + "\x00": "binary",
	} {
		if got, _, err := scrubText(text, Options{}); err == nil || !strings.Contains(err.Error(), cause) || got != "" {
			t.Errorf("%s: wrote %d bytes, error %v", cause, len(got), err)
		}
	}
}

func openLog(t *testing.T) (in *Input, dir string) {
	dir = must(filepath.EvalSymlinks(t.TempDir()))
	path := filepath.Join(dir, "log")
	if os.WriteFile(path, []byte(token), 0o600) != nil || os.Chmod(path, 0o640) != nil || os.Symlink("log", path+".link") != nil {
		t.Fatal("cannot write the log")
	}
	in = must(Open(path + ".link"))
	t.Cleanup(func() { _ = in.Close() })
	return in, dir
}

func wantFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	if got, gotMode := string(must(os.ReadFile(path))), must(os.Lstat(path)).Mode(); got != content || gotMode != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, got, gotMode, content, mode)
	}
}

func TestToFile(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	in, dir := openLog(t)
	must(ToFile(t.Context(), dir+"/out", in, Options{}, false))
	must(ToFile(t.Context(), dir+"/out", in, Options{}, true))
	wantFile(t, dir+"/out", tokenMark, 0o600)
	for path, fix := range map[string]string{"/out": "--force", "/log": "--in-place", "/log.link": "--in-place", "": "file name", "/no/out": "another place"} {
		if _, err := ToFile(t.Context(), dir+path, in, Options{}, false); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s: got %v, want a word of %s", path, err, fix)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ToFile(cancelled, dir+"/late", in, Options{}, false); err == nil || len(must(os.ReadDir(dir))) != 3 {
		t.Errorf("an interrupted copy gave %v and left %v", err, must(os.ReadDir(dir)))
	}
	wantFile(t, dir+"/log", token, 0o640)
}

func TestInPlaceFollowsTheLinkAndKeepsTheMode(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	in, dir := openLog(t)
	_, backup, err := InPlace(t.Context(), in, Options{}, true)
	if err != nil {
		t.Fatal(err)
	}
	wantFile(t, dir+"/log", tokenMark, 0o640)
	wantFile(t, backup, token, 0o600)
}

func TestInPlaceLeavesAGrowingFile(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	in, dir := openLog(t)
	writer := must(os.OpenFile(dir+"/log", os.O_APPEND|os.O_WRONLY, 0))
	defer writer.Close()
	must(writer.WriteString(" more"))
	if _, _, err := InPlace(t.Context(), in, Options{}, false); err == nil {
		t.Error("no error")
	}
	wantFile(t, dir+"/log", token+" more", 0o640)
}

func TestCopyName(t *testing.T) {
	for path, want := range map[string]string{"a/s.jsonl": "a/s.scrubbed.jsonl", "a/.env": "a/.env.scrubbed", "a.b/log": "a.b/log.scrubbed"} {
		if got := CopyName(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func FuzzJSONStaysValid(f *testing.F) {
	f.Add("PASSWORD='"+password+"' a@b.org", `C:\Users\nadia\x `+password)
	f.Add("/home/tina/\t"+token, "password")
	f.Fuzz(func(t *testing.T, key, value string) {
		text := "{" + quote(key) + ":" + quote(value) + ",\"b\":[1234," + quote(quote(key+value)) + "]," + quote(value) + ":123456}"
		text = "[" + text + "," + text + "]"
		if got, _, err := scrubText(text, Options{}); err != nil || !json.Valid([]byte(got)) {
			t.Fatalf("%s became %s, %v", text, got, err)
		}
	})
}

func BenchmarkCopy(b *testing.B) {
	line := `{"cwd":"/home/nadia/shop","type":"user","content":` + quote(strings.Repeat("func total(items []Item) int {\n", 30)) + "}\n"
	text := strings.Repeat(line, 10000) + token
	in := must(Spool("input", strings.NewReader(text)))
	defer in.Close()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		must(Copy(b.Context(), io.Discard, in, Options{}))
	}
}
