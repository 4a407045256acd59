package cost

import "testing"

func TestWindow(t *testing.T) {
	for _, c := range []struct {
		model      string
		peak, want int64
	}{
		{"claude-haiku-4-5-20251001", 195_000, 200_000},
		{"us.anthropic.claude-haiku-4-5-20251001-v1:0", 10, 200_000},
		{"claude-haiku-4-5", 300_000, 1_000_000},
		{"gpt-4o", 300_000, 0},
		{"claude-opus-4-8", 195_000, 1_000_000},
		{"claude-sonnet-4-6", 195_000, 0},
		{"claude-sonnet-4-6", 201_000, 1_000_000},
		{"claude-sonnet-4-6[1m]", 10, 1_000_000},
		{"claude-unheard-of-9", 145_000, 0},
		{"claude-unheard-of-9", 300_000, 1_000_000},
		{"google/gemini-2.5-pro", 10, 1_048_576},
		{"gpt-5.5", 250_000, 0},
		{"my-local-model", 145_000, 0},
		{"", 10, 0},
	} {
		if got := Window(c.model, c.peak); got != c.want {
			t.Errorf("%s at %d tokens: got %d, want %d", c.model, c.peak, got, c.want)
		}
	}
	for model, sizes := range builtinWindows() {
		if sizes.usual < 100_000 || sizes.larger != 0 && sizes.larger <= sizes.usual {
			t.Errorf("%s has the windows %+v", model, sizes)
		}
	}
}
