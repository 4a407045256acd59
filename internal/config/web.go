package config

import (
	"cmp"
	"net"
	"strconv"
)

// DefaultWebAddress is where the dashboard listens unless told otherwise.
const DefaultWebAddress = "127.0.0.1:7733"

// Web is the dashboard for browsers.
type Web struct {
	// These three are for the daemon alone. The web command takes the rest as its defaults.
	Enabled bool `yaml:"enabled"`
	Control bool `yaml:"control"`
	Fleet   bool `yaml:"fleet"`

	Listen       string `yaml:"listen"`
	URL          string `yaml:"url"`
	TLSCert      string `yaml:"tls_cert"`
	TLSKey       string `yaml:"tls_key"`
	InsecureHTTP bool   `yaml:"insecure_http"`
}

func (w *Web) validate(dirs Dirs) error {
	w.Listen = WithHost(w.Listen, DefaultWebAddress)
	_, port, err := net.SplitHostPort(w.Listen)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return Invalid("web.listen", "expected a port, or HOST:PORT such as %s", DefaultWebAddress)
	}
	switch {
	case w.TLSCert != "" && w.TLSKey == "":
		return Invalid("web.tls_cert", "needs its key; add web.tls_key")
	case w.TLSCert == "" && w.TLSKey != "":
		return Invalid("web.tls_key", "needs its certificate; add web.tls_cert")
	}
	return cmp.Or(resolvePath(&w.TLSCert, "web.tls_cert", dirs), resolvePath(&w.TLSKey, "web.tls_key", dirs))
}
