package outcome

import (
	"slices"
	"strconv"
	"strings"
)

// tally holds the largest counts in a test runner's or compiler's summary lines.
type tally struct{ failing, remarks, passing int }

var countedWords = newPhrases("fail", "error", "pass", "problem", "issue", "offense")

func (t *tally) read(lower string) {
	if len(lower) > 200 || !countedWords.in(lower) {
		return
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune(" \t,;=()|", r) })
	var failing int
	if passed, failed, ok := signedCounts(words); ok {
		failing, t.passing = failed, max(t.passing, passed)
	}
	for i, word := range words {
		number, err := strconv.Atoi(strings.TrimSuffix(word, "."))
		if err != nil || i > 0 && isStatusLabel(words[i-1]) {
			continue
		}
		switch countedThing(lower, words, i) {
		case "failed", "failing", "fail", "failure", "failures", "error", "errors":
			failing += number
		case "problem", "problems", "issues", "offenses": // a linter may pass with these
			t.remarks = max(t.remarks, number)
		case "passed", "passing", "pass":
			t.passing = max(t.passing, number)
		}
	}
	t.failing = max(t.failing, failing)
}

// signedCounts reads "00:04 +11 ~2 -1: Some tests failed.", as Dart and Flutter write it.
func signedCounts(words []string) (passed, failed int, ok bool) {
	last := slices.Index(words, "some") - 1
	if last < 2 || !strings.HasPrefix(words[1], "+") || !strings.HasPrefix(words[last], "-") {
		return 0, 0, false
	}
	passed, passedErr := strconv.Atoi(words[1])
	failed, failedErr := strconv.Atoi(strings.Trim(words[last], "-:"))
	return passed, failed, passedErr == nil && failedErr == nil
}

// isStatusLabel recognises the word before a number that counts nothing, as in "returns 404 error".
func isStatusLabel(word string) bool {
	return slices.Contains([]string{"returns", "return", "a", "on", "status", "http", "code", "attempt", "line", "step"}, word)
}

// countedThing names what the number at words[i] counts: "Failures: 2", "# fail 2", "2 failed" or "2 tests failed".
func countedThing(line string, words []string, i int) string {
	if i > 0 {
		label := words[i-1]
		// In "Tests: 3 failed" and "error: 2 problems", the word before the number is only a heading.
		isHeading := label == "error:" || label == "failure:" || hasAnyPrefix(label, []string{"test", "result"}) ||
			i+1 < len(words) && strings.HasPrefix(words[i+1], "fail") && !strings.HasSuffix(words[i+1], ":")
		endsTAPLine := i == len(words)-1 && (label == "fail" || label == "pass")
		if strings.HasSuffix(label, ":") && !isHeading || endsTAPLine || strings.Contains(line, label+"="+words[i]) {
			return strings.TrimSuffix(label, ":")
		}
	}
	for _, word := range words[i+1 : min(i+3, len(words))] {
		if word != "tests" && word != "test" && word != "previous" {
			return strings.TrimRight(word, ".:")
		}
	}
	return ""
}
