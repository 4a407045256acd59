package tmux

import "context"

// Show makes the pane the active one of its window and session, and moves a client to it: the one that this process
// runs under, or else the one used last. It reports false if no client is attached.
func (s Server) Show(ctx context.Context, pane Pane) (attached bool, err error) {
	target := pane.SessionID + ":." + pane.ID
	clients, err := s.run(ctx, "select-window", "-t", target, ";", "select-pane", "-Z", "-t", target, ";", "list-clients", "-F", "x")
	if err != nil || clients == "" {
		return false, err
	}
	_, err = s.run(ctx, "switch-client", "-Z", "-t", target)
	return err == nil, err
}
