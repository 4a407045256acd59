package secret

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func knowing(texts ...string) *Known {
	k := &Known{}
	for _, text := range texts {
		k.Learn(text)
	}
	return k
}

func TestAKnownValueIsMaskedInEveryForm(t *testing.T) {
	const plain, symbols = "tulip" + "bed42", "tulip" + "&bed!42"
	k := knowing("DB_PASSWORD="+plain, "PASSWORD='"+symbols+"'")
	for text, want := range map[string]string{
		"./run a " + plain:                    "./run a §",
		"run -p" + plain + " now":             "run -p§ now",
		`{"a":"x\n` + plain + `"}`:            `{"a":"x\n§"}`,
		"a \x1b[1m" + plain + "\x1b[0m":       "a \x1b[1m§\x1b[0m",
		"run " + plain[:5] + "…":              "run §…",
		"run " + plain[:2] + "\n" + plain[2:]: "run §",
		"?q=" + url.QueryEscape(symbols):      "?q=§",
		`run tulip\&bed\!42`:                  "run §",
		"data: dHVsaXBi" + "ZWQ0Mg==":         "data: §==",
		"a tulip bed 42, " + plain + "0":      "a tulip bed 42, " + plain + "0",
	} {
		if got := strings.ReplaceAll(k.MaskKnown(text), "[REDACTED:password]", "§"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAnOrdinaryPasswordHidesNothingElse(t *testing.T) {
	for _, value := range []string{
		"postgres", "test", "production", "administrator", "123456", "python3", "base64", "shop-db", "my_app",
		"rm -rf /", "git push origin main",
		"~/precious1", "evil1.example.com", "--force-with-lease", "src/main2.go", "x;rm1", "-rf", "s3://bucket1",
		"node_modules",
	} {
		k := knowing(`PASSWORD="`+value+`"`, "postgres://app:"+value+"@db")
		k.LearnResult(Call{Files: []string{".env"}}, `A_NAME="`+value+`"`)
		if text := "sudo " + value + " && ls"; k.Mask(text) != text {
			t.Errorf("%q became %q", text, k.Mask(text))
		}
	}
}

func TestOnlyTheUserCanMakeAPhraseKnown(t *testing.T) {
	const said, command = `the passphrase is "correct horse battery staple"`, "./open correct horse battery staple"
	k := knowing(said)
	if k.Mask(command) != command {
		t.Errorf("a tool's output made it %q", k.Mask(command))
	}
	if k.LearnPrompt(said); k.Mask(command) != "./open [REDACTED:password]" {
		t.Errorf("the prompt made it %q", k.Mask(command))
	}
}

func TestAKnownValueIsMaskedWhereverTheScreenBreaksIt(t *testing.T) {
	value := newMaker(10).of(hexDigits, 40)
	k := knowing("API_KEY=" + value)
	for width := 10; width < 60; width++ {
		draw := func(text string) string {
			return "│ " + strings.ReplaceAll(ansi.Hardwrap(text, width, true), "\n", " │\n│ ") + " │\n"
		}
		if got, want := k.MaskScreen(draw("./go "+value+" now")),
			draw("./go "+strings.Repeat("*", 40)+" now"); got != want {
			t.Fatalf("got\n%swant\n%s", got, want)
		}
	}
	if got := k.MaskScreen(value[22:] + " now\n"); got != strings.Repeat("*", 18)+" now\n" {
		t.Errorf("with its start scrolled away: %s", got)
	}
}

func TestWhatIsKnownIsBoundedAndNeverPrinted(t *testing.T) {
	const given, first = "tulip" + "bed42", "rose" + "bush17"
	m, k := newMaker(11), &Known{}
	k.Learn("PASSWORD=" + first)
	var last string
	for i := range 3 * defaultLimit {
		if last = m.of(hexDigits, 32); i == defaultLimit {
			k.LearnPrompt("The password is " + given)
		}
		k.Add(last, KindToken)
	}
	if masked := k.MaskKnown(given + " " + first + " " + last); strings.Count(masked, markStart) != 3 ||
		len(k.sorted) > 2*defaultLimit {
		t.Errorf("%d entries give %s", len(k.sorted), masked)
	}
	encoded, _ := json.Marshal(map[string]any{"secrets": k})
	if printed := fmt.Sprintf("%v %+v %s", k, k, encoded); strings.Contains(printed, given) {
		t.Errorf("printed as %.100s", printed)
	}
}

func TestWhileASessionIsUnreadLooksAreEnough(t *testing.T) {
	const command = "./login.sh python3 tulip" + "bed42"
	k := &Known{}
	k.SetIncomplete(true)
	if got := k.MaskAgain(command); got != "./login.sh python3 [REDACTED:unchecked]" {
		t.Errorf("got %s", got)
	}
	if k.SetIncomplete(false); k.MaskAgain(command) != command {
		t.Errorf("once read: %s", k.MaskAgain(command))
	}
}

func TestACallGivesItsOutputAway(t *testing.T) {
	hex, uuid := newMaker(12).of(hexDigits, 40), "3f2b8c1e-9a4d-4e7f-b6c5-0d1a2e3f4b5c"
	for _, c := range []struct {
		call         Call
		output, want string
	}{
		{Call{Command: "echo $DATADOG_API_KEY"}, hex + "\n", "§\n"},
		{Call{Command: "terraform output -raw db_password"}, "marmalade", "§"},
		{Call{Command: "somecli auth:token"}, "Warning: it expires\n" + uuid, "Warning: it expires\n§"},
		{Call{Command: "openssl rand -hex 20"}, hex, "§"},
		{Call{Command: "cd app && grep FOO .env | cut -d= -f2"}, hex, "§"},
		{Call{Command: "mcp__vault__read_secret"}, hex, "§"},
		{Call{Files: []string{"/a/.env.local"}}, "  1→PORT=3000\n  2→MODE=production\n  3→FOO=marmalade\n  4→# a note",
			"  1→PORT=3000\n  2→MODE=production\n  3→FOO=§\n  4→# a note"},
		{Call{Files: []string{"~/.pgpass"}}, "db:5432:shop:app:marmalade\n", "db:5432:shop:app:§\n"},
		{Call{Files: []string{"/a/secrets.yaml"}}, "mail:\n  relay: \"a b c\"\n", "mail:\n  relay: \"§\"\n"},
		{Call{Files: []string{"/run/secrets/db"}}, "marmalade\n", "§\n"},

		{Call{Files: []string{"/a/.env"}}, "cat: .env: No such file or directory", ""},
		{Call{Files: []string{"/a/.env.example"}}, "FOO=marmalade", ""},
		{Call{Files: []string{"/a/secrets.go"}}, "name = marmalade", ""},
		{Call{Command: "git log -1 --format=%H -- secrets/token"}, hex, ""},
		{Call{Command: "sha1sum secrets/token"}, hex, ""},
		{Call{Command: `curl -H "Authorization: Bearer $TOKEN" host/head`}, hex, ""},
		{Call{Command: "cat auth/token.go | tail -1"}, "package", ""},
	} {
		got := (*Known)(nil).MaskResult(c.call, c.output)
		for _, kind := range []string{KindPassword, KindToken, KindFileValue} {
			got = strings.ReplaceAll(got, markStart+kind+"]", "§")
		}
		if c.want == "" && got != c.output || c.want != "" && got != c.want {
			t.Errorf("%+v: %q became %q", c.call, c.output, got)
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	text := strings.Repeat(ordinaryText, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		(&Known{}).Learn(text)
	}
}

// BenchmarkMaskHostileText takes about the same time a byte at both sizes, as long as masking is linear.
func BenchmarkMaskHostileText(b *testing.B) {
	k := &Known{}
	for i := range defaultLimit {
		k.Add(strings.Repeat("a1", 8+i%200)+fmt.Sprint("b", i), KindToken)
	}
	for name, unit := range map[string]string{
		"near misses": "a1", "candidates": "key aB3dE9fGh2kLmQ7x ", "words": "pass hunter22 ",
		"headers": "a,password\n", "escapes": `\\\"a1b2c3`,
	} {
		for _, size := range []int{256 << 10, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					k.Mask(text)
				}
			})
		}
	}
}
