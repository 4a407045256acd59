package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"agentwatch/internal/text/ascii"
)

// Known holds the secrets that were recognised in one session, so that they are also masked where nothing gives them
// away. It lives in memory only, and prints and marshals as nothing. It is safe for concurrent use. A nil Known learns
// nothing, and masks what each text itself gives away.
type Known struct {
	lock sync.RWMutex
	// sorted is by text. given and seen are by age: a flood of keys in a tool's output does not push out the password
	// that the user typed.
	sorted      []*entry
	given, seen []*entry
	// starts has a bit for the first bytes of each entry.
	starts *[filterBits / 64]uint64
	limit  int
	// incomplete is set while part of the session has not been read.
	incomplete atomic.Bool
	version    atomic.Int64
}

// entry is a text to look for, of which text[from:to] is masked.
type entry struct {
	text     string
	from, to int
	kind     string
	// value is the secret itself, where text is an encoding of it or its line.
	value string
}

const (
	defaultLimit = 2048
	maxEntry     = 512 // bytes. A longer token is known by its start
	filterBits   = 1 << 15
	keyLength    = 4
)

// NewKnown returns a Known that keeps more than the usual number of texts, for a job that ends.
func NewKnown(limit int) *Known { return &Known{limit: limit} }

// String keeps the values out of logs and errors.
func (*Known) String() string { return "known secrets" }

// Version changes whenever masking may give another result.
func (k *Known) Version() int64 {
	if k == nil {
		return 0
	}
	return k.version.Load()
}

// SetIncomplete says whether part of the session is still unread. While it is, any word that looks like a password or
// a token is masked, since that part may give it away.
func (k *Known) SetIncomplete(incomplete bool) {
	if k.incomplete.Swap(incomplete) != incomplete {
		k.version.Add(1)
	}
}

// Learn remembers the secrets in a text.
func (k *Known) Learn(text string) { k.learn(text, false) }

// LearnPrompt is Learn for what the user wrote, which may also name a phrase as a password.
func (k *Known) LearnPrompt(text string) { k.learn(text, true) }

func (k *Known) learn(text string, given bool) {
	if k == nil || text == "" {
		return
	}
	text = Unescape(text).Text
	for _, m := range recognise(text) {
		k.add(text[m.Start:m.End], m.Kind, given)
	}
}

// Add remembers one value, unless it is too ordinary to be masked wherever it stands.
func (k *Known) Add(value, kind string) { k.add(value, kind, false) }

func (k *Known) add(value, kind string, given bool) {
	if kind == KindPrivateKey {
		for line := range strings.FieldsSeq(flatten(value)) {
			if len(line) >= keyLineLeast {
				k.addForms(line, kind, given)
			}
		}
		return
	}
	forms := []string{value}
	if plain, err := strconv.Unquote(`"` + value + `"`); err == nil && plain != value {
		forms = append(forms, plain)
	}
	if plain, err := url.PathUnescape(value); err == nil && plain != value {
		forms = append(forms, plain)
	}
	if plain, ok := decodeText(value); ok {
		_, password, isPair := strings.Cut(plain, ":")
		if !isPair || kind != KindAuthorization {
			password = plain
		}
		forms = append(forms, strings.TrimSpace(password))
	}
	for _, form := range forms {
		if isDistinctive(form) || given && isPhrase(form) {
			k.addForms(form, kind, given)
		}
	}
}

// addForms remembers a value as it is, and as an address, JSON, a shell and base64 would write it.
func (k *Known) addForms(value, kind string, given bool) {
	value = strings.Clone(value[:min(len(value), maxEntry)])
	if !k.insert(&entry{text: value, to: len(value), kind: kind, value: value}, given) || len(value) > maxChosen {
		return
	}
	inJSON := jsonEscapes.Replace(value)
	forms := []string{url.QueryEscape(value), inJSON, jsonEscapes.Replace(inJSON), shellEscapes.Replace(value)}
	if kind == KindPassword || kind == KindURLPassword {
		forms = append(forms, jsonEscapes.Replace(forms[3]), base64.RawStdEncoding.EncodeToString([]byte(value)))
	}
	for _, form := range forms {
		if form != value {
			k.insert(&entry{text: form, to: len(form), kind: kind, value: value}, given)
		}
	}
}

var (
	jsonEscapes  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`)
	shellEscapes = strings.NewReplacer(`!`, `\!`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `*`, `\*`, ` `, `\ `)
)

// addLine remembers a value that is too ordinary to be masked everywhere, with the line that gives it away.
func (k *Known) addLine(line string, from, to int, kind string) {
	if len(line) < 2*keyLength || len(line) > maxEntry {
		return
	}
	before, value, after := line[:from], strings.Clone(line[from:to]), line[to:]
	for range 2 {
		k.insert(&entry{text: before + value + after, from: len(before), to: len(before + value), kind: kind,
			value: value}, false)
		before, value, after = jsonEscapes.Replace(before), jsonEscapes.Replace(value), jsonEscapes.Replace(after)
	}
}

// insert reports whether the entry is new.
func (k *Known) insert(e *entry, given bool) bool {
	k.lock.Lock()
	defer k.lock.Unlock()
	at, found := k.search(e.text)
	if found {
		return false
	}
	if k.starts == nil {
		k.starts = new([filterBits / 64]uint64)
	}
	bit := filterBit(e.text)
	k.starts[bit/64] |= 1 << (bit % 64)
	k.sorted = slices.Insert(k.sorted, at, e)
	k.version.Add(1)
	pool := &k.seen
	if given {
		pool = &k.given
	}
	if *pool = append(*pool, e); len(*pool) > cmp.Or(k.limit, defaultLimit) {
		// The earliest half stays: a session learns the secrets that it works with before it dumps a table of others.
		middle := len(*pool) / 2
		at, _ = k.search((*pool)[middle].text)
		k.sorted, *pool = slices.Delete(k.sorted, at, at+1), slices.Delete(*pool, middle, middle+1)
	}
	return true
}

func (k *Known) search(text string) (int, bool) {
	return slices.BinarySearchFunc(k.sorted, text,
		func(e *entry, text string) int { return strings.Compare(e.text, text) })
}

func filterBit(text string) uint32 {
	const spread = 0x9E3779B1
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * spread >> 17
}

// isDistinctive reports whether a value can be masked wherever it stands. A word, a number, a name, a path or a piece
// of a command cannot: it has other uses, and whoever plants it as a password could hide what a command does.
func isDistinctive(value string) bool {
	seen := classesOf(value)
	switch {
	case len(value) < minCandidate, isTechnicalWord(value), strings.ContainsAny(value, "\n\r"):
		return false
	case seen&(classLower|classUpper) == 0:
		return len(value) >= minOneCase || strings.ContainsFunc(value, func(r rune) bool { return r > 127 }) &&
			len(value) >= minGenerated
	case strings.ContainsAny(value, " \t"):
		return all(value, func(c byte) bool { return isLower(c) || c == ' ' }) && len(value) >= minOneCase &&
			oddness(value) >= 0.34
	case hasAnyPrefix(value, "-", "/", "~", ".", "$") || strings.ContainsAny(value, "/.;|<>()`=:"):
		isMixed := seen&classDigit != 0 && seen&(classUpper|classSymbol) != 0 && ascii.IsAlnum(value[0])
		return (isMixed || hasRandomRun(value)) && !hasPlainPart(value) ||
			len(value) >= 20 && hasRandomRun(value) && !isWords(value)
	case seen&(classDigit|classSymbol) != 0:
		return true
	case seen&classJoiner != 0:
		return strings.Count(value, "-") >= 3 || !isWords(value) && len(value) >= minGenerated
	}
	const longestWord = 14
	return len(value) > longestWord || len(value) >= 8 && oddness(value) >= 0.5
}

// isPhrase recognises several words that make one password.
func isPhrase(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" -_.", r) })
	return len(value) >= minGenerated && len(words) >= 3 && !strings.ContainsAny(value, "/\n\r")
}
