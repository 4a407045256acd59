package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/browser"
	"agentwatch/internal/lab/model"
)

// gateway gives every response the same id, and each of Codex's calls too. Claude Code drops calls that share one.
type gateway struct{ http.ResponseWriter }

var modelsID = regexp.MustCompile(`"(msg|resp|call)_[A-Z2-7]{26}"`)

func (g gateway) Write(data []byte) (int, error) {
	_, err := g.ResponseWriter.Write(modelsID.ReplaceAll(data, []byte(`"${1}_0"`)))
	return len(data), err
}

func (g gateway) WriteHeader(status int) {
	g.Header().Del("Request-Id")
	g.ResponseWriter.WriteHeader(status)
}

func (g gateway) Unwrap() http.ResponseWriter { return g.ResponseWriter }

// billedForTurns leaves out titles and the like, which are in no log.
func (u *user) billedForTurns() (sum agent.Usage) {
	for _, r := range u.Model.Requests() {
		if used := r.Usage; r.Kind == model.KindTurn {
			sum = sum.Plus(agent.Usage{
				Input: int64(used.Input), Output: int64(used.Output), CacheRead: int64(used.CacheRead),
				CacheWrite: int64(used.CacheWrite),
			})
		}
	}
	return sum
}

func TestRealAgentsBehindAGatewayThatRepeatsIDs(t *testing.T) {
	t.Parallel()
	for program, start := range map[string]func(u *user, url string) *lab.Pane{
		"claude": func(u *user, url string) *lab.Pane {
			return u.StartClaude(lab.Options{Env: []string{"ANTHROPIC_BASE_URL=" + url},
				Settings: `{"permissions": {"allow": ["Bash"]}}`})
		},
		"codex": func(u *user, url string) *lab.Pane {
			return u.StartCodex(lab.Options{Settings: fmt.Sprintf("model_providers.lab.base_url=%q", url+"/v1")})
		},
	} {
		t.Run(program, func(t *testing.T) {
			u := newUser(t)
			u.Must("agentwatch", "daemon", "start")
			p := start(u, u.Serve(http.HandlerFunc(func(w http.ResponseWriter,
				r *http.Request) {
				u.Model.ServeHTTP(gateway{w}, r)
			})))
			var commands []string
			for i, turn := range []string{"first", "second", "third"} {
				steps := []model.Step{model.Say("Finished the " + turn + ".")}
				// Claude Code sends back all answers of one id as one message, so the model loses count after
				// the first turn.
				if i == 0 || program == "codex" {
					commands = append(commands, "echo "+turn)
					steps = slices.Insert(steps, 0,
						model.Step{Text: "Looking.", Tools: []model.Tool{model.Shell{Command: "echo " + turn}}})
				}
				p.Ask("The "+turn+" job", steps...)
				p.WaitFor("Finished the " + turn)
				u.awaitState(p, agent.Idle)
			}
			var report history.Document
			u.WaitUntil("the report has what was billed", func() bool {
				report = decode[history.Document](u, "report", "--json")
				return report.Total.Tokens == u.billedForTurns()
			})
			a := u.await(p, "costing what the report says", func(a *agent.Agent) bool {
				return a.CostUSD != nil && *a.CostUSD == *report.Total.CostUSD
			})
			contains(t, u.Must("agentwatch", "steps", *a.Transcript), commands...)
		})
	}
}

// Claude Code says what each of its names for a model costs, so the table must agree with it.
func TestThePinnedClaudesModelsHaveItsOwnPrices(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartClaude(lab.Options{})
	p.Submit("/exit")
	u.awaitShell(p)
	for i, alias := range []string{"default", "best", "fable", "opus", "opusplan", "sonnet", "sonnet[1m]", "haiku"} {
		p.Submit(fmt.Sprintf("clear; claude -p Hello --model '%s' --output-format json >~/result.json; echo ended %d $?", alias, i))
		p.WaitFor(fmt.Sprintf("ended %d 0", i))
		var result struct {
			ModelUsage map[string]struct {
				InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64
				CostUSD                                                                   float64
			}
		}
		if err := json.Unmarshal([]byte(u.ReadFile("result.json")), &result); err != nil ||
			len(result.ModelUsage) == 0 {
			t.Fatalf("%s: %v in %s", alias, err, u.ReadFile("result.json"))
		}
		for name, used := range result.ModelUsage {
			usd, priced := cost.Builtin().Of(agent.Response{Model: name, Usage: agent.Usage{
				Input: used.InputTokens, Output: used.OutputTokens, CacheRead: used.CacheReadInputTokens,
				CacheWrite: used.CacheCreationInputTokens,
			}})
			got, want := strconv.FormatFloat(usd, 'f', 7, 64), strconv.FormatFloat(used.CostUSD, 'f', 7, 64)
			if !priced || got != want {
				t.Errorf("%s is %s: the table gives $%s (%t), and Claude Code $%s", alias, name, got, priced, want)
			}
		}
	}
}

func TestThePinnedCodexsModelsHavePrices(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.StartCodex(lab.Options{})
	p.Ask("Hello", model.Say("Hello to you."))
	p.WaitFor("Hello to you")
	var catalog struct {
		Models []struct{ Slug, Visibility string }
	}
	if err := json.Unmarshal([]byte(u.Must("codex", "debug", "models")), &catalog); err != nil ||
		len(catalog.Models) == 0 {
		t.Fatalf("Codex lists no models: %v", err)
	}
	var models []string
	for _, offered := range catalog.Models {
		if offered.Visibility == "list" {
			models = append(models, offered.Slug)
		}
	}
	for _, request := range u.Model.Requests() {
		models = append(models, request.Model)
	}
	if unpriced := slices.DeleteFunc(models, cost.Builtin().Has); len(unpriced) > 0 {
		t.Errorf("no price for %s", strings.Join(unpriced, ", "))
	}
}

func TestABudgetSaysWhatItCannotSee(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile(".config/agentwatch/config.yaml",
		"budget: {daily_usd: 5}\nprices:\n  hose-model: {input: 1, output: 2}\n"+
			"alerts:\n  - command: [tee, -a, "+lab.Home+"/alerts]\n")
	u.Must("agentwatch", "daemon", "start")
	p := u.StartCodex(lab.Options{Args: []string{"--model", "house-model"}})
	p.Ask("Hello", model.Say("Hello to you."))
	u.WaitUntil("an alert comes",
		func() bool { return u.Exists("alerts") && strings.Contains(u.ReadFile("alerts"), "house-model") })
	contains(t, u.ReadFile("alerts"), `"title":"The budget cannot see `, "there is no price for house-model")
	equal(t, "events", len(u.awaitEventsOfType(agent.EventBudget)), 1)
	doctor := strings.Join(strings.Fields(u.Agentwatch("doctor").Stdout), " ")
	contains(t, doctor, "the budget cannot see what codex-", "no price for house-model",
		`the price for "hose-model" matches no model`)
}

func TestTheDashboardsShowUnknownDaysAndEachPool(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const line = `{"type":"assistant","sessionId":"old","cwd":"/shop","timestamp":%q,` +
		`"message":{"id":"m","model":"claude-haiku-4-5","content":[],"usage":{"input_tokens":6000000}}}`
	u.WriteFile(".claude/projects/-shop/old.jsonl",
		fmt.Sprintf(line, time.Now().UTC().AddDate(0, 0, -2).Format(time.RFC3339)))
	u.WriteFile(".config/agentwatch/config.yaml", "web: {enabled: true}\n")
	p := u.migratingClaude()
	u.Must("agentwatch", "daemon", "start")
	u.awaitVerdict(p, agent.VerdictOK)
	const limits = `{"session_id": "aaaa", "rate_limits": {"seven_day": {"used_percentage": 31}, "seven_day_opus": {"used_percentage": 62}}}`
	u.Exec(lab.Command{Args: []string{"agentwatch", "statusline"}, Stdin: limits})

	terminal := u.Shell(lab.Options{Cols: 140, Rows: 40})
	terminal.Submit("agentwatch watch-all")
	terminal.WaitFor(`claude Opus 7d`)
	terminal.Keys("c")
	screen := terminal.WaitFor(`unknown before(.|\n)*(n/a +){4}`)
	contains(t, screen, "claude 7d", "31%", "62%")

	tab := browser.Start(t, u.Lab)
	tab.Open(u.webLink())
	tab.Click(`.views a[href="#/cost"]`)
	for selector, text := range map[string]string{".bar.unknown": "n/a", ".note": "$2.00 a day on average",
		".label": "Claude Opus 7d"} {
		tab.WaitText(selector, text)
	}
}
