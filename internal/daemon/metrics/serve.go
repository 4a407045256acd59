package metrics

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Serve serves the metrics, and nothing else, on a TCP address until the context ends.
func (m *Metrics) Serve(ctx context.Context, address string) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("metrics are not served: %w; free that address, or change metrics.listen", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", m)
	const patience = 30 * time.Second
	server := &http.Server{Handler: mux, ReadTimeout: patience, WriteTimeout: patience, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 16 << 10}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	_ = server.Serve(listener) // it tries again by itself, and so ends only when it is closed
	return nil
}
