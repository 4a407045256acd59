package model

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// StatusOverloaded is the status that Anthropic's API adds to HTTP's.
const StatusOverloaded = 529

var anthropicErrorTypes = map[int]string{
	http.StatusBadRequest:          "invalid_request_error",
	http.StatusUnauthorized:        "authentication_error",
	http.StatusForbidden:           "permission_error",
	http.StatusNotFound:            "not_found_error",
	http.StatusTooManyRequests:     "rate_limit_error",
	http.StatusInternalServerError: "api_error",
	StatusOverloaded:               "overloaded_error",
}

var (
	systemReminder = regexp.MustCompile(`(?s)<system-reminder>.*?</system-reminder>|<environment_details>.*?</environment_details>`)
	planFilePath   = regexp.MustCompile(`/[\w/.-]+/plans/[\w-]+\.md`)
)

type messagesRequest struct {
	Model        string
	Stream       bool
	System       content
	Tools        []struct{}
	OutputConfig json.RawMessage `json:"output_config"`
	Messages     []struct {
		Role    string
		Content content
	}
}

// content is a message's list of blocks, which the APIs also accept as one string.
type content []inputBlock

type inputBlock struct {
	Text string
	// Encrypted is, from a model that does not encrypt, plain text too.
	Encrypted string `json:"encrypted_content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*c = make(content, 1)
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]inputBlock)(c))
}

// typed returns the last block of text, without what the agent slips in.
func (c content) typed() string {
	for _, block := range slices.Backward(c) {
		if text := strings.TrimSpace(systemReminder.ReplaceAllString(block.Text+block.Encrypted, "")); text != "" {
			return text
		}
	}
	return ""
}

func (m messagesRequest) describe(session string) *Request {
	request := &Request{Kind: KindTurn, Model: m.Model, Session: session}
	for _, message := range m.Messages {
		if message.Role == "assistant" {
			request.Step++
		} else if text := message.Content.typed(); text != "" && message.Role == "user" {
			request.Prompt, request.Step = text, 0
			request.ordinal++
		}
	}
	switch {
	case strings.HasPrefix(request.Prompt, "[SUGGESTION MODE"):
		request.Kind = KindSuggestion
	case strings.Contains(request.Prompt, "create a detailed summary of"):
		request.Kind = KindCompaction
	case len(m.Tools) > 0:
	case strings.Contains(string(m.OutputConfig)+m.System.typed(), "title"):
		request.Kind = KindTitle
	default:
		request.Kind = KindOther
	}
	return request
}

func (s *Server) serveMessages(w http.ResponseWriter, r *http.Request, body []byte) error {
	var asked messagesRequest
	if err := json.Unmarshal(body, &asked); err != nil {
		return err
	}
	request := asked.describe(r.Header.Get("X-Claude-Code-Session-Id"))
	step := s.begin(request)
	w.Header().Set("Request-Id", newID("req"))
	if step.Fail != nil {
		s.refuse(w, request, *step.Fail, anthropicErrorTypes)
		return nil
	}

	blocks := contentBlocks(step, string(planFilePath.Find(body)))
	usage := s.billMessage(request, tokens(len(body)), tokens(len(encode(blocks))))
	stopReason := "end_turn"
	if len(step.Tools) > 0 {
		stopReason = "tool_use"
	}
	message := object{"id": newID("msg"), "type": "message", "role": "assistant", "model": asked.Model}
	if !asked.Stream {
		step.Hold.pass(r.Context())
		if r.Context().Err() == nil {
			message["content"], message["stop_reason"], message["usage"] = blocks, stopReason, anthropicUsage(usage)
			s.finish(request, http.StatusOK, usage)
			writeJSON(w, http.StatusOK, message)
		}
		return nil
	}

	out := openStream(w, r)
	opening := usage
	opening.Output = 1
	message["content"], message["usage"] = []object{}, anthropicUsage(opening)
	out.send("message_start", object{"message": message})
	streamBlocks(out, step, blocks)
	if !out.hungUp() {
		s.finish(request, http.StatusOK, usage)
		out.send("message_delta", object{"delta": object{"stop_reason": stopReason}, "usage": anthropicUsage(usage)})
		out.send("message_stop", object{})
	}
	return nil
}

// billMessage caches all of a turn's input but its last few tokens, as Claude Code's requests do.
func (s *Server) billMessage(request *Request, input, output int) Usage {
	const uncached = 4
	if request.Kind != KindTurn {
		return Usage{Input: input, Output: output}
	}
	read := s.readCache(request, input-uncached)
	return Usage{Input: uncached, CacheRead: read, CacheWrite: input - uncached - read, Output: output}
}

func anthropicUsage(usage Usage) object {
	return object{
		"input_tokens":                usage.Input,
		"cache_read_input_tokens":     usage.CacheRead,
		"cache_creation_input_tokens": usage.CacheWrite,
		"output_tokens":               usage.Output,
	}
}

// contentBlock is a thinking, text or tool_use block of a reply.
type contentBlock struct {
	Type      string          `json:"type"`
	Thinking  string          `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
}

func contentBlocks(step Step, planFile string) []contentBlock {
	blocks := []contentBlock{}
	if step.Thinking != "" {
		blocks = append(blocks, contentBlock{Type: "thinking", Thinking: step.Thinking, Signature: newID("sig")})
	}
	if text := step.text(); text != "" {
		blocks = append(blocks, contentBlock{Type: "text", Text: text})
	}
	for _, tool := range step.Tools {
		call := tool.forClaude(planFile)
		blocks = append(blocks, contentBlock{Type: "tool_use", ID: newID("toolu"), Name: call.name, Input: []byte(encode(call.input))})
	}
	return blocks
}

func streamBlocks(out stream, step Step, blocks []contentBlock) {
	if step.Thinking == "" && step.Text == "" {
		step.Hold.pass(out.ctx)
	}
	for index, block := range blocks {
		start := func(empty object) {
			empty["type"] = block.Type
			out.send("content_block_start", object{"index": index, "content_block": empty})
		}
		delta := func(kind, field, piece string) {
			out.send("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
		}
		switch block.Type {
		case "thinking":
			start(object{"thinking": "", "signature": ""})
			out.spell(block.Thinking, step.Pace, func(piece string) { delta("thinking_delta", "thinking", piece) })
			if step.Text == "" {
				step.Hold.pass(out.ctx)
			}
			delta("signature_delta", "signature", block.Signature)
		case "text":
			start(object{"text": ""})
			out.spell(block.Text, step.Pace, func(piece string) { delta("text_delta", "text", piece) })
			step.Hold.pass(out.ctx)
		default:
			start(object{"id": block.ID, "name": block.Name, "input": object{}})
			delta("input_json_delta", "partial_json", string(block.Input))
		}
		out.send("content_block_stop", object{"index": index})
	}
}
