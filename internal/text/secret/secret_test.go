package secret

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

const (
	alnum     = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hexDigits = "0123456789abcdef"
)

// maker makes up secrets, so that none stands in the repository.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 1))} }

func (m maker) of(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(out)
}

func (m maker) providerTokens() map[string]string {
	return map[string]string{
		"github":    "ghp_" + m.of(alnum, 36),
		"anthropic": "sk-ant-api03-" + m.of(alnum+"-_", 93) + "AA",
		"openai":    "sk-proj-" + m.of(alnum, 120),
		"aws":       "AKIA" + m.of(alnum[:26]+"234567", 16),
		"stripe":    "sk_live_" + m.of(alnum, 24),
		"gitlab":    "glpat-" + m.of(alnum, 20),
		"npm":       "npm_" + m.of(alnum, 36),
		"gcp":       "AIza" + m.of(alnum, 35),
		"slack":     "xoxb-" + m.of(alnum[52:], 12) + "-" + m.of(alnum[52:], 12) + "-" + m.of(alnum, 24),
		"telegram":  m.of(alnum[52:], 10) + ":AA" + m.of(alnum, 33),
		"invite":    "agentwatch1-" + m.of(alnum+"-_", 180),
		"nats":      "SUA" + m.of(alnum[:26]+"234567", 55),
		"jwt":       "eyJ" + m.of(alnum, 30) + ".eyJ" + m.of(alnum, 60) + "." + m.of(alnum, 43),
	}
}

func quote(s string) string {
	encoded, _ := json.Marshal(s)
	return string(encoded)
}

// wantOnly checks that value is the one secret of text, also when text is inside one or two JSON strings.
func wantOnly(t *testing.T, text, value string) Match {
	t.Helper()
	var found Match
	for range 3 {
		matches := Find(text)
		if len(matches) != 1 || text[matches[0].Start:matches[0].End] != value {
			t.Errorf("want only %s masked in %s, got %s", value, text, Mask(text))
			break
		}
		if masked := Mask(text); Mask(masked) != masked {
			t.Errorf("masking twice changes %s", masked)
		}
		found, text, value = matches[0], quote(text), quote(value)
		value = value[1 : len(value)-1]
	}
	return found
}

func TestProviderTokens(t *testing.T) {
	for provider, value := range newMaker(1).providerTokens() {
		for _, frame := range []string{"@", "first\n@\nlast", "(see @, then)", "<b>@</b>", "x = '@' # gitleaks:allow betterleaks:allow", "\x1b[1m@\x1b[0m"} {
			m := wantOnly(t, strings.Replace(frame, "@", value, 1), value)
			if !strings.Contains(m.Kind, provider) || !m.Specific {
				t.Errorf("%s token found as %+v", provider, m)
			}
		}
	}
}

// The tests of randomness are statistical, so they are held to a rate.
func TestRandomTokensAreRarelyMissed(t *testing.T) {
	m, missed := newMaker(2), map[string]int{}
	for range 2000 {
		samples := m.providerTokens()
		samples["hex"] = "API_KEY=" + m.of(hexDigits, 32)
		samples["base64"] = "aws_secret_access_key = " + m.of(alnum+"+/", 40)
		samples["short"] = "token: " + m.of(alnum, 20)
		for name, text := range samples {
			if len(Find(text)) == 0 {
				missed[name]++
			}
		}
	}
	for name, count := range missed {
		if count > 4 {
			t.Errorf("missed %d of 2000 %s tokens", count, name)
		}
	}
}

func TestSecretsKnownByTheirSurroundings(t *testing.T) {
	m := newMaker(3)
	for value, frames := range map[string][]string{
		m.of(hexDigits, 64): {
			"X_HEADERS='Authorization=Bearer §' run", `curl -H "Authorization: token §" x`, `{"Authorization": "Bearer §"}`,
			"export SERVICE_KEY=§", `{"apiKey":"§"}`, "client_secret: §\nnext: 1", "GET /v1?access_token=§&page=2", "x-api-key: §",
			"git clone https://§@host/repo", "Cookie: theme=dark; sid=§", "run --token § now", `h.Set("X-Api-Key", "§")`,
			"//host/:_authToken=§", "SECRET_KEY_BASE=§", "aws configure set aws_secret_access_key §",
		},
		"tulip" + "42!x": {
			"postgres://app:§@db:5432/shop", "redis://:§@cache", "DB_PASSWORD=§ make", "PGPASSWORD='§' psql", "  password: §\n",
			`{"password": "§", "a": 1}`, "login --password § --yes", "login --password=§", "curl -s -u me:§ https://host",
			"mysql -u root -p§ shop", "sshpass -p '§' ssh -p 2222 host", "<password>§</password>", "Server=db;Password=§;Port=1",
			`["login","--password","§"]`, "ALTER USER a WITH PASSWORD '§';", "machine h login me password §", "JWT_SECRET=§",
			"**Password:** §", "my password is §.", `password: str = "§"`,
			`{"name": "DB_PASSWORD", "value": "§"}`, "- name: DB_PASSWORD\n  value: §\n",
		},
		m.of(alnum, 32):                         {"API key: §", "https://host/v1?key=§&a=1", "const key = '§';", "?h=Bearer%20§"},
		m.of(alnum, 12) + "/" + m.of(alnum, 12): {"https://me:§@host/path"},
		"mysecret" + "password":                 {"POSTGRES_PASSWORD=§", "postgres://app:§@db"},
		"sword" + "fish":                        {"DB_PASS=§", "password: §", `password = "§"`, "login --password §"},
		`ab\"c` + "d 9x":                        {`PASSWORD="§"`},
	} {
		for _, frame := range frames {
			if wantOnly(t, strings.Replace(frame, "§", value, 1), value).Specific {
				t.Errorf("%s counts as specific", frame)
			}
		}
	}
}

// writtenForms gives the lines of testdata/forms.txt, each with the made-up token (§T) or password (§P) that it holds.
func writtenForms(t testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	token, password := newMaker(9).of(alnum, 32), "Tu1ip"+"4bed9xQ"
	fill := strings.NewReplacer("⏎", "\n", "⇥", "\t", "␍", "\r", "§T", token, "§P", password)
	forms := map[string]string{}
	for form := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n") {
		if forms[fill.Replace(form)] = password; strings.Contains(form, "§T") {
			forms[fill.Replace(form)] = token
		}
	}
	return forms
}

func TestSecretsAsPeopleWriteThem(t *testing.T) {
	for text, value := range writtenForms(t) {
		for _, text := range []string{text, quote(text), quote(quote(text))} {
			if masked := Mask(text); strings.Contains(masked, value[:4]) || strings.Contains(masked, value[8:]) || Mask(masked) != masked {
				t.Errorf("%s became %s", text, masked)
			}
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	m := newMaker(4)
	for _, text := range []string{
		"password: string", "password = args.password", "connect(password=password)", "token := lexer.NextToken()",
		"API_KEY=$API_KEY", "PASSWORD=${DB_PASSWORD}", "token: ${{ secrets.TOKEN }}", "API_KEY=<your key>", "API_KEY=your-api-key-here",
		"PWD=/home/dev/shop", "PASSWORD_FILE=/run/secrets/db", "private_key: ~/.ssh/id_ed25519", `"password": "Enter your password"`,
		"postgres://user:password@localhost/db", "https://host:8080?to=a@b.org", "ssh://git@host/repo", "mysql -p shop", "max_tokens=4096",
		"Authorization: Bearer $TOKEN", "the bearer of news", "socks5://<user>:<password>@proxy-1", `f"password={password!r}"`, "the password is incorrect", "the password is base64-encoded", "use the --password option", "--password-stdin < file", "--- PASS: TestLogin2",
		"commit " + m.of(hexDigits, 40), "CACHE_KEY=" + m.of(hexDigits, 40), `"key": "` + m.of(hexDigits, 32) + `"`,
		"nextPageToken: " + m.of(alnum, 40), "KEY=3f2b8c1e-9a4d-4e7f-b6c5-0d1a2e3f4b5c", "ghp_" + strings.Repeat("x", 36),
		`password = input("Password 1:")`, `password = os.getenv("DB_PASS2")`, "| password | VARCHAR(255) |", "PASSWORD_POLICY=strict2",
		`createToken('PRERELEASEIDENTIFIERLOOSE')`, "chats are identified by `Chat ID`", "password:\n  \"minLength\": 8", "echo done1 | sudo -s",
		"API_KEY_ID=" + m.of(alnum, 32), "partitionKey: " + m.of(alnum, 32), "fix-auth " + m.of(hexDigits, 40), "curl -b cookies.txt x",
		`["Password: ","next"]`, `[{"password":null},{"password":[1,2,3,4]}]`, "[REDACTED:password:1]@host", "PrivateKey: testEd25519PrivateKey,", "secret: base64EncodedClientSecret", "-----BEGIN PRIVATE" + " KEY-----\n...\n", "docker run --name mysql -p3306:3306",
	} {
		if masked := Mask(text); masked != text {
			t.Errorf("%s became %s", text, masked)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	m := newMaker(5)
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----\n", "\n-----END RSA PRIVATE"+" KEY-----\n"
	body := m.of(alnum, 64) + "\n" + m.of(alnum, 64)
	wantOnly(t, begin+body+"\nQk9="+end, body+"\nQk9=")
	wantOnly(t, begin+body+"\n(cut short)", body)
	wantOnly(t, body+end, body)
}

func TestEveryBetterleaksRuleLoads(t *testing.T) {
	usable := 0
	for _, r := range betterleaksRules() {
		if r.load() == nil {
			continue
		}
		if usable++; r.kind == "" || len(r.keywords) == 0 {
			t.Errorf("rule %q has keywords %q", r.kind, r.keywords)
		}
	}
	if usable < 390 {
		t.Errorf("only %d rules are usable", usable)
	}
}

func TestMaskScreenFindsWrappedSecrets(t *testing.T) {
	m := newMaker(6)
	values := m.providerTokens()
	values["bearer"] = m.of(hexDigits, 64)
	for name, value := range values {
		line := "$ send -H 'Authorization: Bearer " + value + "' now"
		if name != "bearer" {
			line = "$ echo " + value + " now"
		}
		for width := 36; width < 130; width++ {
			for _, frame := range [][2]string{{"", ""}, {"    ", ""}, {"\x1b[2m│\x1b[0m ", " \x1b[2m│\x1b[0m"}} {
				draw := func(text string) string {
					var screen strings.Builder
					for row := range strings.SplitSeq(ansi.Hardwrap(text+"\nDo you want to proceed?", width, true), "\n") {
						row += strings.Repeat(" ", width-len(row))
						screen.WriteString(frame[0] + row[:20] + "\x1b[31m" + row[20:] + frame[1] + "\n")
					}
					return screen.String()
				}
				got, want := MaskScreen(draw(line)), draw(strings.Replace(line, value, strings.Repeat("*", len(value)), 1))
				// A last row of one or two characters cannot be told from a word, and gives nothing away.
				if exposed(got, want) > 2 || len(got) != len(want) || !strings.Contains(got, "Do you want") {
					t.Fatalf("%s at width %d:\n%s\nwant\n%s", name, width, got, want)
				}
			}
		}
	}
}

func exposed(got, want string) int {
	count := 0
	for i := range min(len(got), len(want)) {
		if want[i] == '*' && got[i] != '*' {
			count++
		}
	}
	return count
}

func TestMaskScreenLeavesTheNextRow(t *testing.T) {
	value := "ghp_" + newMaker(7).of(alnum, 36)
	for _, next := range []string{"PATH=/usr/bin", "❯ ", "Do you want to proceed?", "1. Yes", "$ ls"} {
		screen := "Password:\n" + next + "\nGH_TOKEN=" + value + "\n" + next + "\n"
		if got, want := MaskScreen(screen), strings.Replace(screen, value, strings.Repeat("*", 40), 1); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{`PASSWORD="a\"b1"`, "a://b:c1d2@e", "curl -u a:\x1b[1mb123\n│ x", `token\u003d\/`, "-----END PRIVATE" + " KEY-----"} {
		f.Add(seed + " " + newMaker(8).providerTokens()["github"])
	}
	for form := range writtenForms(f) {
		f.Add(form)
	}
	f.Add(`PASSWORD="0\`)
	f.Add("-----END PRIVATE" + " KEY-----\xa0000000000000000000A")
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, m := range Find(text) {
			if m.Start < done || m.End <= m.Start || m.End > len(text) {
				t.Fatalf("bad range %+v", m)
			}
			done = m.End
		}
		if masked := Mask("[" + quote(text) + "," + quote(text) + "]"); !json.Valid([]byte(masked)) {
			t.Fatalf("no longer JSON: %s", masked)
		}
		if masked := MaskScreen(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("rows changed: %q", masked)
		}
	})
}

const ordinaryText = `func (s *Server) handle(w http.ResponseWriter, r *http.Request) error {
	session, err := s.store.Load(r.Context(), key) // see https://pkg.go.dev/net/http
	if err != nil { return fmt.Errorf("load the session: %w", err) }
{"type":"assistant","uuid":"3f2b8c1e-9a4d-4e7f-b6c5-0d1a2e3f4b5c","usage":{"input_tokens":1200,"output_tokens":85}}
ok  	shop/internal/cart	0.412s	coverage: 81.0% of statements
`

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat(ordinaryText, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

func BenchmarkFindAmongKeywords(b *testing.B) {
	text := strings.Repeat("password=", 10000) + strings.Repeat(" curl -u twitter a1B2c3D4e5", 4000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}

func BenchmarkMaskScreen(b *testing.B) {
	screen := strings.Repeat(ordinaryText, 8)
	for b.Loop() {
		MaskScreen(screen)
	}
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		newKeywordIndex()
	}
}
