package screen

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// dialog describes the dialog that the pattern recognised. A prompt with no panel around it, such as "[y/n]", is
// described by the line that matched.
func (v *view) dialog(by *pattern, matched string) *agent.Dialog {
	d := &agent.Dialog{Kind: by.Dialog, Options: []agent.Option{}}
	p := v.panel
	if p == nil {
		d.Question = cmp.Or(firstCapture(by.Question, textRegion(matched)).oneLine(), foldSpace(matched))
		d.Fingerprint = fingerprint(d, nil)
		return d
	}
	head := newRegion(p.head())
	d.Question = p.questionFor(by, head)
	if subject := firstCapture(by.Subject, head); subject != nil {
		d.Subject = unwrap(subject.lines, p.limit)
	}
	d.Options = p.options(d.Kind, v.def.Layout.Dialog.Hint)
	var body []line
	if p.bounded && (grants(d.Kind) || d.Kind == agent.DialogReview) {
		body = p.head()
	}
	d.Fingerprint = fingerprint(d, body)
	return d
}

// questionFor is the text that the pattern points to, or else what the dialog's shape suggests.
func (p *panel) questionFor(by *pattern, head *region) string {
	lines := p.question()
	switch given := firstCapture(by.Question, head); {
	case given != nil:
		lines = given.lines
	case by.Dialog == agent.DialogQuestion:
		// An agent's question is whatever it wrote, with or without a question mark.
		lines = lastParagraph(p.head())
	case len(lines) == 0 && by.Dialog != agent.DialogReview:
		if lines = slices.Clone(p.heading()); len(lines) == 1 {
			if _, end, found := descriptionColumn(lines[0]); found {
				lines[0] = lines[0].between(0, end) // without the tabs or the key beside it
			}
		}
	}
	return strings.TrimLeft(foldSpace(unwrap(lines, p.limit)), "◆?△▶ ")
}

func lastParagraph(lines []line) []line {
	isScrollMark := func(l line) bool { return strings.Trim(l.text, " "+scrollMarks) == "" }
	for len(lines) > 0 && (isScrollMark(lines[len(lines)-1]) || lines[len(lines)-1].rule()) {
		lines = lines[:len(lines)-1]
	}
	start := len(lines)
	for start > 0 && lines[start-1].wordy() {
		start--
	}
	return lines[start:]
}

// fingerprint hashes all that an answer would agree to. The body adds what the subject leaves out, such as a diff.
// Only the subject's spaces count, since they change a command's meaning; elsewhere they depend on the width.
func fingerprint(d *agent.Dialog, body []line) string {
	parts := []string{string(d.Kind), text.Printed(d.Question), foldSpace(d.Subject)}
	for _, option := range d.Options {
		parts = append(parts, string(rune('0'+option.N)), text.Printed(option.Label))
	}
	var shown strings.Builder
	for _, l := range slices.DeleteFunc(slices.Clone(body), line.rule) {
		shown.WriteString(text.Printed(l.text))
	}
	sum := sha256.Sum256([]byte(strings.Join(append(parts, shown.String()), "\x00")))
	return hex.EncodeToString(sum[:6])
}
