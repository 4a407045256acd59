package fleet_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
	"agentwatch/internal/fleet/hub"
	"agentwatch/internal/text"
)

// FuzzMessage holds that no text of another machine's answer can drive a terminal.
func FuzzMessage(f *testing.F) {
	f.Add([]byte(`{"v": 1, "body": {"fault": "\u001b[2J\n", "screen": {"text": "a\n\u009b", "lines": [[{"text": "\u202e"}]]}}}`))
	f.Add([]byte(`{"v": 1, "body": {"review": {"subagents": [null, {"findings": [{"message": "\u0007"}]}], "deductions": {"\r": [{"cause": "\u001b"}]}}}}`))
	f.Add([]byte(`{"v": 2, "body": []}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		response, err := fleet.Decode[fleet.Response](data)
		if err != nil {
			return
		}
		for tokens := json.NewDecoder(strings.NewReader(asJSON(response))); ; {
			token, err := tokens.Token()
			if err != nil {
				return
			}
			if s, isText := token.(string); isText && s != text.Safe(s) {
				t.Fatalf("%q got through", s)
			}
		}
	})
}

// FuzzAgentKey holds that an agent's id cannot reach another key, or another machine's.
func FuzzAgentKey(f *testing.F) {
	f.Add("claude-1", "claude=2d1")
	f.Add("a.>", "* \r\n")
	f.Fuzz(func(t *testing.T, one, other string) {
		key := fleet.AgentKey("box", "x"+one)
		if !server.IsValidLiteralSubject(key) || fleet.Author(fleet.StateStream, key) != "box" || key == fleet.BeatKey("box") ||
			one != other && key == fleet.AgentKey("box", "x"+other) {
			t.Fatalf("%q and %q give the key %q", one, other, key)
		}
	})
}

func FuzzInvite(f *testing.F) {
	f.Add("box", "pin", "seed", "hub.example:7477", uint8(20))
	f.Add("a b", "", "\n", "[::1]:1 x", uint8(3))
	f.Fuzz(func(t *testing.T, name, pin, seed, address string, wrapAt uint8) {
		line := hub.Invite{Name: name, Pin: pin, Seed: seed, Addresses: []string{address}}.String()
		at := int(wrapAt) % len(line)
		invite, err := hub.ParseInvite(line[:at] + "\r\n " + line[at:])
		if err != nil {
			return
		}
		if again, err := hub.ParseInvite(invite.String()); err != nil || asJSON(again) != asJSON(invite) || !config.IsMachineName(invite.Name) {
			t.Fatalf("%+v is read again as %+v, %v", invite, again, err)
		}
		if short, err := hub.ParseInvite(line[:at]); err == nil {
			t.Fatalf("cut short, it is read as %+v", short)
		}
	})
}

// FuzzKeyFiles holds that a damaged membership or credentials file is never quoted, as it holds a key.
func FuzzKeyFiles(f *testing.F) {
	seed, _, err := fleet.NewKey()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`{"name": "box", "urls": "tls://hub.example:7477", "pin": "p", "seed": "`, `"}`)
	f.Add("-----BEGIN NATS USER JWT-----\na.b.c\n------END NATS USER JWT------\n-----BEGIN USER NKEY SEED-----\n", "\n------END USER NKEY SEED------\n")
	f.Add("\ufeff", "x\r\n")
	dirs := config.Dirs{State: f.TempDir()}
	file := fleet.MembershipFile(dirs)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		if err := os.WriteFile(file, []byte(before+seed+after), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, settings := range []config.Fleet{{}, {URL: "tls://nats.example", Name: "box", Credentials: file}} {
			member, err := fleet.Find(dirs, settings)
			if err == nil {
				err = member.Check()
			}
			if err != nil && strings.Contains(err.Error(), seed[8:24]) {
				t.Fatalf("the key is in %q", err)
			}
		}
	})
}
