package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// FuzzRequest holds that bad input is the client's fault, is told in JSON, and brings no secret out.
func FuzzRequest(f *testing.F) {
	d := serve(f)
	handler := NewHandler(d, d.journal)
	routes := slices.DeleteFunc(new(server).routes(), func(r route) bool { return r.streams })
	for i := range routes {
		f.Add(uint8(i), "claude-1", "", `{"agent_id": "claude-1", "seconds": 1e9}`)
		f.Add(uint8(i), "shop", "tmux_socket=/one", `{"text": "hi", "via": "mcp"}`)
		f.Add(uint8(i), "%1", "after=1&limit=2", `{"check": "loop"} {}`)
		f.Add(uint8(i), "\x1b[2J", "by=day,host&days=3&timezone=Asia/Tokyo&until=2026-12-01&waste=0", `null`)
	}
	f.Fuzz(func(t *testing.T, which uint8, ref, query, body string) {
		r := routes[int(which)%len(routes)]
		request := httptest.NewRequest(r.method, Prefix+strings.Replace(r.path, "{agent}", url.PathEscape(ref), 1), strings.NewReader(body))
		request.URL.RawQuery = query
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, request)
		var fault Error
		switch got := reply.Body.Bytes(); {
		case reply.Code == http.StatusTemporaryRedirect: // to the path without its dots
		case reply.Code >= http.StatusInternalServerError, !json.Valid(got):
			t.Fatalf("%s gave %d: %s", r.name, reply.Code, got)
		case bytes.Contains(got, []byte(madeUpToken)):
			t.Fatalf("%s gave the secret: %s", r.name, got)
		case reply.Code != http.StatusOK && (json.Unmarshal(got, &fault) != nil || fault.Message == "" || fault.Message != text.OneLine(fault.Message)):
			t.Fatalf("%s gave %d with no plain reason: %s", r.name, reply.Code, got)
		}
	})
}

// FuzzStream holds that a stream which is cut anywhere gives a start of what the whole one gives, and no agent that
// it did not describe.
func FuzzStream(f *testing.F) {
	f.Add("data: {\"order\": [\"a\"], \"changed\": [{\"id\": \"a\", \"state\": \"idle\"}]}\n\n"+aliveMessage+"data: {\"order\": []}\n\n", uint16(30))
	f.Add("id: 1\r\ndata: {\"order\": [\"b\"]}\n\n: note\nevent: dropped\ndata: {\"error\": \"too slow\"}\n\n", uint16(60))
	f.Fuzz(func(t *testing.T, stream string, cut uint16) {
		read := func(stream string) (lists []string) {
			client := ClientOf(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(stream)) }))
			err := client.Watch(t.Context(), func(list Agents) {
				if slices.ContainsFunc(list.Agents, func(a agent.Agent) bool { return a.ID == "" }) {
					t.Fatalf("an agent out of nothing: %+v", list.Agents)
				}
				lists = append(lists, string(must(json.Marshal(list))))
			})
			if err == nil || errors.Is(err, context.Canceled) {
				t.Fatalf("the end of the stream gave %v", err)
			}
			return lists
		}
		whole, part := read(stream), read(stream[:int(cut)%(len(stream)+1)])
		if len(part) > len(whole) || !slices.Equal(part, whole[:len(part)]) {
			t.Fatalf("cut short it gave %q, and whole %q", part, whole)
		}
	})
}
