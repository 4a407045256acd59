package tail

import (
	"slices"
	"strconv"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history/account"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Accounts gives the search for every account's logs, led by the agents that are followed.
func (t *Tails) Accounts() account.Finder { return t.accountsOf(t.all()) }

func (t *Tails) accountsOf(followers []*follower) account.Finder {
	finder := account.Finder{Places: t.Places, StateDir: t.StateDir}
	for _, f := range followers {
		a := &f.latest().Agent
		finder.Running = append(finder.Running, account.AgentAt(a.PID, a.Program, a.Dir))
		if a.Dir != "" && !slices.Contains(finder.Places.Projects, a.Dir) {
			finder.Places.Projects = append(finder.Places.Projects, a.Dir)
		}
	}
	return finder
}

// rememberAccounts notes the folders of new agents, which may be gone before all logs are next indexed.
func (b *books) rememberAccounts() {
	var fresh []*follower
	noted := map[*follower]bool{}
	for _, f := range b.tails.all() {
		noted[f] = true
		if !b.noted[f] {
			fresh = append(fresh, f)
		}
	}
	b.noted = noted
	if len(fresh) > 0 {
		b.tails.accountsOf(fresh).Remember()
	}
}

// unreadMattersFor is how long after its last change a log that is not understood is a standing problem.
const unreadMattersFor = 7 * 24 * time.Hour

// reportUncounted tells of the logs that could not be listed or indexed.
func (b *books) reportUncounted(problems []error) {
	unread, others := transcript.ByCause(problems, time.Now().Add(-unreadMattersFor))
	if len(others) > 0 {
		first := secret.Line(others[0].Error())
		b.tails.Log.Warn("some logs are not counted in full", "logs", len(others), "first", first)
	}
	for i := range max(len(unread), b.unread) {
		var err error
		if i < len(unread) {
			err = unread[i]
		}
		b.tails.report("format "+strconv.Itoa(i), string(agent.SourceTranscript), err)
	}
	b.unread = len(unread)
}
