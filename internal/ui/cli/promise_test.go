package cli

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentwatch/internal/act/install"
	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/fleet"
	"agentwatch/internal/fleet/hub"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/lab/promise"
	"agentwatch/internal/reach"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/ui/web"
)

// printed is what each command gives to --json.
var printed = map[string]reflect.Type{
	"":                  reflect.TypeFor[agent.Snapshot](),
	"ack":               reflect.TypeFor[api.Acked](),
	"alerts test":       reflect.TypeFor[api.AlertTest](),
	"answer":            reflect.TypeFor[agent.Delivery](),
	"check":             reflect.TypeFor[checkResult](),
	"daemon status":     reflect.TypeFor[daemonStatus](),
	"demo":              reflect.TypeFor[agent.Snapshot](),
	"detect":            reflect.TypeFor[explainedReading](),
	"detectors capture": reflect.TypeFor[savedFixture](),
	"detectors list":    reflect.TypeFor[[]screen.Info](),
	"detectors test":    reflect.TypeFor[corpusResult](),
	"doctor":            reflect.TypeFor[diagnosis](),
	"events":            reflect.TypeFor[agent.Event](),
	"explain":           reflect.TypeFor[api.Explanation](),
	"hooks install":     reflect.TypeFor[[]install.Status](),
	"hooks status":      reflect.TypeFor[[]install.Status](),
	"hooks uninstall":   reflect.TypeFor[[]install.Status](),
	"hub list":          reflect.TypeFor[[]hub.Machine](),
	"hub permissions":   reflect.TypeFor[fleet.Permissions](),
	"jump":              reflect.TypeFor[jumpResult](),
	"list-detectors":    reflect.TypeFor[[]listedCheck](),
	"mute":              reflect.TypeFor[api.MuteReply](),
	"report":            reflect.TypeFor[api.Report](),
	"scrub":             reflect.TypeFor[scrubReport](),
	"security-scan":     reflect.TypeFor[checkResult](),
	"send":              reflect.TypeFor[agent.Delivery](),
	"status":            reflect.TypeFor[agent.Snapshot](),
	"steps":             reflect.TypeFor[api.Timeline](),
	"team":              reflect.TypeFor[agent.Teams](),
	"themes":            reflect.TypeOf(score.Themes),
	"unmute":            reflect.TypeFor[api.MuteReply](),
	"wait":              reflect.TypeFor[reach.WaitResult](),
	"web link":          reflect.TypeFor[newSignIn](),
	"web sign-ins":      reflect.TypeFor[[]web.Grant](),
	"web revoke":        reflect.TypeFor[[]web.Grant](),
	"web token":         reflect.TypeFor[newSignIn](),
}

func TestPromisedCommands(t *testing.T) {
	var commands, fields []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		commands = append(commands, path)
		for _, alias := range cmd.Aliases {
			commands = append(commands, path+" is also "+alias)
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			commands = append(commands, fmt.Sprintf("%s --%s: %s, by default %q", path, flag.Name, flag.Value.Type(), flag.DefValue))
			if flag.Shorthand != "" {
				commands = append(commands, fmt.Sprintf("%s -%s is --%s", path, flag.Shorthand, flag.Name))
			}
		})
		name := strings.TrimSpace(strings.TrimPrefix(path, "agentwatch"))
		if output, known := printed[name]; known != (cmd.Flags().Lookup("json") != nil) {
			t.Errorf("%s: the table printed must list just the commands that take --json", path)
		} else if known {
			fields = append(fields, promise.JSON(path, output)...)
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(Commands())
	promise.Keep(t, "commands", commands)
	promise.Keep(t, "json", fields)
}
