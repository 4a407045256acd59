package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// cue is what a word says about a candidate near it.
type cue int

const (
	cueNone     cue = iota
	cueHash         // commit, checksum
	cueID           // id, address, public
	cueAccount      // login, admin: a password is often near
	cueToken        // token, secret, API key
	cuePassword     // password, in any language
)

var cueWords = func() map[string]cue {
	table := map[string]cue{}
	for kind, words := range map[cue]string{
		cueHash: `commit commits sha shas hash hashes checksum checksums chksum digest integrity md sum shasum etag
			fingerprint thumbprint rev revision ref refs oid head tree blob parent merge merged revert reverts rebase
			cherry checkout bisect branch tag git gist index image images container layer layers sandbox blake crc cksum
			resolved reference tx txn txid transaction block build built version release snapshot cache cached trace
			traceparent span serial uuid guid pr diff deleted untagged switching repo repository upstream origin hexpm`,
		cueID: `id ids identifier uid ulid cuid arn address addr contract public pub pubkey publishable nonce cursor
			request correlation slug kid thread run job task order invoice boundary class classname cid sku model video
			watch tmp temp folder dir directory file filename path pod volume bucket host hostname recipient peer
			encrypted document spreadsheet dataset project workspace tenant customer deployment`,
		cueAccount: `login logon signin log sign user username users usr admin administrator root account acct
			connect authenticate authenticated auth authorization authorize oauth session sess sid cookie cookies
			webhook hook hooks vault wifi ssid vpn smtp imap ftp sftp ssh ldap database db sql sqlplus mysql psql
			postgres mongo redis unlock decrypt encrypt license licence seed code otp totp mfa access signing signature
			hmac keystore keychain invite reset verify activation recovery private sensitive secure register
			registration alias tokens keys jwt api ping webhooks community`,
		cueToken: `token secret secrets key apikey appid appkey accesskey secretkey privatekey privkey authkey
			authtoken accesstoken bearer credential credentials creds cred pat salt pepper psk sessionid jsessionid
			phpsessid dsn securestring secretstring clave chave jeton geheimnis`,
		cuePassword: `password passwords passwd passphrase passcode pass pwd pw pword htpasswd chpasswd smbpasswd
			identified passwort kennwort wachtwoord senha passe parola contrasena heslo haslo salasana adgangskode
			sifre`,
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = kind
		}
	}
	return table
}()

// foreignCues are the words for a password or a key that have letters beyond ASCII.
var foreignCues = strings.Fields(`密码 密碼 口令 密钥 密鑰 秘钥 金鑰 令牌 パスワード トークン キー 暗証 비밀번호 암호 토큰 пароль Пароль
	токен Токен ключ Ключ ontraseña hasło Hasło chlüssel clé Clé ösenord şifre Şifre khẩu पासवर्ड مرور סיסמ κωδικ
	รหัสผ่าน`)

// word is a word near a candidate, with what it says.
type word struct {
	text       string // in lower case
	start, end int
	cue        cue
}

// wordsIn lists the words of text[from:to], parting identifiers. It leaves out random letters and our own marks.
func wordsIn(text string, from, to int, words []word) []word {
	for i := from; i < to; {
		switch c := text[i]; {
		case c == '[' && strings.HasPrefix(text[i:], markStart):
			i = skip(text, i, longestName, func(c byte) bool { return c != ']' })
		case c >= 0x80:
			end := skip(text[:to], i, to, func(c byte) bool { return c >= 0x80 || ascii.IsLetter(c) })
			if containsAny(text[max(i-8, 0):end], foreignCues...) {
				words = append(words, word{start: i, end: end, cue: cuePassword})
			}
			i = skip(text[:to], i, to, func(c byte) bool { return c >= 0x80 })
		case ascii.IsAlnum(c):
			end := skip(text[:to], i, to, ascii.IsAlnum)
			if run := text[i:end]; len(run) < minGenerated || classesOf(run)&classDigit == 0 || oddness(run) < 0.4 {
				words = appendParts(words, text[:end], i)
			}
			i = end
		default:
			i++
		}
	}
	return words
}

// appendParts adds the words of the identifier at the end of text.
func appendParts(words []word, text string, i int) []word {
	for i < len(text) {
		end := nameWordEnd(text, i)
		if end > i {
			words = append(words, newWord(words, text, i, end))
		}
		i = max(end, i+1)
	}
	return words
}

func newWord(before []word, text string, start, end int) word {
	w := word{text: strings.ToLower(text[start:end]), start: start, end: end}
	w.cue = cueWords[w.text]
	if w.cue == cueNone && len(w.text) > 6 {
		if strings.HasSuffix(w.text, "password") ||
			strings.HasSuffix(w.text, "pass") && !strings.HasSuffix(w.text, "compass") {
			w.cue = cuePassword
		} else if strings.HasSuffix(w.text, "token") || strings.HasSuffix(w.text, "secret") {
			w.cue = cueToken
		}
	}
	if len(before) == 0 || start-before[len(before)-1].end > 1 {
		return w
	}
	switch previous := before[len(before)-1].text; {
	case w.cue == cueToken && (previous == "public" ||
		slices.Contains(harmlessQualifiers, previous) && !slices.Contains(verbs, previous)),
		w.text == "key" && slices.Contains(dataQualifiers, previous) &&
			!slices.Contains([]string{"session", "storage", "primary"}, previous):
		w.cue = cueID // a public key, a page token
	case w.text == "id" && previous == "secret":
		w.cue = cueToken
	}
	return w
}

// verbs make a name harmless, as in useToken, but not a sentence.
var verbs = strings.Fields(`has is use no ask show require reset skip allow`)

const (
	cueReach   = 320 // bytes before a candidate
	cueAfter   = 100
	labelReach = 12 // between a label and its value: `": "`, ` = `, `</key>`
)

// surroundings are the words around a candidate.
type surroundings struct {
	// text is raw after flatten.
	text, raw string
	candidate
	// isField is set if the candidate is the whole value of a JSON field.
	isField            bool
	lineStart, lineEnd int
	// above are those of earlier lines, and the rest those of its own.
	above, before, after []word
	// words are those of text[wordsFrom:wordsTo].
	words              []word
	wordsFrom, wordsTo int
}

func newSurroundings(text string) *surroundings { return &surroundings{text: flatten(text), raw: text} }

// read moves on to a candidate.
func (s *surroundings) read(c candidate) {
	s.candidate = c
	text := s.text
	from, to := s.withinString(max(c.start-cueReach, 0), min(c.end+cueAfter, len(text)))
	s.lineStart = from + strings.LastIndexByte(text[from:c.start], '\n') + 1
	s.lineEnd = indexFrom(text[:to], c.end, '\n')
	s.readWords(from, to)
	s.above, s.before, s.after = s.wordsWithin(from, s.lineStart), s.wordsWithin(s.lineStart, c.start),
		s.wordsWithin(c.end, s.lineEnd)
}

// readWords makes words cover a range. Candidates come in order, so no part of the text is read twice.
func (s *surroundings) readWords(from, to int) {
	if from < s.wordsFrom || from > s.wordsTo || len(s.words) > 8*cueReach {
		s.words, s.wordsFrom, s.wordsTo = s.words[:0], from, from
	}
	if to <= s.wordsTo {
		return
	}
	known, to := len(s.words), skip(s.text, to, longestName, ascii.IsAlnum)
	s.words, s.wordsTo = wordsIn(s.text, s.wordsTo, to, s.words), to
	for i := known; i < len(s.words); i++ {
		if w := &s.words[i]; w.cue >= cueAccount && (isCounted(s.text[w.end:]) || namesSourceFile(s.text, *w)) {
			w.cue = cueNone
		}
	}
}

func (s *surroundings) wordsWithin(from, to int) []word {
	first, _ := slices.BinarySearchFunc(s.words, from, func(w word, from int) int { return w.start - from })
	last, _ := slices.BinarySearchFunc(s.words, to+1, func(w word, beyond int) int { return w.end - beyond })
	return s.words[first:max(first, last)]
}

// isCounted recognises what follows "token" where it is a unit of text.
func isCounted(rest string) bool {
	return rest != "" && hasAnyPrefix(rest[1:], "count", "usage", "limit", "budget")
}

// withinString narrows a range to the JSON string that the candidate is a part of. The other fields of a log's line say
// nothing about what a tool printed.
func (s *surroundings) withinString(from, to int) (int, int) {
	isQuote := func(i int) bool { return s.raw[i] == '"' && (i == 0 || s.raw[i-1] != '\\') }
	opening, closing := s.start-1, s.end
	for opening >= from && !isQuote(opening) {
		opening--
	}
	for closing < to && !isQuote(closing) {
		closing++
	}
	name, hasName := strings.CutSuffix(strings.TrimRight(s.raw[from:max(opening, from)], " "), `":`)
	if s.isField = hasName && opening+1 == s.start && closing == s.end; s.isField {
		return from, to
	}
	if hasAnyPrefix(s.raw[closing:], `","`, `", "`, `"}`) {
		to = closing
	}
	if !hasName {
		return from, to
	}
	if start := from + strings.LastIndexByte(name,
		'"') + 1; strongest(wordsIn(s.text, start, opening, nil)) != cueNone {
		return start, to
	}
	return opening + 1, to
}

// namesSourceFile reports whether a word is only part of a name such as auth/token.go, or is a test's result.
func namesSourceFile(text string, w word) bool {
	if text[w.start:w.end] == "PASS" && (w.start == 0 || !isNameChar(text[w.start-1])) {
		return strings.HasPrefix(text[max(w.start-len("--- "), 0):], "--- ") || strings.HasPrefix(text[w.end:], " ")
	}
	rest := text[w.end:skip(text, w.end, longestName,
		func(c byte) bool { return isNameChar(c) || c == '/' || c == '.' })]
	rest = strings.TrimRight(rest, ".")
	dot := strings.LastIndexByte(rest, '.')
	return dot >= 0 && slices.Contains(sourceExtensions, rest[dot+1:])
}

var sourceExtensions = strings.Fields(`go ts tsx js jsx mjs py rb rs java kt c h cc cpp cs php swift md html css map tgz
	gz zip whl jar`)

// label is the word that the candidate directly follows, or else empty.
func (s *surroundings) label() word {
	if len(s.before) == 0 {
		return word{}
	}
	last := s.before[len(s.before)-1]
	gap := s.text[last.end:s.start]
	// After `user.id }, ` comes the next argument.
	endsValue := strings.ContainsAny(gap, "};") || strings.HasPrefix(gap, ",") || strings.Contains(gap, "),")
	// In f("sha256", X) the word is an argument too, but in ["--hash", X] it is a name.
	isArgument := last.cue == cueHash && strings.Contains(gap, ",") && !strings.HasSuffix(s.text[:last.start], "-")
	if endsValue || isArgument || len(gap) > labelReach && strings.Trim(gap, " \t.:=|\"'") != "" {
		return word{}
	}
	return last
}

// nearest returns the last of the words that says anything, and how many follow it.
func nearest(words []word, atLeast cue) (found word, distance int) {
	for i, w := range slices.Backward(words) {
		if w.cue >= atLeast {
			return w, len(words) - 1 - i
		}
	}
	return word{}, len(words)
}

func strongest(words []word) (found cue) {
	for _, w := range words {
		found = max(found, w.cue)
	}
	return found
}

func hasCue(words []word, kind cue) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.cue == kind })
}
