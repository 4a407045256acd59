package model

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// chatRequest is a request to OpenAI's chat completions API, which most agents use for a provider of the user's own.
type chatRequest struct {
	Model    string
	Stream   bool
	Tools    []struct{ Function function }
	Messages []struct {
		Role    string
		Content content
	}
}

func (c chatRequest) offered() []function {
	var offered []function
	for _, tool := range c.Tools {
		offered = append(offered, tool.Function)
	}
	return offered
}

func (c chatRequest) describe() *Request {
	request := &Request{Kind: KindTurn, Model: c.Model}
	for _, message := range c.Messages {
		if message.Role == "assistant" {
			request.Step++
		} else if text := message.Content.typed(); text != "" && message.Role == "user" {
			request.Prompt, request.Step = text, 0
			request.ordinal++
		}
	}
	switch {
	case strings.Contains(request.Prompt, "[SUGGESTION MODE"):
		request.Kind = KindSuggestion
	case !offersShell(c.offered()):
		request.Kind = KindOther
	}
	return request
}

func (s *Server) serveChat(w http.ResponseWriter, r *http.Request, body []byte) error {
	var asked chatRequest
	if err := json.Unmarshal(body, &asked); err != nil {
		return err
	}
	request := asked.describe()
	step := s.begin(request)
	if step.Fail != nil {
		s.refuse(w, request, *step.Fail, openAIErrorCodes)
		return nil
	}
	calls, err := callsOf(step.Tools, asked.offered())
	if err != nil {
		return err
	}
	last, finish := object{"role": "assistant"}, "stop"
	if len(calls) > 0 {
		last["tool_calls"], finish = chatCalls(calls), "tool_calls"
	}
	usage := Usage{Input: tokens(len(body)), Output: tokens(len(step.Thinking) + len(step.text()) + len(encode(last)))}
	billed := object{
		"prompt_tokens": usage.Input, "completion_tokens": usage.Output, "total_tokens": usage.Input + usage.Output,
	}
	reply := object{"id": newID("chatcmpl"), "object": "chat.completion", "created": time.Now().Unix(), "model": asked.Model}

	if !asked.Stream {
		step.Hold.pass(r.Context())
		last["content"] = step.text()
		reply["choices"], reply["usage"] = []object{{"index": 0, "message": last, "finish_reason": finish}}, billed
		s.finish(request, http.StatusOK, usage)
		writeJSON(w, http.StatusOK, reply)
		return nil
	}

	out := openStream(w, r)
	reply["object"] = "chat.completion.chunk"
	send := func(delta object, finish any) {
		reply["choices"] = []object{{"index": 0, "delta": delta, "finish_reason": finish}}
		out.sendData(encode(reply))
	}
	out.play(step,
		func(piece string) { send(object{"role": "assistant", "reasoning_content": piece}, nil) },
		func(piece string) { send(object{"role": "assistant", "content": piece}, nil) })
	if !out.hungUp() {
		s.finish(request, http.StatusOK, usage)
		send(last, nil)
		reply["usage"] = billed
		send(object{}, finish)
		out.sendData("[DONE]")
	}
	return nil
}

func chatCalls(calls []toolCall) []object {
	var encoded []object
	for i, call := range calls {
		encoded = append(encoded, object{
			"index": i, "id": newID("call"), "type": "function",
			"function": object{"name": call.name, "arguments": encode(call.input)},
		})
	}
	return encoded
}
