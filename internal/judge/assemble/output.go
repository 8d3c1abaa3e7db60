package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// weighOutputs holds each runner's failing summary against the checks of its command line, which may be known from another span.
func weighOutputs(calls []Call) {
	for i := range calls {
		call := &calls[i]
		if call.Tool == nil || len(call.Tool.Action.Checks) == 0 {
			continue
		}
		result := &call.Result
		if result.Outcome == vocab.OutcomeOK && result.Output.Failed() {
			result.Outcome, result.Cause, result.Basis = vocab.OutcomeError, vocab.CauseResult, vocab.BasisResult
		}
		if result.Outcome.Failed() && result.Output != record.OutputNone {
			call.blameChecks()
		}
		if result.Outcome.Failed() && !call.Tool.Action.Explores && result.Cause != vocab.CauseInvalidArguments {
			result.Category = result.CheckCategory()
		}
	}
}

// blameChecks lays a failure on the checks that the output speaks of, though the exit code may be another command's.
func (c *Call) blameChecks() {
	output, checks := c.Result.Output, c.Tool.Action.Checks
	if output.Passed() {
		return
	}
	isKnown := slices.ContainsFunc(checks, func(check record.Check) bool { return output.SpeaksOf(check.Goal) })
	tool := *c.Tool
	tool.Action.Checks, tool.Action.Explores = slices.Clone(checks), false
	for i := range checks {
		if check := &tool.Action.Checks[i]; !isKnown || output.SpeaksOf(check.Goal) {
			check.Blameless = false
		} else if c.Result.ExitCode == 0 {
			check.Blameless = true
		}
	}
	c.Tool = &tool
}
