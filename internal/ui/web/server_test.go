package web

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	own        = "http://127.0.0.1:7733"
	agentsPath = "/api/v1/agents"
	answerPath = "/api/v1/agents/a/send"
	// reached is what the test's API answers to everything.
	reached = http.StatusTeapot
)

// visitor makes requests of one server.
type visitor struct {
	t       *testing.T
	server  *Server
	backend *backend
	handler http.Handler
}

func newVisitor(t *testing.T, stateDir string, control bool) *visitor {
	v := &visitor{t: t, server: portless(t, stateDir, control), backend: newBackend()}
	v.handler = v.server.handler(v.backend)
	return v
}

// ask takes headers as "Name: value".
func (v *visitor) ask(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, own+path, strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Add(name, value); name == "Host" {
			request.Host = value
		}
	}
	recorder := httptest.NewRecorder()
	v.handler.ServeHTTP(recorder, request)
	return recorder
}

func (v *visitor) expect(want int, method, path string, headers ...string) {
	v.t.Helper()
	before := len(v.backend.asked())
	got := v.ask(method, path, "{}", headers...)
	if passed := len(v.backend.asked()) > before; got.Code != want || passed != (want == reached) {
		v.t.Errorf("%s %s %q = %d %s, want %d; the API was asked: %v", method, path, headers, got.Code, got.Body, want, passed)
	}
}

func (v *visitor) link(control bool) string {
	link, _, err := v.server.grants.NewLink("", control)
	if err != nil {
		v.t.Fatal(err)
	}
	return link
}

func (v *visitor) bearer(control bool) string {
	token, _, err := v.server.grants.NewToken("script", control)
	if err != nil {
		v.t.Fatal(err)
	}
	return "Authorization: Bearer " + token
}

// signIn gives the headers of a browser's cookie and of its page key.
func (v *visitor) signIn(link string) (cookie, key string) {
	v.t.Helper()
	got := v.ask("GET", link, "")
	set, err := http.ParseSetCookie(got.Header().Get("Set-Cookie"))
	if err != nil || got.Code != http.StatusSeeOther || !set.HttpOnly || set.SameSite != http.SameSiteStrictMode {
		v.t.Fatalf("signing in: %d %v, %v", got.Code, got.Header(), err)
	}
	return "Cookie: " + set.Name + "=" + set.Value, pageKeyHeader + ": " + strings.TrimPrefix(got.Header().Get("Location"), "/#key=")
}

func TestEveryRequestNeedsASecret(t *testing.T) {
	v := newVisitor(t, t.TempDir(), true)
	for _, path := range readRoutes {
		v.expect(401, "GET", "/api/v1"+strings.ReplaceAll(path, "{agent}", "a"))
	}
	for _, path := range controlRoutes {
		v.expect(401, "POST", "/api/v1"+strings.ReplaceAll(path, "{agent}", "a"))
	}
	for _, path := range []string{"/", "/session", "/metrics", "/sign-in", "/anything"} {
		v.expect(401, "GET", path)
	}
	cookie, _ := v.signIn(v.link(true))
	bearer := v.bearer(true)
	_, token, _ := strings.Cut(bearer, "Bearer ")
	_, cookieSecret, _ := strings.Cut(cookie, "=")
	v.expect(reached, "GET", agentsPath, cookie)
	v.expect(reached, "GET", agentsPath, bearer)
	v.expect(200, "GET", "/", cookie)
	v.expect(reached, "GET", "/metrics", bearer)
	v.expect(403, "GET", "/metrics", cookie)
	v.expect(401, "GET", agentsPath, bearer+"x")
	v.expect(401, "GET", agentsPath, "Authorization: Bearer ")
	v.expect(401, "GET", agentsPath+"?token="+token)
	// No secret serves as one of another kind, with which it could gain control or outlive its revocation.
	v.expect(401, "GET", agentsPath, "Authorization: Bearer "+cookieSecret)
	v.expect(401, "GET", agentsPath, "Authorization: Bearer "+strings.TrimPrefix(v.link(true), "/sign-in?token="))
	v.expect(401, "GET", "/sign-in?token="+cookieSecret)
	v.expect(401, "GET", "/sign-in?token="+token)
}

func TestOtherSitesAreRefused(t *testing.T) {
	v := newVisitor(t, t.TempDir(), true)
	bearer := v.bearer(true)
	for _, foreign := range []string{
		"Host: evil.example", "Host: evil.example:7733", "Host: localhost.evil.example", "Host: 127.0.0.1.evil.example", "Host: 192.0.2.9", "Host: ",
		"Origin: http://evil.example", "Origin: null", "Origin: http://127.0.0.1:3000", "Origin: https://127.0.0.1:7733", "Origin: http://localhost:7733",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
	} {
		v.expect(403, "GET", agentsPath, bearer, foreign)
		v.expect(403, "POST", answerPath, bearer, foreign)
		v.expect(403, "GET", v.link(true), foreign)
	}
	v.expect(reached, "POST", answerPath, bearer, "Origin: "+own, "Sec-Fetch-Site: same-origin")
	v.expect(reached, "POST", answerPath, bearer, "Host: localhost:9000", "Origin: http://localhost:9000") // an SSH tunnel
	v.expect(reached, "GET", agentsPath, bearer, "Host: [::1]:7733")
	v.expect(303, "GET", v.link(true), "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document") // a link in a chat
	v.expect(403, "GET", "/", bearer, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe")

	v.server.site.public, v.server.site.base = true, url.URL{Scheme: "https", Host: "desk.example.net"}
	v.handler = v.server.handler(v.backend)
	v.expect(reached, "POST", answerPath, bearer, "Host: desk.example.net", "Origin: https://desk.example.net")
	v.expect(reached, "POST", answerPath, bearer, "Origin: https://desk.example.net") // a proxy that sets its own Host
	v.expect(403, "POST", answerPath, bearer, "Host: desk.example.net", "Origin: http://desk.example.net")
	if cookie := v.ask("GET", v.link(true), "", "Host: desk.example.net").Header().Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("behind HTTPS, the cookie is %q", cookie)
	}
}

func TestControlNeedsBothTheServerAndTheSignIn(t *testing.T) {
	dir := t.TempDir()
	v, readOnly := newVisitor(t, dir, true), newVisitor(t, dir, false)
	cookie, key := v.signIn(v.link(true))
	onlooker, onlookersKey := v.signIn(v.link(false))
	for _, route := range controlRoutes {
		path := "/api/v1" + strings.ReplaceAll(route, "{agent}", "a")
		readOnly.expect(403, "POST", path, cookie, key)
		readOnly.expect(403, "POST", path, v.bearer(true))
		v.expect(403, "POST", path, v.bearer(false))
		v.expect(403, "POST", path, onlooker, onlookersKey)
		v.expect(403, "POST", path, cookie)
		v.expect(403, "POST", path, cookie, onlookersKey)
	}
	v.expect(reached, "POST", answerPath, cookie, key)
	v.expect(reached, "POST", answerPath, v.bearer(true))
	readOnly.expect(reached, "GET", agentsPath, cookie) // a sign-in outlives its server
}

func TestOnlyListedRoutesAndHeadersPass(t *testing.T) {
	v := newVisitor(t, t.TempDir(), true)
	bearer := v.bearer(true)
	for _, path := range []string{"/api/v1/signals", "/api/v1/%73ignals", "/api/v1/alerts/test", agentsPath, "/api/v1/signals/"} {
		v.expect(404, "POST", path, bearer)
	}
	v.expect(307, "POST", "/api/v1/agents/../signals", bearer)
	v.expect(404, "GET", answerPath, bearer)
	v.expect(404, "PUT", answerPath, bearer)

	v.expect(reached, "GET", "/api/v1/agents/box%2Fa/steps", bearer, "Cookie: a=b", "X-Anything: 1", "Agentwatch-Via: cli", "Last-Event-ID: 7")
	if got := v.backend.asked()[0]; len(got.Header) != 2 || got.Header.Get("Agentwatch-Via") != "web" ||
		got.Header.Get("Last-Event-ID") != "7" || got.URL.EscapedPath() != "/api/v1/agents/box%2Fa/steps" {
		t.Errorf("the API got %s %v", got.URL, got.Header)
	}
	if got := v.ask("POST", answerPath, strings.Repeat("x", mostBodyBytes+1), bearer); got.Code != http.StatusRequestEntityTooLarge || len(v.backend.asked()) != 1 {
		t.Errorf("a large body: %d %s", got.Code, got.Body)
	}
}

func TestGuessingIsLimited(t *testing.T) {
	v := newVisitor(t, t.TempDir(), true)
	cookie, _ := v.signIn(v.link(true))
	v.expect(reached, "GET", agentsPath, cookie)
	for range mostFailures {
		v.expect(401, "GET", "/sign-in?token=guess")
	}
	v.expect(429, "GET", "/sign-in?token=guess")
	v.expect(429, "GET", agentsPath, "Authorization: Bearer guess")
	v.expect(429, "GET", v.link(true)) // or a right guess would show
	v.expect(reached, "GET", agentsPath, cookie)
	v.server.failures.since = time.Now().Add(-failureWindow - time.Second)
	v.expect(303, "GET", v.link(true))
}

func TestSignInsEnd(t *testing.T) {
	dir := t.TempDir()
	v := newVisitor(t, dir, true)
	grants := v.server.grants
	link, bearer := v.link(true), v.bearer(false)
	revoked, _ := v.signIn(link)
	ended, err := grants.Revoke(func(g Grant) bool { return g.Kind == KindBrowser })
	if err != nil || len(ended) != 2 {
		t.Fatalf("revoked %+v, %v; want the browser and the link", ended, err)
	}
	v.expect(401, "GET", agentsPath, revoked)
	v.expect(401, "GET", link)

	leaving, _ := v.signIn(v.link(true))
	v.expect(204, "DELETE", "/session", leaving)
	v.expect(401, "GET", agentsPath, leaving)

	forgotten, _ := v.signIn(v.link(true))
	all, _ := grants.List()
	for _, grant := range all {
		longAgo := time.Now().Add(-browserLife - time.Hour)
		if err := os.Chtimes(grants.path(grant.hash), longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
	v.expect(401, "GET", agentsPath, forgotten)
	v.expect(reached, "GET", agentsPath, bearer)

	if err := writePrivate(grants.path(hashOf("old")), storedGrant{Kind: KindLink, Created: time.Now().Add(-linkLife - time.Second)}); err != nil {
		t.Fatal(err)
	}
	v.expect(401, "GET", "/sign-in?token=old")

	_, token, _ := strings.Cut(bearer, "Bearer ")
	files, _ := filepath.Glob(filepath.Join(grants.dir, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 || strings.Contains(file+string(data), token) {
			t.Errorf("%s has mode %v and holds %s", file, info.Mode(), data)
		}
	}
}

func TestALinkEndsSoonAfterItIsFirstOpened(t *testing.T) {
	v := newVisitor(t, t.TempDir(), true)
	link := v.link(true)
	opened := v.server.grants.openedPath(hashOf(strings.TrimPrefix(link, "/sign-in?token=")))
	pass := func(length time.Duration) {
		info, err := os.Stat(opened)
		if err != nil || os.Chtimes(opened, time.Time{}, info.ModTime().Add(-length)) != nil {
			t.Fatal(err)
		}
	}
	laptop, _ := v.signIn(link)
	pass(openedLinkLife / 2)
	phone, _ := v.signIn(link)
	pass(openedLinkLife / 2)
	v.expect(401, "GET", link)
	v.expect(reached, "GET", agentsPath, laptop)
	v.expect(reached, "GET", agentsPath, phone)
	if files, _ := os.ReadDir(v.server.grants.dir); len(files) != 2 {
		t.Errorf("beside the two browsers, it leaves %v", files)
	}
}

func TestUnsafeOrWrongSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string][]Settings{
		"--insecure-http": {{Listen: "0.0.0.0:0"}, {Listen: ":0"}, {Listen: "[::]:0"}, {Listen: "192.0.2.1:7733"}, {Listen: "127.0.0.1:0", URL: "http://desk.example.net"}},
		"HOST:PORT":       {{Listen: "7733"}, {Listen: "localhost"}, {Listen: "127.0.0.1:99999"}, {Listen: "http://127.0.0.1:80"}},
		"with no path":    {{Listen: "127.0.0.1:0", URL: "https://desk.example.net/aw"}, {Listen: "127.0.0.1:0", URL: "desk.example.net"}},
		"--tls-key":       {{Listen: "127.0.0.1:0", TLSCert: "cert.pem"}},
		"PEM":             {{Listen: "127.0.0.1:0", TLSCert: "missing", TLSKey: "missing"}},
	} {
		for _, s := range settings {
			if _, err := Listen(s, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: %v, want %q", s, err, want)
			}
		}
	}
}
