package transcript

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// tally counts what a log has given, from which a Reader tells whether it understands the format.
type tally struct {
	// known and unknown count whole records, and garbled the lines that are no JSON at all.
	known, unknown, garbled int
	// unreadUsage counts the unknown records with token counts since the last response.
	unreadUsage int

	prompts, answers, responses, starts, ends, stops int
	// replied is set while a reply is the last thing logged, and completed once a turn has ended on one.
	replied, completed bool
	// read is set once a read has finished.
	read bool
	// inherits is set if the log holds a copy of another's history, which is left out.
	inherits bool
	// newer is the cause if the log names a version of its format that is not known.
	newer string
}

func (t *tally) add(entry agent.Entry) {
	switch entry := entry.(type) {
	case agent.Prompt:
		t.prompts++
		t.completed, t.replied = t.completed || t.replied, false
	case agent.Reply:
		t.answers, t.replied = t.answers+1, true
	case agent.StepStarted:
		t.answers, t.replied = t.answers+1, false
	case agent.Response:
		t.responses, t.unreadUsage = t.responses+1, 0
	case agent.APIError, agent.Compaction:
		t.stops, t.replied = t.stops+1, false
	case agent.TurnStart:
		t.starts++
	case agent.TurnEnd:
		if entry.Interrupted {
			t.stops++
		} else {
			t.ends, t.completed = t.ends+1, t.completed || t.replied
		}
		t.replied = false
	}
}

func (t *tally) isEmpty() bool { return t.prompts+t.answers+t.responses+t.stops == 0 }

// SkipUnknown counts a record that is torn or of an unknown type, for a format's Load.
func (r *Recorder) SkipUnknown(record []byte) {
	r.Skip()
	switch value := rawjson.Value(record); {
	case value.Complete() || value.IsArray():
		r.tally.unknown++
		if CountsTokens(record) {
			r.tally.unreadUsage++
		}
	case !value.IsObject():
		r.tally.garbled++
	}
}

// Inherits says that the log copies another's history, so that it may rightly give no usage or no steps of its own.
func (r *Recorder) Inherits() { r.tally.inherits = true }

// FormatVersion takes the version of its format that a log names, and the newest that is known.
func (r *Recorder) FormatVersion(logged rawjson.Value, newestKnown int64) {
	if logged.Int() > newestKnown {
		r.tally.newer = fmt.Sprintf("the format is version %d, and the newest known is %d", logged.Int(), newestKnown)
	}
}

// OlderThan makes a test for sessions of a program's versions before one. A session that names none counts as old.
func OlderThan(version string) func(agent.SessionInfo) bool {
	numbers := func(version string) []int {
		var major, minor, patch int
		_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // what is missing is 0
		return []int{major, minor, patch}
	}
	return func(session agent.SessionInfo) bool {
		return slices.Compare(numbers(session.Version), numbers(version)) < 0
	}
}

// The causes that a Reader gives. A report has its own list of the logs with CauseNoUsage.
const (
	causeGarbled   = "the content is not JSON, and may be packed or encrypted"
	causeUnknown   = "the records are in no known format"
	causeUnread    = "records of an unknown kind hold token counts, which are left out"
	CauseNoUsage   = "a model replied, but no token counts were found"
	causeNoAnswers = "no reply or tool call was found, although a model answered"
)

// Unread says why what has been read is not understood, or gives nil. A reader of usage alone, and one that began in
// the middle, sees only some causes; Examine sees all.
func (r *Reader) Unread() *FormatError {
	t := r.recorder.tally
	if t != r.judged { // finding the cause may read the file again
		r.judged, r.cause = t, r.unreadCause()
	}
	if r.cause == "" {
		return nil
	}
	unread := NotUnderstood(r.log, r.cause)
	unread.Partly = t.answers > 0
	return unread
}

// minSigns is how often something odd must be seen to be more than an accident.
const minSigns = 2

func (r *Reader) unreadCause() string {
	t, format := &r.recorder.tally, r.log.Format
	switch {
	case t.newer != "":
		return t.newer
	case t.unreadUsage >= minSigns:
		return causeUnread
	case !r.recorder.WantsSteps() || r.partial || t.inherits:
		return ""
	case t.isEmpty():
		return r.emptyCause()
	case t.responses == 0 && t.unreadUsage > 0:
		return causeUnread
	case t.answers > 0:
		// A response that was cut short has no usage, and a response's usage may be logged after its calls.
		complete := t.completed || t.replied && t.starts == 0 && format.SilentStops&AfterReply != 0
		if t.responses == 0 && complete && (format.OmitsUsage == nil || !format.OmitsUsage(r.Session())) {
			return CauseNoUsage
		}
	case t.stops > 0:
	case t.responses > minSigns, t.responses == minSigns && t.ends > 0, t.responses == 0 && r.sampleHas(CountsTokens):
		return causeNoAnswers
	case t.responses == 0 && t.unknown > 0 && r.sampleHas(answerMark.Match):
		return causeUnknown
	}
	return ""
}

var answerMark = regexp.MustCompile(`"(role|type|kind)"\s*:\s*"(assistant|model|gemini)["._]`)

// emptyCause tells a log that is not understood from that of a session in which nothing was said.
func (r *Reader) emptyCause() string {
	t, format := &r.recorder.tally, r.log.Format
	switch {
	case r.sampleHas(CountsTokens):
		return causeUnknown
	case format.MayBeOther != nil && format.MayBeOther(r.log.Path):
		return ""
	case t.garbled > t.known+t.unknown:
		return causeGarbled
	case t.unknown > t.known, t.unknown > 0 && r.sampleHas(answerMark.Match):
		return causeUnknown
	case r.parser == nil && r.log.Session == "":
		if sample, err := readSample(r.log.Path, sampleWindows[0]); err == nil && len(sample.Document()) > len("{}") {
			if !format.Recognise(sample) || answerMark.Match(sample.Head) {
				return causeUnknown
			}
		}
	}
	return ""
}

// sampleHas searches the start of a log that has a file to itself, as far as it has been read.
func (r *Reader) sampleHas(mark func([]byte) bool) bool {
	if r.log.Session != "" {
		return false
	}
	sample, _ := readSample(r.log.Path, sampleWindows[0]) // one that cannot be read shows nothing
	if r.parser != nil && r.loaded == "" {
		sample.Head = sample.Head[:min(int64(len(sample.Head)), r.offset)]
	}
	return mark(sample.Head)
}

// Examine reads a whole log, and says why it is not understood, or gives nil.
func Examine(ctx context.Context, log Log) (*FormatError, error) {
	reader := NewReader(log, Steps)
	if err := reader.Read(ctx, func(agent.Entry) {}); err != nil {
		return nil, err
	}
	return reader.Unread(), nil
}
