package logtest

import (
	"context"
	"io"
	"reflect"
	"strings"
	"testing"

	"agentwatch/internal/source/transcript"
)

// Exports checks that what write makes of a session reads, in another format, as the session does.
func Exports(t *testing.T, log transcript.Log, write func(context.Context, transcript.Log, io.Writer) error, as *transcript.Format) {
	t.Helper()
	var exported strings.Builder
	if err := write(t.Context(), log, &exported); err != nil {
		t.Fatal(err)
	}
	got, want := ReadText(t, as, exported.String()), Collect(t, log)
	if len(Describe(want)) == 0 || !reflect.DeepEqual(Describe(got), Describe(want)) || got.Usage() != want.Usage() ||
		got.Session.ID != want.Session.ID {
		t.Errorf("%s: got %q with %+v, want %q with %+v", log.Key(), Describe(got), got.Usage(), Describe(want),
			want.Usage())
	}
}
