package acceptance

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/browser"
	"agentwatch/internal/lab/model"
	"agentwatch/internal/lab/sandbox"
	"agentwatch/internal/ui/web"
)

const dashboardURL = "http://127.0.0.1:7733"

// serveWeb starts `agentwatch web`, and gives the first line of its output and a way to stop it.
func (u *user) serveWeb(flags string) (link string, stop func()) {
	u.t.Helper()
	u.InstallAgentwatch()
	u.WriteFile("web.out", "")
	pid := u.Must("sh", "-c", "agentwatch web "+flags+" >web.out 2>web.err & echo $!")
	u.awaitText("web.err", "whoever opens this link")
	link, _, _ = strings.Cut(u.ReadFile("web.out"), "\n")
	return link, func() {
		u.Must("kill", pid)
		u.WaitUntil("it has stopped", func() bool { return !u.Exists("/proc/" + pid) })
	}
}

// httpStatus is the status of curl's request.
func (u *user) httpStatus(args ...string) string {
	u.t.Helper()
	return u.Run(append([]string{"curl", "-s", "-o", "/dev/null", "-w", "%{http_code}"}, args...)...).Stdout
}

func TestARealClaudeIsAnsweredInChromium(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{Cols: 100, Rows: 30})
	link, stop := u.serveWeb("--control")
	b := browser.Start(t, u.Lab)
	b.Open(link)
	b.WaitText(".row", "Idle")

	p.Ask("Make the folder", model.Call(model.Shell{Command: "mkdir approved"}), model.Call(model.Ask{
		{Header: "Payments", Text: "Which payments?", Options: []string{"Card", "Invoice", "Voucher"}, Multiple: true},
	}))
	b.WaitText(".card .subject", "mkdir approved")
	b.Wait(`document.title === '(1) agentwatch'`)
	equal(t, "it ran before the click", u.Exists(p.Dir+"/approved"), false)
	b.Click(`[data-option="1"]`)
	u.WaitUntil("the command has run", func() bool { return u.Exists(p.Dir + "/approved") })

	b.WaitText(".question", "Which payments?")
	b.Click(`[data-option="2"]`)
	b.Click(`[data-option="4"]`)
	b.Type("Cash")
	b.Click(".choices .primary")
	b.Wait(`/Invoice|Nothing|not sure/.test(document.querySelector('.toast')?.textContent)`)
	contains(t, b.Text(".toast"), "Answered")
	p.WaitFor(`Which payments\? → Invoice, Cash`)

	// The page outlives its server, and needs no new link.
	stop()
	b.WaitText(".banner", "Disconnected")
	u.serveWeb("--control")
	b.WaitGone(".banner")

	b.Click(".row")
	b.WaitText(".screen", "Make the folder")
	b.Click(".composer textarea")
	b.Type("Thank you 1")
	b.Click(".composer button")
	b.WaitText(".toast", "Sent to")
	b.WaitText(".screen", "Thank you 1")
	for tab, shows := range map[string]string{"steps": "mkdir approved", "health": "Efficiency", "explain": "decides"} {
		b.Click(`.tabs a[href$="` + tab + `"]`)
		b.WaitText(".tab", shows)
	}
	b.Click(".back")
	b.Click(`.views a[href="#/day"]`)
	b.WaitFor(".band .stretch")
	b.Click(`.views a[href="#/cost"]`)
	b.WaitText(".share", "shop$0.")

	signIns := decode[[]web.Grant](u, "web", "sign-ins")
	phone := signIns[slices.IndexFunc(signIns, func(g web.Grant) bool { return g.Kind == web.KindBrowser })]
	equal(t, "the browser's name", phone.Name, "Chrome on Linux")
	u.Must("agentwatch", "web", "revoke", phone.ID)
	b.WaitText(".sign-in", "agentwatch web link")
	b.Open(link)
	b.WaitText(".sign-in", "That link did not work")
}

func TestWatchedTextDoesNothingInThePage(t *testing.T) {
	t.Parallel()
	const markup = `<img class=planted src=x onerror=document.title=1><script>document.title=1</script>`
	u := newUser(t)
	u.WriteFile(".config/agentwatch/config.yaml", "web: {enabled: true}\n")
	escapes := "\x1b]2;" + markup + "\a\x1b]8;;javascript:alert(1)\x1b\\link\x1b]8;;\x1b\\ \x1b[31mred\x1b[0m " + madeUpToken()
	u.WriteFile("waiting", escapes+"\n"+markup+"\n"+permissionScreen("echo '<b class=planted>'"))
	u.WriteFile(lab.Bin+"/claude", crowdScript)
	u.Must("mkdir", "-p", ".claude/sessions", claudeLogs)
	p := u.Shell(lab.Options{})
	p.Submit("claude waiting")
	p.WaitFor(`Do you want to proceed`)
	prompt, _ := json.Marshal("Show " + markup + "\x1b[2J\u202e")
	u.Must("sh", "-c", `printf '{"type":"user","message":{"content":%s}}\n' "$0" >>$(ls `+claudeLogs+`/*.jsonl)`, string(prompt))
	u.Must("agentwatch", "daemon", "start")
	b := browser.Start(t, u.Lab)
	b.Open(u.webLink())

	b.WaitText(".subject", "echo '<b class=planted>'")
	b.WaitText(".link", "Read-only")
	b.WaitFor(`[data-option="1"]:disabled`)
	b.Click(".card-head")
	b.WaitText(".screen .run", "red")
	for _, tab := range []struct{ name, shows string }{{"screen", "link red"}, {"steps", "Show " + markup}, {"explain", "decides"}} {
		b.Click(`.tabs a[href$="` + tab.name + `"]`)
		b.WaitText(".tab", tab.shows)
		if shown := b.Text("body"); strings.ContainsAny(shown, "\x1b\a\u202e") || strings.Contains(shown, madeUpToken()) {
			t.Errorf("the %s tab shows %q", tab.name, shown)
		}
		equal(t, "elements made of text", browser.Eval[int](b, `document.querySelectorAll('body :is(.planted, img, script, a:not([href^="#/"]))').length`), 0)
		equal(t, "title", browser.Eval[string](b, "document.title"), "(1) agentwatch")
	}
}

// webLink waits for the daemon to serve the dashboard.
func (u *user) webLink() (link string) {
	u.t.Helper()
	u.WaitUntil("the dashboard is served", func() bool {
		link = strings.TrimSpace(u.Agentwatch("web", "link").Stdout)
		return link != ""
	})
	return link
}

func TestTheWebRefusesAllButItsOwner(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.fakeClaude(permissionScreen("make deploy"), lab.Options{})
	answer := []string{"-d", `{"options":["1"]}`, dashboardURL + "/api/v1/agents/" + u.expect(p, agent.Blocked).ID + "/answer"}
	const agents = dashboardURL + "/api/v1/agents"
	contains(t, u.exits(3, "web", "link"), "no dashboard is served")
	contains(t, u.exits(3, "web", "--listen", "0.0.0.0:7733"), "--tls-cert", "--insecure-http")
	contains(t, u.exits(3, "web", "revoke", "nobody"), "web sign-ins")

	link, stop := u.serveWeb("")
	contains(t, u.ReadFile("web.err"), "█ ▄▄▄▄▄ █", "--control")
	contains(t, u.exits(3, "web"), "in use", "web link")
	bearer := "Authorization: Bearer " + u.Must("agentwatch", "web", "token", "script", "--control")
	equal(t, "with no secret", u.httpStatus(agents), "401")
	equal(t, "the page with no secret", u.httpStatus(dashboardURL), "401")
	equal(t, "by the link", u.httpStatus("-L", "-c", "jar", link), "200")
	equal(t, "with its cookie", u.httpStatus("-b", "jar", agents), "200")
	equal(t, "from a foreign origin", u.httpStatus("-b", "jar", "-H", "Origin: http://evil.example", agents), "403")
	equal(t, "under a foreign host", u.httpStatus("-H", bearer, "-H", "Host: evil.example:7733", agents), "403")
	equal(t, "an answer without --control", u.httpStatus(append(answer, "-H", bearer)...), "403")
	stop()

	// The daemon takes over when the config says so, also if its port is taken at first.
	_, stop = u.serveWeb("")
	u.Must("agentwatch", "daemon", "start")
	u.WriteFile(".config/agentwatch/config.yaml", "web: {enabled: true, control: true}\n")
	contains(t, u.awaitProblem("web", true), "in use")
	stop()
	u.awaitProblem("web", false)
	equal(t, "with the old cookie", u.httpStatus("-b", "jar", agents), "200")
	contains(t, u.Must("curl", "-s", "-H", bearer, dashboardURL+"/metrics"), "# TYPE agentwatch_")
	equal(t, "an answer with no secret", u.httpStatus(answer...), "401")
	equal(t, "an answer from a foreign origin", u.httpStatus(append(answer, "-H", bearer, "-H", "Origin: http://evil.example")...), "403")
	equal(t, "a hook's signal", u.httpStatus("-H", bearer, "-d", "{}", dashboardURL+"/api/v1/signals"), "404")
	equal(t, "attempts to type", strings.Contains(u.Must("agentwatch", "events", "--json"), `"delivery"`), false)

	u.inBackground("stream", "curl -sN -H '"+bearer+"' "+agents+"/stream >stream")
	u.awaitText("stream", "make deploy")
	u.Must("agentwatch", "web", "revoke", "script")
	u.awaitExit("stream")
	equal(t, "with a revoked token", u.httpStatus("-H", bearer, agents), "401")

	u.WriteFile(lab.Bin+"/claude", "#!/bin/sh\nagentwatch web token mine --control 2>&1\nagentwatch web link --json\nexit\n")
	contains(t, u.Run("claude").Stdout, "an agent gets no control", `"control": false`)

	u.WriteFile(".config/agentwatch/config.yaml", "web: {enabled: false}\n")
	u.WaitUntil("the port is closed", func() bool { return u.httpStatus(agents) == "000" })
}

func TestTheWebServesOtherAddressesWithTLS(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	far := sandbox.FarAddresses[0]
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{DNSNames: []string{"desk.test"}, NotAfter: time.Now().Add(time.Hour), Subject: pkix.Name{CommonName: "desk"}}
	certificate, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		t.Fatal(err)
	}
	u.WriteFile("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	u.WriteFile("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))

	link, stop := u.serveWeb("--listen :7733 --tls-cert cert.pem --tls-key key.pem")
	contains(t, link, "https://desk.test:7733/")
	contains(t, u.Must("curl", "-sSiL", "-c", "jar", "--cacert", "cert.pem", "--resolve", "desk.test:7733:"+far, link), "; Secure;", " 200")
	stop()

	link, _ = u.serveWeb("--listen " + far + ":7733 --insecure-http")
	equal(t, "by consent, without TLS", u.httpStatus("-L", "-c", "jar", link), "200")
}

func TestTheDaemonServesAFleetsDashboard(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	laptop, box := &machine{user: newUser(t), name: "laptop"}, &machine{user: newUser(t), name: "box"}
	for m, settings := range map[*machine]string{
		laptop: "web: {enabled: true, control: true, fleet: true}", box: "fleet: {allow_screens: [laptop]}",
	} {
		h.admit(m)
		m.WriteFile(configFile, settings)
		m.exits(0, "daemon", "start")
	}
	claude := box.StartClaude(lab.Options{})
	claude.Ask("Make the folder", model.Call(model.Shell{Command: "mkdir approved"}))
	b := browser.Start(t, laptop.Lab)
	b.Open(laptop.webLink())
	b.WaitText(".card .host", "box")
	b.Click(".card-head")
	b.WaitText(".screen", "mkdir approved")
	b.WaitFor(".no-risk")
	b.Click(`[data-option="1"]`)
	b.WaitText(".toast", "does not let laptop control")

	box.WriteFile(configFile, "fleet: {allow_screens: [laptop], allow_control: [laptop]}")
	laptop.WaitUntil("control is allowed", func() bool { return laptop.Agentwatch("unmute", "box/shop").Code == 0 })
	equal(t, "it ran before it was allowed", box.Exists(claude.Dir+"/approved"), false)
	b.Click(`[data-option="1"]`)
	b.WaitText(".toast", "Answered")
	box.WaitUntil("the command has run", func() bool { return box.Exists(claude.Dir + "/approved") })
	box.Eventually(func() error {
		if events := box.exits(0, "events", "--json"); !strings.Contains(events, `"via":"web","host":"laptop"`) {
			return errors.New("the answer is not recorded as the laptop's page's:\n" + events)
		}
		return nil
	})
}
