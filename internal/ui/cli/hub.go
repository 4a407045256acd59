package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/fleet/hub"
	"agentwatch/internal/pause"
	"agentwatch/internal/text"
)

func newHubCommand(e *env) *cobra.Command {
	return group(&cobra.Command{
		Use:   "hub",
		Short: "See the agents of several machines in one list",
		Long: `Run the meeting point of several machines, and say which belong to it. Each joined
machine's daemon reports to the hub, and --fleet shows them all on any of them.`,
		Example: `  agentwatch hub run                 # on a machine that the others can reach
  agentwatch hub invite laptop       # there; prints one line
  agentwatch hub join THAT_LINE      # on the laptop
  agentwatch status --fleet`,
	}, newHubRunCommand(e), newHubInviteCommand(e), newHubJoinCommand(e), newHubRevokeCommand(e), newHubListCommand(e),
		newHubLeaveCommand(e), newHubPrepareCommand(e), newHubPermissionsCommand(e))
}

// onHub makes a command's work of a function that takes the hub's folder.
func (e *env) onHub(work func(ctx context.Context, folder hub.Folder, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dirs, err := e.dirs()
		if err != nil {
			return err
		}
		return work(cmd.Context(), hub.FolderIn(dirs), args)
	}
}

func newHubRunCommand(e *env) *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:     "run",
		Short:   "Run the hub in the foreground",
		Example: "  agentwatch hub run\n  agentwatch hub run --listen 100.64.0.7:7477",
		Args:    argCount(0, 0),
		RunE: e.onHub(func(ctx context.Context, folder hub.Folder, _ []string) error {
			running, err := hub.Start(ctx, folder, config.WithHost(listen, hub.DefaultListen), slog.New(slog.NewTextHandler(e.stderr, nil)))
			if err != nil {
				return err
			}
			e.remark("the hub listens on %s; 'agentwatch hub invite NAME' adds a machine, and can add this one too", running.Address)
			running.Run(ctx)
			return nil
		}),
	}
	cmd.Flags().StringVar(&listen, "listen", "", "the `address` to listen on: PORT or HOST:PORT (default that of the last run, or "+hub.DefaultListen+")")
	return cmd
}

// startGrace lets a script invite to a hub that it has only just started.
const startGrace = 2 * time.Second

func newHubInviteCommand(e *env) *cobra.Command {
	var addresses []string
	var life time.Duration
	cmd := &cobra.Command{
		Use:     "invite NAME",
		Short:   "Print the line with which one machine can join, once",
		Example: "  agentwatch hub invite laptop\n  agentwatch hub invite build-1 --address hub.example.com | ssh build-1 agentwatch hub join -",
		Args:    argCount(1, 1),
		RunE: e.onHub(func(ctx context.Context, folder hub.Folder, args []string) error {
			if life <= 0 {
				return errors.New("--expires must be more than zero, such as 10m")
			}
			invite, err := folder.Invite(args[0], addresses, life)
			for deadline := time.Now().Add(startGrace); errors.Is(err, hub.ErrNoHub) && time.Now().Before(deadline); {
				pause.For(ctx, startGrace/20)
				invite, err = folder.Invite(args[0], addresses, life)
			}
			if err != nil {
				return err
			}
			if e.printf("%s\n", invite); e.stderrIsTerminal {
				e.remark("on %s, give that line to 'agentwatch hub join' within %s; until then, keep it secret", invite.Name, shortDuration(life))
			}
			return nil
		}),
	}
	cmd.Flags().StringSliceVar(&addresses, "address", nil, "the hub's `HOST[:PORT]` as that machine reaches it (default this machine's addresses)")
	addDurationFlag(cmd, &life, "expires", time.Hour, "how long the invite lasts")
	return cmd
}

func newHubJoinCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "join INVITE",
		Short:   "Make this machine one of a hub's",
		Long:    "Make this machine one of a hub's; an INVITE of - is read from standard input. Its key is made here and never leaves.",
		Example: "  agentwatch hub join agentwatch1-…\n  ssh hub agentwatch hub invite laptop | agentwatch hub join -",
		Args:    argCount(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.joinHub(cmd.Context(), args[0]) },
	}
}

func (e *env) joinHub(ctx context.Context, line string) error {
	const mostInviteBytes = 1 << 16
	if line == "-" {
		data, err := io.ReadAll(io.LimitReader(e.stdin, mostInviteBytes))
		if err != nil {
			return fmt.Errorf("cannot read the invite from stdin: %w", err)
		}
		line = string(text.Decode(data))
	}
	invite, err := hub.ParseInvite(line)
	if err != nil {
		return err
	}
	dirs, err := e.dirs()
	if err != nil {
		return err
	}
	settings, err := e.reach().Config()
	if err != nil {
		return err
	}
	if settings.Fleet.URL != "" {
		return fmt.Errorf("%s names a NATS cluster, which serves instead of a hub; remove fleet.url first", dirs.File())
	}
	member, err := hub.Join(ctx, dirs, invite)
	if err != nil {
		return err
	}
	next := "Its agents are reported once its daemon runs: 'agentwatch daemon start'."
	if _, running, _ := daemon.Running(dirs.State); running {
		next = "Its daemon now reports its agents."
	}
	e.printSentence(plain, fmt.Sprintf("This machine has joined as %s. %s 'agentwatch status --fleet' lists every machine's.", member.Name, next))
	return nil
}

func newHubRevokeCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME",
		Short:   "Cut a machine off, or end its invite",
		Long:    "Cut a machine off at once, or end its invite. Its agents leave the list; its past events and usage stay.",
		Example: "  agentwatch hub revoke laptop",
		Args:    argCount(1, 1),
		RunE: e.onHub(func(ctx context.Context, folder hub.Folder, args []string) error {
			revoked, err := folder.Revoke(ctx, args[0])
			if err == nil {
				e.printf("%s is revoked.\n", revoked.Name)
			}
			return err
		}),
	}
}

func newHubListCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the machines that have joined this hub or are invited",
		Example: "  agentwatch hub list --json",
		Args:    argCount(0, 0),
		RunE: e.onHub(func(_ context.Context, folder hub.Folder, _ []string) error {
			machines, err := folder.Machines()
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.printJSON(machines)
			case len(machines) == 0:
				e.printSentence(plain, "No machine has joined. 'agentwatch hub invite NAME' adds one.")
				return nil
			}
			var rows [][]cell
			for _, m := range machines {
				rows = append(rows, []cell{{m.Name, bold}, {e.standing(m), plain}})
			}
			e.printTable([]column{{title: "NAME"}, {title: "STATUS"}}, rows)
			return nil
		}),
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) standing(m hub.Machine) string {
	switch {
	case m.Joined != nil:
		return "joined " + m.Joined.In(e.now().Location()).Format("2 Jan 2006 15:04")
	case m.InviteExpires != nil && m.InviteExpires.After(e.now()):
		return "invited, for another " + shortDuration(m.InviteExpires.Sub(e.now()))
	}
	return "its invite has expired"
}

func newHubLeaveCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "leave",
		Short:   "Stop reporting to the hub, and delete this machine's key",
		Example: "  agentwatch hub leave",
		Args:    argCount(0, 0),
		RunE: func(*cobra.Command, []string) error {
			dirs, err := e.dirs()
			if err == nil {
				err = hub.Leave(dirs)
			}
			if err == nil {
				e.printSentence(plain, "This machine has left. It shows as stale until 'agentwatch hub revoke' is run on the hub.")
			}
			return err
		},
	}
}
