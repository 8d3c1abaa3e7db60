package classify

import (
	"cmp"
	"context"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify/result"
	"github.com/runfailure/runfailure/internal/read/classify/target"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Stated is what a producer says about a call in runfailure.call.* attributes.
type Stated struct {
	Outcome vocab.Outcome
	Target  string
	Replay  bool
}

// Classify fills in the Result, Tool, LLM and Answers of a record that has none.
// Their slices are valid until the next call.
func (w *Worker) Classify(ctx context.Context, rec *record.Record, obs *dialect.Observation, stated Stated, span expr.Span) {
	w.hashes, w.requests, w.answers = w.hashes[:0], w.requests[:0], w.answers[:0]
	w.shell.Reset()
	w.results.Reset()
	w.enter(ctx, span)
	switch obs.Kind {
	case record.KindTool, record.KindToolPart:
		w.classifyTool(ctx, rec, obs, stated, span)
	case record.KindLLM:
		rec.Result = w.result(llmEnding(obs).declare(stated.Outcome, llmOutcomes), w.classifier.excerpts)
		w.readReply(&rec.LLM, obs)
	default:
		rec.Result = w.result(endingOf(obs.Kind, &obs.Ending).diagnose(false).declare(stated.Outcome, otherOutcomes), w.classifier.excerpts)
		// Some producers record a reply's requests, finish reason or usage only on a span around the model call.
		if obs.Finish != dialect.FinishUnknown && rec.Result.Outcome == vocab.OutcomeOK {
			rec.Result = w.result(llmEnding(obs), false)
		}
		if len(obs.Requests) > 0 || obs.Usage.UsedTokens() || obs.Role == record.RoleSpeaker {
			w.readReply(&rec.LLM, obs)
		}
	}
	rec.Role, rec.StepLimit, rec.Stripped = obs.Role, obs.StepLimit || result.IsStepLimit(obs.Reply.Text), obs.Stripped
	w.readAnswers(rec, obs.Answers)
}

func (w *Worker) classifyTool(ctx context.Context, rec *record.Record, obs *dialect.Observation, stated Stated, span expr.Span) {
	action := &rec.Tool.Action
	t := w.recallAction(action, &obs.Call)
	if obs.Interpreter != "" {
		t = w.readFailedCode(action, t, obs)
	}
	if obs.Kind == record.KindToolPart && action.Tool == "" {
		// Only the span above knows the tool.
		action.Effect = vocab.EffectNone
	}
	end := w.readOutcome(&rec.Tool, t, obs)
	if action.Effect == vocab.EffectShell && w.arguments.InBackground() {
		rec.Tool.Unfinished = true
	}
	if end.Cause == vocab.CauseInvalidArguments && isBroken(obs.Call.Arguments) && !w.arguments.Whole() {
		breakAction(action, obs.Call.Arguments.Text)
	}
	end = end.declare(stated.Outcome, toolOutcomes)
	switch {
	case t.rule.okWhen.Any(ctx, span):
		end = end.override(vocab.OutcomeOK, vocab.BasisOKWhen)
	case end.Outcome == vocab.OutcomeOK && t.rule.failedWhen.Any(ctx, span):
		end = end.override(vocab.OutcomeError, vocab.BasisFailedWhen)
		end.Cause, end.Message = vocab.CauseResult, w.results.Unwrap(obs.Result.Text)
	}
	if strings.TrimSpace(stated.Target) != "" {
		declareTarget(action, stated.Target, t.excerpts)
	}
	rec.Result = w.result(end, t.excerpts)
	if end.Outcome.Failed() && action.Effect == vocab.EffectWrite {
		markRefused(action, rec.Result.Category, cmp.Or(end.resultMessage, end.Message))
	}
	rec.Tool.Replay = stated.Replay
	rec.Tool.Tolerated = end.Outcome.Failed() && t.rule.tolerateWhen.Any(ctx, span)
}

// unreadRequests stays unrecorded, since no tool's cleaned name has a bracket in it.
var unreadRequests = record.Request{Action: record.Action{
	Called: dialect.UnreadRequests, Tool: dialect.UnreadRequests, Effect: vocab.EffectWrite, Target: target.Hidden(),
}}

func (w *Worker) readReply(llm *record.LLM, obs *dialect.Observation) {
	llm.Model, llm.Usage, llm.WantsTools = label.Name(obs.Model), obs.Usage, obs.Finish == dialect.FinishTools
	llm.ResponseID = label.Hash(obs.ResponseID)
	if obs.Reply.Recorded {
		llm.Said = w.results.ReadReply(obs.Reply.Text)
	}
	if obs.Role == record.RoleProgram {
		w.readProgram(llm, obs.Requests)
		return
	}
	for i := range obs.Requests {
		call := &obs.Requests[i]
		if i == record.MaxRequests || call.Tool == dialect.UnreadRequests {
			w.requests = append(w.requests, unreadRequests)
			break
		}
		w.requests = append(w.requests, record.Request{})
		request := &w.requests[i]
		w.readRequest(&request.Action, call)
		request.Broken = isBroken(call.Arguments) && !w.arguments.Redacted()
		// A Python dict is as likely to be the telemetry's doing, and does name a target.
		if request.Broken && (!w.arguments.Whole() || !strings.HasPrefix(call.Arguments.Text, "{'")) {
			breakAction(&request.Action, call.Arguments.Text)
		}
	}
	if len(w.requests) > 0 {
		llm.Requests = w.requests
	}
}

// isBroken reports whether arguments were recorded in full and are not a JSON object.
func isBroken(arguments dialect.Payload) bool {
	text := strings.TrimSpace(arguments.Text)
	return arguments.Recorded && !arguments.Cut && !arguments.Bare && text != "" && (text[0] != '{' || !literal.Valid(text))
}
