package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// stream writes server-sent events, which all the APIs frame alike.
type stream struct {
	ctx context.Context
	w   http.ResponseWriter
}

func openStream(w http.ResponseWriter, r *http.Request) stream {
	w.Header().Set("Content-Type", "text/event-stream")
	return stream{r.Context(), w}
}

func (s stream) hungUp() bool { return s.ctx.Err() != nil }

func (s stream) send(event string, data object) {
	data["type"] = event
	fmt.Fprintf(s.w, "event: %s\n", event)
	s.sendData(encode(data))
}

func (s stream) sendData(data string) {
	fmt.Fprintf(s.w, "data: %s\n\n", data)
	_ = http.NewResponseController(s.w).Flush() // a failure shows as hungUp
}

// play emits a step's thinking and text, and waits at its gate, for an API that has no blocks to open and close.
func (s stream) play(step Step, think, say func(piece string)) {
	if step.Thinking != "" {
		s.spell(step.Thinking, step.Pace, think)
	}
	if step.Text == "" {
		step.Hold.pass(s.ctx)
	}
	if step.text() != "" {
		s.spell(step.text(), step.Pace, say)
	}
	step.Hold.pass(s.ctx)
}

var word = regexp.MustCompile(`\s*\S+\s*|\s+`)

// spell emits text word by word at the given pace, or all at once with none.
func (s stream) spell(text string, pace time.Duration, emit func(piece string)) {
	if pace == 0 {
		emit(text)
		return
	}
	for _, piece := range word.FindAllString(text, -1) {
		emit(piece)
		select {
		case <-time.After(pace):
		case <-s.ctx.Done():
			return
		}
	}
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}

// refuse answers with a failure. The body carries the fields of both APIs' errors.
func (s *Server) refuse(w http.ResponseWriter, request *Request, failure Failure, codes map[int]string) {
	s.finish(request, failure.Status, Usage{})
	w.Header().Set("X-Should-Retry", strconv.FormatBool(failure.Times > 0))
	if failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(failure.RetryAfter.Seconds())))
	}
	code := cmp.Or(failure.Code, codes[failure.Status], codes[http.StatusInternalServerError])
	message := cmp.Or(failure.Message, http.StatusText(failure.Status), "Overloaded")
	writeJSON(w, failure.Status, object{"type": "error", "error": object{"type": code, "code": code, "message": message}})
}
