package secret

import (
	"hash/maphash"
	"slices"
	"strings"
)

// Sharing finds what a copy for others must not hold: the secrets, and every random-looking token that is not proved to
// be something else. Give Learn the whole text first, and then Find. It is not safe for concurrent use.
type Sharing struct {
	Known *Known
	// harmless has the digests of the tokens that were proved harmless somewhere, such as a commit's hash.
	harmless map[uint64]struct{}
	seed     maphash.Seed
}

const (
	maxShared   = 1 << 14
	maxHarmless = 1 << 19
	minRandom   = 16
)

// NewSharing knows nothing yet.
func NewSharing() *Sharing {
	return &Sharing{Known: NewKnown(maxShared), harmless: map[uint64]struct{}{}, seed: maphash.MakeSeed()}
}

// Suspects are what one part of a text gives away by itself.
type Suspects struct{ secrets, unproved []Match }

// Len is their number.
func (s Suspects) Len() int { return len(s.secrets) + len(s.unproved) }

// Learn notes the secrets in a text that has been through Unescape, if they are whole, and the harmless tokens.
func (s *Sharing) Learn(text string, isWhole func(start, end int) bool) Suspects {
	var found Suspects
	around := newSurroundings(text)
	found.secrets = around.guess(scan(text), func() {
		switch value := text[around.start:around.end]; {
		case !looksRandom(value, around.shape):
		case around.isProvedHarmless():
			s.keep(value)
		default:
			found.unproved = append(found.unproved, Match{Kind: KindRandom, Start: around.start, End: around.end})
		}
	})
	for _, m := range found.secrets {
		if isWhole(m.Start, m.End) {
			s.Known.Add(text[m.Start:m.End], m.Kind)
		}
	}
	return found
}

// LearnResult notes what a call says of its output: that it is a secret, or that it is made of hashes and ids.
func (s *Sharing) LearnResult(call Call, output string) {
	s.Known.learnRevealed(call, output, true)
	if !containsAny(call.Command+strings.Join(call.Files, " "), hashPrinters...) {
		return
	}
	eachCandidate(output, func(c candidate) {
		if c.shape == shapeHex {
			s.keep(output[c.start:c.end])
		}
	})
}

var hashPrinters = []string{
	"git rev-", "git log", "git merge-base", "git hash-object", "git write-tree", "git ls-", "git for-each-ref",
	"git show-ref",
	"sum ", "sum\n", "md5 ", "dgst ", "hexdigest", "docker run", "docker create", "docker ps", "docker images",
	"docker build",
	"docker network", "docker volume", "podman ", "xxd ", "hexdump ", ".lock", "-lock.", ".sum",
}

// Keep notes a value as harmless, such as one of the log's own ids.
func (s *Sharing) Keep(value string) {
	eachCandidate(value, func(c candidate) { s.keep(value[c.start:c.end]) })
}

func (s *Sharing) keep(value string) {
	if len(s.harmless) < maxHarmless {
		s.harmless[s.digest(value)] = struct{}{}
	}
}

// digest is the same for a token with and without a prefix, as in agent-3f2b….
func (s *Sharing) digest(value string) uint64 {
	if run := longestRun(value); len(run) >= minRandom {
		value = run
	}
	return maphash.String(s.seed, value)
}

func looksRandom(value string, found shape) bool {
	switch found {
	case shapeGenerated:
		return len(value) >= minRandom || len(value) >= minGenerated && classesOf(value)&classDigit != 0 &&
			classesOf(value)&classJoiner == 0
	case shapeChosen:
		return len(value) >= minGenerated && isUpper(value[0]) && strings.HasSuffix(value, "!")
	case shapeOneCase:
		return len(longestRun(value)) >= 20
	case shapeHex:
		return len(longestRun(value)) >= 32
	}
	return false
}

// Find returns what must be replaced in the text that gave the suspects, in order and without overlap.
func (s *Sharing) Find(text string, suspects Suspects) []Match {
	s.Known.lock.RLock()
	defer s.Known.lock.RUnlock()
	random := slices.DeleteFunc(slices.Clone(suspects.unproved), func(m Match) bool {
		_, proved := s.harmless[s.digest(text[m.Start:m.End])]
		return proved
	})
	return addApart(merge(slices.Concat(suspects.secrets, s.Known.recall(text))), random)
}

// isProvedHarmless reports whether the words around a random token, or its place, say that it is no secret.
func (s *surroundings) isProvedHarmless() bool {
	if s.shape == shapeChosen {
		return false
	}
	if s.isLabelledHarmless() || s.isInFilePath() {
		return true
	}
	name := s.before[max(len(s.before)-3, 0):]
	if s.label().text != "" && s.shape != shapeGenerated && hasCue(name, cueHash) {
		return true
	}
	if prefix := s.prefixWords(); hasCue(prefix, cueHash) || hasCue(prefix, cueID) {
		return true
	}
	return s.isInIDColumn() || s.isInKnownAddress() || s.shape == shapeHex && s.isPlacedAsHash()
}

// isInIDColumn recognises a token that stands right below a title such as ID, or below another that does.
func (s *surroundings) isInIDColumn() bool {
	column := s.start - s.lineStart
	return slices.ContainsFunc(s.above, func(w word) bool {
		lineStart := strings.LastIndexByte(s.text[max(w.start-cueReach, 0):w.start], '\n') + 1 + max(w.start-cueReach,
			0)
		titleStart := lineStart + strings.LastIndex("  "+s.text[lineStart:w.start], "  ")
		return (w.cue == cueID || w.cue == cueHash) && hasAnyPrefix(s.text[w.end:], "  ", " |") &&
			titleStart-lineStart == column
	})
}

// isInKnownAddress recognises the id of a resource, as in https://host/documents/ID.
func (s *surroundings) isInKnownAddress() bool {
	if s.start == 0 || s.text[s.start-1] != '/' {
		return false
	}
	return slices.ContainsFunc(s.before[max(len(s.before)-2, 0):], func(w word) bool {
		return w.cue == cueID || cueWords[strings.TrimSuffix(w.text, "s")] == cueID
	})
}

// isInFilePath recognises a folder's or a file's name. In a web address, such a name may be the key to what is there.
func (s *surroundings) isInFilePath() bool {
	before := s.text[s.lineStart:s.start]
	before = before[strings.LastIndexAny(before, " \t\"'=(")+1:]
	isAddress := strings.Contains(before, "://") && !strings.HasPrefix(before, "file:")
	if strings.HasPrefix(before, "s/") {
		return false // what sed is to put in
	}
	return !isAddress && (hasAnyPrefix(before, "/", "./", "../", "~/", "file:") || strings.Count(before, "/") > 1 ||
		strings.HasPrefix(s.text[s.end:], "/") && strings.Contains(before, "/"))
}

// isPlacedAsHash recognises hexadecimal where git, a checksum tool or a list of them puts it.
func (s *surroundings) isPlacedAsHash() bool {
	if s.isField {
		return false // its name would have said so
	}
	before, after := s.text[s.lineStart:s.start], s.text[s.end:s.lineEnd]
	if hasCue(s.before, cueHash) || hasCue(s.after, cueHash) || strings.HasSuffix(before, "@") ||
		strings.HasSuffix(before, "..") ||
		strings.HasSuffix(before, "#") || strings.HasPrefix(after, "..") {
		return true
	}
	length := len(longestRun(s.text[s.start:s.end]))
	if !slices.Contains([]int{32, 40, 56, 64, 96, 128}, length) {
		return false
	}
	// It leads a file's name or a commit's subject, or stands beside a file in a table.
	if len(s.before) == 0 && len(s.after) > 0 && hasAnyPrefix(after, " ", "\t") || namesFile(before) ||
		namesFile(after) {
		return true
	}
	if length == 40 && strings.HasSuffix(before, "/") && containsAny(before, "github", "gitlab") {
		return true
	}
	found, _ := nearest(s.above, cueHash)
	return len(s.before) == 0 && (found.cue == cueHash || found.text == "id" || found.text == "ids")
}

func namesFile(text string) bool {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 127 || !isWordChar(byte(r)) }) {
		if dot := strings.LastIndexByte(field, '.'); dot > 0 && slices.Contains(sourceExtensions, field[dot+1:]) {
			return true
		}
	}
	return false
}
