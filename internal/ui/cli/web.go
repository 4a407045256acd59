package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/ui/web"
)

func newWebCommand(e *env) *cobra.Command {
	var flags web.Settings
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Serve the dashboard for browsers and phones",
		Long: "Serve the dashboard, and print a link that signs a browser in. It is read-only without --control.\n" +
			"With web.enabled in the config the daemon serves it instead; 'agentwatch web link' then gives the link.",
		Example: "  agentwatch web --control\n  agentwatch web --control --url https://laptop.example.ts.net",
		Args:    noUnknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			flags.Listen = config.WithHost(flags.Listen, config.DefaultWebAddress)
			return e.serveWeb(cmd.Context(), flags, func(link string, control bool) {
				if e.showLink(link, control); !flags.Control {
					e.remark("to answer agents from the page, start it with --control")
				}
			})
		},
	}
	cmd.Flags().StringVar(&flags.Listen, "listen", "", "the `address` to listen on: PORT or HOST:PORT (default "+config.DefaultWebAddress+")")
	cmd.Flags().BoolVar(&flags.Control, "control", false, "let the page answer dialogs, send messages, mute and acknowledge")
	cmd.Flags().StringVar(&flags.URL, "url", "", "the `URL` at which browsers reach it, if that is through a proxy or under another name")
	cmd.Flags().StringVar(&flags.TLSCert, "tls-cert", "", "serve HTTPS with this PEM `file`")
	cmd.Flags().StringVar(&flags.TLSKey, "tls-key", "", "the PEM `file` with the certificate's key")
	cmd.Flags().BoolVar(&flags.InsecureHTTP, "insecure-http", false, "allow an address beyond loopback without TLS")
	cmd.Flags().BoolVarP(&e.security, "security", "s", false, securityFlagHelp)
	cmd.AddCommand(newWebLinkCommand(e), newWebTokenCommand(e), newWebSignInsCommand(e), newWebRevokeCommand(e))
	return cmd
}

func webSettings(c config.Web) web.Settings {
	return web.Settings{
		Listen: c.Listen, URL: c.URL, Control: c.Control, TLSCert: c.TLSCert, TLSKey: c.TLSKey, InsecureHTTP: c.InsecureHTTP,
	}
}

// webForDaemon is handed to the daemon, which may not import a dashboard.
func (e *env) webForDaemon(dirs config.Dirs) daemon.WebServer {
	return func(ctx context.Context, c config.Web, client *api.Client) error {
		server, err := web.Listen(webSettings(c), dirs.State)
		if err != nil {
			return err
		}
		defer server.Close()
		if c.Fleet {
			var stop func()
			if client, stop, err = e.reach().WithFleet(ctx, client); err != nil {
				return err
			}
			defer stop()
		}
		return server.Serve(ctx, client)
	}
}

// withConfig fills in the flags. With --listen it does not: the config's URL and consent are about its own address.
func withConfig(flags web.Settings, c config.Web) web.Settings {
	if flags.Listen == "" {
		flags.Listen, flags.URL = c.Listen, cmp.Or(flags.URL, c.URL)
		flags.TLSCert, flags.TLSKey = cmp.Or(flags.TLSCert, c.TLSCert), cmp.Or(flags.TLSKey, c.TLSKey)
		flags.InsecureHTTP = flags.InsecureHTTP || c.InsecureHTTP
	}
	return flags
}

// serveWeb gives announce the first sign-in link, once the page can be opened.
func (e *env) serveWeb(ctx context.Context, flags web.Settings, announce func(link string, control bool)) error {
	dirs, err := e.dirs()
	if err != nil {
		return err
	}
	settings, err := e.reach().Config()
	if err != nil {
		return err
	}
	server, err := web.Listen(withConfig(flags, settings.Web), dirs.State)
	if err != nil {
		return err
	}
	defer server.Close()
	client, stop, err := e.reach().Connect(ctx)
	if err != nil {
		return err
	}
	defer stop()
	control := flags.Control && e.linkMayControl(ctx)
	link, _, err := web.GrantsIn(dirs.State).NewLink(server.URL(), control)
	if err != nil {
		return err
	}
	announce(link, control)
	return server.Serve(ctx, client)
}

// showLink keeps stdout for the link alone.
func (e *env) showLink(link string, control bool) {
	e.printf("%s\n", link)
	if code, err := web.QR(link, e.stderrIsTerminal && e.getenv("NO_COLOR") == ""); err == nil { // a very long URL has none
		_, _ = fmt.Fprint(e.stderr, code)
	}
	power := "see your agents' screens"
	if control {
		power = "type into your agents"
	}
	e.remark("whoever opens this link can %s; it lasts an hour, or 5 minutes once opened, and 'agentwatch web link' makes another", power)
}
