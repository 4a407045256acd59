package program_test

import (
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/source/screen"
)

// describeKeys words how a screen would be answered.
func describeKeys(r screen.Reading) string {
	keys := r.Controls.Answering
	if keys == nil {
		return "refused"
	}
	parts := []string{string(keys.Choose)}
	for i, option := range r.Dialog.Options {
		for role, has := range map[string]bool{"yes": i == keys.Yes, "no": i == keys.No, "text": option.TakesText} {
			if has {
				parts = append(parts, fmt.Sprintf("%s=%d", role, option.N))
			}
		}
	}
	if r.Dialog.Multiple {
		parts = append(parts, "multiple")
	}
	if keys.RefuseText {
		parts = append(parts, "unpasted")
	}
	if keys.Written {
		parts = append(parts, "written")
	}
	return strings.Join(parts, " ")
}

// The lab does not run these programs, so their recordings hold the keys to what was tried on them.
func TestKeysOfTheAgentsOutsideTheLab(t *testing.T) {
	for name, want := range map[string]string{
		"gemini/approval-command-120x40":   "digit yes=1 no=3",
		"gemini/approval-edit-120x40":      "digit yes=1 no=4",
		"gemini/trust-120x40":              "cursor yes=1 no=3",
		"gemini/question-120x40":           "digit",
		"gemini/question-multiple-120x40":  "refused",
		"gemini/questions-review-120x40":   "cursor yes=1",
		"gemini/usage-limit-dialog-120x40": "refused",
		"qwen/permission-80x24":            "digit yes=1 no=4",
		"qwen/question-120x40":             "cursor text=3",
		"qwen/question-multiple-120x40":    "cursor text=4 multiple unpasted",
		"qwen/questions-review-120x40":     "cursor yes=1",
		"opencode/permission-80x24":        "cursor yes=1 no=3",
		"opencode/question-120x40":         "cursor text=3",
		"opencode/question-writing-120x40": "cursor written",
		"opencode/questions-review-120x40": "cursor yes=1",
		"copilot/permission-create-120x40": "digit yes=1 text=3",
		"copilot/trust-80x24":              "cursor yes=1 no=3",
		"copilot/question-80x24":           "cursor text=3 unpasted",
		"copilot/question-multiple-120x40": "cursor text=4 multiple unpasted",
		"copilot/question-writing-120x40":  "refused",
		"cline/permission-80x24":           "letter yes=1 no=2",
		"cline/question-120x40":            "cursor text=3 unpasted",
		"pi/permission-120x40":             "cursor yes=1 no=2",
	} {
		if got := describeKeys(read(t, recording(t, name))); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
	if read(t, recording(t, "gemini/idle-shell-mode-80x24")).Controls.Hold == "" {
		t.Error("Gemini's shell mode would take a message")
	}
	if got := read(t, recording(t, "copilot/permission-create-120x40")).Dialog.Subject; !strings.HasPrefix(got, "/home/dev/shop/new") {
		t.Errorf("the file that Copilot would create is %q", got)
	}
}

func TestAFieldUnderTheCursorKeepsItsFingerprint(t *testing.T) {
	f := recording(t, "qwen/question-120x40")
	before := read(t, f).Dialog.Fingerprint
	f.Capture = strings.Replace(f.Capture, "Type something...", "> Type something...", 1)
	if !strings.Contains(f.Capture, "> Type") || read(t, f).Dialog.Fingerprint != before {
		t.Error("the field's own prompt changes the fingerprint, so no answer could move there")
	}
}

func TestNoAtCodexsTrustDialogQuits(t *testing.T) {
	s := drawn("  Folder access\n  /srv/shop\n\n  Trust this folder?\n\n› 1. Trust and continue\n  2. Quit\n\n  enter continue · esc quit")
	if got := describeKeys(builtIn(t).ReadAs("codex", s)); got != "cursor yes=1 no=2" {
		t.Errorf("the keys are %q", got)
	}
}
