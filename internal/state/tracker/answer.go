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

// maxAnswers bounds how often one run is judged for a checkpoint.
const maxAnswers = 256

// round answers the questions that were waiting when it began.
type round struct {
	*Tracker
	now     time.Duration
	reviews int
	// last is the review of lastParts. The runs of one trace share it, and so it has their marks too.
	last      *review
	lastParts []*part
}

// answer reports whether it is done with the question. If patient, it waits for calls that were announced.
func (a *round) answer(q *question, places [][]*part, patient bool, changes *Changes) bool {
	reply := func(verdict report.Report, advice string) bool {
		changes.Verdicts = append(changes.Verdicts, a.answerSpan(q, verdict, advice))
		return true
	}
	for _, parts := range places {
		if parts[0].hasHadItsAnswers() {
			return reply(judge.AskedTooOften(maxAnswers))
		}
		run := a.findRun(q, parts, changes)
		if run == nil {
			continue
		}
		id := a.spanID(q.owner, 0, q.ID)
		switch given := run.answerMarks(); {
		case slices.Contains(given, id):
			return true
		case len(given) >= maxAnswers:
			return reply(judge.AskedTooOften(maxAnswers))
		}
		soFar := judge.AtQuestion(run.Run, &q.Question)
		if soFar.Unarrived > 0 && patient {
			return false
		}
		verdict, advice := a.settings.Judge.Checkpoint(soFar, a.last.loss(run, q.Span.Loss))
		a.last.markAnswer(run, q, id, verdict.Verdict)
		reply(verdict, advice)
		if verdict.Run.TraceID != q.Span.Trace {
			// A hook asks from a trace of its own, and the answer belongs in the run's.
			changes.Verdicts[len(changes.Verdicts)-1].Parent = placeUnder(soFar.Anchor(), q.Span.End)
		}
		return true
	}
	return (!patient || q.ToolCalls == 0 && q.Since == 0) && reply(judge.Unseen(&q.Question))
}

// findRun leaves the run's review in last.
func (a *round) findRun(q *question, parts []*part, changes *Changes) *trackedRun {
	if !slices.Equal(parts, a.lastParts) {
		a.last, a.lastParts = a.gatherAll(parts).review(a.now, changes), parts
		a.reviews++
	}
	run := a.last.askingRun(q)
	if run == nil || !run.awaitsNames(q) {
		return run
	}
	a.last, a.lastParts = a.withNames(parts, run, q).review(a.now, changes), nil
	return a.last.askingRun(q)
}

// hasHadItsAnswers spares the review of a run that asks after every call.
func (p *part) hasHadItsAnswers() bool {
	p.shard.mu.Lock()
	defer p.shard.mu.Unlock()
	return p.answers >= maxAnswers*p.runs()
}

func (run *trackedRun) answerMarks() (ids []vocab.SpanID) {
	for _, rec := range run.Records {
		if rec.Answered != vocab.VerdictNone {
			ids = append(ids, rec.ID)
		}
	}
	return ids
}

// markAnswer leaves a plain record in the run, for its report to count. That is no evidence, and so revises nothing.
func (r *review) markAnswer(run *trackedRun, q *question, id vocab.SpanID, verdict vocab.Verdict) {
	below := run.LastEvidence()
	mark := record.Record{Trace: below.Trace, ID: id, Parent: below.ID, Start: q.Span.End, End: q.Span.End, Answered: verdict}
	life, _ := r.Keep(r.owner, &mark, r.now)
	r.changes.Kept = append(r.changes.Kept, KeptRecord{Ref{Key{r.owner, mark.Trace}, life}, mark})
	run.Records = append(run.Records, &mark)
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
		Report: verdict, ID: t.spanID(q.owner, 1, q.ID), Parent: placeUnder(span, span.End),
		Answer: &report.Answer{ID: q.ID, AskedAt: askedAt, Provisional: true, Advice: advice},
	}
}
