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

// readOutcome says how a tool call ended, once its action is known. It is the one
// reader of results, whether they come on the call's span, in a prompt or in a log record.
func (w *Worker) readOutcome(call *record.Tool, t *tool, obs *dialect.Observation) ending {
	action := &call.Action
	about := w.aboutCall(action, t, obs)
	end := endingOf(record.KindTool, &obs.Ending)
	if action.Effect == vocab.EffectShell && end.Outcome.Failed() {
		// A shell tool that raises an error puts the exit code and the output in its message.
		raised := w.results.Read(end.Message, about)
		if end.Output, end.refusal = raised.Output, raised.Refusal; raised.ExitCode != 0 {
			end.Cause, end.ExitCode = end.Cause.Sharpen(raised.Cause), raised.ExitCode
		}
	}
	var found result.Finding
	switch {
	case obs.Result.Recorded:
		found = w.results.Read(obs.Result.Text, about)
	case obs.HasExitCode:
		found = w.results.Read("", about)
	default:
		found.Sight, call.ResultSwitch = record.SightMissing, obs.ResultSwitch
		if about.Masked {
			call.ResultSwitch = cmp.Or(obs.ResultSwitch, obs.OutputSwitch)
		}
	}
	call.Sight, call.Unfinished, call.Nested = found.Sight, found.Unfinished, found.Nested
	end.isCheck = len(action.Checks) > 0 && (!action.Explores || found.Output != record.OutputNone)
	return end.withResult(found).diagnose(action.Effect == vocab.EffectWrite)
}

func (w *Worker) aboutCall(action *record.Action, t *tool, obs *dialect.Observation) result.Call {
	return result.Call{
		Effect: action.Effect, Assumed: action.EffectAssumed, EditsFile: t.Traits.EditsFile, Arguments: obs.Call.Arguments.Text,
		Name: t.Traits.Words, IsCheck: len(action.Checks) > 0, ExitEcho: w.exitEcho,
		Delivers: slices.ContainsFunc(action.Checks, func(c record.Check) bool { return record.OutputRefused.SpeaksOf(c.Goal) }),
		Masked:   slices.ContainsFunc(action.Checks, func(c record.Check) bool { return c.Masked }),
		Unknown:  action.Tool == "" || action.Effect == vocab.EffectShell && !action.Target.Source.Visible(),
		Cut:      obs.Result.Cut, ExitCode: obs.ExitCode, HasExitCode: obs.HasExitCode,
	}
}

func (w *Worker) readAnswers(rec *record.Record, answers []dialect.Answer) {
	// A conversation's history holds old answers too, and the latest matter most.
	answers = answers[max(0, len(answers)-record.MaxAnswers):]
	for i := range answers {
		answer := &answers[i]
		var call record.Tool
		t := w.recallAction(&call.Action, &answer.Call)
		obs := dialect.Observation{
			Call: answer.Call, Result: answer.Result,
			Ending: dialect.Ending{Outcome: answer.Outcome, Cause: answer.Cause, Message: answer.Message},
		}
		kept := record.Answer{
			CallID: label.Hash(answer.ID), Called: call.Action.Called, InInput: answer.InInput, Final: answer.Final,
			Result: w.result(w.readOutcome(&call, t, &obs), t.excerpts), Reads: call.Action.Effect == vocab.EffectRead,
		}
		kept.Sight, kept.Unfinished = call.Sight, call.Unfinished
		if answer.Listed {
			if kept.Listed = call.Action.Identity; kept.Listed == 0 {
				continue
			}
		}
		// A denial that names nothing would be taken for a resume's.
		if kept.Outcome != vocab.OutcomeDenied || answer.Outcome == vocab.OutcomeDenied || answer.Tool != "" || answer.ID != "" {
			w.answers = append(w.answers, kept)
		}
	}
	if len(w.answers) > 0 {
		rec.Answers = w.answers
	}
}
