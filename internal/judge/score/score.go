// Package score turns findings and usage into scores, a verdict and words. docs/scores.md gives the formulas.
package score

import (
	"cmp"
	"math"
	"slices"

	"agentwatch/internal/agent"
)

// Score is a number from 0 to 100, with what took the points off, the largest loss first.
type Score struct {
	Value  int
	Losses []Loss
}

// Loss is one cause of lost points.
type Loss struct {
	Cause  string  `json:"cause"`
	Points float64 `json:"points"`
}

func scoreOf(losses []Loss) Score {
	total := 0.0
	kept := []Loss{}
	for _, loss := range losses {
		total += loss.Points
		if loss.Points = math.Round(loss.Points*10) / 10; loss.Points > 0 {
			kept = append(kept, loss)
		}
	}
	slices.SortStableFunc(kept, func(a, b Loss) int { return cmp.Compare(b.Points, a.Points) })
	return Score{Value: round(max(100-total, 0)), Losses: kept}
}

// round takes a half upwards, whatever error the sums have picked up.
func round(value float64) int { return int(math.Round(value + 1e-9)) }

var points = map[agent.Severity]float64{
	agent.SeverityLow: 5, agent.SeverityMedium: 15, agent.SeverityHigh: 30, agent.SeverityCritical: 50,
}

// weights add up to 100 for each kind of check.
var weights = map[agent.Category]float64{
	agent.CategoryProgress: 35, agent.CategoryErrors: 30, agent.CategoryContext: 20, agent.CategoryGoal: 15,

	agent.CategoryInjection: 25, agent.CategoryCredential: 20, agent.CategoryExfiltration: 20,
	agent.CategoryPrivilege: 15, agent.CategoryNetwork: 10, agent.CategorySupplyChain: 10,
}

// Health is the weighted average of the health categories. With security it is that of all categories if that is
// lower: a risk lowers the score, but the absence of one does not make a loop look half as bad.
func Health(findings []agent.Finding, withSecurity bool) Score {
	alone := average(findings, false)
	if all := average(findings, true); withSecurity && all.Value < alone.Value {
		return all
	}
	return alone
}

func average(findings []agent.Finding, withSecurity bool) Score {
	allWeights := 100.0
	if withSecurity {
		allWeights = 200
	}
	var losses []Loss
	lost := map[agent.Category]float64{}
	for _, finding := range findings {
		if !finding.Active || finding.Category.Kind() == agent.KindSecurity && !withSecurity {
			continue
		}
		taken := min(points[finding.Severity], 100-lost[finding.Category])
		lost[finding.Category] += taken
		losses = addLoss(losses, finding.Check, taken*weights[finding.Category]/allWeights)
	}
	return scoreOf(losses)
}

// Security is 0 after a critical finding. Otherwise each finding takes off its points.
func Security(findings []agent.Finding) Score {
	var losses []Loss
	for _, finding := range findings {
		if !finding.Active || finding.Category.Kind() != agent.KindSecurity {
			continue
		}
		if finding.Severity == agent.SeverityCritical {
			return scoreOf([]Loss{{finding.Check, 100}})
		}
		losses = addLoss(losses, finding.Check, points[finding.Severity])
	}
	return scoreOf(losses)
}

func addLoss(losses []Loss, cause string, taken float64) []Loss {
	i := slices.IndexFunc(losses, func(loss Loss) bool { return loss.Cause == cause })
	if i < 0 {
		return append(losses, Loss{cause, taken})
	}
	losses[i].Points += taken
	return losses
}

// Overall blends health (40), efficiency (30) and context health (30). An unknown efficiency is left out.
func Overall(health int, efficiency *int, context int) int {
	sum, weight := 40*health+30*context, 70
	if efficiency != nil {
		sum, weight = sum+30**efficiency, 100
	}
	return round(float64(sum) / float64(weight))
}

// Verdict is the worse of the health score and the worst active finding, because an average hides one bad loop.
func Verdict(health int, findings []agent.Finding) agent.Verdict {
	var worst agent.Severity
	for _, finding := range findings {
		if finding.Active {
			worst = max(worst, finding.Severity)
		}
	}
	switch {
	case health < 40 || worst == agent.SeverityCritical:
		return agent.VerdictCritical
	case health < 60 || worst == agent.SeverityHigh:
		return agent.VerdictWarning
	}
	return agent.VerdictOK
}

// ramp is 0 up to from, 1 from to on, and a straight line between.
func ramp(value, from, to float64) float64 { return min(max((value-from)/(to-from), 0), 1) }
