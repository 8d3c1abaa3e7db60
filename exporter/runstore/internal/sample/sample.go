// Package sample builds the reports and spans that the store's tests use.
package sample

import (
	"crypto/sha256"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// Start is when a sample run starts. It lasts a minute.
var Start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// Now is some time after every sample run.
var Now = Start.AddDate(0, 1, 0)

// Trace is the trace of the sample run with this id.
func Trace(id string) vocab.TraceID {
	sum := sha256.Sum256([]byte(id))
	return vocab.TraceID(sum[:16])
}

// Clean is revision 1 of a run with two LLM calls and a tool call.
func Clean(id string) report.Report {
	return report.Report{
		Verdict: vocab.VerdictClean, Reason: vocab.ReasonClean, ClosedBy: vocab.ClosedByRoot, Revision: 1,
		Summary: "No call failed", Coverage: vocab.CoverageBoth,
		Run:      report.Run{ID: id, TraceID: Trace(id), Service: "support", Agent: "refunds", Agents: 1, Start: Start, Duration: 60},
		LLM:      report.LLM{Calls: 2, OK: 2},
		Tool:     report.Tool{Calls: 1, OK: 1},
		Evidence: []report.Failure{},
	}
}

// Failed is like Clean, but its tool call failed and was not redone.
func Failed(id, tool string) report.Report {
	r := Clean(id)
	r.Verdict, r.Reason, r.Silent = vocab.VerdictFailed, vocab.ReasonUnresolvedAction, true
	r.Summary = "The run ended with 1 failed action it did not redo: " + tool
	r.Tool = report.Tool{Calls: 1, Error: 1, LastError: vocab.SpanID{1}}
	r.Failures = report.Failures{Total: 1, Unresolved: 1, Tools: []string{tool}, UnresolvedTools: []string{tool}}
	r.Evidence = []report.Failure{{
		SpanID: vocab.SpanID{1}, Tool: tool, Outcome: vocab.OutcomeError, Cause: vocab.CauseResult, Resolution: vocab.ResolutionUnresolved,
	}}
	problem.Add(&r, report.ProblemDetail{Tool: tool})
	return r
}

// Later moves a run so that it ends some time after Start.
func Later(r report.Report, by time.Duration) report.Report {
	r.Run.Start = Start.Add(by - time.Minute)
	return r
}

// Checkpoint is the answer to a run that asked some time after Start.
func Checkpoint(id string, r report.Report, asked time.Duration) report.Checkpoint {
	r.Revision, r.ClosedBy, r.Run.Duration = 0, "", asked.Seconds()
	return report.Checkpoint{Report: r, Answer: report.Answer{ID: id, AskedAt: Start.Add(asked), Provisional: true, Advice: "Advice for " + id}}
}

// Answers is a batch with a span for each checkpoint.
func Answers(checkpoints ...report.Checkpoint) ptrace.Traces {
	verdicts := make([]wire.Verdict, len(checkpoints))
	for i := range checkpoints {
		verdicts[i].Report, verdicts[i].Answer = checkpoints[i].Report, &checkpoints[i].Answer
	}
	return wire.Encode(verdicts)
}

// Verdicts is a batch with a verdict span for each report.
func Verdicts(reports ...report.Report) ptrace.Traces {
	verdicts := make([]wire.Verdict, len(reports))
	for i := range reports {
		verdicts[i].Report = reports[i]
	}
	return wire.Encode(verdicts)
}

// Span is a batch with one span, timed from Start. Attributes are pairs of name and value.
func Span(trace vocab.TraceID, start, end time.Duration, attributes ...string) ptrace.Traces {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID(pcommon.TraceID(trace))
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(Start.Add(start)))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(Start.Add(end)))
	for i := 0; i < len(attributes); i += 2 {
		span.Attributes().PutStr(attributes[i], attributes[i+1])
	}
	return traces
}

// Call is a batch with one enriched call span of the run with this id.
func Call(id string, start, end time.Duration) ptrace.Traces {
	return Span(Trace(id), start, end, wire.AttrCallKind, "tool", wire.AttrRunID, id)
}
