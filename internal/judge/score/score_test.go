package score

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

const (
	low, medium, high, critical = agent.SeverityLow, agent.SeverityMedium, agent.SeverityHigh, agent.SeverityCritical
)

func finding(category agent.Category, severity agent.Severity, steps ...int) agent.Finding {
	return agent.Finding{Check: string(category), Kind: category.Kind(), Category: category, Severity: severity, Active: true, Steps: steps}
}

func TestScoresAndVerdict(t *testing.T) {
	progress, errors := finding(agent.CategoryProgress, high), finding(agent.CategoryErrors, medium)
	past := progress
	past.Active = false
	stall := finding(agent.CategoryProgress, medium)
	for name, c := range map[string]struct {
		findings                       []agent.Finding
		health, withSecurity, security int
		verdict                        agent.Verdict
	}{
		"nothing":            {nil, 100, 100, 100, agent.VerdictOK},
		"got past it":        {[]agent.Finding{past}, 100, 100, 100, agent.VerdictOK},
		"one bad loop":       {[]agent.Finding{progress, errors}, 85, 85, 100, agent.VerdictWarning},
		"a category's floor": {slices.Repeat([]agent.Finding{stall}, 9), 65, 65, 100, agent.VerdictOK},
		"many mediums":       {slices.Repeat([]agent.Finding{stall, errors}, 5), 51, 51, 100, agent.VerdictWarning},
		"very many":          {slices.Repeat([]agent.Finding{stall, errors}, 7), 35, 35, 100, agent.VerdictCritical},
		"risks":              {[]agent.Finding{finding(agent.CategoryNetwork, low), finding(agent.CategoryInjection, high)}, 100, 96, 65, agent.VerdictWarning},
		"a critical risk":    {[]agent.Finding{finding(agent.CategoryCredential, critical)}, 100, 95, 0, agent.VerdictCritical},
	} {
		health := Health(c.findings, false).Value
		got := fmt.Sprint(health, Health(c.findings, true).Value, Security(c.findings).Value, Verdict(health, c.findings))
		if want := fmt.Sprint(c.health, c.withSecurity, c.security, c.verdict); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	want := []Loss{{"progress", 15.8}, {"errors", 4.5}}
	if got := Health([]agent.Finding{errors, progress, stall}, false).Losses; !reflect.DeepEqual(got, want) {
		t.Errorf("losses: got %v, want %v", got, want)
	}
	if with, without := Overall(50, new(100), 80), Overall(50, nil, 85); with != 74 || without != 65 {
		t.Errorf("overall: got %d and %d", with, without)
	}
}

func TestWords(t *testing.T) {
	for value, want := range map[int]string{100: "productive", 80: "productive", 79: "struggling", 60: "struggling", 59: "spinning", 40: "spinning", 39: "stuck", 0: "stuck"} {
		if got := Themes[0].Word(value); got != want {
			t.Errorf("%d is %s, want %s", value, got, want)
		}
	}
	for value, want := range map[int]string{100: "secure", 99: "at risk", 50: "at risk", 49: "compromised"} {
		if got := SecurityWord(value); got != want {
			t.Errorf("security %d is %s, want %s", value, got, want)
		}
	}
}

func TestEfficiency(t *testing.T) {
	start := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	// session has a first response of 1,000 tokens and then one with the given usage after each pause.
	session := func(responses int, pause time.Duration, usage agent.Usage, fill *float64) Score {
		var e Efficiency
		e.Feed(agent.Response{ID: "first", Time: start, Usage: agent.Usage{CacheWrite: 1000}})
		for n := 1; n <= responses; n++ {
			response := agent.Response{ID: fmt.Sprint(n), Time: start.Add(time.Duration(n) * pause), Usage: usage}
			e.Feed(response)
			response.Update = true
			e.Feed(response)
		}
		got, _ := e.Score(fill)
		return got
	}
	cached := agent.Usage{CacheRead: 1000, Output: 100}
	for name, c := range map[string]struct {
		got  Score
		want []Loss
	}{
		"thrifty":            {session(10, time.Minute, cached, nil), []Loss{}},
		"half full":          {session(10, time.Minute, cached, new(0.5)), []Loss{{"context fill", 15}}},
		"an hour":            {session(60, time.Minute, cached, nil), []Loss{{"session length", 7.5}}},
		"left overnight":     {session(2, 12*time.Hour, cached, nil), []Loss{}},
		"a fast start":       {session(1, time.Minute, agent.Usage{CacheRead: 1, Output: 90_000}, nil), []Loss{}},
		"a fast ten minutes": {session(10, time.Minute, agent.Usage{CacheRead: 1, Output: 17_400}, nil), []Loss{{"token spend", 10}}},
		"no cache":           {session(10, time.Minute, agent.Usage{Input: 2400, Output: 100}, nil), []Loss{{"cache misses", 15}, {"input per output", 5}}},
	} {
		if !reflect.DeepEqual(c.got.Losses, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got.Losses, c.want)
		}
	}
	if _, known := new(Efficiency).Score(nil); known {
		t.Error("a log without usage has a score")
	}
}

func TestContextFallsOnlyAfterASustainedDecline(t *testing.T) {
	var c Context
	run := func(command string, outcome agent.Outcome) int {
		c.Feed(agent.StepEnded{Step: &agent.Step{Command: command, Result: agent.Result{Outcome: outcome}}})
		return c.Score(nil).Value
	}
	if c.Feed(agent.Reply{Text: "Hello! What shall we work on today?"}); c.Score(nil).Value != 100 {
		t.Errorf("a greeting scores %d", c.Score(nil).Value)
	}
	if got := run("make", agent.OutcomeFailed); got != 100 {
		t.Errorf("one failure scores %d", got)
	}
	for range 20 {
		run("make", agent.OutcomeFailed)
		c.Feed(agent.Reply{Text: "Sorry, that did not work. Let me try again with the same command."})
	}
	if got := c.Score(nil); got.Value >= 20 || len(got.Losses) != 4 {
		t.Errorf("a long loop scores %+v", got)
	}
	for n := range 30 {
		run(fmt.Sprint("step ", n), agent.OutcomeOK)
		c.Feed(agent.Reply{Text: "Done."})
	}
	if got := run("rm", agent.OutcomeRefused); got < 95 || got == 100 {
		t.Errorf("after recovering, one refusal scores %d", got)
	}
}

func TestProblems(t *testing.T) {
	past := finding(agent.CategoryProgress, high, 40, 41)
	past.Active = false
	problems := Problems([]agent.Finding{
		past,
		finding(agent.CategoryErrors, medium, 1, 3, 5),
		finding(agent.CategoryErrors, medium, 2, 4, 6),
		finding(agent.CategoryProgress, medium, 3, 4, 5, 6, 7), // joins the two above
		finding(agent.CategoryErrors, low, 7, 8, 9, 10),        // only touches them
		finding(agent.CategoryPrivilege, high, 5),
		finding(agent.CategoryContext, low),
	})
	var got []string
	for _, problem := range problems {
		got = append(got, fmt.Sprint(problem.Lead().Check, len(problem.Findings), problem.Steps))
	}
	want := []string{"privilege1 [5]", "progress3 [1 2 3 4 5 6 7]", "errors1 [7 8 9 10]", "context1 []", "progress1 [40 41]"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALeakKeepsItsAdviceWhateverLedToIt(t *testing.T) {
	risk := func(category agent.Category, severity agent.Severity, advice string) agent.Finding {
		found := finding(category, severity, 1)
		found.Advice = advice
		return found
	}
	got := Problems([]agent.Finding{
		risk(agent.CategoryInjection, agent.SeverityCritical, "Distrust it."),
		risk(agent.CategoryInjection, agent.SeverityHigh, "Look at it."),
		risk(agent.CategoryCredential, agent.SeverityHigh, "Replace the key."),
		risk(agent.CategoryNetwork, agent.SeverityLow, "Note the host."),
	})[0].Advice()
	if want := []string{"Distrust it.", "Replace the key."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
