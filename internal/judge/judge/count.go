package judge

import (
	"math"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func seconds(from, to record.Time) float64 {
	if to < from {
		return 0
	}
	return float64(to-from) / float64(time.Second)
}

func (d *draft) describeRun() {
	run, r := d.run, &d.Report
	r.Run = report.Run{
		ID: run.ID, TraceID: run.Anchor().Trace, ConversationID: run.Conversation,
		Agent: run.Agent, Service: run.Service, Version: run.Version, Dialect: run.Dialect,
		Start: time.Unix(0, int64(min(run.Start, math.MaxInt64))).UTC(), Duration: seconds(run.Start, run.End),
	}
	if d.topOutcome() == vocab.OutcomeError {
		r.Run.Error, r.Run.ErrorMessage = run.Top.Result.Cause.Sharpen(vocab.CauseStatus), run.Top.Result.Message
	}
	var completed, total uint32
	for _, span := range run.Records {
		if span.Kind == record.KindAgent {
			r.Run.Agents++
		}
		if span.Answered != vocab.VerdictNone {
			r.Checkpoints.Total++
		}
		if span.Answered == vocab.VerdictFailed {
			r.Checkpoints.Failed++
		}
		if span.Progress.HasCompleted {
			completed = span.Progress.Completed
		}
		if span.Progress.HasTotal {
			total = span.Progress.Total
		}
	}
	if total > 0 {
		r.Run.Progress = new(min(1, float64(completed)/float64(total)))
	}
	byState := run.Interactions.ByState
	r.Interactions = report.Interactions{
		Requested: byState[vocab.InteractionRequested], Open: run.Interactions.Open,
		Approved: byState[vocab.InteractionApproved], Modified: byState[vocab.InteractionModified],
		Denied: byState[vocab.InteractionDenied], ModifiedFields: run.Interactions.ModifiedFields,
	}
}

func (d *draft) countCalls() {
	r := &d.Report
	for i := range d.run.Calls {
		if call := &d.run.Calls[i]; call.LLM != nil {
			d.countLLM(call)
		} else {
			d.countTool(call)
		}
	}
	r.Tool.Unrecorded, r.Tool.Duplicates = int64(d.run.Unrecorded-d.cutOffRequests()), int64(len(d.Duplicates))
	r.Cost = totalCost(d.run.Calls)
	switch {
	case d.loss != vocab.LossNone:
		r.Coverage = vocab.CoverageLost
	case r.LLM.Calls > 0 && r.Tool.Calls > 0:
		r.Coverage = vocab.CoverageBoth
	case r.LLM.Calls > 0:
		r.Coverage = vocab.CoverageLLMOnly
	case r.Tool.Calls > 0:
		r.Coverage = vocab.CoverageToolsOnly
	default:
		r.Coverage = vocab.CoverageNone
	}
}

func (d *draft) countLLM(call *assemble.Call) {
	d.lastLLM = call
	llm, tokens, usage := &d.Report.LLM, &d.Report.Tokens, &call.LLM.Usage
	llm.Calls++
	switch call.Result.Outcome {
	case vocab.OutcomeWarning:
		llm.Warning++
	case vocab.OutcomeError:
		llm.Error++
		llm.LastError, llm.LastErrorModel = call.Span.ID, call.LLM.Model
		llm.LastErrorCause, llm.LastErrorMessage = call.Result.Cause, call.Result.Message
	case vocab.OutcomeCancelled:
		llm.Cancelled++
	default:
		llm.OK++
	}
	tokens.Input += usage.Input
	tokens.Output += usage.Output
	tokens.CacheRead += usage.CacheRead
	tokens.CacheWrite += usage.CacheWrite
}

func (d *draft) countTool(call *assemble.Call) {
	d.lastTool = call
	tool, outcome := &d.Report.Tool, call.Result.Outcome
	tool.Calls++
	if isUnread(call) && call.Tool.Sight == record.SightMissing {
		tool.Unread++
	}
	tool.Nested += int64(call.Tool.Nested)
	switch outcome {
	case vocab.OutcomeError:
		tool.Error++
	case vocab.OutcomeUncertain:
		tool.Uncertain++
	case vocab.OutcomeWaiting:
		tool.Waiting++
	case vocab.OutcomeDenied:
		tool.Denied++
	case vocab.OutcomeCancelled:
		tool.Cancelled++
	default:
		tool.OK++
	}
	if action := &call.Tool.Action; action.Effect != vocab.EffectWrite || action.Rehearsal {
		return
	}
	if outcome == vocab.OutcomeOK || outcome == vocab.OutcomeUncertain {
		tool.Writes++
		if call.Tool.Action.EffectAssumed {
			tool.WritesGuessed++
		}
	}
	if writes := &d.Report.Writes; outcome == vocab.OutcomeOK {
		i := addName(&writes.Tools, call.Name())
		if i == len(writes.Counts) {
			writes.Counts = append(writes.Counts, 0)
		}
		writes.Counts[i]++
	}
}

// totalCost is nil if a call used tokens and has no price: a partial sum would read as the whole.
func totalCost(calls []assemble.Call) *float64 {
	sum, priced := 0.0, false
	for i := range calls {
		switch llm := calls[i].LLM; {
		case llm == nil:
		case llm.Usage.HasCost:
			sum, priced = sum+llm.Usage.Cost, true
		case llm.Usage.UsedTokens():
			return nil
		}
	}
	if !priced || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return nil
	}
	return new(sum)
}

func (d *draft) countFailures() {
	failures, tool := &d.Report.Failures, &d.Report.Tool
	for i := range d.Failures {
		f := &d.Failures[i]
		failures.Total++
		tool.LastError = f.Call.Span.ID
		addName(&failures.Tools, f.Call.Name())
		switch f.Resolution {
		case vocab.ResolutionRedone:
			failures.Redone++
		case vocab.ResolutionTolerated:
			failures.Tolerated++
		case vocab.ResolutionUnverified:
			failures.Unverified++
		default:
			failures.Unresolved++
			addName(&failures.UnresolvedTools, f.Call.Name())
		}
		if f.PossibleDuplicate() {
			tool.PossibleDuplicates++
		}
	}
}

// addName returns the place of name in a bounded list, adding it if need be.
func addName(names *[]string, name string) int {
	i := slices.Index(*names, name)
	if i < 0 && len(*names) >= report.MaxNames {
		name = report.OtherName
		i = slices.Index(*names, name)
	}
	if i < 0 {
		i, *names = len(*names), append(*names, name)
	}
	return i
}
