package render

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// ProblemSummary is the problems in a set of runs.
type ProblemSummary struct {
	Problems []ProblemCount
	// Verdicts counts every run.
	Verdicts map[vocab.Verdict]int64
	// Only, unless it is empty, selects the problems that are listed, by the verdict or reason of their runs.
	Only report.Selection
}

// ProblemCount is a problem and the runs that have it.
type ProblemCount struct {
	problem.Problem
	Verdict vocab.Verdict `json:"verdict"`
	Runs    int64         `json:"runs"`
	// AgentRuns counts all runs of the problem's service and agent.
	AgentRuns    int64     `json:"agent_runs"`
	FirstSeen    time.Time `json:"first_seen"`
	LastSeen     time.Time `json:"last_seen"`
	FirstVersion string    `json:"first_version,omitempty"`
	// Examples are the ids of a few runs.
	Examples []string    `json:"examples"`
	Baseline *Comparison `json:"baseline,omitempty"`
	// Fails is set when the problem fails the check.
	Fails bool `json:"fails"`
}

// Comparison is what a baseline says of a problem.
type Comparison struct {
	Change    Change `json:"change"`
	Runs      int64  `json:"runs"`
	AgentRuns int64  `json:"agent_runs"`
	// P is the chance of so large a rise if nothing changed. A new problem has none.
	P float64 `json:"p,omitempty"`
}

// Change is how a problem compares with a baseline.
type Change string

// The values of Change.
const (
	ChangeNew   Change = "new"
	ChangeWorse Change = "worse"
	ChangeKnown Change = "known"
)

func (s *ProblemSummary) shows(p *ProblemCount) bool {
	return shows(s.Only, &report.Report{Verdict: p.Verdict, Reason: p.Reason})
}

// WriteText writes a paragraph a problem, then totals.
func (s *ProblemSummary) WriteText(out io.Writer, color Color) error {
	var page strings.Builder
	for i := range s.Problems {
		p := &s.Problems[i]
		if !s.shows(p) {
			continue
		}
		label, style := p.Verdict.String(), p.Verdict
		if p.Baseline != nil {
			label = string(p.Baseline.Change)
		}
		if p.Baseline != nil && !p.Fails {
			style = vocab.VerdictCancelled
		}
		fmt.Fprintf(&page, "%s %s\n", color.label(style, label), Escape(join("  ", p.ID, join("/", p.Service, p.Agent))))
		for _, line := range p.describe() {
			page.WriteString(indent + line + "\n")
		}
		page.WriteString("\n")
	}
	fmt.Fprintf(&page, "%s in %s\n", vocab.Count(len(s.Problems), "problem"), color.totals(s.Verdicts))
	_, err := io.WriteString(out, page.String())
	return err
}

func (p *ProblemCount) describe() []string {
	share := fmt.Sprintf("%d of %s", p.Runs, vocab.Count(p.AgentRuns, "run"))
	if b := p.Baseline; b != nil {
		share += fmt.Sprintf(", against %d of %d in the baseline", b.Runs, b.AgentRuns)
		if b.Change != ChangeNew {
			share += fmt.Sprintf(" (p = %.2g)", b.P)
		}
	}
	if p.FirstVersion != "" {
		share += ", first in version " + p.FirstVersion
	}
	examples := make([]string, len(p.Examples))
	for i, id := range p.Examples {
		examples[i] = vocab.ShortRun(id)
	}
	if p.Runs > int64(len(examples)) {
		examples = append(examples, "...")
	}
	return []string{Escape(p.Title), Escape(share + ": " + strings.Join(examples, ", "))}
}

// WriteJSON writes one problem a line.
func (s *ProblemSummary) WriteJSON(out io.Writer) error {
	for i := range s.Problems {
		if !s.shows(&s.Problems[i]) {
			continue
		}
		if err := writeJSONLine(out, &s.Problems[i]); err != nil {
			return err
		}
	}
	return nil
}

// WriteJUnit writes a test case a problem, which is skipped unless it fails the check.
func (s *ProblemSummary) WriteJUnit(out io.Writer) error {
	suite, err := newSuite(out)
	if err != nil {
		return err
	}
	for i := 0; i < len(s.Problems) && err == nil; i++ {
		p := &s.Problems[i]
		lines := p.describe()
		element := testCase{
			ClassName: cmp.Or(Escape(join("/", p.Service, p.Agent)), suiteName), Name: Escape(p.Title + aside(p.ID)), Time: "0",
		}
		if p.Fails {
			element.Failure = &remark{p.Verdict.String() + "/" + p.Reason.String(), lines[0], lines[1]}
		} else {
			element.Skipped = &remark{Message: lines[1]}
		}
		_, err = suite.add(&element, s.shows(p))
	}
	return errors.Join(err, suite.Close())
}
