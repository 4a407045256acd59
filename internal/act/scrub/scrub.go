// Package scrub copies a text file without its secrets and personal data.
//
// It reads the file twice. The first pass learns the values, so that the second also replaces a password where nothing
// around it says that it is one. Only the bytes of a value change, and no line is ever held whole.
package scrub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"agentwatch/internal/text/secret"
)

// Options says what to remove.
type Options struct {
	SecretsOnly bool
	Home        string // the user's home folder, whose name is personal wherever the folder is
	// Sharing has what is known from elsewhere in the text's session. It may be nil.
	Sharing *secret.Sharing
}

// Item sums up what was found of one kind. It never holds a value.
type Item struct {
	Kind        string `json:"kind"`
	Secret      bool   `json:"secret"` // false for personal data
	Distinct    int    `json:"distinct"`
	Occurrences int    `json:"occurrences"`
	FirstLine   int    `json:"first_line"`
}

// span is a range to replace.
type span struct {
	start, end int
	kind       string
	value      string // set if the text holds it encoded or in part
}

// maxKeptSuspects bounds the memory between the passes. Windows beyond it are searched again.
const maxKeptSuspects = 200_000

type scrubber struct {
	options Options
	secrets *secret.Sharing
	users   userNames
	// suspects are those of each window that the second pass has yet to come to.
	suspects     []secret.Suspects
	suspectCount int
	kinds        map[string]string // of each secret, as first replaced
	placeholders map[string]string // of each value
	items        map[string]*Item
}

// Copy writes the scrubbed text of in to out, and returns what it replaced, secrets first. A file that is not text is
// refused before anything is written.
func Copy(ctx context.Context, out io.Writer, in *Input, options Options) ([]Item, error) {
	s := &scrubber{options: options, kinds: map[string]string{}, placeholders: map[string]string{}, items: map[string]*Item{}}
	s.secrets = options.Sharing
	if s.secrets == nil {
		s.secrets = secret.NewSharing()
	}
	if !options.SecretsOnly {
		s.learnUser(options.Home[strings.LastIndexByte(options.Home, '/')+1:])
	}
	if err := eachWindow(ctx, in.reader(), s.learn); err != nil {
		return nil, fmt.Errorf("cannot scrub %s: %w", in.Name, err)
	}
	line := 1
	err := eachWindow(ctx, in.reader(), func(w window) (int, error) {
		scrubbed, done := s.replace(w, line)
		line += strings.Count(w.text[w.from:done], "\n")
		_, err := io.WriteString(out, scrubbed)
		return done, err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot scrub %s: %w", in.Name, err)
	}
	return s.summary(), nil
}

func (s *scrubber) learn(w window) (int, error) {
	if err := requireText(w); err != nil {
		return 0, err
	}
	view := secret.Unescape(w.text)
	// At the window's edges a value may be cut short.
	isWhole := func(start, end int) bool {
		start, _ = view.Source(start, end)
		return start >= w.from && start < w.to
	}
	suspects := s.secrets.Learn(view.Text, isWhole)
	if s.suspectCount += suspects.Len(); s.suspectCount <= maxKeptSuspects {
		s.suspects = append(s.suspects, suspects)
	}
	if s.options.SecretsOnly {
		return w.to, nil
	}
	for _, found := range findHomeUsers(view.Text) {
		if isWhole(found.start, found.end) && strings.ContainsAny(view.Text[found.end:min(found.end+1, len(view.Text))],
			`/\`) {
			s.learnUser(view.Text[found.start:found.end])
		}
	}
	return w.to, nil
}

// identity is the same for a value at any depth of escaping.
var identity = strings.NewReplacer(`\`, "", "\n", "n", "\r", "r").Replace

func isSecret(kind string) bool { return kind != KindEmail && kind != KindUser && !isNumber(kind) }

// find returns what is to be replaced, in order.
func (s *scrubber) find(text string) []span {
	var spans []span
	for _, m := range s.secrets.Find(text, s.nextSuspects(text)) {
		spans = append(spans, span{m.Start, m.End, m.Kind, m.Value})
	}
	if !s.options.SecretsOnly {
		spans = addApart(spans, findEmails(text))
		spans = addApart(spans, findHomeUsers(text))
		spans = addApart(spans, findNumbers(text))
		spans = addApart(spans, s.users.find(text))
	}
	return spans
}

// nextSuspects returns what the first pass found in the next window, whose text is given.
func (s *scrubber) nextSuspects(text string) secret.Suspects {
	if len(s.suspects) == 0 {
		return s.secrets.Learn(text, func(int, int) bool { return false })
	}
	next := s.suspects[0]
	s.suspects = s.suspects[1:]
	return next
}

// addApart adds those of extra that overlap nothing in spans. Both are in order, and so is the result.
func addApart(spans, extra []span) []span {
	result := make([]span, 0, len(spans)+len(extra))
	for _, e := range extra {
		for len(spans) > 0 && spans[0].end <= e.start {
			result, spans = append(result, spans[0]), spans[1:]
		}
		if len(spans) == 0 || spans[0].start >= e.end {
			result = append(result, e)
		}
	}
	return append(result, spans...)
}

// replace returns the scrubbed part of a window, and the offset where that part ends.
func (s *scrubber) replace(w window, line int) (string, int) {
	view := secret.Unescape(w.text)
	var out strings.Builder
	out.Grow(w.to - w.from)
	done := w.from
	for _, found := range s.find(view.Text) {
		start, end := view.Source(found.start, found.end)
		if end <= done || start >= w.to {
			continue
		}
		start = max(start, done)
		out.WriteString(w.text[done:start])
		line += strings.Count(w.text[done:start], "\n")
		quote := quoteForNumber(w.text, start, end)
		out.WriteString(quote + s.placeholder(cmp.Or(found.value, view.Text[found.start:found.end]), found.kind,
			line) + quote)
		line += strings.Count(w.text[start:end], "\n")
		done = end
	}
	end := max(done, w.to)
	out.WriteString(w.text[done:end])
	return out.String(), end
}

// quoteForNumber returns the quote that a placeholder needs where it replaces a JSON number, as in "password": 123456.
func quoteForNumber(text string, start, end int) string {
	before, isValue := strings.CutSuffix(strings.TrimRight(text[:start], " \t"), ":")
	before, afterKey := strings.CutSuffix(strings.TrimRight(before, " \t"), `"`)
	if !isValue || !afterKey || strings.Trim(text[start:end], "0123456789.-+eE") != "" {
		return ""
	}
	return before[len(strings.TrimRight(before, `\`)):] + `"`
}

func (s *scrubber) placeholder(value, kind string, line int) string {
	key := identity(value)
	switch {
	case isSecret(kind):
		kind = cmp.Or(s.kinds[key], kind)
		s.kinds[strings.Clone(key)] = kind
	case isNumber(kind):
		key = kind + " " + digitsOf(value)
	default:
		key = kind + " " + strings.ToLower(key)
	}
	item := s.items[kind]
	if item == nil {
		item = &Item{Kind: kind, Secret: isSecret(kind), FirstLine: line}
		s.items[kind] = item
	}
	item.Occurrences++
	if s.placeholders[key] == "" {
		item.Distinct++
		s.placeholders[strings.Clone(key)] = fmt.Sprintf("[REDACTED:%s:%d]", kind, item.Distinct)
	}
	return s.placeholders[key]
}

func (s *scrubber) summary() []Item {
	items := []Item{}
	for _, item := range s.items {
		items = append(items, *item)
	}
	slices.SortFunc(items, func(a, b Item) int {
		switch {
		case a.Secret == b.Secret:
			return cmp.Or(cmp.Compare(a.FirstLine, b.FirstLine), cmp.Compare(a.Kind, b.Kind))
		case a.Secret:
			return -1
		}
		return 1
	})
	return items
}
