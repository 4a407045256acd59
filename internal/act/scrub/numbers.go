package scrub

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentwatch/internal/text/ascii"
	"agentwatch/internal/text/secret"
)

// numberForm is one way to write a personal number. Logs are full of ids, sizes and times, so a form is either
// punctuated as nothing else is, or must follow a label.
type numberForm struct {
	kind    string
	pattern *regexp.Regexp
	label   *regexp.Regexp // what must come before it, if anything
	valid   func(digits string) bool
}

func labelled(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^a-z]|\\[nt])(?:` + names + `)[ _-]?(?:number|num|no)?(?:\\*["' :=#>]){1,6}$`)
}

var numberForms = sync.OnceValue(func() []numberForm {
	return []numberForm{
		{KindCard, regexp.MustCompile(`^(?:\d{4}(?: \d{4}){3}|\d{4}(?:-\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{5})`), nil, isCard},
		{KindCard, regexp.MustCompile(`^\d{15,16}`), labelled("(?:credit|debit)?card|cc|pan|visa|mastercard|amex"), isCard},
		{KindSSN, regexp.MustCompile(`^\d{3}-\d{2}-\d{4}`), nil, isSSN},
		{KindSSN, regexp.MustCompile(`^\d{3} ?\d{2} ?\d{4}`), labelled("ssn|social[ _-]?security"), isSSN},
		{KindPhone, regexp.MustCompile(`^(?:\+?1[ -])?(?:\([2-9]\d\d\) ?|[2-9]\d\d-)[2-9]\d\d-\d{4}`), nil, isPhone},
		{KindPhone, regexp.MustCompile(`^\+[1-9]\d{0,2}[ -](?:\(\d{1,4}\) ?)?\d{1,5}(?:[ -]\d{2,8}){1,4}`), nil, isInternational},
		{KindPhone, regexp.MustCompile(`^[+(]?\d+(?:\)?[ .-]?\(?\d+){0,5}`), labelled("(?:tele|cell)?phone|tel|mobile|fax|whatsapp"), isPhone},
	}
})

const (
	fewestDigits  = 9
	longestNumber = 24
	longestLabel  = 64
)

// findNumbers finds telephone, payment card and US social security numbers.
func findNumbers(text string) []span {
	var spans []span
	for i := 0; i < len(text); i++ {
		if c := text[i]; !ascii.IsDigit(c) && c != '+' && c != '(' || !startsNumber(text, i) {
			continue
		}
		if found, ok := numberAt(text, i); ok {
			spans, i = append(spans, found), found.end
		}
	}
	return spans
}

// startsNumber tells a number's first character from the middle of a word, a path, a version or a row of figures.
func startsNumber(text string, i int) bool {
	if !startsWord(text, i) || secret.IsEscaped(text, i) || i > 0 && strings.IndexByte("-./_+", text[i-1]) >= 0 {
		return false
	}
	digits := 0
	for end := i; end < min(len(text), i+longestNumber) && digits < fewestDigits; end++ {
		if ascii.IsDigit(text[end]) {
			digits++
		} else if strings.IndexByte(" ()+.-", text[end]) < 0 {
			break
		}
	}
	return digits == fewestDigits
}

func numberAt(text string, start int) (span, bool) {
	before, rest := text[max(start-longestLabel, 0):start], text[start:min(start+longestNumber, len(text))]
	for _, form := range numberForms() {
		number := form.pattern.FindString(rest)
		end := start + len(number)
		if number == "" || goesOn(text[end:]) || !form.valid(digitsOf(number)) || form.label != nil && !form.label.MatchString(before) {
			continue
		}
		if form.label == nil && isInRowOfFigures(before, number, text[end:]) {
			continue
		}
		return span{start: start, end: end, kind: form.kind}, true
	}
	return span{}, false
}

func goesOn(after string) bool {
	return after != "" && ascii.IsAlnum(after[0]) || len(after) > 1 && strings.IndexByte("-./_:", after[0]) >= 0 && ascii.IsAlnum(after[1])
}

// isInRowOfFigures recognises groups of digits that are only some of many, as in a table, a hex dump or a diff of data.
func isInRowOfFigures(before, number, after string) bool {
	if strings.ContainsAny(number, "-(") {
		return false
	}
	addedLine := number[0] == '+' && (strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`))
	follows := len(before) > 1 && before[len(before)-1] == ' ' && ascii.IsDigit(before[len(before)-2]) && number[0] != '+'
	return addedLine || follows || len(after) > 4 && after[0] == ' ' && digitsOf(after[1:5]) == after[1:5]
}

func digitsOf(number string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
}

// hasIssuer knows Visa, Mastercard, Discover, JCB and UnionPay with 16 digits, and American Express with 15.
func hasIssuer(digits string) bool {
	start := digits[:2]
	if len(digits) == 15 {
		return start == "34" || start == "37"
	}
	return "40" <= start && start <= "55" && start != "50" || "22" <= start && start <= "27" ||
		slices.Contains([]string{"35", "60", "62", "64", "65"}, start)
}

// isCard checks the issuer and the Luhn sum.
func isCard(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return sum%10 == 0 && hasIssuer(digits)
}

// isSSN leaves out the areas, groups and serials that are never issued.
func isSSN(digits string) bool {
	area, group, serial := digits[:3], digits[3:5], digits[5:]
	return area != "000" && area != "666" && area[0] != '9' && group != "00" && serial != "0000"
}

func isPhone(digits string) bool { return len(digits) >= fewestDigits && len(digits) <= 15 }

func isInternational(digits string) bool { return len(digits) >= 10 && len(digits) <= 13 }
