package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/history"
	"agentwatch/internal/text"
)

// logHome is a scratch home with Claude Code logs, in which it is noon on 30 March 2026.
type logHome struct {
	*testing.T
	dir       string
	columns   int
	variables map[string]string // beside HOME
}

func newLogHome(t *testing.T) *logHome { return &logHome{T: t, dir: t.TempDir()} }

func (h *logHome) write(name string, lines ...string) string {
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		h.Fatal(err)
	}
	return path
}

// spend writes a session whose one response costs a dollar for each million input tokens.
func (h *logHome) spend(session, project string, dayOfMarch, input int) {
	folder, _ := json.Marshal(project)
	h.write(".claude/projects/p/"+session+".jsonl", fmt.Sprintf(`{"type":"assistant","sessionId":%[1]q,"cwd":%s,`+
		`"timestamp":"2026-03-%02dT10:00:00Z","message":{"id":%[1]q,"model":"claude-haiku-4-5","content":[],"usage":{"input_tokens":%[4]d}}}`,
		session, folder, dayOfMarch, input))
}

func (h *logHome) run(args ...string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	e := &env{
		stdout: &out, stderr: &errOut, columns: h.columns,
		getenv: func(name string) string { return cmp.Or(h.variables[name], map[string]string{"HOME": h.dir}[name]) },
		now:    func() time.Time { return time.Date(2026, time.March, 30, 12, 0, 0, 0, time.UTC) },
	}
	return run(h.Context(), e, args), out.String(), errOut.String()
}

func (h *logHome) wantOutput(args string, wanted ...string) string {
	h.Helper()
	code, stdout, stderr := h.run(strings.Fields(args)...)
	for _, want := range wanted {
		if code != 0 || !strings.Contains(stdout, want) {
			h.Errorf("%s: exit %d, and %q is not in\n%s%s", args, code, want, stdout, stderr)
		}
	}
	return stdout
}

func (h *logHome) wantRefusal(want string, args ...string) {
	h.Helper()
	if code, stdout, stderr := h.run(args...); code != exitCouldNotRun || stdout != "" || !strings.Contains(stderr, want) {
		h.Errorf("%v: exit %d, stdout %q, stderr %q; want %q", args, code, stdout, stderr, want)
	}
}

func (h *logHome) wantToFitEveryWidth(args string) {
	for h.columns = 20; h.columns <= 200; h.columns += 20 {
		for line := range strings.SplitSeq(h.wantOutput(args, "\n"), "\n") {
			if text.Width(line) > h.columns || strings.Contains(line, "\x1b") {
				h.Errorf("%s at %d columns: %q", args, h.columns, line)
			}
		}
	}
	h.columns = 0
}

func TestReportOverview(t *testing.T) {
	h := newLogHome(t)
	h.wantOutput("report", "No usage was found for 24 Mar to 30 Mar 2026")
	h.wantOutput("report --json", `"rows": []`, `"unpriced": []`, `"known_since": null`, `"cost_usd": null`)
	h.spend("oldest", "/shop", 1, 1)
	h.spend("earlier", "/shop", 23, 2e6)
	h.spend("first", h.dir+"/shop", 24, 1e6)
	h.spend("second", "/a/very/long/path/that/leads/to/\x1b[2J日本語", 30, 2e6)
	h.wantOutput("report", "$3.00 · 24 Mar to 30 Mar 2026 (UTC) · up 50% on the week before ($2.00)",
		"Wed 25 Mar", "~/shop", "claude-haiku-4-5", "first claude shop", "API-equivalent")
	h.wantOutput("report --days 365", "Months", "$5.00")
	h.wantToFitEveryWidth("report")
	h.wantToFitEveryWidth("report --by day,project,session")
	h.write(".config/agentwatch/config.yaml", "prices:", "  claude-haiku-4-5: {input: 10, output: 50}")
	h.wantOutput("report", "$30.00")
}

func TestReportPeriods(t *testing.T) {
	h := newLogHome(t)
	for flags, want := range map[string]string{
		"--days 1":                               "2026-03-30 2026-03-30",
		"--since 2026-03-01":                     "2026-03-01 2026-03-30",
		"--until 2026-03-10":                     "2026-03-04 2026-03-10",
		"--since 2026-03-01 --days 2":            "2026-03-01 2026-03-02",
		"--days 1 --timezone Pacific/Kiritimati": "2026-03-31 2026-03-31",
	} {
		var report history.Document
		if err := json.Unmarshal([]byte(h.wantOutput("report --json "+flags)), &report); err != nil || report.Since+" "+report.Until != want {
			t.Errorf("%s: %s to %s, %v", flags, report.Since, report.Until, err)
		}
	}
	for flags, want := range map[string]string{
		"--days 0": "from 1 to", "--since 01/02/2026": "write it as", "--since 2026-04-01": "after the last day",
		"--timezone Mars": "not a known time zone", "--by colour": "day, model", "--json --csv": "give one",
	} {
		h.wantRefusal(want, strings.Fields("report "+flags)...)
	}
	h.write(".config/agentwatch/config.yaml", "prices:", "  a.b: {input: 1}")
	h.wantRefusal("config.yaml:2: prices.a.b: needs both", "report")
}

func TestReportKeepsReadingLogsThatLieInAProject(t *testing.T) {
	h := newLogHome(t)
	const session = "# aider chat started at 2026-03-28 12:00:00\n#### Hello\nHi\n> Tokens: 100 sent, 20 received.\n"
	t.Chdir(filepath.Dir(h.write("shop/.aider.chat.history.md", session)))
	h.wantOutput("report --json", `"output": 20`)
	t.Chdir(h.dir)
	h.write("shop/.aider.chat.history.md", session, "#### More\nYes\n> Tokens: 100 sent, 3 received.\n")
	h.wantOutput("report --json", `"output": 23`)
}

func TestNoCSVCellRunsAsAFormula(t *testing.T) {
	h := newLogHome(t)
	for i, project := range []string{"=1+1", "\t@SUM(A1)", "/a;-2", "/b,\"c\"\n+1"} {
		h.spend(fmt.Sprint("s", i), project, 30, 1e6)
	}
	h.wantOutput("report --csv --by project", "project,input,output,cache_read,cache_write,cost_usd,waste_usd\n",
		"\n'=1+1,1000000,0,0,0,1.000000,", "\n'@SUM(A1),", "\n/a;'-2,", `"/b,""c"" +1",`)
}

func TestProgressShowsOnlyInALongRunOnATerminal(t *testing.T) {
	var stderr strings.Builder
	var now time.Time
	e := &env{stderr: &stderr, stderrIsTerminal: true, getenv: func(string) string { return "" }, now: func() time.Time { return now }}
	bar := e.newProgressBar("Reading")
	bar.show(1, 2e9)
	now = now.Add(time.Second)
	bar.show(1e9, 2e9)
	bar.clear()
	if want := eraseLine + "Reading ████████████░░░░░░░░░░░░ 50% of 2GB" + eraseLine; stderr.String() != want {
		t.Errorf("got %q", stderr.String())
	}
}

func TestALongGapTakesOneLine(t *testing.T) {
	h := newLogHome(t)
	h.spend("early", "/shop", 2, 1e6)
	h.spend("late", "/shop", 28, 1e6)
	h.wantOutput("report --since 2026-03-01 --until 2026-03-30", "Sun  1 Mar", "Tue  3 Mar to Fri 27 Mar", "Sun 29 Mar")
	h.wantRefusal(`--days takes a whole number, not "week"`, "report", "--days", "week")
}

func TestDaysBeforeTheOldestLogAreUnknown(t *testing.T) {
	h := newLogHome(t)
	h.spend("first", "/shop", 26, 1e6)
	h.spend("second", "/shop", 30, 2e6)
	overview := strings.Join(strings.Fields(h.wantOutput("report", "The logs begin on 26 Mar 2026")), " ")
	if !strings.Contains(overview, "Tue 24 Mar n/a Wed 25 Mar n/a Thu 26 Mar $1.00") ||
		!strings.Contains(overview, "Fri 27 Mar $0.00") || strings.Contains(overview, "week before") {
		t.Errorf("got %s", overview)
	}
	if long := strings.Join(strings.Fields(h.wantOutput("report --days 30")), " "); !strings.Contains(long,
		"to Wed 25 Mar n/a Thu") {
		t.Errorf("got %s", long)
	}
	if got := h.wantOutput("report --days 3"); strings.Contains(got, "before") {
		t.Errorf("compared with days of which one is unknown:\n%s", got)
	}
	h.wantOutput("report --days 2", "nothing in the 2 days before")
	for flags, want := range map[string]string{
		"": "$3.00 2, n/a 7", "--days 3": "$2.00 0, $1.00 1", "--days 2": "$2.00 0, $0.00 0",
		"--until 2026-03-25": "n/a 7, n/a 7",
	} {
		var r history.Document
		err := json.Unmarshal([]byte(h.wantOutput("report --json "+flags, `"known_since": "2026-03-26"`)), &r)
		got := fmt.Sprintf("%s %d, %s %d", dollars(r.Total.CostUSD), r.Total.UnknownDays,
			dollars(r.Previous.CostUSD), r.Previous.UnknownDays)
		if err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", flags, got, err, want)
		}
	}
}

func TestAPriceThatMatchesNoModelIsReported(t *testing.T) {
	h := newLogHome(t)
	h.write(".claude/projects/p/s.jsonl", `{"type":"assistant","cwd":"/shop","timestamp":"2026-01-01T10:00:00Z",`+
		`"message":{"id":"m","model":"local/Coder-2.5-20260101","content":[],"usage":{"input_tokens":5}}}`)
	config := []string{"prices:"}
	for _, key := range []string{"coder-2.5", "gpt-5", "claude-3-opus", "claude-sonet-4-5", "gpt-5*",
		"gpt-5-2099-01-01"} {
		config = append(config, fmt.Sprintf("  %q: {input: 1, output: 1}", key))
	}
	h.write(".config/agentwatch/config.yaml", config...)
	code, stdout, stderr := h.run("report", "--json")
	var report history.Document
	err := json.Unmarshal([]byte(stdout), &report)
	if got := strings.Join(report.UnmatchedPrices, " "); code != 0 || err != nil ||
		got != "claude-sonet-4-5 gpt-5* gpt-5-2099-01-01" ||
		!strings.Contains(stderr, `the price for "claude-sonet-4-5" in config.yaml matches no model`) {
		t.Errorf("exit %d, %v: %q\n%s", code, err, got, stderr)
	}
}
