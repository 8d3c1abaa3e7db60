package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// listProblems names what gave a failed or degraded run its reason, the latest first.
func (d *draft) listProblems() {
	r := &d.Report
	if !problem.Concerns(r.Verdict) {
		return
	}
	add := func(tool string, result *record.Result) {
		problem.Add(r, report.ProblemDetail{
			Tool: tool, Category: result.Category, ErrorType: result.ErrorType, HTTPStatus: int64(result.HTTPStatus), Message: result.Message,
		})
	}
	switch r.Reason {
	case vocab.ReasonUnresolvedAction:
		for _, call := range slices.Backward(d.unresolved(vocab.OutcomeError)) {
			add(call.Name(), &call.Result)
		}
	case vocab.ReasonDuplicateWrite:
		for _, call := range slices.Backward(d.Duplicates) {
			add(call.Name(), &record.Result{})
		}
	case vocab.ReasonLoop:
		call := d.loop()
		add(call.Name(), &call.Result)
	case vocab.ReasonEndedOnFailure:
		add(d.lastTool.Name(), &d.lastTool.Result)
	case vocab.ReasonLLMError:
		add("", &d.lastLLM.Result)
	case vocab.ReasonRunError:
		if d.toolEndedRun() {
			add(d.lastTool.Name(), &d.lastTool.Result)
		} else {
			add("", &d.run.Top.Result)
		}
	default:
		add("", &record.Result{})
	}
}

// toolEndedRun reports whether the run's own error is that of its last call, passed up.
func (d *draft) toolEndedRun() bool {
	if d.lastTool == nil || d.lastTool != &d.run.Calls[len(d.run.Calls)-1] || !d.lastTool.Failed() {
		return false
	}
	call, top := &d.lastTool.Result, &d.run.Top.Result
	// A step limit, say, has a class of its own, whichever call came last.
	return top.ErrorType == "" || top.ErrorType == call.ErrorType
}
