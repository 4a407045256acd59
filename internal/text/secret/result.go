package secret

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// Call is what a text answers, or is written by.
type Call struct {
	// Command is a command line, or else a tool's name and arguments.
	Command string
	// Files are those that the text is the content of, if it is nothing else.
	Files []string
}

// LearnResult remembers the secrets in the output of a call, or in what it writes to a file. The call may say more than
// the text does: it asks for a secret, or reads a file of credentials.
func (k *Known) LearnResult(call Call, output string) {
	if k == nil {
		return
	}
	k.Learn(output)
	k.learnRevealed(call, output, false)
}

func (k *Known) learnRevealed(call Call, output string, evenWords bool) {
	output = Unescape(output).Text
	for _, m := range call.reveals(output) {
		value := output[m.Start:m.End]
		if isDistinctive(value) && !isSetting(value) {
			k.Add(value, m.Kind)
			continue
		}
		from, to := strings.LastIndexByte(output[:m.Start], '\n')+1, indexFrom(output, m.End, '\n')
		from += numberEnd(output[from:m.Start])
		line := strings.TrimLeft(output[from:to], " \t")
		from = to - len(line)
		// A word that is all of its line has nothing to be known by. Only a copy for others can afford to lose it
		// everywhere.
		if line = strings.TrimRight(line, " \r"); line != value ||
			evenWords && !slices.Contains(commonWords, strings.ToLower(value)) {
			k.addLine(line, m.Start-from, m.End-from, m.Kind)
		}
	}
}

// MaskResult is Mask for the output of a call.
func (k *Known) MaskResult(call Call, output string) string {
	view := Unescape(output)
	return k.Mask(replace(output, view.matchesIn(output, addApart(recognise(view.Text), call.reveals(view.Text)))))
}

// maxRevealed is the most output that is taken for a secret or a file of them.
const maxRevealed = 256 << 10

// reveals finds the secrets that only the call gives away.
func (c Call) reveals(output string) []Match {
	switch {
	case output == "" || len(output) > maxRevealed:
		return nil
	case len(c.Files) > 0 && !slices.ContainsFunc(c.Files, func(name string) bool { return !isCredentialFile(name) }):
		return valuesOfFile(output)
	}
	request := requestOf(c.Command[:min(len(c.Command), longest)])
	if request == asksNothing {
		return nil
	}
	var matches []Match
	around := &surroundings{text: output, raw: output}
	eachCandidate(output, func(word candidate) {
		if word.shape == shapeNumbered || hasHarmlessForm(output, word) {
			return
		}
		around.read(word)
		isAlone := len(around.before) == 0 && len(around.after) == 0
		if isAlone || request == asksSecret && word.shape > shapeUUID && !around.isProvedHarmless() {
			matches = append(matches, Match{Kind: kindOfValue(output[word.start:word.end]), Start: word.start,
				End: word.end})
		}
	})
	if value := strings.Trim(output, " \t\r\n\""); request == asksSecret && isBareValue(value) {
		start := strings.Index(output, value)
		return []Match{{Kind: kindOfValue(value), Start: start, End: start + len(value)}}
	}
	return matches
}

// isBareValue reports whether all of an output may be one password.
func isBareValue(value string) bool {
	return len(value) >= minCandidate && !strings.ContainsAny(value, " \t\n{") && isPassword(value) && !isSetting(value)
}

func kindOfValue(value string) string {
	if len(value) < 20 {
		return KindPassword
	}
	return KindToken
}

// request is how surely a command prints a secret.
type request int

const (
	asksNothing    request = iota
	mentionsSecret         // a random word alone on its line is one
	asksSecret
)

// printers print a secret without a word that names one.
var printers = []string{
	"op read ", "op item get ", "bw get ", "lpass show ", "gopass ", "vault kv get ", "vault read ", "sops -d",
	"sops --decrypt",
	"sops decrypt", "gpg -d", "gpg --decrypt", "age -d", "kms decrypt", "--with-decryption", "keyring get ",
	"openssl rand ", "pwgen",
	"genkey", "genpsk", "/dev/urandom", "randomBytes(", "token_hex(", "token_urlsafe(", "key:generate", "generate_key(",
}

// searchers print names, places and hashes, whatever they are asked about.
var searchers = strings.Fields(`git ls find fd grep rg tree wc stat file which du diff sha1sum sha256sum sha512sum
	shasum md5sum md5
	basename dirname realpath cd mkdir touch rm mv cp chmod test go pytest jest cargo`)

func requestOf(command string) request {
	found := asksNothing
	if containsAny(command, printers...) {
		return asksSecret
	}
	var words []word
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return r == ';' || r == '&' || r == '\n' }) {
		fields := strings.Fields(part)
		if slices.ContainsFunc(fields, isCredentialFile) && !containsAny(part, "sum ", "git ", "ls ") {
			return asksSecret
		}
		if len(fields) == 0 || slices.Contains(searchers, fields[0]) &&
			!containsAny(part, "git config", "git credential") ||
			containsAny(part, "sum ", "| wc", "docker run", "docker create") {
			continue
		}
		words = wordsIn(part, 0, len(part), words[:0])
		for i, w := range words {
			if w.cue < cueToken && w.text != "keys" || namesSourceFile(part, w) || isArgumentName(part, words, i) {
				continue
			}
			found = max(found, mentionsSecret)
			if slices.ContainsFunc(words, func(w word) bool { return slices.Contains(printingWords, w.text) }) {
				return asksSecret
			}
		}
	}
	return found
}

var printingWords = strings.Fields(`echo printf printenv get read show print view access reveal output find lookup cat
	decode export
	generate auth select`)

// isArgumentName reports whether words[i] names a secret that the command is given, as in TOKEN=… or "Bearer $TOKEN".
func isArgumentName(command string, words []word, i int) bool {
	end := skip(command, words[i].end, longestName, isNameChar)
	start := len(strings.TrimRightFunc(command[:words[i].start],
		func(r rune) bool { return r < 128 && isNameChar(byte(r)) }))
	isVariable := strings.HasSuffix(command[:start], "$") || strings.HasSuffix(command[:start], "${")
	if isVariable {
		return !containsAny(command[:start], "echo ", "printf ") ||
			strings.Contains(command[end:], "|") && !strings.Contains(command[end:], "base64")
	}
	return hasAnyPrefix(command[end:], "=", ": ") || words[i].text == "bearer" ||
		strings.HasPrefix(command[start:], "--") && words[i].cue == cuePassword
}

// credentialFiles hold nothing but credentials and what they are for.
var credentialFiles = strings.Fields(`.env .envrc .dev.vars .netrc _netrc .pgpass pgpass.conf .my.cnf .npmrc .pypirc
	.git-credentials
	.htpasswd htpasswd shadow .vault-token .vault_pass .s3cfg .boto .passwd-s3fs .dockercfg rclone.conf auth.json
	oauth_creds.json id_rsa id_dsa id_ecdsa id_ed25519 wp-config.php kubeconfig`)

// isCredentialFile goes by a file's name. Samples, and code that is only about credentials, are none.
func isCredentialFile(name string) bool {
	name = strings.ToLower(strings.Trim(name, `"'`))
	base := path.Base(name)
	if containsAny(base, "example", "sample", "template", ".dist", "default", "schema", ".pub") ||
		strings.ContainsAny(name, "=${") {
		return false
	}
	if slices.Contains(credentialFiles, base) || strings.HasPrefix(base, ".env.") ||
		strings.Contains(name, "/run/secrets/") ||
		slices.ContainsFunc([]string{".docker/config.json", ".kube/config", "gh/hosts.yml"},
			func(end string) bool { return strings.HasSuffix(name, end) }) {
		return true
	}
	stem, extension, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	switch extension = extension[strings.LastIndexByte(extension, '.')+1:]; extension {
	case "env", "key", "secret", "secrets", "token", "pass", "password":
		return strings.Contains(name, "/") || extension == "env" && stem != "process" && stem != "import" ||
			extension == "key"
	case "":
		if !strings.Contains(name, "/") && base[0] != '.' {
			return false // a word of the command
		}
	case "txt", "json", "yaml", "yml", "toml", "ini", "conf", "cfg", "csv", "properties", "tfvars":
	default:
		return false
	}
	words := splitName(stem)
	return len(words) > 0 && (slices.Contains([]string{"secrets", "credentials", "creds", "passwords"},
		words[len(words)-1]) ||
		roleOf(stem) >= token)
}

// valuesOfFile finds every value in a file of credentials, whatever its name, but for plain settings.
func valuesOfFile(content string) []Match {
	var matches, words []Match
	offset := 0
	for line := range strings.Lines(content) {
		start, end := valueOfLine(line)
		if value := line[start:end]; len(value) >= keyLength && !isStandIn(value) &&
			!slices.Contains(commonWords, strings.ToLower(value)) &&
			!strings.ContainsAny(value, `"\`) && (len(value) > 5 || !all(value, ascii.IsDigit)) &&
			!strings.Contains(value, markStart) {
			matches = append(matches, Match{Kind: KindFileValue, Start: offset + start, End: offset + end})
		}
		offset += len(line)
	}
	eachCandidate(content, func(c candidate) {
		if c.shape > shapeNumbered && !hasHarmlessForm(content, c) {
			words = append(words, Match{Kind: KindFileValue, Start: c.start, End: c.end})
		}
	})
	return addApart(matches, words)
}

// valueOfLine finds the value in NAME=value, "name": "value", host:port:db:user:value, or a line of one word.
func valueOfLine(line string) (start, end int) {
	start = skip(line, numberEnd(line), len(line), isBlank)
	end = len(strings.TrimRight(line, " \t\r\n,;"))
	if start >= end || hasAnyPrefix(line[start:], "#", "//", ";", "[", "<", "-----") && !strings.Contains(line, "=") {
		return 0, 0
	}
	content := line[start:end]
	sign := strings.IndexAny(content, "=:")
	switch {
	case sign < 0 || strings.Trim(content[sign:], "=") == "":
		if strings.ContainsAny(content, " \t{}") || isSetting(content) { // a listing names files
			return 0, 0
		}
		return start, end
	case strings.Count(strings.TrimSpace(content[:sign]), " ") > 1:
		return 0, 0 // a sentence
	case content[sign] == ':' && !strings.ContainsAny(content, ` "`) && !strings.Contains(content, "://"):
		if equals := strings.IndexByte(content, '='); equals >= 0 {
			sign = equals
		} else if !strings.Contains(content, ":$") {
			sign = strings.LastIndexByte(content, ':')
		}
	case strings.HasPrefix(content[sign:], "://"):
		return 0, 0
	}
	value := readLiteral(line[:end], skip(line[:end], start+sign+1, end, isBlank))
	if !value.quoted && value.end < end && !strings.HasPrefix(strings.TrimLeft(line[value.end:], " \t"), "#") {
		return 0, 0 // a message, such as "cat: .env: No such file"
	}
	return value.start, value.end
}

// commonWords are the values of settings, and the passwords that are also the names of programs.
var commonWords = strings.Fields(`production development staging local localhost 127.0.0.1 0.0.0.0 debug info warn
	warning error
	verbose json text utf-8 utf8 http https smtp file sync stack redis mysql postgres postgresql sqlite mongodb database
	root admin testing username password success created running`)

// isSetting recognises what a file of credentials has beside them: a name, a region, a host, a model or an address.
func isSetting(value string) bool {
	if value == "" || shapeOf(value) > shapeNumbered {
		return false
	}
	return strings.ContainsAny(value, "-_./:@") && classesOf(value)&classUpper == 0 || strings.Contains(value, "/")
}
