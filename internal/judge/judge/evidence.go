package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// evidence lists the failures that matter most, and always the last.
func (d *draft) evidence(limit int) []report.Failure {
	ranked := make([]*Failure, 0, len(d.Failures))
	for i := range slices.Backward(d.Failures) {
		ranked = append(ranked, &d.Failures[i])
	}
	slices.SortStableFunc(ranked, func(a, b *Failure) int { return vocab.CompareResolutions(a.Resolution, b.Resolution) })
	if len(ranked) > limit {
		ranked = ranked[:limit]
		if last := &d.Failures[len(d.Failures)-1]; limit > 0 && !slices.Contains(ranked, last) {
			ranked[limit-1] = last
		}
	}

	evidence := make([]report.Failure, len(ranked))
	for i, f := range ranked {
		call, action := f.Call, &f.Call.Tool.Action
		evidence[i] = report.Failure{
			SpanID: call.Span.ID, Tool: call.Name(),
			Outcome: call.Result.Outcome, Cause: call.Result.Cause, ExitCode: int64(call.Result.ExitCode),
			Category: call.Result.Category, HTTPStatus: int64(call.Result.HTTPStatus), ErrorType: call.Result.ErrorType,
			Resolution: f.Resolution, PossibleDuplicate: f.PossibleDuplicate(), Rule: f.rule,
			Target: action.Target.Excerpt, Message: call.Result.Message, Offset: new(seconds(d.run.Start, call.Start)),
		}
		if call.Span.Trace != d.Report.Run.TraceID {
			evidence[i].TraceID = call.Span.Trace
		}
		if f.RedoneBy != nil {
			evidence[i].RedoneBy, evidence[i].RedoneByTool = f.RedoneBy.Span.ID, f.RedoneBy.Name()
			evidence[i].RedoneByOffset = new(seconds(d.run.Start, f.RedoneBy.Start))
			if f.RedoneBy.Span.Trace != d.Report.Run.TraceID {
				evidence[i].RedoneByTraceID = f.RedoneBy.Span.Trace
			}
			evidence[i].ChangedArguments = changedArguments(call, &f.RedoneBy.Tool.Action)
		}
	}
	return evidence
}

// changedArguments names the arguments that were added, dropped or changed.
func changedArguments(failure *assemble.Call, after *record.Action) []string {
	before := &failure.Tool.Action
	// A failure from a journal of version 1 has no category, and does not say how its arguments were spelled.
	isSpelled := failure.Result.Category != vocab.CategoryNone
	if before.Identity == 0 || after.Identity == 0 {
		return nil
	}
	var names []string
	for _, argument := range slices.Concat(before.Arguments, after.Arguments) {
		was, is := findArgument(before, argument.Name), findArgument(after, argument.Name)
		if argument.Name != "" && (was == nil || is == nil || !was.SameValue(is) || isSpelled && was.Value != is.Value) {
			names = append(names, argument.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (d *draft) trajectory(limit int) report.Trajectory {
	if limit == 0 || len(d.run.Calls) == 0 {
		return report.Trajectory{}
	}
	calls := make([]report.Call, min(limit, len(d.run.Calls)))
	failures := d.Failures
	for i := range calls {
		call := &d.run.Calls[i]
		calls[i] = describeCall(call, d.run.Start)
		if call.Failed() {
			calls[i].Resolution = failures[0].Resolution
			if by := failures[0].RedoneBy; by != nil {
				calls[i].RedoneBy = by.Span.ID
			}
			failures = failures[1:]
		}
	}
	return report.Trajectory{Calls: calls, Truncated: len(calls) < len(d.run.Calls)}
}

func describeCall(call *assemble.Call, runStart record.Time) report.Call {
	entry := report.Call{
		SpanID: call.Span.ID, Kind: vocab.CallKindLLM, Name: call.Name(),
		Offset: seconds(runStart, call.Start), Duration: seconds(call.Start, call.End),
		Outcome: call.Result.Outcome, Cause: call.Result.Cause, ExitCode: int64(call.Result.ExitCode),
		Category: call.Result.Category, HTTPStatus: int64(call.Result.HTTPStatus), ErrorType: call.Result.ErrorType,
		Dialect: call.Span.Dialect, Basis: call.Result.Basis, Message: call.Result.Message,
	}
	if call.Tool == nil {
		return entry
	}
	action := &call.Tool.Action
	entry.Kind, entry.Effect, entry.Explores = vocab.CallKindTool, action.Effect, action.Explores
	entry.TargetSource, entry.Target = action.Target.Source, action.Target.Excerpt
	entry.Rule, entry.EffectByRule = action.Rule, action.EffectByRule
	for _, argument := range action.Arguments {
		if argument.NamesTarget && argument.Name != "" {
			entry.TargetArguments = append(entry.TargetArguments, argument.Name)
		}
	}
	return entry
}
