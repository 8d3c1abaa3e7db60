// Package judge says what failed in a run and whether it was redone. It is a
// pure function of the run: no clock, no I/O.
package judge

import (
	"cmp"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Settings is the part of the user's config that bears on a verdict.
type Settings struct {
	MaxEvidence, MaxTrajectory int
	// TrustHiddenTargets is hidden_targets: same_tool.
	TrustHiddenTargets bool
	// Tolerations are, in order, the rules that have tolerate_after or share a name with one that does.
	Tolerations []Toleration
}

// Judgement is a verdict with all of what the report may only sample.
type Judgement struct {
	// Report lacks what only the tracker knows: revision, closure and tenant.
	Report   report.Report
	Failures []Failure
	// Duplicates are the second and later successes of tools with once: true.
	Duplicates []*assemble.Call
}

// FailedCalls lists, in order, those whose failure has a resolution.
func (j *Judgement) FailedCalls(resolution vocab.Resolution) (calls []*assemble.Call) {
	for i := range j.Failures {
		if j.Failures[i].Resolution == resolution {
			calls = append(calls, j.Failures[i].Call)
		}
	}
	return calls
}

// Failure is a tool call that failed or may have, and what became of it.
type Failure struct {
	Call       *assemble.Call
	Resolution vocab.Resolution
	RedoneBy   *assemble.Call

	toleratedByRule bool
	// doubt is why a failure is unverified.
	doubt proof
	rule  string
}

// PossibleDuplicate reports whether a write may have happened and was then redone.
func (f *Failure) PossibleDuplicate() bool {
	return f.Resolution == vocab.ResolutionRedone && f.Call.Result.Outcome == vocab.OutcomeUncertain &&
		f.Call.Tool.Action.Effect == vocab.EffectWrite
}

// draft is a Judgement while it is being worked out.
type draft struct {
	Judgement
	run               *assemble.Run
	loss              vocab.Loss
	lastLLM, lastTool *assemble.Call
	unreadable        []*assemble.Call
	// provisional is set for a checkpoint, and unarrived is how many calls it announced that have not come.
	provisional bool
	unarrived   int
}

// Judge gives a run its verdict.
func (s *Settings) Judge(run *assemble.Run, loss vocab.Loss) *Judgement {
	return s.judge(&draft{run: run, loss: loss})
}

func (s *Settings) judge(d *draft) *Judgement {
	run, loss := d.run, d.loss
	d.Failures, d.unreadable = s.resolve(run.Calls)
	var unsure bool
	if d.Duplicates, unsure = findDuplicates(run.Calls); unsure {
		d.loss = cmp.Or(loss, vocab.LossRules)
	}
	d.describeRun()
	d.countCalls()
	d.countFailures()

	r := &d.Report
	r.Verdict, r.Reason = d.verdict()
	r.Loss = d.loss
	r.Silent = r.Verdict == vocab.VerdictFailed && (run.Top == nil || !run.Top.Result.ShowsError)
	r.Reply = d.reply()
	r.Summary, r.Hint = d.summary(), d.hint()
	d.listProblems()
	d.describeExtent()
	r.Evidence = d.evidence(s.MaxEvidence)
	r.Failures.Truncated = len(r.Evidence) < len(d.Failures)
	r.Trajectory = d.trajectory(s.MaxTrajectory)
	return &d.Judgement
}
