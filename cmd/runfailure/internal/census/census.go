// Package census counts the problems in a set of runs, and compares two such sets.
package census

import (
	"cmp"
	"maps"
	"slices"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/show/render"
)

const maxExamples = 3

// Census takes one report a run.
type Census struct {
	failOn   report.Selection
	verdicts map[vocab.Verdict]int64
	agents   map[agent]int64
	counts   map[key]*render.ProblemCount
	// failing is how many of counts match failOn.
	failing int
}

type agent struct{ service, name string }

// key has no id for the runs that match failOn and have no problem, such as unknown ones.
// They are counted by reason, so that losing the evidence cannot pass for an improvement.
type key struct {
	id     string
	agent  agent
	reason vocab.Reason
}

// New takes the runs whose problems may fail a check.
func New(failOn report.Selection) *Census {
	return &Census{failOn: failOn, verdicts: map[vocab.Verdict]int64{}, agents: map[agent]int64{}, counts: map[key]*render.ProblemCount{}}
}

// Add counts a run.
func (c *Census) Add(r *report.Report) {
	owner := agent{r.Run.Service, r.Run.Agent}
	c.verdicts[r.Verdict]++
	c.agents[owner]++
	problems, fails := problem.Of(r), c.failOn.Matches(r)
	if len(problems) == 0 && fails {
		problems = []problem.Problem{{
			Title: "The verdict is " + r.Verdict.String() + " (" + r.Reason.String() + ")", Service: owner.service, Agent: owner.name, Reason: r.Reason,
		}}
	}
	for _, p := range problems {
		k := key{p.ID, owner, r.Reason}
		if c.counts[k] == nil {
			c.counts[k] = &render.ProblemCount{Problem: p, Verdict: r.Verdict, Fails: fails}
			if fails {
				c.failing++
			}
		}
		count(c.counts[k], r)
	}
}

func count(p *render.ProblemCount, r *report.Report) {
	end := r.Run.End()
	if p.Runs++; p.Runs == 1 || end.Before(p.FirstSeen) {
		p.FirstSeen, p.FirstVersion = end, r.Run.Version
	}
	if end.After(p.LastSeen) {
		p.LastSeen = end
	}
	if len(p.Examples) < maxExamples {
		p.Examples = append(p.Examples, r.Run.ID)
	}
}

// Summary lists the problems, most runs first. With a baseline, those that fail the comparison come before the rest.
func (c *Census) Summary(baseline *Census) render.ProblemSummary {
	summary := render.ProblemSummary{Verdicts: maps.Clone(c.verdicts)}
	for k, counted := range c.counts {
		p := *counted
		p.AgentRuns = c.agents[k.agent]
		if baseline != nil {
			p.Baseline = baseline.compare(k, &p)
			p.Fails = p.Fails && p.Baseline.Change != render.ChangeKnown
		}
		if p.ID != "" || baseline != nil {
			summary.Problems = append(summary.Problems, p)
		}
	}
	rank := func(p *render.ProblemCount) int {
		if baseline != nil && p.Fails {
			return 0
		}
		return 1
	}
	slices.SortFunc(summary.Problems, func(a, b render.ProblemCount) int {
		return cmp.Or(cmp.Compare(rank(&a), rank(&b)), cmp.Compare(b.Runs, a.Runs), cmp.Compare(a.Title, b.Title),
			cmp.Compare(a.Service, b.Service), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.ID, b.ID))
	})
	return summary
}
