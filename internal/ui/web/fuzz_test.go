package web

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"agentwatch/internal/api"
)

// FuzzRequest holds that nothing reaches the API without a secret, and nothing but a reading with a read-only one.
func FuzzRequest(f *testing.F) {
	f.Add("GET /api/v1/agents HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer TOKEN\r\n\r\n")
	f.Add("POST /api/v1/agents/a%2Fb/answer HTTP/1.1\r\nHost: [::1]:1\r\nAuthorization: bearer  TOKEN\r\nContent-Length: 2\r\n\r\n{}")
	f.Add("GET /assets/../api/v1/day?since=x HTTP/1.1\r\nHost: 127.0.0.1:7733\r\nCookie: agentwatch_7733=../x\r\nOrigin: null\r\n\r\n")
	f.Add("GET /sign-in?token=TOKEN HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n\r\n")
	stateDir := f.TempDir()
	token, _, err := GrantsIn(stateDir).NewToken("reader", false)
	if err != nil {
		f.Fatal(err)
	}
	s := portless(f, stateDir, true)
	var reached *http.Request
	handler := s.handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached = r }))
	f.Fuzz(func(t *testing.T, raw string) {
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(strings.ReplaceAll(raw, "TOKEN", token))))
		if err != nil || request.Method == http.MethodDelete { // which would revoke the token
			return
		}
		hasToken := strings.Contains(request.Header.Get("Authorization"), token)
		reply := httptest.NewRecorder()
		reached = nil
		handler.ServeHTTP(reply, request)
		switch {
		case reply.Header().Get("Content-Security-Policy") == "", reply.Code >= http.StatusInternalServerError:
			t.Fatalf("answered %d with %v", reply.Code, reply.Header())
		case reached == nil:
		case !hasToken, reached.Method != http.MethodGet && reached.Method != http.MethodHead, reached.Header.Get("Authorization") != "",
			!strings.HasPrefix(reached.URL.Path, api.Prefix+"/") && reached.URL.Path != "/metrics":
			t.Fatalf("the API got %s %s %v", reached.Method, reached.URL, reached.Header)
		}
	})
}
