package claude

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// responseNamer names each response: the same on all its lines and in all their copies, and unlike any other.
//
// The message id alone does not do that. A gateway may give every response the same id, and a local server may draw
// it from a thousand numbers. Newer versions of Claude Code log an id of their own for the request, which settles it.
// Without one, a response is named after its first line, and the namer works out which lines continue it.
type responseNamer struct {
	// Open has the latest response of each conversation that the log holds.
	Open map[string]*openResponse `json:"open,omitempty"`
}

// maxOpen bounds the conversations that are remembered.
const maxOpen = 64

// maxLineGap is longer than a model takes to write one block of a response.
const maxLineGap = 10 * time.Minute

// responseLine is what one line says about the response that it belongs to.
type responseLine struct {
	MessageID  string    `json:"message"`
	RequestID  string    `json:"request,omitempty"`
	RequestRef string    `json:"ref,omitempty"`
	UUID       string    `json:"uuid,omitempty"`
	Time       time.Time `json:"time"`
	// Prompt is the size of the request's input, which does not change while the response streams.
	Prompt int64 `json:"prompt"`
	// Empty means that the line has no usage. Some gateways give it only at the end.
	Empty bool `json:"empty,omitempty"`
	// Call means that the line holds a tool call, and Stop is its stop reason.
	Call bool   `json:"call,omitempty"`
	Stop string `json:"stop,omitempty"`

	parentUUID string
}

// openResponse is a response that further lines may continue.
type openResponse struct {
	Name string       `json:"name"`
	Last responseLine `json:"last"`
	// Results and Prompted say what has been logged since the last line.
	Results  bool `json:"results,omitempty"`
	Prompted bool `json:"prompted,omitempty"`
}

// name gives the name of the response that a line of a conversation belongs to.
func (n *responseNamer) name(conversation string, line responseLine) string {
	open := n.Open[conversation]
	if open == nil {
		if n.Open == nil || len(n.Open) >= maxOpen {
			n.Open = map[string]*openResponse{}
		}
		open = &openResponse{}
		n.Open[conversation] = open
	}
	name := open.Name
	switch {
	case line.RequestRef != "":
		name = line.MessageID + "@" + line.RequestRef
	case !open.continuesOn(line):
		// A history that is written again goes back in time, and must get its old names.
		repeats := line.MessageID == open.Last.MessageID && line.Prompt == open.Last.Prompt &&
			line.Time.After(open.Last.Time)
		name = line.firstName(repeats && (isRandom(line.MessageID) || line.RequestID == open.Last.RequestID))
	case open.Last.Empty && line.hasOwnID():
		name = line.firstName(false)
	}
	*open = openResponse{Name: name, Last: line}
	return name
}

// isSettled reports whether the line's ids alone say which response it belongs to.
func (l responseLine) isSettled() bool {
	return l.RequestRef != "" || isRandom(l.MessageID) && isRandom(l.RequestID)
}

// hasOwnID reports whether any line of the response can name it. Otherwise only its first can.
func (l responseLine) hasOwnID() bool {
	return l.RequestRef != "" || l.RequestID != "" || isRandom(l.MessageID)
}

// firstName names the response that begins on this line. With repeats, the one before had the same ids and size.
func (l responseLine) firstName(repeats bool) string {
	name := l.MessageID + "@" + strconv.FormatInt(l.Prompt, 10)
	if !isRandom(l.MessageID) { // a copy may lack the request's id, so it is used only where it is needed
		name += "@" + l.RequestID
	}
	switch {
	case l.hasOwnID() && !repeats:
		return name
	case l.Time.IsZero():
		return name + "@" + l.UUID
	}
	return name + "@" + strconv.FormatInt(l.Time.UnixMilli(), 10)
}

// continuesOn reports whether a line is a further part of the response.
func (o *openResponse) continuesOn(line responseLine) bool {
	last := o.Last
	bothHaveRequests := line.RequestID != "" && last.RequestID != ""
	// A response writes its text before its calls, and their results may be logged between those.
	startsOver := last.Call && !line.Call
	switch {
	case o.Name == "", line.MessageID != last.MessageID, bothHaveRequests && line.RequestID != last.RequestID:
		return false
	case bothHaveRequests && isRandom(line.MessageID) && isRandom(line.RequestID):
		return true
	case bothHaveRequests && !o.Prompted && (!o.Results || line.Prompt == last.Prompt):
		return true
	case o.Prompted, o.Results && (startsOver || last.Stop == "end_turn"):
		return false
	case line.Prompt != last.Prompt:
		// An estimate at the start of a stream is replaced by the real count at its end.
		follows := line.parentUUID != "" && line.parentUUID == last.UUID
		return last.Stop == "" && !startsOver && (follows || last.Prompt == 0)
	}
	return isRandom(line.MessageID) || line.Time.Sub(last.Time).Abs() <= maxLineGap
}

// watchesUser reports whether the lines between responses are needed to tell those apart.
func (n *responseNamer) watchesUser(conversation string) bool {
	open := n.Open[conversation]
	return open != nil && !open.Prompted && !open.Last.isSettled()
}

// sawUser takes a line of tool results, or else a prompt.
func (n *responseNamer) sawUser(conversation string, results bool) {
	if open := n.Open[conversation]; open != nil {
		open.Results, open.Prompted = open.Results || results, open.Prompted || !results
	}
}

// current is the name of a conversation's latest response.
func (n *responseNamer) current(conversation string) string {
	return cmp.Or(n.Open[conversation], &openResponse{}).Name
}

// isRandom reports whether an id is long enough, after its prefix, that no two responses get it by chance.
func isRandom(id string) bool {
	const minLength = 16
	return len(id)-strings.IndexAny(id, "_-")-1 >= minLength
}
