package secret

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

// form is a line of a file in testdata with its tags filled in. value is what stood in «».
type form struct{ text, value string }

var tag = regexp.MustCompile(`<(pw|word|app|uuid|b64|hex32|hex40|hex64|an24|an40)>`)

func (m maker) valueFor(name string) string {
	switch name {
	case "<pw>":
		return m.of(alnum[:26], 3) + m.of(alnum, 9) + m.of(alnum[52:], 2) + m.of(alnum[26:52], 2)
	case "<word>":
		return "Tangerine" + m.of(alnum[52:], 4) + "!"
	case "<app>":
		return strings.Join([]string{m.of(alnum[26:52], 4), m.of(alnum[26:52], 4), m.of(alnum[26:52], 4),
			m.of(alnum[26:52], 4)}, " ")
	case "<uuid>":
		return strings.Join([]string{m.of(hexDigits, 8), m.of(hexDigits, 4), m.of(hexDigits, 4), m.of(hexDigits, 4),
			m.of(hexDigits, 12)}, "-")
	case "<b64>":
		return m.of(alnum+"+/", 43) + "="
	}
	length := int(name[len(name)-3]-'0')*10 + int(name[len(name)-2]-'0')
	if strings.HasPrefix(name, "<hex") {
		return m.of(hexDigits, length)
	}
	return m.of(alnum, length)
}

func (m maker) forms(t testing.TB, file string) (forms []form) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n") {
		line = strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(tag.ReplaceAllStringFunc(line, m.valueFor))
		before, rest, _ := strings.Cut(line, "«")
		value, after, _ := strings.Cut(rest, "»")
		forms = append(forms, form{before + value + after, value})
	}
	return forms
}

func share(text string) string {
	s := NewSharing()
	return replace(text, s.Find(text, s.Learn(text, func(int, int) bool { return true })))
}

// inLog puts a text where a log has a tool's output, among fields whose names must not count.
func inLog(text string) string {
	return `{"parentUuid":null,"gitBranch":"main","message":{"content":` + quote(text) + `},"version":"2.1","usage":{"input_tokens":1}}`
}

func leaks(masked, value string) bool {
	for i := 0; i+8 <= len(value); i++ {
		if strings.Contains(masked, value[i:i+8]) {
			return true
		}
	}
	return false
}

// The values are random, and a few in a thousand look like words, so each form is held to a rate.
func expectMostly(t *testing.T, file string, isRight func(f form) (got string, ok bool)) {
	const rounds, allowed = 40, 2
	wrong := map[int]int{}
	for seed := range uint64(rounds) {
		for i, f := range newMaker(seed).forms(t, file) {
			if got, ok := isRight(f); !ok {
				if wrong[i]++; wrong[i] == allowed+1 {
					t.Errorf("%s:%d: %s became %s", file, i+1, f.text, got)
				}
			}
		}
	}
}

func TestSecretsWhoseNameStandsApart(t *testing.T) {
	expectMostly(t, "apart.txt", func(f form) (string, bool) {
		shown, shared := (&Known{}).Mask(f.text), share(inLog(f.text))
		return shown + "\nand " + shared, !leaks(shown+shared, f.value) && json.Valid([]byte(shared))
	})
}

func TestLookAlikesAreKept(t *testing.T) {
	expectMostly(t, "lookalikes.txt", func(f form) (string, bool) {
		shown, shared := (&Known{}).Mask(f.text), share(inLog(f.text))
		return shown + "\nand " + shared, strings.Contains(shown, f.value) && strings.Contains(shared, f.value)
	})
}

func TestACopyKeepsARandomTokenOnlyWithProof(t *testing.T) {
	hex := newMaker(13).of(hexDigits, 40)
	if got := share("it printed\n" + hex); got != "it printed\n[REDACTED:random-token]" {
		t.Errorf("without proof: %s", got)
	}
	if text := "it printed\n" + hex + "\n" + strings.Repeat(".", 2*cueReach) + "\ncommit " + hex; share(text) != text {
		t.Errorf("with proof elsewhere: %s", share(text))
	}
	if got := share("commit " + hex + "\nAPI_KEY=" + hex); strings.Contains(got, hex) {
		t.Errorf("a key that also passes for a hash: %s", got)
	}
}

func TestPublishableKeys(t *testing.T) {
	m := newMaker(14)
	key := m.of(hexDigits, 32)
	for text, want := range map[string]bool{
		"dsn: 'https://" + key + "@o1.ingest.example.io/4504'":                true,
		`"https:\/\/` + key + `@errors.example.org\/7"`:                       true,
		"STRIPE_KEY=pk_" + "live_" + m.of(alnum, 40):                          true,
		"apiKey: 'AI" + "za" + m.of(alnum, 35) + "',\nauthDomain: 'shop.app'": true,
		"https://" + key + "@git.example.org/a/b.git":                         false,
		"https://" + key + ":" + m.of(hexDigits, 32) + "@sentry.example.io/1": false,
		"NEXT_PUBLIC_KEY=sk_" + "live_" + m.of(alnum, 40):                     false,
		"GEMINI_API_KEY=AI" + "za" + m.of(alnum, 35):                          false,
	} {
		if matches := Find(text); len(matches) != 1 || IsPublic(text, matches[0]) != want {
			t.Errorf("%s: matches %+v, want one that is public: %v", text, matches, want)
		}
	}
}

// checkMasking holds for any text: nothing panics, JSON stays JSON, and a screen keeps its rows.
func checkMasking(t *testing.T, text string) {
	k := &Known{}
	k.LearnPrompt(text)
	k.LearnResult(Call{Files: []string{".env"}}, text)
	k.LearnResult(Call{Command: text}, text)
	k.SetIncomplete(len(text)%2 == 0)
	k.MaskResult(Call{Command: "echo $TOKEN"}, text)
	for _, m := range Find(text) {
		IsPublic(text, m)
	}
	if masked := k.MaskScreen(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
		t.Fatalf("rows of %q changed: %q", text, masked)
	}
	share(text)
	share(inLog(text))
}

func TestSplicedFormsAreMaskedSoundly(t *testing.T) {
	m := newMaker(15)
	forms := append(m.forms(t, "apart.txt"), m.forms(t, "lookalikes.txt")...)
	for range 5000 {
		var text string
		for range 1 + m.IntN(4) {
			text += piece(m.Rand, forms[m.IntN(len(forms))].text)
		}
		checkMasking(t, text)
	}
}

func piece(r *rand.Rand, text string) string {
	start := r.IntN(len(text)) * r.IntN(2)
	return text[start : len(text)-r.IntN(len(text)-start)*r.IntN(2)]
}

func FuzzKnown(f *testing.F) {
	for _, file := range []string{"apart.txt", "lookalikes.txt"} {
		for _, form := range newMaker(16).forms(f, file) {
			f.Add(form.text)
		}
	}
	f.Fuzz(checkMasking)
}
