package transcript

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// Text is the text of a message's content: a string, a block, or a list of both. Reasoning is left out.
func Text(content rawjson.Value) string {
	switch {
	case content.IsString():
		return content.String()
	case content.IsObject():
		return blockText(content)
	}
	var texts []string
	for block := range content.Items() {
		if text := block.String() + blockText(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func blockText(block rawjson.Value) string {
	if block.Get("thought").Bool() {
		return ""
	}
	return block.Get("text").String()
}

// OpensWith reports whether a text starts with one of the openings.
func OpensWith(text string, openings ...string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

// WithoutTagged removes the blocks <tag>…</tag> that a program puts before or after what the person typed.
func WithoutTagged(text string, tags ...string) string {
	for _, tag := range tags {
		var kept strings.Builder
		for text != "" {
			before, rest, _ := strings.Cut(text, "<"+tag+">")
			_, after, closed := strings.Cut(rest, "</"+tag+">")
			if !closed {
				before = text
			}
			kept.WriteString(before)
			text = after
		}
		text = kept.String()
	}
	return strings.TrimSpace(text)
}

// SplitCached corrects a count whose Input includes the cached tokens.
func SplitCached(usage agent.Usage) agent.Usage {
	usage.Input = max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
	return usage
}

var httpStatus = regexp.MustCompile(`(?i)(?:^|error:? |"code\\*": ?|(?:status|code):? |HTTP )([45]\d\d)\b`)

// StatusIn finds the HTTP status in the message of an API error, or gives 0.
func StatusIn(message string) int {
	match := httpStatus.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	status, _ := strconv.Atoi(match[1]) // three digits
	return status
}

// CutLastLine splits off the last line of a tool's output, where many tools put how the command ended.
func CutLastLine(output string) (before, last string) {
	output = strings.TrimRight(output, "\r\n")
	start := strings.LastIndexByte(output, '\n') + 1
	return strings.TrimRight(output[:start], "\r\n"), output[start:]
}

// ExitCodeAfter reads the number that follows a label in a line, or gives nil.
func ExitCodeAfter(line, label string) *int {
	_, number, found := strings.Cut(line, label)
	code, err := strconv.Atoi(strings.TrimRight(number, ")]>. \r"))
	if !found || err != nil {
		return nil
	}
	return &code
}

// CommandOutcome is the outcome of a call that the program counts as done, given its exit code, if any.
func CommandOutcome(exitCode *int) agent.Outcome {
	if exitCode != nil && *exitCode != 0 {
		return agent.OutcomeFailed
	}
	return agent.OutcomeOK
}

// ReadDocument reads a log that is one JSON object or array.
func ReadDocument(path string) (rawjson.Value, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	document := rawjson.Value(bytes.TrimSpace(data))
	if len(document) > 0 && !document.IsObject() && !document.IsArray() {
		log, _ := FileLog(path) // it was just read
		return nil, NotUnderstood(log, causeGarbled)
	}
	if !document.Complete() && (!document.IsArray() || !bytes.HasSuffix(document, []byte("]"))) {
		return nil, errors.New("the JSON document is cut short or damaged; if the agent is writing it, try again")
	}
	return document, nil
}

// Document is the sample as the start of one JSON value. Get finds the members that end before the cut.
func (s Sample) Document() rawjson.Value { return bytes.TrimSpace(s.Head) }

// Passes reports whether a line can be left unread, because only usage is wanted and it lacks the mark that every
// line with usage has.
func (r *Recorder) Passes(line []byte, usageMark string) bool {
	whole := line[0] == '{' && line[len(line)-1] == '}'
	return !r.WantsSteps() && r.session.Dir != "" && whole && !bytes.Contains(line, []byte(usageMark))
}

// Extra is a value for Result.Extra: empty unless that is wanted.
func (r *Recorder) Extra(value rawjson.Value) string {
	if !r.WantsExtras() {
		return ""
	}
	return string(value)
}

// Say records a Prompt or a Reply, unless it is blank. The key is as for Note.
func (r *Recorder) Say(key string, entry agent.Entry) {
	var text string
	switch entry := entry.(type) {
	case agent.Prompt:
		text = entry.Text
	case agent.Reply:
		text = entry.Text
	}
	if strings.TrimSpace(text) != "" {
		r.Note(key, entry)
	}
}
