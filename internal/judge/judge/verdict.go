package judge

import (
	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// verdict is the verdict table. The first row that holds decides.
func (t *trial) verdict() (vocab.Verdict, vocab.Reason) {
	r := &t.Report
	switch {
	case t.topOutcome() == vocab.OutcomeCancelled:
		return vocab.VerdictCancelled, vocab.ReasonCancelled
	case t.run.Pause.ForUser:
		return vocab.VerdictWaiting, vocab.ReasonUser
	case t.run.Pause.ForEvent:
		return vocab.VerdictWaiting, vocab.ReasonEvent
	case t.loss == LossLimit, t.loss == LossShutdown:
		return vocab.VerdictUnknown, vocab.ReasonEvidenceLost
	case t.lastReply().Outcome == vocab.OutcomeError:
		return vocab.VerdictFailed, vocab.ReasonLLMError
	case t.topOutcome() == vocab.OutcomeError:
		return vocab.VerdictFailed, vocab.ReasonRunError
	case len(t.Duplicates) > 0:
		return vocab.VerdictFailed, vocab.ReasonDuplicateWrite
	case !t.run.Ended:
		return vocab.VerdictUnknown, vocab.ReasonNeverEnded
	case t.isLoneTool():
		return vocab.VerdictUnknown, vocab.ReasonPartialTelemetry
	case len(t.unresolved(vocab.OutcomeError)) > 0:
		return vocab.VerdictFailed, vocab.ReasonUnresolvedAction
	case r.Failures.Unresolved > 0:
		return vocab.VerdictUnknown, vocab.ReasonUnknownEffect
	case r.Failures.Unverified > 0:
		return vocab.VerdictUnknown, vocab.ReasonUnverifiedRedo
	case t.loss == LossBeforeStart, t.loss == LossRebalance:
		return vocab.VerdictUnknown, vocab.ReasonEvidenceLost
	case r.Tool.Unrecorded > 0:
		return vocab.VerdictUnknown, vocab.ReasonToolNotRecorded
	case t.loop() != nil:
		return vocab.VerdictDegraded, vocab.ReasonLoop
	case t.endedOnFailure():
		return vocab.VerdictDegraded, vocab.ReasonEndedOnFailure
	case t.lastReply().Cause == vocab.CauseTruncated:
		return vocab.VerdictDegraded, vocab.ReasonTruncated
	case t.lastReply().Cause == vocab.CauseFiltered:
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
func (t *trial) isLoneTool() bool {
	return t.run.Top.Kind == record.KindTool && t.Report.LLM.Calls == 0 && t.Report.Run.ID == t.run.Top.Trace.String()
}

// topOutcome leaves a top span that is a tool call to the rules for calls.
func (t *trial) topOutcome() vocab.Outcome {
	if top := t.run.Top; top != nil && top.Kind != record.KindTool {
		return top.Result.Outcome
	}
	return vocab.OutcomeNone
}

func (t *trial) lastReply() record.Result {
	if t.lastLLM == nil {
		return record.Result{}
	}
	return t.lastLLM.Result
}

func (t *trial) unresolved(outcome vocab.Outcome) []*assemble.Call {
	return t.failedCalls(func(f *Failure) bool {
		return f.Resolution == vocab.ResolutionUnresolved && f.Call.Result.Outcome == outcome
	})
}

func (t *trial) failedCalls(keep func(*Failure) bool) []*assemble.Call {
	var calls []*assemble.Call
	for i := range t.Failures {
		if keep(&t.Failures[i]) {
			calls = append(calls, t.Failures[i].Call)
		}
	}
	return calls
}

func (t *trial) endedOnFailure() bool {
	return t.lastTool != nil && t.lastTool.Failed() && !t.Failures[len(t.Failures)-1].excused
}
