package opinion

import (
	"strings"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	f.Add("```json\n" + `{"reason": "It\u001b[2J loops.\n", "verdict": "agree"}` + "\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		answer := parseAnswer(reply, []Verdict{Agree})
		if answer != nil && (answer.Verdict != Agree || strings.ContainsAny(answer.Reason, "\x1b\n") || len(answer.Reason) > 4*reasonWidth) {
			t.Errorf("got %+q", *answer)
		}
	})
}

func FuzzHost(f *testing.F) {
	for _, seed := range []string{"", "https://[::]:99999/path", "'0.0.0.0:1'", "me:word@host"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if address, err := parseHost(value); err == nil && (address.Port() == "" || address.Scheme != "http" && address.Scheme != "https") {
			t.Errorf("got %s", address)
		}
	})
}
