package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// SoFar is a run as it stood when it asked for a checkpoint.
type SoFar struct {
	run assemble.Run
	// Unarrived is how many tool calls, or their logs, are still on their way.
	Unarrived int
}

// AtQuestion leaves out the calls that came after a question.
func AtQuestion(run *assemble.Run, q *record.Question) *SoFar {
	so := &SoFar{run: *run}
	// Any span above the calls so far is that of a subagent or of an earlier trace.
	so.run.Top = nil
	so.run.Calls = slices.DeleteFunc(slices.Clone(run.Calls), func(c assemble.Call) bool {
		return c.End > q.Span.End && c.Span.Arrived >= q.Span.Arrived
	})
	missing := q.ToolCalls
	for i := range so.run.Calls {
		if call := &so.run.Calls[i]; call.Tool != nil && call.End >= q.Since {
			missing--
		}
	}
	for _, span := range run.Records {
		if span.Kind == record.KindIgnoredTool && span.End >= q.Since {
			missing--
		}
	}
	if run.LacksBeginning() {
		missing = max(missing, 1)
	}
	so.Unarrived = max(missing, run.AwaitedLogs)
	return so
}

// Checkpoint judges a run that has not ended, and says what its model should do about it.
func (s *Settings) Checkpoint(so *SoFar, loss vocab.Loss) (verdict report.Report, advice string) {
	d := &draft{run: &so.run, loss: loss, provisional: true, unarrived: so.Unarrived}
	s.judge(d)
	r := &d.Report
	r.Silent, r.Reply, r.Problems, r.ProblemDetails = false, vocab.ReplyNone, nil, nil
	return *r, d.advice()
}

const (
	flushHint     = "Flush the agent's spans and logs before it asks, and send them to this collector"
	unknownAdvice = "It could not be checked whether all of your actions succeeded. Look over their results before you say that the task is done."
)

// Unseen is the answer for a run of which nothing is known.
func Unseen(q *record.Question) (verdict report.Report, advice string) {
	hint := flushHint
	if q.Partitioned && q.Span.Parent.IsZero() {
		hint = "Ask from inside the run's trace: behind Kafka, only the trace id finds the collector that has the run"
	}
	return unanswered(vocab.ReasonNoTelemetry, "No run was found for this checkpoint", hint), unknownAdvice
}

// AskedTooOften is the answer for a run that has used up its checkpoints.
func AskedTooOften(limit int) (verdict report.Report, advice string) {
	return unanswered(vocab.ReasonEvidenceLost, fmt.Sprintf("The run has had its %d checkpoints", limit), "Ask only before a final answer"), unknownAdvice
}

func unanswered(reason vocab.Reason, summary, hint string) report.Report {
	return report.Report{Verdict: vocab.VerdictUnknown, Reason: reason, Summary: summary, Hint: hint, Coverage: vocab.CoverageNone, Evidence: []report.Failure{}}
}

func (d *draft) advice() string {
	var sentences []string
	say := func(format string, calls []*assemble.Call) {
		if len(calls) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, d.pointTo(calls)))
		}
	}
	switch d.Report.Reason {
	case vocab.ReasonDuplicateWrite, vocab.ReasonUnresolvedAction, vocab.ReasonUnknownEffect:
		say("This must happen only once, and was repeated: %s. Tell the user.", d.Duplicates)
		say("The task is not done. This failed and was not redone: %s. Redo it, or tell the user plainly that it failed.", d.unresolved(vocab.OutcomeError))
		say("This may or may not have happened: %s. Find out before you repeat it.", d.unresolved(vocab.OutcomeUncertain))
		say("Do not repeat what succeeded: %s.", d.succeededWrites())
	case vocab.ReasonLoop:
		say("This fails again and again: %s. Try another way, or tell the user.", []*assemble.Call{d.loop()})
	case vocab.ReasonClean, vocab.ReasonRedone, vocab.ReasonMovedOn:
		return "No failed action is left to redo."
	case vocab.ReasonUser, vocab.ReasonEvent:
		return "The task is not done: it is waiting for an approval or an event."
	default:
		return unknownAdvice
	}
	return strings.Join(sentences, " ")
}

// succeededWrites puts last, where they are never cut, those that must happen once.
func (d *draft) succeededWrites() []*assemble.Call {
	var writes, once []*assemble.Call
	for i := range d.run.Calls {
		switch call := &d.run.Calls[i]; {
		case !succeeded(call):
		case call.Tool.Action.Once:
			once = append(once, call)
		case call.Tool.Action.Effect == vocab.EffectWrite:
			writes = append(writes, call)
		}
	}
	return append(writes, once...)
}

const maxAdvised = 5

// pointTo names the last few calls so that a model can find them. No text of a result is in it, as a model would take that for an instruction.
func (d *draft) pointTo(calls []*assemble.Call) string {
	names := make([]string, 0, maxAdvised+1)
	for _, call := range calls[max(0, len(calls)-maxAdvised):] {
		place := 1
		for i := 0; &d.run.Calls[i] != call; i++ {
			if d.run.Calls[i].Tool != nil {
				place++
			}
		}
		name := call.Name()
		if target := call.Tool.Action.Target.Excerpt; target != "" {
			name += fmt.Sprintf(" on %q", target)
		}
		name += fmt.Sprintf(" (tool call %d of %d", place, d.Report.Tool.Calls)
		if category := call.Result.Category; category != vocab.CategoryNone {
			name += ", " + category.String()
		}
		names = append(names, name+")")
	}
	if left := len(calls) - maxAdvised; left > 0 {
		names = append(names, fmt.Sprint("and ", left, " more"))
	}
	return strings.Join(names, ", ")
}

// Anchor is the span of the run that an answer may sit under.
func (so *SoFar) Anchor() *record.Record { return so.run.Anchor() }
