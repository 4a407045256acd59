package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/text"
)

// span is safe text in one style. Only style.of makes one from a string, so no control character can reach a frame.
type span struct {
	text  string
	width int
	style style
}

// line is one row of a frame, or a part of one.
type line []span

// of styles any text, trusted or not.
func (st style) of(s string) line {
	if s == "" {
		return nil
	}
	if isSimple(s) {
		return line{{s, utf8.RuneCountInString(s), st}}
	}
	s = steady(text.Safe(strings.ReplaceAll(s, "\n", " ↵ ")))
	return line{{s, text.Width(s), st}}
}

// isSimple reports whether s has only ASCII, lines and blocks: most of a frame, and one cell each.
func isSimple(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return (r < ' ' || r > '~') && (r < '─' || r > '◌') })
}

// repeat draws a one-cell sign n times.
func (st style) repeat(sign string, n int) line {
	if n <= 0 {
		return nil
	}
	return line{{strings.Repeat(sign, n), n, st}}
}

func gap(n int) line { return line(nil).padded(n) }

// padded appends spaces, in place as append does.
func (l line) padded(n int) line {
	if n <= 0 {
		return l
	}
	return append(l, span{strings.Repeat(" ", n), n, plain})
}

func join(parts ...line) line { return slices.Concat(parts...) }

// apart joins the parts that are not empty, with a separator.
func apart(separator line, parts ...line) (joined line) {
	for _, part := range parts {
		if len(part) > 0 && len(joined) > 0 {
			joined = append(joined, separator...)
		}
		joined = append(joined, part...)
	}
	return joined
}

func dotted(parts ...line) line { return apart(faint.of(" · "), parts...) }

func (l line) width() (width int) {
	for _, s := range l {
		width += s.width
	}
	return width
}

// cut shortens the line to a width, and marks that with an ellipsis.
func (l line) cut(width int) line {
	if l.width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	kept := l.clip(width - 1)
	mark := faint
	if len(kept) > 0 {
		mark = kept[len(kept)-1].style
	}
	return append(kept, span{"…", 1, mark})
}

// clip shortens the line with no mark.
func (l line) clip(width int) (kept line) {
	for _, s := range l {
		if s.width > width {
			return append(kept, s.clip(width))
		}
		kept, width = append(kept, s), width-s.width
	}
	return kept
}

func (s span) clip(width int) span {
	end, used := 0, 0
	for end < len(s.text) {
		cluster, cells := ansi.FirstGraphemeCluster(s.text[end:], ansi.GraphemeWidth)
		if used+cells > width {
			break
		}
		end, used = end+len(cluster), used+cells
	}
	return span{s.text[:end], used, s.style}
}

// fit makes the line exactly so wide.
func (l line) fit(width int) line {
	l = l.cut(width)
	return slices.Clip(slices.Clip(l).padded(width - l.width()))
}

func (l line) fitRight(width int) line {
	l = l.cut(width)
	return join(gap(width-l.width()), l)
}

func (l line) centre(width int) line { return join(gap((width-l.width())/2), l).fit(width) }

// spread puts two parts at the ends of a width. The left one gives way.
func spread(left, right line, width int) line {
	if right = right.cut(width); right.width() == 0 {
		return left.fit(width)
	}
	return join(left.fit(width-right.width()-2), gap(min(width-right.width(), 2)), right)
}

// restyled changes the style of every span.
func (l line) restyled(change func(style) style) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = change(l[i].style)
	}
	return l
}

// wrap breaks prose at spaces.
func (st style) wrap(s string, width int) (lines []line) {
	for paragraph := range strings.Lines(text.Safe(s)) {
		for _, row := range text.Wrap(steady(strings.TrimSuffix(paragraph, "\n")), max(width, 2)) {
			lines = append(lines, st.of(row))
		}
	}
	return lines
}

// hang wraps prose beside a lead.
func hang(lead line, st style, s string, width int) []line {
	lines := st.wrap(s, width-lead.width())
	if len(lines) == 0 {
		return []line{lead}
	}
	for i := range lines {
		lines[i] = join(lead, lines[i])
		lead = gap(lead.width())
	}
	return lines
}

// firstThatFits gives the first choice that is no wider than width, or else the last.
func firstThatFits(width int, choices ...line) line {
	for _, choice := range choices {
		if choice.width() <= width {
			return choice
		}
	}
	return choices[len(choices)-1]
}
