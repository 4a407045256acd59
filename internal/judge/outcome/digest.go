// Package outcome reads what a command line is for and what its output says: whether it failed, how, and whether
// that is the same failure as before.
package outcome

import (
	"strings"

	"agentwatch/internal/text/ascii"
)

// Digest stands for a text with its timings, ids, addresses and positions left out.
type Digest uint64

const (
	fnvOffset Digest = 14695981039346656037
	fnvPrime  Digest = 1099511628211
)

func (d Digest) with(word string) Digest {
	for i := range len(word) {
		d = (d ^ Digest(word[i])) * fnvPrime
	}
	return d
}

// Stable digests an output. The order of lines does not count, since tests and builds run in parallel.
func Stable(output string) Digest { return digestLines(ends(output)) }

// Sketch is a quicker Stable, for output in which no error is looked for. Of a long one it takes the number of lines
// and the two ends.
func Sketch(output string) Digest {
	const end = 1 << 10
	return digestLines(cutMiddle(output, end, end)) + Digest(strings.Count(output, "\n"))
}

func digestLines(output string) Digest {
	var sum Digest
	for line := range strings.Lines(plain(output)) {
		exact, _ := digestLine(line)
		sum += exact
	}
	return sum
}

// ends cuts the middle out of a long output. Tools say what went wrong first or last.
func ends(output string) string { return cutMiddle(output, 8<<10, 24<<10) }

// cutMiddle keeps whole lines where there are any.
func cutMiddle(output string, head, tail int) string {
	if len(output) <= head+tail {
		return output
	}
	first, last := output[:head], output[len(output)-tail:]
	if end := strings.LastIndexByte(first, '\n'); end >= 0 {
		first = first[:end]
	}
	if _, whole, found := strings.Cut(last, "\n"); found && whole != "" {
		last = whole
	} else {
		_, last, _ = strings.Cut(last, " ") // the word that was cut may be the end of a secret, which masking would miss
	}
	return first + "\n" + last
}

// digestLine digests a line's words. The shape also leaves out every number.
func digestLine(line string) (exact, shape Digest) {
	exact, shape = fnvOffset, fnvOffset
	previous, afterVolatile := "", false
	for at := 0; at < len(line); {
		if !isAlphanumeric(line[at]) {
			at++
			continue
		}
		end, digits := wordEnd(line, at)
		word, before := line[at:end], line[:at]
		afterVolatile = afterVolatile && isNextGroup(before, word) || isTemporary(before, word, line[end:]) ||
			digits > 0 && isVolatile(word, digits, previous, before, line[end:])
		switch {
		case afterVolatile, previous != "" && ascii.IsDigit(previous[0]) && isTimeUnit(word):
		case ascii.IsDigit(word[0]) && !strings.HasSuffix(before, "_"):
			exact = exact.with(word) * fnvPrime
		default:
			exact, shape = exact.with(word)*fnvPrime, shape.with(word)*fnvPrime
		}
		previous, at = word, end
	}
	if exact == fnvOffset {
		return 0, 0
	}
	return exact, shape
}

// wordEnd takes in letters and digits, and the points and colons inside a number.
func wordEnd(line string, start int) (end, digits int) {
	for end = start; end < len(line); end++ {
		switch c := line[end]; {
		case ascii.IsDigit(c):
			digits++
		case isAlphanumeric(c):
		case (c == '.' || c == ':') && ascii.IsDigit(line[start]) && end+1 < len(line) && ascii.IsDigit(line[end+1]):
		case c == ',' && end-start > len("09:00") && line[end-3] == ':' && end+1 < len(line) && ascii.IsDigit(line[end+1]): // 09:00:01,250
		default:
			return end, digits
		}
	}
	return end, digits
}

// isNextGroup recognises a further part of a UUID, a date or a made-up name, which goes with the first part.
func isNextGroup(before, word string) bool {
	separator := before[len(before)-1]
	return separator == '-' || separator == '_' || separator == '/' && ascii.IsDigit(word[0])
}

// isID tells 9f2c41d and build1234 from names such as TestMigrateV2.
func isID(word string, digits int) bool {
	const shortest = 7
	endsInItsDigits := len(strings.TrimRight(word, "0123456789")) == len(word)-digits
	isHex := strings.Trim(word, "0123456789abcdef") == ""
	return len(word) >= shortest && !isErrorCode(word) && (isHex || digits >= 4 || digits >= 2 && !endsInItsDigits)
}

// isTemporary recognises the start of a made-up name in the temp folder, which on macOS ends in /T/.
func isTemporary(before, word, after string) bool {
	if len(word) < 4 && !strings.HasPrefix(after, "-") {
		return false
	}
	return strings.HasPrefix(word, "tmp") || strings.HasSuffix(before, "tmp/") || strings.HasSuffix(before, "tmp.") || strings.HasSuffix(before, "/T/")
}

// isRate recognises what follows the number in "81.2 runs/s" and "3 MB/sec".
func isRate(after string) bool {
	rest, perSomething := strings.CutPrefix(strings.TrimPrefix(after, " ")[len(nextWord(after)):], "/")
	return perSomething && (isTimeUnit(nextWord(rest)) || nextWord(rest) == "op")
}

// isVolatile judges a word with digits in it.
func isVolatile(word string, digits int, previous, before, after string) bool {
	const longNumber = 5
	if isVolatileLabel(previous) || strings.HasPrefix(word, "0x") || isID(word, digits) {
		return true
	}
	if !ascii.IsDigit(word[0]) {
		return false
	}
	unit := strings.TrimLeft(word, "0123456789.")
	if unit == "" {
		unit = nextWord(after)
	}
	isDate := digits == 4 && len(after) > 5 && (after[0] == '-' || after[0] == '/') && after[3] == after[0]
	isPosition := strings.HasSuffix(before, ":") || strings.HasPrefix(strings.TrimLeft(after, " "), "|") || inBracketedPosition(before, after)
	isProcess := digits == len(word) && digits >= 4 && (strings.HasSuffix(before, " (") && strings.HasPrefix(after, ")") || strings.HasPrefix(after, "]:"))
	isBuildStep := before == "#" || strings.HasPrefix(before, "#") && before[1:] == previous+" " && ascii.IsDigit(before[1]) // Docker's "#9 0.412"
	isMinutes := strings.HasPrefix(unit, "m") && strings.HasSuffix(unit, "s")
	return digits == len(word) && digits >= longNumber || strings.Contains(word, ":") ||
		isDate || isPosition || isProcess || isBuildStep || isTimeUnit(unit) || isRate(after) || isMinutes && len(unit) > 1 && ascii.IsDigit(unit[1])
}

// inBracketedPosition recognises both numbers of cart.ts(12,5): as TypeScript and C# write it.
func inBracketedPosition(before, after string) bool {
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ",")) &&
		strings.HasPrefix(strings.TrimLeft(after[:min(len(after), 8)], "0123456789,"), "):")
}

func nextWord(s string) string {
	s = strings.TrimPrefix(strings.TrimPrefix(s, " "), "µ")
	end := 0
	for end < len(s) && isAlphanumeric(s[end]) {
		end++
	}
	return s[:end]
}

func isTimeUnit(word string) bool {
	switch word {
	case "ns", "us", "µs"[1:], "ms", "s", "m", "sec", "secs", "second", "seconds", "milliseconds", "min", "minutes", "KB", "kB", "MB", "MiB":
		return true
	}
	return false
}

// isVolatileLabel recognises a word after which a number differs from run to run.
func isVolatileLabel(word string) bool {
	switch word {
	case "line", "Line", "column", "col", "pid", "PID", "process", "port", "seed", "id", "Id", "ID", "request", "goroutine", "thread",
		"attempt", "time", "Time", "elapsed", "took", "duration", "Duration", "ms", "node", "pytest":
		return true
	}
	return false
}

// isErrorCode recognises the likes of E0308, TS2345 and CS1002.
func isErrorCode(word string) bool {
	number := strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := len(word) - len(number)
	return letters >= 1 && letters <= 3 && len(number) >= 3 && len(number) <= 5 && strings.Trim(number, "0123456789") == ""
}

// isAlphanumeric counts the bytes of other scripts' letters too, but for the first one of µ.
func isAlphanumeric(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || ascii.IsDigit(c) || c >= 0x80 && c != 0xC2
}
