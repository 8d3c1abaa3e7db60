package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// verdict is the verdict table. The first row that holds decides.
func (d *draft) verdict() (vocab.Verdict, vocab.Reason) {
	// A checkpoint leaves out the rows that are about a run's ending.
	r, final := &d.Report, !d.provisional
	switch {
	case d.topOutcome() == vocab.OutcomeCancelled:
		return vocab.VerdictCancelled, vocab.ReasonCancelled
	case d.run.Pause.ForUser:
		return vocab.VerdictWaiting, vocab.ReasonUser
	case d.run.Pause.ForEvent:
		return vocab.VerdictWaiting, vocab.ReasonEvent
	case d.loss.Voids(), d.loss == vocab.LossRestart && !d.run.Ended:
		return vocab.VerdictUnknown, vocab.ReasonEvidenceLost
	case d.unarrived > 0:
		return vocab.VerdictUnknown, vocab.ReasonToolNotRecorded
	case final && d.lastReply().Outcome == vocab.OutcomeError:
		return vocab.VerdictFailed, vocab.ReasonLLMError
	case d.topOutcome() == vocab.OutcomeError:
		return vocab.VerdictFailed, vocab.ReasonRunError
	case len(d.Duplicates) > 0:
		return vocab.VerdictFailed, vocab.ReasonDuplicateWrite
	case final && !d.run.Ended:
		return vocab.VerdictUnknown, vocab.ReasonNeverEnded
	case final && d.isLoneTool():
		return vocab.VerdictUnknown, vocab.ReasonPartialTelemetry
	case len(d.unresolved(vocab.OutcomeError)) > 0:
		return vocab.VerdictFailed, vocab.ReasonUnresolvedAction
	case r.Failures.Unresolved > 0:
		return vocab.VerdictUnknown, vocab.ReasonUnknownEffect
	case r.Failures.Unverified > 0:
		return vocab.VerdictUnknown, vocab.ReasonUnverifiedRedo
	case d.loss != vocab.LossNone:
		return vocab.VerdictUnknown, vocab.ReasonEvidenceLost
	case r.Tool.Unrecorded > 0:
		return vocab.VerdictUnknown, vocab.ReasonToolNotRecorded
	case len(d.unreadable) > 0 || d.hasStrippedSpan():
		return vocab.VerdictUnknown, vocab.ReasonUnreadableResult
	case d.loop() != nil:
		return vocab.VerdictDegraded, vocab.ReasonLoop
	case final && d.endedOnFailure():
		return vocab.VerdictDegraded, vocab.ReasonEndedOnFailure
	case final && d.noAnswer() != "":
		return vocab.VerdictDegraded, vocab.ReasonNoAnswer
	case final && d.lastReply().Cause == vocab.CauseTruncated:
		return vocab.VerdictDegraded, vocab.ReasonTruncated
	case final && d.lastReply().Cause == vocab.CauseFiltered:
		return vocab.VerdictDegraded, vocab.ReasonFiltered
	case r.LLM.Calls+r.Tool.Calls == 0:
		return vocab.VerdictUnknown, vocab.ReasonNoTelemetry
	case r.LLM.Calls == 0:
		return vocab.VerdictUnknown, vocab.ReasonPartialTelemetry
	case r.Failures.Tolerated > 0:
		return vocab.VerdictRecovered, vocab.ReasonMovedOn
	case r.Failures.Total+r.LLM.Error > 0:
		return vocab.VerdictRecovered, vocab.ReasonRedone
	default:
		return vocab.VerdictClean, vocab.ReasonClean
	}
}

// isLoneTool reports whether the trace is a tool call cut off from its agent, as
// when context is not passed to an MCP client. Its redo would be in another trace.
func (d *draft) isLoneTool() bool {
	return d.run.Top != nil && d.run.Top.Kind == record.KindTool && d.Report.LLM.Calls == 0 && d.Report.Run.ID == d.run.Top.Trace.String()
}

// topOutcome leaves a top span that is a tool call to the rules for calls.
func (d *draft) topOutcome() vocab.Outcome {
	switch top := d.run.Top; {
	case top == nil || top.Kind == record.KindTool:
		return vocab.OutcomeNone
	case top.Result.Outcome == vocab.OutcomeCancelled && top.Result.StreamClosed && d.hasAnswered():
		// The caller only stopped reading once it had the answer.
		return vocab.OutcomeOK
	default:
		return top.Result.Outcome
	}
}

func (d *draft) lastReply() record.Result {
	if d.lastLLM == nil {
		return record.Result{}
	}
	return d.lastLLM.Result
}

func (d *draft) unresolved(outcome vocab.Outcome) []*assemble.Call {
	return slices.DeleteFunc(d.FailedCalls(vocab.ResolutionUnresolved), func(c *assemble.Call) bool { return c.Result.Outcome != outcome })
}

func (d *draft) endedOnFailure() bool {
	return d.lastTool != nil && d.lastTool.Failed() && !d.Failures[len(d.Failures)-1].toleratedByRule
}
