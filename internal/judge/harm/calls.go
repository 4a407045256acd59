package harm

import (
	"strings"
)

// source is a program in Python, JavaScript, Ruby, PHP or Perl, read only as far as they are alike.
type source struct {
	tokens []token
	// closer is the place of the bracket that closes each opening one.
	closer map[int]int
	// values has the expression that was last given to each variable.
	values map[string]value
	// backticked has the places of the strings in backticks, which are commands if runsBackticks is set.
	backticked    map[int]bool
	runsBackticks bool
}

type value struct {
	span
	isEach bool // the variable goes through the items of the expression
}

type token struct {
	kind byte // 'n' for a name, 's' for a string, or else the punctuation itself
	text string
}

const maxTokens = 100_000

func lex(code string) *source {
	s := &source{closer: map[int]int{}, values: map[string]value{}, backticked: map[int]bool{}}
	var open []int
	for i := 0; i < len(code) && len(s.tokens) < maxTokens; {
		start := i
		switch c := code[i]; {
		case c == '#', strings.HasPrefix(code[i:], "//"):
			i = endOf(code, i, "\n") - 1
			i = max(i, start+1)
		case strings.HasPrefix(code[i:], "/*"):
			i = endOf(code, i+2, "*/")
		case c == '"' || c == '\'' || c == '`':
			var text string
			text, i = stringAt(code, i)
			if n := len(s.tokens); n > 0 && start > 0 && isIdentifier(code[start-1]) &&
				listed("f r b rf fr", s.tokens[n-1].text) {
				s.tokens = s.tokens[:n-1]
			}
			if c == '`' {
				s.backticked[len(s.tokens)] = true
			}
			s.tokens = append(s.tokens, token{'s', text})
		case isIdentifier(c):
			for i < len(code) && isIdentifier(code[i]) {
				i++
			}
			s.tokens = append(s.tokens, token{'n', code[start:i]})
		case strings.HasPrefix(code[i:], "::") || strings.HasPrefix(code[i:], "->") ||
			strings.HasPrefix(code[i:], "?."):
			s.tokens, i = append(s.tokens, token{'.', "."}), i+2
		case c == ' ' || c == '\t' || c == '\r':
			i++
		default:
			if strings.IndexByte("([{", c) >= 0 {
				open = append(open, len(s.tokens))
			} else if strings.IndexByte(")]}", c) >= 0 && len(open) > 0 {
				s.closer[open[len(open)-1]], open = len(s.tokens), open[:len(open)-1]
			}
			s.tokens, i = append(s.tokens, token{c, code[i : i+1]}), i+1
		}
	}
	return s
}

func isIdentifier(c byte) bool {
	return c == '_' || c == '$' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80
}

func endOf(code string, from int, end string) int {
	if length := strings.Index(code[from:], end); length >= 0 {
		return from + length + len(end)
	}
	return len(code) + 1
}

// stringAt reads the string that starts at a quote. One that is not closed ends with its line.
func stringAt(code string, at int) (text string, end int) {
	quote := code[at : at+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code[at:], triple) {
		quote = triple
	}
	start := at + len(quote)
	for i := start; i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], quote), code[i] == '\n' && (quote == `"` || quote == "'"):
			return code[start:i], i + len(quote)
		}
	}
	return code[start:], len(code)
}

func (s *source) kind(i int) byte {
	if i < 0 || i >= len(s.tokens) {
		return 0
	}
	return s.tokens[i].kind
}

// call is a call of a function or a method.
type call struct {
	name string
	// receiver has the tokens before the name, as in User.where(…). args has those between its brackets.
	receiver, args span
}

type span struct{ from, to int }

// maxSpan is how many tokens of a receiver, an argument list or a value are read.
const maxSpan = 96

// calls visits each call in order, and notes the variables that are set before it.
func (s *source) calls(visit func(call)) {
	opener := map[int]int{}
	for from, to := range s.closer {
		opener[to] = from
	}
	for i, t := range s.tokens {
		// A comprehension names its variable after it has used it.
		if t.kind == '[' || t.kind == '(' {
			s.noteComprehension(i)
		}
		switch {
		case s.runsBackticks && s.backticked[i]:
			visit(call{name: "system", args: span{i, i + 1}})
		case t.kind != 'n':
		case s.kind(i+1) == '=' && s.kind(i+2) != '=' && s.kind(i+2) != '>' && s.kind(i-1) != ',' && s.kind(i-1) != '(':
			s.values[t.text] = value{span: span{i + 2, len(s.tokens)}}
		case listed("in of", t.text) && s.kind(i-1) == 'n':
			s.values[s.tokens[i-1].text] = value{span{i + 1, len(s.tokens)}, true}
		case listed("each forEach map each_child", t.text) && s.kind(i-1) == '.':
			s.noteBlock(i, span{s.receiverStart(i, opener), i - 1})
		case i > 0 && listed("def function", s.tokens[i-1].text):
		case s.kind(i+1) == '(' || s.kind(i-1) == '.' && s.kind(i+1) != '.' || s.kind(i+1) == 's' || t.text == "unlink":
			c := call{name: t.text, receiver: span{s.receiverStart(i, opener), i}}
			if end, closed := s.closer[i+1]; closed && s.kind(i+1) == '(' {
				c.args = span{i + 2, min(end, i+2+maxSpan)}
			} else if s.kind(i+1) == 's' || s.kind(i+1) == 'n' {
				c.args = s.expression(i+1, len(s.tokens)) // Ruby and Perl need no brackets
				for s.kind(i+1) == 's' && s.kind(c.args.to) == ',' && c.args.to-i < maxSpan {
					c.args.to = s.expression(c.args.to+1, len(s.tokens)).to
				}
			}
			visit(c)
		}
	}
}

// noteBlock notes the variable of `items.each { |item| …` and `items.forEach(item => …`.
func (s *source) noteBlock(method int, items span) {
	for i := method + 1; i < method+5; i++ {
		if s.kind(i) == 'n' && !listed("do async function", s.tokens[i].text) {
			s.values[s.tokens[i].text] = value{items, true}
			return
		}
	}
}

func (s *source) noteComprehension(open int) {
	for i := open; i < min(s.closer[open], open+maxSpan)-2; i++ {
		if s.tokens[i].text == "for" && s.tokens[i+2].text == "in" {
			s.values[s.tokens[i+1].text] = value{span{i + 3, len(s.tokens)}, true}
		}
	}
}

func (s *source) receiverStart(name int, opener map[int]int) int {
	start := name
	for s.kind(start-1) == '.' && name-start < maxSpan {
		start--
		for s.kind(start-1) == ')' || s.kind(start-1) == ']' {
			from, opened := opener[start-1]
			if !opened {
				return start
			}
			start = from
		}
		if s.kind(start-1) == 'n' {
			start--
		}
	}
	return max(start, name-maxSpan)
}

// expression gives the tokens from a place to the end of the argument or the statement.
func (s *source) expression(from, limit int) span {
	limit = min(limit, from+maxSpan, len(s.tokens))
	to := from
	for to < limit && strings.IndexByte(",;\n:)]}", s.kind(to)) < 0 {
		if end, closed := s.closer[to]; closed {
			to = end
		}
		to++
		if s.kind(to) == 'n' && listed("if for", s.tokens[to].text) {
			break
		}
	}
	return span{from, min(to, limit)}
}

func (s *source) firstArg(c call) span {
	from := c.args.from
	for from < c.args.to && s.kind(from) == '\n' {
		from++
	}
	return s.expression(from, c.args.to)
}

// items splits arguments or the inside of a list at their commas.
func (s *source) items(in span) []span {
	var items []span
	for at := in.from; at < in.to; at++ {
		item := s.expression(at, in.to)
		if item.to > item.from {
			items = append(items, item)
		}
		at = item.to
	}
	return items
}

func (s *source) listAt(open int) []span {
	return s.items(span{open + 1, min(s.closer[open], open+maxSpan)})
}

func (s *source) mentions(in span, names string) bool {
	for _, t := range s.tokens[in.from:in.to] {
		if listed(names, t.text) {
			return true
		}
	}
	return false
}

// maxLookups is how many variables are followed for one expression.
const maxLookups = 8

// pieces lists the strings that an expression is made of. The home folder is ~, and what is not known is $NAME.
func (s *source) pieces(in span, lookups *int) []string {
	var found []string
	for i := in.from; i < in.to; i++ {
		t := s.tokens[i]
		known, isVariable := s.values[t.text]
		isEnv := i > 1 && listed("env environ ENV $ENV getenv", s.tokens[i-2].text) ||
			i > 3 && s.tokens[i-4].text == "environ"
		switch {
		case t.kind != 'n' && t.kind != 's', s.kind(i+1) == '=':
		case isEnv && t.text == "HOME", t.kind == 'n' && listed("home homedir", t.text) && !isVariable:
			found = append(found, "~")
		case isEnv && t.text == strings.ToUpper(t.text):
			found = append(found, "$"+t.text)
		case t.kind == 's':
			if i < 2 || s.tokens[i-2].text != "require" && s.tokens[i-2].text != "__import__" {
				found = append(found, t.text)
			}
		case listed("mkdtemp mkdtempSync tmpdir gettempdir TemporaryDirectory", t.text):
			found = append(found, "/tmp/made")
		case s.kind(i+1) == '(' || s.kind(i-1) == '.' || listed("new await glob", t.text):
		case isVariable && *lookups < maxLookups:
			*lookups++
			delete(s.values, t.text) // in `d = d / "a"`, the earlier value is not known
			found = append(found, s.pieces(s.expression(known.from, known.to), lookups)...)
			s.values[t.text] = known
			if known.isEach && len(found) > 0 && !strings.Contains(found[len(found)-1], "*") &&
				s.kind(known.from) != '[' {
				found = append(found, "*")
			}
		case s.kind(i+1) != '.' && s.kind(i+1) != '[':
			found = append(found, "$"+t.text)
		}
	}
	return found
}

var homeInString = strings.NewReplacer("${process.env.HOME}", "~", "${os.homedir()}", "~", "{Path.home()}", "~",
	"#{Dir.home}", "~", "$ENV{HOME}", "~", "${", "${", "{", "${")

// path gives the file that an expression names, as far as that can be told.
func (s *source) path(in span) string {
	name := ""
	for _, piece := range s.pieces(in, new(0)) {
		if len(piece) > maxWord {
			return ""
		}
		piece = homeInString.Replace(piece)
		if name == "" || strings.HasPrefix(piece, "~") {
			name = piece
		} else {
			name = strings.TrimSuffix(name, "/") + "/" + strings.TrimPrefix(piece, "/")
		}
	}
	return name
}
