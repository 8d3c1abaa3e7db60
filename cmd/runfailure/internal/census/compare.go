package census

import (
	"math"

	"github.com/runfailure/runfailure/internal/show/render"
)

// falseAlarms bounds the chance that any of the baseline's problems is called more frequent when none is.
const falseAlarms = 0.05

// compare holds a problem against the runs of the same agent, so that another mix of agents changes nothing.
func (c *Census) compare(k key, now *render.ProblemCount) *render.Comparison {
	result := &render.Comparison{Change: render.ChangeNew, AgentRuns: c.agents[k.agent]}
	before := c.counts[k]
	if before == nil {
		return result
	}
	result.Change, result.Runs = render.ChangeKnown, before.Runs
	result.P = fisher(now.Runs, now.AgentRuns, result.Runs, result.AgentRuns)
	// Bonferroni's correction shares the false alarms among the problems that could fail the check.
	if result.P < falseAlarms/float64(max(1, c.failing)) {
		result.Change = render.ChangeWorse
	}
	return result
}

// fisher is the one-sided p-value of Fisher's exact test: the chance that at least hits of
// the affected runs fall among these runs, if each was as likely to be among the earlier ones.
func fisher(hits, runs, earlierHits, earlierRuns int64) float64 {
	affected, p := hits+earlierHits, 0.0
	all := logChoose(runs+earlierRuns, affected)
	for k := hits; k <= min(affected, runs); k++ {
		p += math.Exp(logChoose(runs, k) + logChoose(earlierRuns, affected-k) - all)
	}
	return min(p, 1)
}

func logChoose(n, k int64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int64) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}
