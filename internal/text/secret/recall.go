package secret

import (
	"strings"
	"unicode/utf8"

	"agentwatch/internal/text/ascii"
)

const (
	// minPiece is how much of a value must be left where it is cut, and longPiece how much is enough anywhere.
	minPiece, longPiece = 8, 32
	// maxLaidOut is the longest text that is taken for a screen or a dialog, in which a value may wrap.
	maxLaidOut = 128 << 10
)

// recall finds the known values in a text without disguises. The lock must be held.
func (k *Known) recall(text string) []Match {
	var matches []Match
	k.eachEntry(text, func(e *entry, start, length int) bool {
		end := start + length
		switch {
		case IsEscaped(text, start):
			return false
		case length == maxEntry:
			end = skip(text, end, longest, isTokenChar)
			length, e = end-start, &entry{to: end - start, kind: e.kind, value: e.value}
		case length == len(e.text):
			if !standsAlone(text, start, end) {
				return false
			}
		case length <= e.from || !isCut(text, start, end):
			return false
		}
		// Half an escape spoils a document.
		end = start + len(strings.TrimRight(text[start:start+min(length, e.to)], `\`))
		matches = append(matches, Match{Kind: e.kind, Start: start + e.from, End: max(end, start+e.from+1),
			Value: e.value})
		return true
	})
	return matches
}

// eachEntry offers, at each offset, the entry that agrees longest with the text, and then the shorter ones that agree
// whole. It goes on after one that is taken.
func (k *Known) eachEntry(text string, take func(e *entry, start, length int) bool) {
	for i := 0; k.starts != nil && i+keyLength <= len(text); i++ {
		if bit := filterBit(text[i:]); k.starts[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		for rest := text[i:min(i+maxEntry, len(text))]; len(rest) >= keyLength; {
			e, length := k.closest(rest)
			if length < keyLength {
				break
			}
			if take(e, i, length) {
				i += length - 1
				break
			}
			if length >= 2*longPiece {
				i += length / 2 // a text made to nearly agree everywhere still takes linear time
				break
			}
			rest = rest[:min(length, len(rest)-1)]
		}
	}
}

// closest returns the entry that has the longest start in common with text. One that ends there is preferred.
func (k *Known) closest(text string) (best *entry, length int) {
	at, _ := k.search(text)
	for _, e := range k.sorted[max(at-1, 0):min(at+1, len(k.sorted))] {
		if n := commonLength(e.text, text); n > length {
			best, length = e, n
		}
	}
	return best, length
}

func commonLength(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// standsAlone keeps a short value from matching inside a longer word. It may follow a flag, as in -pVALUE.
func standsAlone(text string, start, end int) bool {
	if end-start >= minGenerated {
		return true
	}
	follows := startsWord(text, start) || start >= 2 && text[start-2] == '-' || IsEscaped(text, start-1)
	return follows && (end == len(text) || !ascii.IsAlnum(text[end]) || !ascii.IsAlnum(text[end-1]))
}

// isCut reports whether text[start:end], with which a known value starts, is that value cut short.
func isCut(text string, start, end int) bool {
	piece, rest := text[start:end], text[end:]
	if strings.HasPrefix(rest, "…") {
		return startsWord(text, start) || len(piece) >= minPiece
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, " "))
	endsRow := rest == "" || isMargin(next) || strings.HasPrefix(rest, "...")
	return (len(piece) >= longPiece || len(piece) >= minPiece && endsRow) && hasRandomRun(piece) && !isWords(piece)
}

// recallWrapped finds the known values that a screen or a dialog has broken over rows. The lock must be held.
func (k *Known) recallWrapped(text string) []Match {
	if k.starts == nil || len(text) > maxLaidOut {
		return nil
	}
	joined, offsets := make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		for j := i; j < i+size && !isMargin(r); j++ {
			joined, offsets = append(joined, text[j]), append(offsets, int32(j))
		}
		i += size
	}
	var matches []Match
	k.eachEntry(string(joined), func(e *entry, at, length int) bool {
		start, end := int(offsets[at]), int(offsets[at+length-1])+1
		if length < len(e.text) || e.from > 0 || e.to < length || end-start == length ||
			!standsAlone(text, start, end) {
			return false
		}
		// Words that only spell a short value, as in "hunter 2", are not it.
		if length < minGenerated && !strings.Contains(text[start:end], "\n") {
			return false
		}
		matches = append(matches, Match{Kind: e.kind, Start: start, End: end, Value: e.value})
		return true
	})
	return matches
}

// recallEnds finds the rest of a value whose start has scrolled away, or stands beside other text.
func (k *Known) recallEnds(screen string) []Match {
	if k == nil {
		return nil
	}
	k.lock.RLock()
	defer k.lock.RUnlock()
	if k.starts == nil {
		return nil
	}
	var matches []Match
	rows, _ := splitRows(screen)
	for _, r := range rows {
		text := strings.TrimPrefix(r.text, "…")
		if len(text) < minPiece || !all(text[:minPiece], isWordChar) ||
			!hasRandomRun(text[:min(len(text), longPiece)]) {
			continue
		}
		for _, e := range k.sorted {
			if at := strings.Index(e.text[e.from:e.to], text[:minPiece]); at > 0 {
				start := r.start + len(r.text) - len(text)
				matches = append(matches, Match{Kind: e.kind, Start: start,
					End: start + commonLength(e.text[e.from+at:e.to], text)})
				break
			}
		}
	}
	return matches
}

// IsEscaped reports whether text[i] is part of an escape such as \n or \u2192, which must stay whole.
func IsEscaped(text string, i int) bool {
	if i > 0 && text[i-1] == '\\' && strings.IndexByte(`bfnrt"`, text[i]) >= 0 {
		return true
	}
	for start := i - 1; start >= max(i-5, 0); start-- {
		if strings.HasPrefix(text[start:], `\u`) && start+6 <= len(text) {
			return all(text[start+2:start+6], isHex)
		}
	}
	return false
}
