package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
)

func newHubPrepareCommand(e *env) *cobra.Command {
	var admin fleet.Membership
	var replicas int
	cmd := &cobra.Command{
		Use:   "prepare",
		Short: "Make the fleet's streams in a NATS cluster of your own",
		Long: `Make the fleet's bucket and streams in a NATS cluster of your own, or bring them up
to date. It needs credentials that may manage streams. 'hub run' needs none of this.`,
		Example: "  agentwatch hub prepare --url tls://nats.example.com:4222 --credentials admin.creds",
		Args:    argCount(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return e.prepareCluster(cmd.Context(), admin, replicas) },
	}
	flags := cmd.Flags()
	flags.StringVar(&admin.URLs, "url", "", "the cluster's `URL` (default fleet.url)")
	flags.StringVar(&admin.Credentials, "credentials", "", "the administrator's credentials `file` (default fleet.credentials)")
	flags.StringVar(&admin.CA, "ca", "", "the `file` of the authority that signed the cluster's certificates (default fleet.ca)")
	flags.IntVar(&replicas, "replicas", 0, "how many servers keep each message (default 3 in a cluster, and 1 on a lone server)")
	return cmd
}

func (e *env) prepareCluster(ctx context.Context, admin fleet.Membership, replicas int) error {
	const mostReplicas = 5
	settings, err := e.reach().Config()
	if err != nil {
		return err
	}
	own := settings.Fleet
	admin.URLs, admin.Credentials, admin.CA = cmp.Or(admin.URLs, own.URL), cmp.Or(admin.Credentials, own.Credentials), cmp.Or(admin.CA, own.CA)
	switch {
	case admin.URLs == "" || admin.Credentials == "":
		return errors.New("no cluster is named; give --url and --credentials")
	case replicas < 0 || replicas > mostReplicas:
		return fmt.Errorf("--replicas %d is out of range; give a number from 1 to %d", replicas, mostReplicas)
	}
	admin.Name = "_admin"
	link, err := fleet.Dial(ctx, admin)
	if err != nil {
		return err
	}
	defer link.Close()
	if replicas == 0 {
		if replicas = 1; link.Conn.ConnectedClusterName() != "" {
			replicas = 3
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if err := fleet.Prepare(ctx, link.JetStream, replicas); err != nil {
		return fmt.Errorf("%w; it needs NATS 2.11 or later with JetStream, and credentials that may manage streams", err)
	}
	e.printSentence(plain, fmt.Sprintf("The streams are ready, on %s each.", counted(replicas, "server")))
	return nil
}

func newHubPermissionsCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "permissions NAME",
		Short:   "Print what a machine's user needs in a NATS cluster of your own",
		Example: "  agentwatch hub permissions laptop\n  agentwatch hub permissions laptop --json",
		Args:    argCount(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !config.IsMachineName(args[0]) {
				return fmt.Errorf("%q cannot name a machine; use %s", args[0], config.MachineNameRule)
			}
			allowed := fleet.PermissionsOf(args[0])
			if asJSON {
				return e.printJSON(allowed)
			}
			e.printf("permissions: {\n  publish: {allow: [\n%s  ]}\n  subscribe: {allow: [\n%s  ]}\n}\n", quotedLines(allowed.Publish), quotedLines(allowed.Subscribe))
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, and not a block of nats-server's config")
	return cmd
}

func quotedLines(subjects []string) string {
	var lines strings.Builder
	for _, subject := range subjects {
		lines.WriteString("    " + strconv.Quote(subject) + "\n")
	}
	return lines.String()
}
