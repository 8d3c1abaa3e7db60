package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// doubtAborts makes an aborted write uncertain if its agent went on to ask the model.
// The caller had then not given up: most likely the tool's own timer aborted the request.
func doubtAborts(calls []Call) {
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.isAbortedWrite() }) {
		return
	}
	lastAsked := map[*node]record.Time{}
	for i := range calls {
		if c := &calls[i]; c.LLM != nil && c.Result.Outcome != vocab.OutcomeCancelled {
			lastAsked[c.agent] = max(lastAsked[c.agent], c.Start)
		}
	}
	for i := range calls {
		c := &calls[i]
		if asked, ok := lastAsked[c.agent]; ok && asked >= c.End && c.isAbortedWrite() {
			c.Result.Outcome, c.Result.Cause = vocab.OutcomeUncertain, vocab.CauseStatus
		}
	}
}

// isAbortedWrite holds for an error that was read as an abort, not for a cancellation that the producer states.
func (c *Call) isAbortedWrite() bool {
	return c.Result.Outcome == vocab.OutcomeCancelled && c.Result.ShowsError && c.Result.Basis == vocab.BasisStatus &&
		c.Tool != nil && c.Tool.Action.Effect == vocab.EffectWrite
}
