package classify

import (
	"cmp"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify/result"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/label"
)

// The outcomes that a producer can declare for each kind of span.
var (
	toolOutcomes = []vocab.Outcome{
		vocab.OutcomeOK, vocab.OutcomeError, vocab.OutcomeUncertain, vocab.OutcomeWaiting, vocab.OutcomeDenied, vocab.OutcomeCancelled,
	}
	llmOutcomes   = []vocab.Outcome{vocab.OutcomeOK, vocab.OutcomeWarning, vocab.OutcomeError, vocab.OutcomeCancelled}
	otherOutcomes = []vocab.Outcome{vocab.OutcomeOK, vocab.OutcomeError, vocab.OutcomeWaiting, vocab.OutcomeCancelled}
)

// ending is a record.Result in the making: its Message is still the producer's raw text.
type ending struct {
	record.Result
	errorType string
	// resultMessage is what the result says, where the status has a message too.
	resultMessage string
	// refusal is the line of output that says why a delivery was not taken.
	refusal string
	// isCheck is set when a failure would be that of a test, a build or a delivery.
	isCheck bool
}

func endingOf(kind record.Kind, seen *dialect.Ending) ending {
	e := ending{errorType: seen.Type, Result: record.Result{
		Outcome: cmp.Or(seen.Outcome, vocab.OutcomeOK), Cause: seen.Cause, Message: seen.Message,
		ShowsError: seen.ShowsError, ForEvent: seen.ForEvent,
	}}
	var means result.Meaning
	if e.Outcome == vocab.OutcomeError {
		var named string
		if means, named = result.ReadError(e.errorType, e.Message, kind.IsCall()); named != "" && dialect.IsVagueType(e.errorType) {
			e.errorType = named
		}
	} else if e.Outcome == vocab.OutcomeOK && seen.Caught != "" && result.TypeMeaning(seen.Caught).Outcome == vocab.OutcomeWaiting {
		means = result.TypeMeaning(seen.Caught)
	}
	if means.Outcome != vocab.OutcomeNone && kind.CanEnd(means.Outcome, means.Cause) {
		e.Outcome, e.Cause, e.ForEvent, e.StreamClosed = means.Outcome, means.Cause, e.ForEvent || means.ForEvent, means.StreamClosed
	}
	if e.Outcome != vocab.OutcomeOK {
		e.Basis = vocab.BasisStatus
	}
	if e.Outcome.Failed() {
		e.Cause = e.Cause.Sharpen(vocab.CauseStatus)
	}
	return e
}

func llmEnding(obs *dialect.Observation) ending {
	e := endingOf(obs.Kind, &obs.Ending).diagnose(false)
	switch e.Outcome {
	case vocab.OutcomeOK:
	case vocab.OutcomeWaiting, vocab.OutcomeDenied:
		// The pause or the refusal is about a tool. The model did answer.
		e.Outcome, e.Basis = vocab.OutcomeOK, vocab.BasisNone
	default:
		return e
	}
	switch obs.Finish {
	case dialect.FinishTruncated:
		e.Outcome, e.Cause = vocab.OutcomeWarning, vocab.CauseTruncated
	case dialect.FinishFiltered:
		e.Outcome, e.Cause = vocab.OutcomeWarning, vocab.CauseFiltered
	case dialect.FinishCancelled:
		e.Outcome = vocab.OutcomeCancelled
	case dialect.FinishError:
		e.Outcome, e.Cause = vocab.OutcomeError, vocab.CauseStatus
	default:
		return e
	}
	e.Basis = vocab.BasisFinishReason
	return e
}

// withResult adds what a tool's result says.
func (e ending) withResult(found result.Finding) ending {
	e.Output, e.refusal, e.HTTPStatus = cmp.Or(found.Output, e.Output), cmp.Or(found.Refusal, e.refusal), found.HTTPStatus
	switch {
	case e.Outcome != vocab.OutcomeOK && !e.Outcome.Failed():
	case found.Denied:
		e.Outcome, e.Basis = vocab.OutcomeDenied, vocab.BasisResult
	case found.Waiting:
		e.Outcome, e.Basis, e.ForEvent = vocab.OutcomeWaiting, vocab.BasisResult, found.ForEvent
	case found.Cause != vocab.CauseNone && (e.Outcome == vocab.OutcomeOK || e.isWordless()):
		e.Outcome, e.Basis = vocab.OutcomeError, vocab.BasisResult
		e.Cause, e.ExitCode, e.Message = found.Cause, found.ExitCode, found.Message
	case found.Cause != vocab.CauseNone:
		// A result that only repeats that the call failed is no more specific than the status.
		if found.Cause != vocab.CauseResult {
			e.Cause = e.Cause.Sharpen(found.Cause)
		}
		e.ExitCode, e.resultMessage = cmp.Or(found.ExitCode, e.ExitCode), found.Message
	}
	return e
}

// isWordless reports whether the span has status Error and no more, as mark_errors leaves it.
func (e ending) isWordless() bool {
	return e.Cause == vocab.CauseStatus && e.Message == "" && e.errorType == ""
}

// diagnose sharpens the cause of a failure by its wording. A write that may have happened becomes uncertain.
func (e ending) diagnose(isWrite bool) ending {
	if !e.Outcome.Failed() {
		return e
	}
	replyLost := e.Cause == vocab.CauseTimeout
	// The text that comes with an exit code is the command's output, not an account of the call.
	if e.Cause.Vague() {
		found := result.Diagnose(e.errorType, e.Message, e.HTTPStatus)
		if found == (result.Diagnosis{}) {
			found = result.Diagnose("", e.resultMessage, 0)
		}
		e.Cause, replyLost = e.Cause.Sharpen(found.Cause), found.ReplyLost
	}
	if isWrite && replyLost {
		e.Outcome = vocab.OutcomeUncertain
	}
	return e
}

func (e ending) declare(outcome vocab.Outcome, allowed []vocab.Outcome) ending {
	if outcome == vocab.OutcomeNone || !slices.Contains(allowed, outcome) {
		return e
	}
	return e.override(outcome, vocab.BasisDeclared)
}

func (e ending) override(outcome vocab.Outcome, basis vocab.Basis) ending {
	if outcome.Failed() && !e.Outcome.Failed() {
		e.Cause = vocab.CauseStatus
	}
	e.Outcome, e.Basis = outcome, basis
	if outcome == vocab.OutcomeOK {
		e.Output = record.OutputNone
	}
	return e
}

// result finishes an ending. Of its texts, only an excerpt may be left.
func (w *Worker) result(e ending, excerpts bool) record.Result {
	r := e.Result
	r.Message, r.ForEvent = "", r.ForEvent && r.Outcome == vocab.OutcomeWaiting
	if !r.Outcome.Failed() {
		if r.ExitCode, r.HTTPStatus = 0, 0; r.Outcome != vocab.OutcomeWarning {
			r.Cause = vocab.CauseNone
		}
		return r
	}
	kind := result.Kind{Category: r.CheckCategory()}
	switch {
	case r.Output == record.OutputRefused:
		kind = w.results.Sort(vocab.CauseResult, 0, "", e.refusal)
	case !e.isCheck || r.Cause == vocab.CauseInvalidArguments:
		kind = w.results.Sort(r.Cause, r.HTTPStatus, e.errorType, e.Message, e.resultMessage)
	}
	r.Category, r.HTTPStatus, r.ErrorType = kind.Category, kind.HTTPStatus, kind.ErrorType
	for _, text := range [...]string{e.Message, e.resultMessage, e.errorType} {
		if excerpts && r.Message == "" {
			r.Message = label.Excerpt(text)
		}
	}
	return r
}
