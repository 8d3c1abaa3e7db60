package classify

import (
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
	end := endingOf(record.KindTool, &obs.Ending)
	if action.Effect == vocab.EffectShell && end.Outcome.Failed() {
		// A shell tool that raises an error puts the exit code in its message.
		if raised := w.results.Read(end.Message, action.Effect); raised.ExitCode != 0 {
			end.Cause, end.ExitCode = end.Cause.Sharpen(raised.Cause), raised.ExitCode
		}
	}
	var found result.Finding
	if obs.Result.Recorded {
		read := w.results.Read
		if t.Traits.EditsFile {
			read = w.results.ReadEdit
		}
		found = read(obs.Result.Text, action.Effect)
	} else if !obs.HasExitCode {
		call.Sight, call.ResultSwitch = record.SightMissing, obs.ResultSwitch
	}
	found.Exit(obs.ExitCode, obs.Result.Text)
	call.Unfinished, call.Nested = found.Unfinished, found.Nested
	return end.withResult(found).diagnose(action.Effect == vocab.EffectWrite)
}

func (w *Worker) readAnswers(rec *record.Record, answers []dialect.Answer) {
	// A conversation's history holds old answers too, and the latest matter most.
	answers = answers[max(0, len(answers)-record.MaxAnswers):]
	for i := range answers {
		answer := &answers[i]
		var call record.Tool
		t := w.readAction(&call.Action, &answer.Call)
		obs := dialect.Observation{
			Call: answer.Call, Result: answer.Result,
			Ending: dialect.Ending{Outcome: answer.Outcome, Cause: answer.Cause, Message: answer.Message},
		}
		kept := record.Answer{
			CallID: label.Hash(answer.ID), Called: call.Action.Called, InInput: answer.InInput, Final: answer.Final,
			Result: w.readOutcome(&call, t, &obs).result(t.excerpts), Reads: call.Action.Effect == vocab.EffectRead,
		}
		kept.Sight, kept.Unfinished = call.Sight, call.Unfinished
		// A denial that names nothing would be taken for a resume's.
		if kept.Outcome != vocab.OutcomeDenied || answer.Outcome == vocab.OutcomeDenied || answer.Tool != "" || answer.ID != "" {
			w.answers = append(w.answers, kept)
		}
	}
	if len(w.answers) > 0 {
		rec.Answers = w.answers
	}
}
