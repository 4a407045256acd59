package model

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"
)

// geminiPath starts the path of each request to Gemini's API, which goes on with "MODEL:METHOD".
const geminiPath = "/v1beta/models/"

type geminiRequest struct {
	Tools    []struct{ FunctionDeclarations []function }
	Contents []struct {
		Role  string
		Parts []struct {
			Text             string
			FunctionResponse json.RawMessage
		}
	}
	// GenerationConfig has a schema when Gemini CLI asks for its own ends, such as which model to use.
	GenerationConfig struct{ ResponseJSONSchema *schema }
}

func (g geminiRequest) offered() []function {
	var offered []function
	for _, tool := range g.Tools {
		offered = append(offered, tool.FunctionDeclarations...)
	}
	return offered
}

func (g geminiRequest) describe(model string) *Request {
	request := &Request{Kind: KindTurn, Model: model}
	for _, message := range g.Contents {
		for _, part := range message.Parts {
			isContext := strings.HasPrefix(part.Text, "<") || strings.HasPrefix(part.Text, "System:")
			switch {
			case part.FunctionResponse != nil:
				request.Step++
			case message.Role == "user" && part.Text != "" && !isContext:
				request.Prompt, request.Step = part.Text, 0
				request.ordinal++
			}
		}
	}
	if !offersShell(g.offered()) {
		request.Kind = KindOther
	}
	return request
}

func (s *Server) serveGemini(w http.ResponseWriter, r *http.Request, body []byte) error {
	model, method, _ := strings.Cut(path.Base(r.URL.Path), ":")
	if method == "countTokens" {
		writeJSON(w, http.StatusOK, object{"totalTokens": tokens(len(body))})
		return nil
	}
	var asked geminiRequest
	if err := json.Unmarshal(body, &asked); err != nil {
		return err
	}
	request := asked.describe(model)
	step := s.begin(request)
	if step.Fail != nil {
		s.refuse(w, request, *step.Fail, openAIErrorCodes)
		return nil
	}
	if wanted := asked.GenerationConfig.ResponseJSONSchema; wanted != nil {
		step = Say(encode(wanted.sample()))
	}
	calls, err := callsOf(step.Tools, asked.offered())
	if err != nil {
		return err
	}
	last := []object{{"text": ""}}
	for _, call := range calls {
		last = append(last, object{"functionCall": object{"name": call.name, "args": call.input}})
	}
	usage := Usage{Input: tokens(len(body)), Output: tokens(len(step.Thinking) + len(step.text()) + len(encode(last)))}
	id := newID("resp")
	chunk := func(isLast bool, parts ...object) object {
		candidate := object{"index": 0, "content": object{"role": "model", "parts": parts}}
		reply := object{"responseId": id, "modelVersion": model, "candidates": []object{candidate}}
		if isLast {
			candidate["finishReason"] = "STOP"
			reply["usageMetadata"] = object{
				"promptTokenCount": usage.Input, "candidatesTokenCount": usage.Output,
				"totalTokenCount": usage.Input + usage.Output,
			}
		}
		return reply
	}

	if method != "streamGenerateContent" {
		s.finish(request, http.StatusOK, usage)
		writeJSON(w, http.StatusOK, chunk(true, object{"text": step.text()}))
		return nil
	}
	out := openStream(w, r)
	out.play(step,
		func(piece string) { out.sendData(encode(chunk(false, object{"thought": true, "text": piece}))) },
		func(piece string) { out.sendData(encode(chunk(false, object{"text": piece}))) })
	if !out.hungUp() {
		s.finish(request, http.StatusOK, usage)
		out.sendData(encode(chunk(true, last...)))
	}
	return nil
}
