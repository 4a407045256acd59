package secret

import (
	"strings"
	"sync"
)

// keyword is a word, of three bytes or more, whose presence makes a rule worth trying.
type keyword struct {
	word string
	try  func(s *scanner, start, end int)
}

// keywordIndex finds keywords by their first four bytes, keeping five bits of each, which also folds case. It scans as
// fast as an Aho-Corasick automaton and takes a fraction of the time to build, which a short-lived process feels.
type keywordIndex struct {
	fourth  [1 << 15]uint32 // for three bytes, the set of bytes that may follow
	byStart map[uint16][]keyword
}

var keywords = sync.OnceValue(newKeywordIndex)

func newKeywordIndex() *keywordIndex {
	index := &keywordIndex{byStart: make(map[uint16][]keyword, 512)}
	for _, r := range append(betterleaksRules(), prefixRules()...) {
		index.add(r.try, r.keywords...)
	}
	index.add((*scanner).assignment, "pass", "pwd", "_pw", "secret", "token", "key", "auth", "credential", "sig=", "signature=", "_pat", "psk")
	index.add((*scanner).bearer, "bearer ", "bearer%20")
	index.add((*scanner).cookie, "cookie")
	index.add((*scanner).quotedPassword, "identified by ", "-securestring ")
	index.add((*scanner).dataSource, "@tcp(")
	index.add((*scanner).loginPair, "auth=(", "basicauth(")
	index.add((*scanner).piped, "sudo -s", "--password-stdin", "--with-token", "chpasswd")
	index.add((*scanner).url, "://")
	index.add((*scanner).privateKey, "private key")
	for name, flags := range passwordFlags {
		index.add(func(s *scanner, start, end int) { s.command(start, end, flags) }, name)
	}
	return index
}

func (x *keywordIndex) add(try func(*scanner, int, int), words ...string) {
	for _, word := range words {
		start := uint16(word[0]&31)<<10 | uint16(word[1]&31)<<5 | uint16(word[2]&31)
		x.byStart[start] = append(x.byStart[start], keyword{word, try})
		if len(word) == 3 {
			x.fourth[start] = ^uint32(0)
		} else {
			x.fourth[start] |= 1 << (word[3] & 31)
		}
	}
}

func (x *keywordIndex) visit(s *scanner) {
	text := s.text
	var recent uint16
	for i := range len(text) {
		char := text[i] & 31
		if x.fourth[recent&0x7fff]&(1<<char) != 0 && i >= 3 {
			x.tryAt(s, i-3, recent&0x7fff)
		}
		recent = recent<<5 | uint16(char)
	}
}

func (x *keywordIndex) tryAt(s *scanner, start int, firstThree uint16) {
	for _, k := range x.byStart[firstThree] {
		if hasPrefixFold(s.text[start:], k.word) {
			k.try(s, start, start+len(k.word))
		}
	}
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
