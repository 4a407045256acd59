// Package model is a scripted stand-in for the model behind a coding agent. It speaks Anthropic's
// Messages API to Claude Code, OpenAI's Responses API to Codex, Google's to Gemini CLI and chat
// completions to the others, and records what it was asked and what it billed.
package model

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// What the model says where no script decides.
const (
	DefaultReply = "Understood."
	Title        = "Shop work"
	Suggestion   = "run the tests"
	summary      = "So far: work on the shop, with nothing left open."
)

// Kind tells the requests of a conversation from those that an agent makes for its own ends.
type Kind string

// The kinds of request.
const (
	KindTurn       Kind = "turn"
	KindTitle      Kind = "title"
	KindSuggestion Kind = "suggestion"
	KindCompaction Kind = "compaction"
	KindOther      Kind = "other"
)

// Usage counts tokens, at four bytes of JSON each. The fields do not overlap.
type Usage struct {
	Input, CacheRead, CacheWrite, Output int
}

// Request is the record of one request.
type Request struct {
	Kind    Kind
	Model   string
	Session string
	// Prompt is the newest message that a person or a parent agent wrote.
	Prompt string
	// Step counts the replies since that message.
	Step int
	// Status is the HTTP status, and 0 while the reply is open or if the agent hung up.
	Status int
	// Usage is what was billed. Only a complete reply is.
	Usage Usage

	ordinal int // of the prompt among the conversation's, to tell a repeated prompt from a retry
}

type script struct {
	phrase   string
	steps    []Step
	failures []int // served so far, by step
}

// Server is the fake model, an http.Handler.
type Server struct {
	complain func(error)

	lock     sync.Mutex
	scripts  []*script
	requests []*Request
	bodies   [][]byte       // of the latest requests
	cached   map[string]int // input tokens by conversation
}

// NewServer returns a server with no scripts. It reports to complain what it cannot answer.
func NewServer(complain func(error)) *Server {
	return &Server{complain: complain, cached: map[string]int{}}
}

// On scripts the answer to every prompt that contains phrase. The newest matching script wins.
// Any other prompt, and any request past the last step, gets DefaultReply.
func (s *Server) On(phrase string, steps ...Step) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.scripts = append(s.scripts, &script{phrase: phrase, steps: steps, failures: make([]int, len(steps))})
}

// Requests returns every request so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.lock.Lock()
	defer s.lock.Unlock()
	requests := make([]Request, len(s.requests))
	for i, request := range s.requests {
		requests[i] = *request
	}
	return requests
}

// Prompts returns the prompts received, each once however many requests it led to.
func (s *Server) Prompts() []string {
	var prompts []string
	seen := map[Request]bool{}
	for _, request := range s.Requests() {
		identity := Request{Session: request.Session, Prompt: request.Prompt, ordinal: request.ordinal}
		if request.Kind == KindTurn && !seen[identity] {
			seen[identity] = true
			prompts = append(prompts, request.Prompt)
		}
	}
	return prompts
}

// Billed adds up the usage of all requests, titles and the like included.
func (s *Server) Billed() Usage {
	var total Usage
	for _, request := range s.Requests() {
		total.Input += request.Usage.Input
		total.CacheRead += request.Usage.CacheRead
		total.CacheWrite += request.Usage.CacheWrite
		total.Output += request.Usage.Output
	}
	return total
}

const keptBodies = 8

// WasSent reports whether one of the latest requests held a text, which must be one that JSON does not escape.
func (s *Server) WasSent(text string) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.ContainsFunc(s.bodies, func(body []byte) bool { return strings.Contains(string(body), text) })
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the agent hung up
	}
	s.lock.Lock()
	s.bodies = append(s.bodies[max(len(s.bodies)+1-keptBodies, 0):], body)
	s.lock.Unlock()
	switch r.Method + " " + r.URL.Path {
	case "POST /v1/messages":
		err = s.serveMessages(w, r, body)
	case "POST /v1/messages/count_tokens":
		writeJSON(w, http.StatusOK, object{"input_tokens": tokens(len(body))})
	case "POST /v1/responses":
		err = s.serveResponses(w, r, body)
	case "POST /v1/chat/completions":
		err = s.serveChat(w, r, body)
	default:
		if strings.HasPrefix(r.URL.Path, geminiPath) {
			err = s.serveGemini(w, r, body)
		} else {
			http.NotFound(w, r)
		}
	}
	if err != nil {
		s.complain(fmt.Errorf("fake model, %s: %w", r.URL.Path, err))
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// begin records a request and picks its step. The step has a Fail only if this request is to fail.
func (s *Server) begin(request *Request) Step {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.requests = append(s.requests, request)
	switch request.Kind {
	case KindTitle:
		return Say(encode(object{"title": Title}))
	case KindSuggestion:
		return Say(Suggestion)
	case KindCompaction:
		return Say(summary)
	case KindOther:
		return Say(DefaultReply)
	}
	for _, script := range slices.Backward(s.scripts) {
		if strings.Contains(request.Prompt, script.phrase) {
			return script.play(request.Step)
		}
	}
	return Say(DefaultReply)
}

func (s *script) play(n int) Step {
	if n >= len(s.steps) {
		return Say(DefaultReply)
	}
	step := s.steps[n]
	if step.Fail != nil && step.Fail.Times > 0 {
		s.failures[n]++
		if s.failures[n] > step.Fail.Times {
			step.Fail = nil
		}
	}
	return step
}

func (s *Server) finish(request *Request, status int, usage Usage) {
	s.lock.Lock()
	defer s.lock.Unlock()
	request.Status, request.Usage = status, usage
}

// readCache returns how many of a request's input tokens the session's previous turn request left in
// the cache, and leaves this request's there.
func (s *Server) readCache(request *Request, input int) int {
	if request.Kind != KindTurn {
		return 0
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	read := min(s.cached[request.Session], input)
	s.cached[request.Session] = input
	return read
}

func tokens(bytes int) int { return (bytes + 3) / 4 }

func newID(prefix string) string { return prefix + "_" + rand.Text() }

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only this package's own plain values come here
	}
	return string(encoded)
}
