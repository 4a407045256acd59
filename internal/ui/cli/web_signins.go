package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"agentwatch/internal/text"
	"agentwatch/internal/ui/web"
)

// newSignIn is the JSON of `web link` and `web token`: the only time that a secret is shown.
type newSignIn struct {
	web.Grant
	URL   string `json:"url,omitempty"`
	Token string `json:"token,omitempty"`
}

func (e *env) linkMayControl(ctx context.Context) bool {
	err := e.reach().MayGrantControl(ctx)
	if err != nil {
		e.remark("this link is read-only: %s", text.OneLine(err.Error()))
	}
	return err == nil
}

// signInCommand is a command on the state folder's sign-ins.
func (e *env) signInCommand(cmd *cobra.Command, run func(stateDir string, args []string, asJSON bool) error) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dirs, err := e.dirs()
		if err != nil {
			return err
		}
		return run(dirs.State, args, *asJSON)
	}
	return cmd
}

func newWebLinkCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "link", Short: "Print a new sign-in link for the dashboard that runs", Args: argCount(0, 0),
		Example: "  agentwatch web link\n  agentwatch web link --read-only",
	}
	readOnly := cmd.Flags().Bool("read-only", false, "let this link's browsers only look")
	return e.signInCommand(cmd, func(stateDir string, _ []string, asJSON bool) error {
		running, found := web.FindRunning(stateDir)
		if !found {
			return errors.New("no dashboard is served; run 'agentwatch web', or set web.enabled in the config and see 'agentwatch daemon status'")
		}
		link, grant, err := web.GrantsIn(stateDir).NewLink(running.URL, running.Control && !*readOnly && e.linkMayControl(cmd.Context()))
		if err != nil {
			return err
		}
		if asJSON {
			return e.printJSON(newSignIn{Grant: grant, URL: link})
		}
		e.showLink(link, grant.Control)
		return nil
	})
}

func newWebTokenCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "token NAME", Short: "Print a new bearer token for a script", Args: argCount(1, 1),
		Example: "  agentwatch web token prometheus\n  agentwatch web token deploy-bot --control",
	}
	control := cmd.Flags().Bool("control", false, "let it answer and send, where the dashboard allows that")
	return e.signInCommand(cmd, func(stateDir string, args []string, asJSON bool) error {
		if *control {
			if err := e.reach().MayGrantControl(cmd.Context()); err != nil {
				return err
			}
		}
		token, grant, err := web.GrantsIn(stateDir).NewToken(text.OneLine(args[0]), *control)
		if err != nil {
			return err
		}
		if asJSON {
			return e.printJSON(newSignIn{Grant: grant, Token: token})
		}
		e.printf("%s\n", token)
		e.remark("this token is shown only once; it lasts until 'agentwatch web revoke %s'", grant.ID)
		return nil
	})
}

func newWebSignInsCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "sign-ins", Short: "List the browsers, links and tokens that are let in", Args: argCount(0, 0),
		Example: "  agentwatch web sign-ins",
	}
	return e.signInCommand(cmd, func(stateDir string, _ []string, asJSON bool) error {
		grants, err := web.GrantsIn(stateDir).List()
		if err != nil {
			return err
		}
		return e.printGrants(grants, asJSON, "Nobody is signed in.")
	})
}

func newWebRevokeCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke [ID|NAME]", Short: "End a sign-in, and close its open pages", Args: argCount(0, 1),
		Long:    "End a sign-in, and close its open pages. Revoking a browser also ends every link, with which it could come back.",
		Example: "  agentwatch web revoke 3fa94c1e\n  agentwatch web revoke --all",
	}
	all := cmd.Flags().Bool("all", false, "end every sign-in, link and token")
	return e.signInCommand(cmd, func(stateDir string, args []string, asJSON bool) error {
		if *all == (len(args) == 1) {
			return errors.New("give either an id from 'agentwatch web sign-ins', or --all")
		}
		revoked, err := web.GrantsIn(stateDir).Revoke(func(g web.Grant) bool {
			return *all || slices.Contains([]string{g.ID, g.Name}, args[0])
		})
		if err != nil {
			return err
		}
		if len(revoked) == 0 && !*all {
			return fmt.Errorf("there is no sign-in %q; 'agentwatch web sign-ins' lists them", args[0])
		}
		if len(revoked) > 0 && !asJSON {
			e.printf("Revoked:\n")
		}
		return e.printGrants(revoked, asJSON, "Nobody was signed in.")
	})
}

func (e *env) printGrants(grants []web.Grant, asJSON bool, none string) error {
	if asJSON {
		return e.printJSON(grants)
	}
	if len(grants) == 0 {
		e.printf("%s\n", none)
		return nil
	}
	var rows [][]cell
	for _, g := range grants {
		may, expires := "look", "never"
		if g.Control {
			may = "control"
		}
		if g.Expires != nil {
			expires = "in " + shortDuration(g.Expires.Sub(e.now()))
		}
		rows = append(rows, []cell{
			{text: g.ID}, {text: string(g.Kind)}, {text: g.Name}, {text: may},
			{text: shortDuration(e.now().Sub(g.Used)) + " ago"}, {text: expires},
		})
	}
	e.printTable([]column{{title: "ID"}, {title: "KIND"}, {title: "NAME", narrowest: 12}, {title: "MAY"}, {title: "USED"}, {title: "EXPIRES", dropOrder: 1}}, rows)
	return nil
}
