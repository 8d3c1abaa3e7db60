package tracker

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// maxAnswers bounds how often one run is assembled for a checkpoint.
const maxAnswers = 256

// answer reports whether it is done with the question. If patient, it waits for calls that were announced.
func (t *Tracker) answer(q *question, now time.Duration, patient bool, changes *Changes) bool {
	reply := func(verdict report.Report, advice string) bool {
		changes.Verdicts = append(changes.Verdicts, t.answerSpan(q, verdict, advice))
		return true
	}
	for _, p := range t.placesOf(q) {
		g := t.gather(p, usualReach)
		if g.answers() >= maxAnswers {
			return reply(judge.AskedTooOften(maxAnswers))
		}
		r := g.review(now, changes)
		run := r.askingRun(q)
		if run == nil {
			continue
		}
		id := t.spanID(q.owner, 0, q.ID)
		if slices.ContainsFunc(run.Records, func(rec *record.Record) bool { return rec.ID == id && rec.Answered != vocab.VerdictNone }) {
			return true
		}
		soFar := judge.AtQuestion(run.Run, &q.Question)
		if soFar.Unarrived > 0 && patient {
			if q.at = nil; len(r.views) == 1 {
				q.at, q.arrivals = p, r.views[0].arrivals
			}
			return false
		}
		verdict, advice := t.settings.Judge.Checkpoint(soFar, r.loss(run, q.Span.Loss))
		r.markAnswer(run, q, id, verdict.Verdict)
		reply(verdict, advice)
		if verdict.Run.TraceID != q.Span.Trace {
			// A hook asks from a trace of its own, and the answer belongs in the run's.
			changes.Verdicts[len(changes.Verdicts)-1].Parent = parent(soFar.Anchor(), q.Span.End)
		}
		return true
	}
	return (!patient || q.ToolCalls == 0 && q.Since == 0) && reply(judge.Unseen())
}

// placesOf lists parts in which the question's run may be, the likeliest first.
func (t *Tracker) placesOf(q *question) (parts []*part) {
	span := &q.Span
	key := Key{q.owner, span.Trace}
	main, _ := t.find(key)
	parts = append(parts, main, t.index.filed[key.slot().span(span.Parent)])
	parts = slices.AppendSeq(parts, t.index.with(q.owner, traceLink(span.Trace), 1))
	if span.RunID != "" {
		parts = slices.AppendSeq(parts, t.index.with(q.owner, runLink(span.RunID), 1))
	}
	if span.Conversation != "" {
		parts = slices.AppendSeq(parts, t.index.with(q.owner, namedLink(linkConversation, span.Conversation), usualReach))
	}
	return slices.DeleteFunc(parts, func(p *part) bool { return p == nil })
}

func (g *gathering) answers() (n int) {
	for _, v := range g.views {
		if v.own {
			v.locked(func(p *part, _ bool) { n = max(n, p.answers) })
		}
	}
	return n
}

// askingRun is the latest of the runs that fit the question best.
func (r *review) askingRun(q *question) *trackedRun {
	span := &q.Span
	inTrace := func(run *trackedRun) bool { return slices.Contains(run.Traces, span.Trace) }
	for _, fits := range []func(*trackedRun) bool{
		func(run *trackedRun) bool {
			return !span.Parent.IsZero() && inTrace(run) &&
				slices.ContainsFunc(run.Records, func(rec *record.Record) bool { return rec.ID == span.Parent || rec.Parent == span.Parent })
		},
		func(run *trackedRun) bool {
			return inTrace(run) && (!run.Ended || !run.Named() || run.ID == span.RunID)
		},
		func(run *trackedRun) bool { return run.ID == span.RunID },
		func(run *trackedRun) bool {
			// A span with a parent is inside its run, so an earlier one of the conversation is not what it asks about.
			return span.Conversation != "" && run.Conversation == span.Conversation && run.End >= q.Since && (span.Parent.IsZero() || !run.Ended)
		},
	} {
		var best *trackedRun
		for _, run := range r.runs {
			if fits(run) && run.Start <= max(span.End, q.Since) && (best == nil || run.End > best.End) {
				best = run
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// markAnswer leaves a plain record in the run, for its report to count. That is no evidence, and so revises nothing.
func (r *review) markAnswer(run *trackedRun, q *question, id vocab.SpanID, verdict vocab.Verdict) {
	below := run.LastEvidence()
	mark := record.Record{Trace: below.Trace, ID: id, Parent: below.ID, Start: q.Span.End, End: q.Span.End, Answered: verdict}
	life, _ := r.Keep(r.owner, &mark, r.now)
	r.changes.Kept = append(r.changes.Kept, KeptRecord{Ref{Key{r.owner, mark.Trace}, life}, mark})
}

func (t *Tracker) answerSpan(q *question, verdict report.Report, advice string) wire.Verdict {
	span := &q.Span
	askedAt := time.Unix(0, int64(min(span.End, math.MaxInt64))).UTC()
	if verdict.Run.ID == "" {
		verdict.Run = report.Run{
			ID: cmp.Or(span.RunID, span.Trace.String()), TraceID: span.Trace, ConversationID: span.Conversation, Service: span.Service, Start: askedAt,
		}
	}
	verdict.Tenant = string(q.owner)
	return wire.Verdict{
		Report: verdict, ID: t.spanID(q.owner, 1, q.ID), Parent: parent(span, span.End),
		Answer: &report.Answer{ID: q.ID, AskedAt: askedAt, Provisional: true, Advice: advice},
	}
}
