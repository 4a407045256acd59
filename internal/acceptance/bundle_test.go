package acceptance

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/doctor/bundle"
	"agentwatch/internal/lab"
)

// planted makes up secrets, and remembers where each went.
type planted map[string]string

// word has only lower-case letters, so that nothing but its place tells that it is a secret.
func (p planted) word(place string) string {
	var word []byte
	for _, b := range sha256.Sum256([]byte(place)) {
		word = append(word, 'a'+b%26)
	}
	p[place] = string(word[:16])
	return p[place]
}

func (p planted) mixed(place string) string {
	p[place] = fmt.Sprintf("K%.11xq", sha256.Sum256([]byte(place)))
	return p[place]
}

func (p planted) token(place string) string {
	p[place] = "gh" + "p_" + fmt.Sprintf("Zq%.17x", sha256.Sum256([]byte(place)))
	return p[place]
}

// unpackBundle makes a bundle, checks that it says what it holds, and gives the text of all its files.
func (u *user) unpackBundle(name string, env []string, args ...string) string {
	u.t.Helper()
	result := u.Exec(lab.Command{Args: append([]string{"agentwatch", "doctor", "--bundle", "--json", "-o", name}, args...), Env: env})
	var said struct{ Bundle bundle.Bundle }
	if err := json.Unmarshal([]byte(result.Stdout), &said); err != nil || result.Code > 2 || len(said.Bundle.Missing) > 0 {
		u.t.Fatalf("%v: %+v", err, result)
	}
	listing, readme := "agentwatch-doctor/README.txt", u.Must("tar", "-xzOf", name, "agentwatch-doctor/README.txt")
	for _, file := range said.Bundle.Files {
		listing += "\nagentwatch-doctor/" + file.Name
		contains(u.t, readme, file.Name, file.Holds)
	}
	equal(u.t, "the archive's files", u.Must("tar", "-tzf", name), listing)
	equal(u.t, "its mode", u.Must("stat", "-c", "%a", name), "600")
	equal(u.t, "the report is JSON", json.Valid([]byte(u.Must("tar", "-xzOf", name, "agentwatch-doctor/doctor.json"))), true)
	return listing + u.Must("tar", "-xzOf", name)
}

func TestNoPlantedSecretGetsIntoABundle(t *testing.T) {
	t.Parallel()
	u, p := newUser(t), planted{}
	config := fmt.Sprintf("# was ntfy://push.invalid/%s, pin %s\nsecurity: false\nalerts:\n"+
		"  - url: ntfy://me:%s@push.invalid/%s\n    on: [quota]\n    after: 7s\n"+
		"  - webhook: 'https://%s.invalid/%s?k=%s'\n    on: [quota]\n"+
		"  - command:\n      - tell\n      - %s\n      - \"X-Key: %s\"\n    on: [quota]\n"+
		"allow: {commands: [deploy %s]}\n",
		p.word("old topic"), p.mixed("comment"), p.word("url password"), p.word("topic"), p.word("webhook host"), p.word("webhook path"),
		p.mixed("webhook query"), p.word("argument"), p.mixed("header"), p.mixed("allowed command"))
	u.WriteFile(configFile, config)
	u.WriteFile(".config/agentwatch/detectors/mine.yaml", "format: 1\nprogram: mine # "+p.token("detector")+"\n")
	u.WriteFile(".config/agentwatch/detectors/bad.yaml", "format: 1\nprogram: "+p.token("bad detector")+"\n")
	u.WriteFile(".config/agentwatch/config.yaml.bak", p.word("backup"))
	u.WriteFile(".claude/projects/shop/a.jsonl", claudePromptLine(p.word("transcript")))
	u.WriteFile(".claude/settings.json", `{"env": {"KEY": "`+p.word("agent's settings")+`"}}`)
	u.WriteFile(".cache/agentwatch/captures/a/capture_1.txt", p.word("old capture"))
	p["e-mail"] = "someone" + "@" + "firm.example"
	u.WriteFile(".cache/agentwatch/daemon.log", strings.Repeat("msg=filler\n", 100_000)+fmt.Sprintf(
		"msg=\"alert failed\" error=\"tell: bad word %s\"\nmsg=x url=https://old.invalid/%s key=%s password=%s by %s\x00\n",
		p["argument"], p.word("address in the log"), p.token("log"), p.mixed("password in the log"), p["e-mail"]))
	u.WriteFile(".cache/agentwatch/daemon.err", "panic: "+p.token("crash")+" "+p["topic"]+"\n")
	ownSecrets := u.plantOwnSecrets(p)

	// The agent shows the config and other secrets, wrapped at the edge of its pane.
	history := "● marker of the screen\n" + config + strings.Repeat("x ", 35) + p["topic"] + "\n" + strings.Repeat("x ", 30) + p.token("screen") +
		"\nit is " + p["password in the log"] + "\n" + ownSecrets
	pane := u.fakeClaude(claudeScreen(history, "? for shortcuts"), lab.Options{Cols: 80, Rows: 60, Env: []string{"API_KEY=" + p.word("agent's environment")}})
	pane.WaitFor(`for shortcuts`)
	u.Tmux("select-pane", "-t", pane.ID, "-T", "✳ "+p.word("title"))
	u.Shell(lab.Options{}).Submit("echo " + p.word("a pane without an agent"))
	env := []string{"ANTHROPIC_API_KEY=" + p.word("environment")}

	holdsNone := func(all string) {
		t.Helper()
		joined := strings.Join(strings.Fields(all), "")
		for place, secret := range p {
			if strings.Contains(joined, secret[:len(secret)/2+4]) || strings.Contains(joined, secret[len(secret)/2-4:]) {
				t.Errorf("the secret from the %s got in: %s", place, secret)
			}
		}
	}
	all := u.unpackBundle("a.tar.gz", env)
	holdsNone(all)
	contains(t, all, "marker of the screen", "  - url: ***\n    on: [quota]\n    after: 7s", `msg="alert failed"`, "panic: ", "program: mine", `"state": "idle"`)

	// A config that cannot be parsed, with secrets where keys belong.
	u.WriteFile(configFile, "ntfy://push.invalid/"+p.word("key")+": 1\n"+config+"  - webhok: "+p.word("misspelt key"))
	holdsNone(u.unpackBundle("b.tar.gz", env))
	// Secrets where paths and names belong, which errors then quote.
	u.WriteFile(configFile, config+fmt.Sprintf("fleet: {url: 'tls://%s.invalid', name: me, credentials: %s}\nweb: {url: 'https://%s.invalid/%s', tls_cert: a, tls_key: %s}\n",
		p.word("cluster"), p.mixed("credentials"), p.word("web host"), p.word("web path"), p.mixed("TLS key")))
	holdsNone(u.unpackBundle("d.tar.gz", env))
	u.WriteFile(configFile, config+"\t- url: \""+p.word("unclosed"))
	all = u.unpackBundle("c.tar.gz", env, "--no-screens")
	holdsNone(all)
	equal(t, "a screen is in it", strings.Contains(all, "marker of the screen"), false)

	again := u.Agentwatch("doctor", "--bundle", "-o", "c.tar.gz")
	equal(t, "the exit code for a file that exists", again.Code, 3)
	contains(t, again.Stderr, "file exists", "--output")
}

// plantOwnSecrets makes agentwatch's own keys, and gives them as a user might have them on a screen.
func (u *user) plantOwnSecrets(p planted) string {
	p["web token"] = u.Must("agentwatch", "web", "token", "script")
	hub := u.Shell(lab.Options{})
	hub.Submit("agentwatch hub run --listen 127.0.0.1:4622")
	u.WaitUntil("the hub takes invites", func() bool { return u.Agentwatch("hub", "invite", "early").Code == 0 })
	u.Eventually(func() error {
		if joined := u.Agentwatch("hub", "join", u.Must("agentwatch", "hub", "invite", "me")); joined.Code != 0 {
			return errors.New(joined.Stderr)
		}
		return nil
	})
	invite := u.Must("agentwatch", "hub", "invite", "other")
	for i := 20; i+24 < len(invite); i += 24 {
		p[fmt.Sprint("invite at ", i)] = invite[i : i+24]
	}
	for _, file := range []string{"fleet/membership.json", "hub/*.json"} {
		p["key in "+file] = u.Must("sh", "-c", `grep -oh 'SU[A-Z2-7]\{56\}' `+stateDir+file)
	}
	u.diagnose(2, nil, `warning fleet this machine has joined as me, but that needs the daemon`, `ok fleet a hub has its files here, with 3 machines`)
	return "use " + strings.Repeat("x ", 30) + p["web token"] + ";\n" + invite + ";\n" + p["key in fleet/membership.json"] + "\n"
}
