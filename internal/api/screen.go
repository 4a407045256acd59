package api

import (
	"context"
	"net/http"

	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
	"agentwatch/internal/text/styled"
	"agentwatch/internal/watch"
)

// Screen is a pane with its secrets masked. It holds no escape sequence.
type Screen struct {
	Text    string `json:"text"`
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	// Lines are the same text with its styles. Only the stream has them.
	Lines [][]Span `json:"lines,omitempty"`
}

// Span is a run of text in one style.
type Span = styled.Span

func plainScreen(s *watch.Sighting) *Screen {
	return &Screen{Text: text.Safe(s.MaskedScreen()), Columns: s.Pane.Width, Rows: s.Pane.Height}
}

// StyledScreen describes an agent's captured pane with its colours.
func StyledScreen(s *watch.Sighting) *Screen {
	masked := s.MaskedScreen()
	return &Screen{Text: text.Safe(masked), Lines: styled.Lines(masked), Columns: s.Pane.Width, Rows: s.Pane.Height}
}

func (s *server) streamScreen(w http.ResponseWriter, request *http.Request) error {
	first, err := s.sighting(request)
	if err != nil {
		return err
	}
	var sent *tmux.Pane
	var maskedAt int64
	return streamChanges(w, request, s.backend.Changed, func() (*Screen, error) {
		look := s.backend.Look()
		if look == nil {
			return nil, errNotReady
		}
		found := look.Of(&first.Agent) // its name may come to mean another
		if found == nil {
			return nil, failure(http.StatusNotFound, "%s has ended", first.Agent.Name)
		}
		pane, version := found.Pane, found.Secrets.Version()
		switch {
		case pane == nil:
			return nil, failure(http.StatusNotFound, "%s has no screen, as it is not in a watched tmux pane", first.Agent.Name)
		case sent != nil && (!pane.Captured || pane.Capture == sent.Capture && pane.Width == sent.Width && version == maskedAt):
			return nil, nil
		}
		sent, maskedAt = pane, version
		return StyledScreen(found), nil
	})
}

// WatchScreen hands visit an agent's screen, at once and after each change, until the stream ends.
func (c *Client) WatchScreen(ctx context.Context, ref string, visit func(Screen)) error {
	return readStream(ctx, c, agentPath(ref)+"/screen/stream", func(screen Screen) bool {
		visit(screen)
		return true
	})
}
